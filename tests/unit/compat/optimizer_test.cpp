// What clients of Optimizer rely on.
#include "spirv-tools/optimizer.hpp"

#include <sstream>

#include "compat_fixture.hpp"

struct spvtools::opt::DescriptorSetAndBinding {
  uint32_t descriptor_set;
  uint32_t binding;
};

namespace {

using namespace spvtools;

// Stores spec constant 3, doubled, through a DontInline call. %unread and %unwritten are not used.
std::string shader(const std::string& stage = "Vertex", const std::string& body = "") {
  return R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint )" +
         stage + R"( %main "main" %out %unread %unwritten
    )" + (stage == "Fragment" ? "OpExecutionMode %main OriginUpperLeft" : "") +
         R"(
    OpName %unread "unread"
    OpName %unwritten "unwritten"
    OpDecorate %out Location 0
    OpDecorate %unwritten Location 1
    OpDecorate %unread Location 5
    OpDecorate %spec SpecId 3
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %float = OpTypeFloat 32
    %out_ptr = OpTypePointer Output %int
    %in_ptr = OpTypePointer Input %float
    %local_ptr = OpTypePointer Function %int
    %ptr_ptr = OpTypePointer Function %out_ptr
    %out = OpVariable %out_ptr Output
    %unwritten = OpVariable %out_ptr Output
    %unread = OpVariable %in_ptr Input
    %spec = OpSpecConstant %int 1
    %twice = OpSpecConstantOp %int IAdd %spec %spec
    %store = OpFunction %void DontInline %fn
    %body = OpLabel
    OpStore %out %twice
    OpReturn
    OpFunctionEnd
    %main = OpFunction %void None %fn
    %entry = OpLabel
    )" + body +
         R"(
    %call = OpFunctionCall %void %store
    OpReturn
    OpFunctionEnd)";
}

class OptimizerInterface : public CompatTest {
 protected:
  OptimizerInterface() {
    optimizer.SetMessageConsumer(recorder());
    unchecked.set_run_validator(false);
  }

  // In place, as most clients do it.
  bool run(spv_optimizer_options options = nullptr) {
    return optimizer.Run(words.data(), words.size(), &words, options);
  }

  bool has(const char* text) { return contains(text_of(words), text); }

  Optimizer optimizer{SPV_ENV_VULKAN_1_1};
  OptimizerOptions unchecked;
  Words words = assemble(shader());
};

TEST_F(OptimizerInterface, RunsInPlaceAndSilentlyAndInlinesEveryCall) {
  optimizer.RegisterPass(CreateRemoveDontInlinePass()).RegisterPerformancePasses();
  ASSERT_TRUE(run());
  EXPECT_FALSE(has("OpFunctionCall"));
  EXPECT_TRUE(tools.Validate(words));
  EXPECT_TRUE(messages.empty());
}

TEST_F(OptimizerInterface, AFailedRunReportsOnceAndKeepsTheVector) {
  words = assemble(shader("Vertex", "OpStore %out %nowhere"));
  const Words before = words;
  optimizer.RegisterPerformancePasses();
  for (const spv_optimizer_options options : {spv_optimizer_options{}, +unchecked}) {
    messages.clear();
    EXPECT_FALSE(run(options));
    EXPECT_EQ(words, before);
    ASSERT_EQ(messages.size(), 1U);
    EXPECT_EQ(messages[0].level, SPV_MSG_ERROR);
  }
}

TEST_F(OptimizerInterface, ARewritePastALimitIsAWarning) {
  words = assemble(R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main"
    OpName %main "main"
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %length = OpConstant %int 5000
    %array = OpTypeArray %int %length
    %pointer = OpTypePointer Function %array
    %main = OpFunction %void None %fn
    %entry = OpLabel
    %local = OpVariable %pointer Function
    %whole = OpLoad %array %local
    OpReturn
    OpFunctionEnd)");
  optimizer.RegisterPass(CreateScalarReplacementPass(0));
  ASSERT_TRUE(run());
  ASSERT_EQ(messages.size(), 1U);
  EXPECT_EQ(messages[0].level, SPV_MSG_WARNING);
  EXPECT_TRUE(contains(messages[0].text, "in function 'main', a variable is not split"));

  // What is gone by the end is not worth a warning.
  messages.clear();
  optimizer.RegisterPass(CreateAggressiveDCEPass());
  ASSERT_TRUE(run());
  EXPECT_TRUE(messages.empty());
}

