// The optimizer's C++ interface of SPIRV-Tools 2026.4, as Spur provides it.
#ifndef INCLUDE_SPIRV_TOOLS_OPTIMIZER_HPP_
#define INCLUDE_SPIRV_TOOLS_OPTIMIZER_HPP_

#include <memory>
#include <ostream>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "libspirv.hpp"

namespace spvtools {

namespace opt {
class Pass;
// A client that needs it defines it, as two uint32_t: descriptor_set and binding.
struct DescriptorSetAndBinding;
}  // namespace opt

// Runs passes in the order they were registered. Threads may share one to call Run().
//
// With `preserve_interface`, the passes of that call keep every variable that an entry point lists.
class SPIRV_TOOLS_EXPORT Optimizer {
 public:
  // A pass with its arguments, from one of the Create functions below.
  struct PassToken {
    struct SPIRV_TOOLS_LOCAL Impl;

    PassToken(std::unique_ptr<Impl> impl);
    // A pass that was written for the internals of SPIRV-Tools cannot work here: Run() refuses it.
    PassToken(std::unique_ptr<opt::Pass>&& pass);
    PassToken(PassToken&& other);
    PassToken& operator=(PassToken&& other);
    PassToken(const PassToken&) = delete;
    PassToken& operator=(const PassToken&) = delete;
    ~PassToken();

    std::unique_ptr<Impl> impl_;
  };

  explicit Optimizer(spv_target_env env);
  Optimizer(const Optimizer&) = delete;
  Optimizer& operator=(const Optimizer&) = delete;
  ~Optimizer();

  void SetTargetEnv(spv_target_env env);

  // It is told of errors only.
  void SetMessageConsumer(MessageConsumer consumer);
  const MessageConsumer& consumer() const;

  Optimizer& RegisterPass(PassToken&& pass);

  // -O, -Os and --legalize-hlsl.
  Optimizer& RegisterPerformancePasses();
  Optimizer& RegisterPerformancePasses(bool preserve_interface);
  Optimizer& RegisterSizePasses();
  Optimizer& RegisterSizePasses(bool preserve_interface);
  Optimizer& RegisterLegalizationPasses();
  Optimizer& RegisterLegalizationPasses(bool preserve_interface);

  // These take the flags of spirv-opt. They report the first bad one and return false.
  bool RegisterPassFromFlag(const std::string& flag);
  bool RegisterPassFromFlag(const std::string& flag, bool preserve_interface);
  bool RegisterPassesFromFlags(const std::vector<std::string>& flags);
  bool RegisterPassesFromFlags(const std::vector<std::string>& flags, bool preserve_interface);
  // Whether `flag` is -O or -Os, or begins with two dashes. Reports it if not.
  bool FlagHasValidForm(const std::string& flag) const;

  // The input may be the output vector's own words. A run that fails reports why, returns false and
  // leaves the vector as it was.
  bool Run(const uint32_t* binary, size_t binary_size, std::vector<uint32_t>* optimized) const;
  bool Run(const uint32_t* binary, size_t binary_size, std::vector<uint32_t>* optimized,
           const ValidatorOptions& options, bool skip_validation) const;
  bool Run(const uint32_t* binary, size_t binary_size, std::vector<uint32_t>* optimized,
           spv_optimizer_options options) const;

  // The flags without their dashes and arguments. A recipe is one name. The strings last as long as
  // the optimizer.
  std::vector<const char*> GetPassNames() const;

  // --print-all and --time-report; null turns them off.
  Optimizer& SetPrintAll(std::ostream* out);
  Optimizer& SetTimeReport(std::ostream* out);
  Optimizer& SetValidateAfterAll(bool validate);