TEST_F(OptimizerInterface, LegalizesWhatIsNotYetValid) {
  words = assemble(shader("Vertex", R"(%alias = OpVariable %ptr_ptr Function
    OpStore %alias %unwritten
    %pointer = OpLoad %out_ptr %alias
    OpStore %pointer %spec)"));
  ASSERT_FALSE(tools.Validate(words));
  optimizer.RegisterLegalizationPasses();
  ASSERT_TRUE(optimizer.Run(words.data(), words.size(), &words, ValidatorOptions(), true));
  EXPECT_TRUE(tools.Validate(words));
  EXPECT_TRUE(has("OpStore %unwritten"));
}

TEST_F(OptimizerInterface, SpecializesToPlainConstants) {
  optimizer
      .RegisterPass(CreateSetSpecConstantDefaultValuePass(
          std::unordered_map<uint32_t, Words>{{3, {21}}, {9, {}}}))
      .RegisterPass(CreateFreezeSpecConstantValuePass())
      .RegisterPass(CreateFoldSpecConstantOpAndCompositePass());
  ASSERT_TRUE(run());
  EXPECT_TRUE(has("%int_42"));
  EXPECT_FALSE(has("OpSpec"));
  EXPECT_TRUE(has("OpEntryPoint Vertex %1 \"main\""));
}

TEST_F(OptimizerInterface, AValueCannotSetAnotherSpecConstant) {
  optimizer.RegisterPass(CreateSetSpecConstantDefaultValuePass(
      std::unordered_map<uint32_t, std::string>{{9, "1 3:7"}}));
  EXPECT_FALSE(run());
  EXPECT_TRUE(contains(messages.at(0).text, "spec id 9"));
}

TEST_F(OptimizerInterface, HonoursARaisedIdBoundAndCompactsIt) {
  words = assemble(shader("Vertex", "%5000000 = OpIAdd %int %spec %spec"));
  OptimizerOptions options;
  options.set_max_id_bound(0x3FFFFFFF);
  ASSERT_TRUE(run(options));
  EXPECT_GT(words[3], 5000000U);
  optimizer.RegisterPass(CreateCompactIdsPass());
  ASSERT_TRUE(run(options));
  EXPECT_LT(words[3], 30U);
}

TEST_F(OptimizerInterface, StopsAtTheFirstBadFlag) {
  EXPECT_FALSE(optimizer.RegisterPassesFromFlags({"--scalar-replacement=4", "--bad", "--worse"}));
  ASSERT_EQ(messages.size(), 1U);
  EXPECT_TRUE(contains(messages[0].text, "--bad"));
  ASSERT_EQ(optimizer.GetPassNames().size(), 1U);
  EXPECT_STREQ(optimizer.GetPassNames()[0], "scalar-replacement");
  EXPECT_TRUE(optimizer.FlagHasValidForm("--bad"));
  EXPECT_FALSE(optimizer.FlagHasValidForm("-x"));
}

TEST_F(OptimizerInterface, EachPassHasItsOwnViewOfTheInterface) {
  optimizer.RegisterPass(CreateAggressiveDCEPass(true)).RegisterSizePasses(true);
  ASSERT_TRUE(run());
  EXPECT_TRUE(has("%unread"));
  optimizer.RegisterPass(CreateAggressiveDCEPass(false));
  ASSERT_TRUE(run());
  EXPECT_FALSE(has("%unread"));
  EXPECT_TRUE(has("%unwritten"));
  optimizer.RegisterPass(CreateAggressiveDCEPass(false, true));
  ASSERT_TRUE(run());
  EXPECT_FALSE(has("%unwritten"));
  EXPECT_TRUE(tools.Validate(words));
}

TEST_F(OptimizerInterface, LiveSetsAreUsedWhenTheRunReachesThem) {
  std::unordered_set<uint32_t> locations;
  std::unordered_set<uint32_t> built_ins;
  Words fragment = assemble(shader("Fragment", "%dead = OpLoad %float %unread"));
  Optimizer analyzer(SPV_ENV_VULKAN_1_1);
  analyzer.RegisterPass(CreateAnalyzeLiveInputPass(&locations, &built_ins))
      .RegisterPass(CreateAggressiveDCEPass());
  ASSERT_TRUE(analyzer.Run(fragment.data(), fragment.size(), &fragment));
  EXPECT_EQ(locations, std::unordered_set<uint32_t>{5});
  EXPECT_FALSE(contains(text_of(fragment), "OpLoad"));

  optimizer.RegisterPass(CreateEliminateDeadOutputStoresPass(&locations, &built_ins));
  locations = {0};
  ASSERT_TRUE(run());
  EXPECT_TRUE(has("OpStore"));
  locations.clear();
  ASSERT_TRUE(run());
  EXPECT_FALSE(has("OpStore"));
}

TEST_F(OptimizerInterface, PrintsModulesAndTimesToStreams) {
  std::ostringstream modules;
  std::ostringstream times;
  optimizer.RegisterPass(CreateStripDebugInfoPass()).SetPrintAll(&modules).SetTimeReport(&times);
  ASSERT_TRUE(run());
  EXPECT_TRUE(modules.str().starts_with("; IR before pass strip-debug\nOpCapability Shader\n"));
  EXPECT_TRUE(contains(modules.str(), "; IR after last pass\n"));
  EXPECT_TRUE(contains(times.str(), "--strip-debug"));
}

TEST_F(OptimizerInterface, EveryFactoryNamesAPass) {
  for (Optimizer::PassToken (*create)() : std::initializer_list<Optimizer::PassToken (*)()>{
           CreateAggressiveDCEPass,
           CreateAmdExtToKhrPass,
           CreateBlockMergePass,
           CreateCCPPass,
           CreateCFGCleanupPass,
           CreateCanonicalizeIdsPass,
           CreateCodeSinkingPass,
           CreateCombineAccessChainsPass,
           CreateCompactIdsPass,
           CreateConvertRelaxedToHalfPass,
           CreateConvertToUntypedPass,
           CreateCopyPropagateArraysPass,
           CreateDeadBranchElimPass,
           CreateDeadInsertElimPass,
           CreateDeadVariableEliminationPass,
           CreateDescriptorArrayScalarReplacementPass,
           CreateDescriptorCompositeScalarReplacementPass,
           CreateDescriptorScalarReplacementPass,
           CreateEliminateDeadConstantPass,
           CreateEliminateDeadFunctionsPass,
           CreateEliminateDeadInputComponentsPass,
           CreateEliminateDeadInputComponentsSafePass,
           CreateEliminateDeadMembersPass,
           CreateEliminateDeadOutputComponentsPass,
           CreateFixFuncCallArgumentsPass,
           CreateFixStorageClassPass,
           CreateFlattenDecorationPass,
           CreateFoldSpecConstantOpAndCompositePass,
           CreateFreezeSpecConstantValuePass,
           CreateGraphicsRobustAccessPass,
           CreateIfConversionPass,
           CreateInlineExhaustivePass,
           CreateInlineOpaquePass,
           CreateInsertExtractElimPass,
           CreateInterfaceVariableScalarReplacementPass,
           CreateInterpolateFixupPass,
           CreateInvocationInterlockPlacementPass,
           CreateLegalizeMultidimArrayPass,
           CreateLocalAccessChainConvertPass,
           CreateLocalMultiStoreElimPass,
           CreateLocalRedundancyEliminationPass,
           CreateLocalSingleBlockLoadStoreElimPass,
           CreateLocalSingleStoreElimPass,
           CreateLoopInvariantCodeMotionPass,
           CreateLoopPeelingPass,
           CreateLoopUnswitchPass,
           CreateMergeReturnPass,
           CreateNullPass,
           CreateOpExtInstWithForwardReferenceFixupPass,
           CreatePrivateToLocalPass,
           CreatePropagateLineInfoPass,
           CreateRedundancyEliminationPass,
           CreateRedundantLineInfoElimPass,
           CreateRelaxFloatOpsPass,
           CreateRemoveDontInlinePass,
           CreateRemoveDuplicatesPass,
           CreateRemoveUnusedInterfaceVariablesPass,
           CreateReplaceDescArrayAccessUsingVarIndexPass,
           CreateReplaceInvalidOpcodePass,
           CreateResolveBindingConflictsPass,
           CreateSSARewritePass,
           CreateSimplificationPass,
           CreateSplitCombinedImageSamplerPass,
           CreateSpreadVolatileSemanticsPass,
           CreateStrengthReductionPass,
           CreateStripDebugInfoPass,
           CreateStripNonSemanticInfoPass,
           CreateStripReflectInfoPass,
           CreateTrimCapabilitiesPass,
           CreateUnifyConstantPass,
           CreateUpgradeMemoryModelPass,
           CreateVectorDCEPass,
           CreateWorkaround1209Pass,
           CreateWrapOpKillPass})
    optimizer.RegisterPass(create());
  optimizer.RegisterPass(CreateConvertToSampledImagePass({{0, 1}, {2, 3}}))
      .RegisterPass(CreateLoopFissionPass(SIZE_MAX))
      .RegisterPass(CreateLoopFusionPass(0))
      .RegisterPass(CreateLoopUnrollPass(false))
      .RegisterPass(CreateLoopUnrollPass(true))
      .RegisterPass(CreateModifyMaximalReconvergencePass(false))
      .RegisterPass(CreateReduceLoadSizePass(1.1))
      .RegisterPass(CreateScalarReplacementPass())
      .RegisterPass(CreateStructPackingPass("a:b", "std430"))
      .RegisterPass(CreateSwitchDescriptorSetPass(1, 2));
  // All flags are read before the module is.
  words.clear();
  EXPECT_FALSE(run());
  EXPECT_EQ(messages.at(0).text, "the module is empty");
}

}  // namespace