 private:
  struct SPIRV_TOOLS_LOCAL Impl;
  std::unique_ptr<Impl> impl_;
};

// Each of these is a flag of spirv-opt, which `spirv-opt --help` describes.
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateAggressiveDCEPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateAmdExtToKhrPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateBlockMergePass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateCCPPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateCFGCleanupPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateCanonicalizeIdsPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateCodeSinkingPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateCombineAccessChainsPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateCompactIdsPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateConvertRelaxedToHalfPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateConvertToUntypedPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateCopyPropagateArraysPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateDeadBranchElimPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateDeadInsertElimPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateDeadVariableEliminationPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateDescriptorArrayScalarReplacementPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateDescriptorCompositeScalarReplacementPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateDescriptorScalarReplacementPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateEliminateDeadConstantPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateEliminateDeadFunctionsPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateEliminateDeadInputComponentsPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateEliminateDeadInputComponentsSafePass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateEliminateDeadMembersPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateEliminateDeadOutputComponentsPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateFixFuncCallArgumentsPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateFixStorageClassPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateFlattenDecorationPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateFoldSpecConstantOpAndCompositePass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateFreezeSpecConstantValuePass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateGraphicsRobustAccessPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateIfConversionPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateInlineExhaustivePass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateInlineOpaquePass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateInsertExtractElimPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateInterfaceVariableScalarReplacementPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateInterpolateFixupPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateInvocationInterlockPlacementPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateLegalizeMultidimArrayPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateLocalAccessChainConvertPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateLocalMultiStoreElimPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateLocalRedundancyEliminationPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateLocalSingleBlockLoadStoreElimPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateLocalSingleStoreElimPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateLoopInvariantCodeMotionPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateLoopPeelingPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateLoopUnswitchPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateMergeReturnPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateNullPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateOpExtInstWithForwardReferenceFixupPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreatePrivateToLocalPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreatePropagateLineInfoPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateRedundancyEliminationPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateRedundantLineInfoElimPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateRelaxFloatOpsPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateRemoveDontInlinePass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateRemoveDuplicatesPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateRemoveUnusedInterfaceVariablesPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateReplaceDescArrayAccessUsingVarIndexPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateReplaceInvalidOpcodePass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateResolveBindingConflictsPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateSSARewritePass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateSimplificationPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateSplitCombinedImageSamplerPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateSpreadVolatileSemanticsPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateStrengthReductionPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateStripDebugInfoPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateStripNonSemanticInfoPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateStripReflectInfoPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateTrimCapabilitiesPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateUnifyConstantPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateUpgradeMemoryModelPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateVectorDCEPass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateWorkaround1209Pass();
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateWrapOpKillPass();

// Passes with arguments. A wrong argument makes Run() fail.

// `remove_outputs` also drops the outputs that nothing writes, so the next stage must not read
// them.
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateAggressiveDCEPass(bool preserve_interface);
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateAggressiveDCEPass(bool preserve_interface,
                                                                bool remove_outputs);
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateConvertToSampledImagePass(
    const std::vector<opt::DescriptorSetAndBinding>& bindings);
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateLoopFissionPass(size_t max_registers);
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateLoopFusionPass(size_t max_registers);
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateLoopUnrollPass(bool fully_unroll, int factor = 0);
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateModifyMaximalReconvergencePass(bool add);
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateReduceLoadSizePass(double threshold = 0.9);
// 0 means no limit.
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateScalarReplacementPass(uint32_t size_limit = 0);
// From spec ids to values, as text or as words with the low one first.
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::string>& values);
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::vector<uint32_t>>& values);
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateStructPackingPass(const char* struct_name,
                                                                const char* rule);
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateSwitchDescriptorSetPass(uint32_t from, uint32_t to);

// The first adds to the sets the inputs that a stage reads. The second, run on the stage before it,
// removes the stores to all other outputs. Both use the sets when Run() reaches them.
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateAnalyzeLiveInputPass(
    std::unordered_set<uint32_t>* locations, std::unordered_set<uint32_t>* built_ins);
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateEliminateDeadOutputStoresPass(
    std::unordered_set<uint32_t>* locations, std::unordered_set<uint32_t>* built_ins);

// The instrumentation of SPIRV-Tools 2023.1. instrument.hpp describes the buffers.
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateInstBindlessCheckPass(
    uint32_t desc_set, uint32_t shader_id, bool check_length = false, bool check_init = false,
    bool check_buffer_bounds = false, bool check_texel_bounds = false);
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateInstBuffAddrCheckPass(uint32_t desc_set,
                                                                    uint32_t shader_id);
SPIRV_TOOLS_EXPORT Optimizer::PassToken CreateInstDebugPrintfPass(uint32_t desc_set,
                                                                  uint32_t shader_id);

}  // namespace spvtools

#endif  // INCLUDE_SPIRV_TOOLS_OPTIMIZER_HPP_
