#include "validate/opcodes.hpp"

#include <initializer_list>

#include "grammar/classes.hpp"

namespace spur::val {
namespace {

using enum Op;
using grammar::kClasses;

constexpr Chapter chapter_of(OpClass op_class) {
  switch (op_class) {
    case OpClass::Annotation: return Chapter::Annotation;
    case OpClass::Arithmetic: return Chapter::Arithmetic;
    case OpClass::Atomic:
    case OpClass::Barrier: return Chapter::Atomic;
    case OpClass::Bit:
    case OpClass::RelationalAndLogical: return Chapter::Logic;
    case OpClass::Composite: return Chapter::Composite;
    case OpClass::ConstantCreation:
    case OpClass::Miscellaneous: return Chapter::Constant;
    case OpClass::ControlFlow: return Chapter::ControlFlow;
    case OpClass::Conversion: return Chapter::Conversion;
    case OpClass::Debug: return Chapter::Debug;
    case OpClass::Derivative:
    case OpClass::Primitive: return Chapter::Stage;
    case OpClass::Extension: return Chapter::Extended;
    case OpClass::Function: return Chapter::Function;
    case OpClass::Graph:
    case OpClass::Tensor: return Chapter::Tensor;
    case OpClass::Group:
    case OpClass::NonUniform: return Chapter::Group;
    case OpClass::Image: return Chapter::Image;
    case OpClass::Memory: return Chapter::Memory;
    case OpClass::ModeSetting: return Chapter::Mode;
    case OpClass::Pipe: return Chapter::Kernel;
    case OpClass::Reserved: return Chapter::RayTracing;
    case OpClass::TypeDeclaration: return Chapter::Types;
    default: return Chapter::None;
  }
}

class TableBuilder {
 public:
  constexpr OpcodeTable build() {
    for (const auto& [op, op_class] : kClasses)
      table_.of[raw(op)] = {.section = section_of(op, op_class), .chapter = chapter_of(op_class)};
    add_types_and_constants();
    add_chapters();
    add_uses();
    add_placings();
    return table_;
  }

 private:
  using Ops = std::initializer_list<Op>;

  constexpr void set(Chapter chapter, Ops ops) {
    for (const Op op : ops) table_.of[raw(op)].chapter = chapter;
  }
  constexpr void set(Role role, Ops ops) {
    for (const Op op : ops) table_.of[raw(op)].roles |= raw(role);
  }
  constexpr void set(Placing placing, Ops ops) {
    for (const Op op : ops) table_.of[raw(op)].placing = placing;
  }
  constexpr void admit(Role role, Ops ops) {
    for (const Op op : ops) table_.of[raw(op)].unusual_roles &= ~raw(role);
  }
  constexpr void declare(Role role, Chapter chapter, Ops ops) {
    set(role, ops);
    set(chapter, ops);
  }

  constexpr void add_types_and_constants() {
    for (const auto& [op, op_class] : kClasses) {
      if (declares_type(op, op_class)) declare(Role::TypeName, Chapter::Types, {op});
      if (declares_constant(op, op_class)) declare(Role::Constant, Chapter::Constant, {op});
    }
    set(Role::SpecConstant,
        {SpecConstantTrue, SpecConstantFalse, SpecConstant, SpecConstantComposite, SpecConstantOp,
         SpecConstantCompositeReplicateEXT, SpecConstantDataKHR, SpecConstantTargetINTEL,
         SpecConstantArchitectureINTEL, SpecConstantCapabilitiesINTEL, ConstantSizeOfEXT});
    table_.of[raw(TypeForwardPointer)].roles = 0;
    set(Role::Typeless, {Label, String, ExtInstImport, DecorationGroup, AsmTargetINTEL});
    set(Role::Function, {Function});
    set(Role::SampledImage, {SampledImage});
    set(Role::Derived, {AccessChain, InBoundsAccessChain, PtrAccessChain, InBoundsPtrAccessChain,
                        UntypedAccessChainKHR, UntypedInBoundsAccessChainKHR,
                        UntypedPtrAccessChainKHR, UntypedInBoundsPtrAccessChainKHR, CopyObject});
  }

  // The opcodes whose class in the grammar is not their chapter here.
  constexpr void add_chapters() {
    set(Chapter::None, {Source, SourceExtension, String, Name, ModuleProcessed, TypeVoid, TypeBool,
                        FunctionParameter, Label, FunctionEnd});
    set(Chapter::AccessChain, {AccessChain});
    set(Chapter::Decorate, {Decorate});
    set(Chapter::Extract, {CompositeExtract});
    set(Chapter::Jump, {Branch});
    set(Chapter::Load, {Load});
    set(Chapter::MemberDecorate, {MemberDecorate});
    set(Chapter::MemberName, {MemberName});
    set(Chapter::Number, {Constant, SpecConstant});
    set(Chapter::PointerType, {TypePointer, TypeUntypedPointerKHR});
    set(Chapter::Store, {Store});
    set(Chapter::Variable, {Variable, UntypedVariableKHR});
    set(Chapter::Arithmetic, {FDot2MixAcc32VALVE, FDot2MixAcc16VALVE, FDot4MixAcc32VALVE});
    set(Chapter::Arithmetic, {BFloat16MulAddQCOM});
    set(Chapter::Image, {ImageTexelPointer, UntypedImageTexelPointerEXT});
    set(Chapter::Kernel, {GroupAsyncCopy, GroupWaitEvents, LifetimeStart, LifetimeStop});
    set(Chapter::Mode, {SamplerImageAddressingModeNV});
    set(Chapter::Stage, {Kill, TerminateInvocation, DemoteToHelperInvocation, IsHelperInvocationEXT,
                         BeginInvocationInterlockEXT, EndInvocationInterlockEXT, EmitMeshTasksEXT,
                         SetMeshOutputsEXT, ReadClockKHR});
    set(Chapter::Tensor, {TypeTensorARM, TypeGraphARM, GraphConstantARM, TypeTensorLayoutNV,
                          TypeTensorViewNV, CreateTensorLayoutNV, CreateTensorViewNV,
                          TensorLayoutSetDimensionNV, TensorLayoutSetStrideNV, TensorLayoutSliceNV,
                          TensorLayoutSetClampValueNV, TensorLayoutSetBlockSizeNV,
                          TensorViewSetDimensionNV, TensorViewSetStrideNV, TensorViewSetClipNV});
    set(Chapter::Cooperative, {TypeCooperativeMatrixKHR,
                               TypeCooperativeMatrixNV,
                               CooperativeMatrixLengthKHR,
                               CooperativeMatrixLengthNV,
                               CooperativeMatrixLoadKHR,
                               CooperativeMatrixLoadNV,
                               CooperativeMatrixStoreKHR,
                               CooperativeMatrixStoreNV,
                               CooperativeMatrixMulAddKHR,
                               CooperativeMatrixMulAddNV,
                               CooperativeMatrixReduceNV,
                               CooperativeMatrixPerElementOpNV,
                               CooperativeMatrixLoadTensorNV,
                               CooperativeMatrixStoreTensorNV,
                               CooperativeMatrixConvertNV,
                               CooperativeMatrixTransposeNV,
                               CooperativeMatrixGetCoordinateEXT,
                               CooperativeVectorLoadNV,
                               CooperativeVectorStoreNV,
                               CooperativeVectorMatrixMulNV,
                               CooperativeVectorMatrixMulAddNV,
                               CooperativeVectorOuterProductAccumulateNV,
                               CooperativeVectorReduceSumAccumulateNV,
                               BitCastArrayQCOM,
                               ExtractSubArrayQCOM,
                               CompositeConstructCoopMatQCOM,
                               CompositeExtractCoopMatQCOM});
  }

  constexpr void add_placings() {
    for (const auto& [op, op_class] : kClasses) {
      const Section section = table_.of[raw(op)].section;
      if (section == Section::GlobalsOrFunctions) set(Placing::Anywhere, {op});
      if (section == Section::Functions) set(Placing::Code, {op});
    }
    set(Placing::MemoryModel, {MemoryModel});
    set(Placing::Import, {ExtInstImport});
    set(Placing::EntryPoint, {EntryPoint, ConditionalEntryPointINTEL});
    set(Placing::Mode, {ExecutionMode, ExecutionModeId});
    set(Placing::Line, {Line, NoLine});
    set(Placing::Extended, {ExtInst, ExtInstWithForwardRefsKHR});
    set(Placing::Variable, {Variable, UntypedVariableKHR});
    set(Placing::Phi, {Phi});
    set(Placing::Call, {FunctionCall});
    set(Placing::Terminator,
        {Branch, BranchConditional, Switch, Return, ReturnValue, Kill, Unreachable,
         TerminateInvocation, IgnoreIntersectionKHR, TerminateRayKHR, EmitMeshTasksEXT, AbortKHR});
    set(Placing::Function, {Function});
    set(Placing::Parameter, {FunctionParameter});
    set(Placing::Label, {Label});
    set(Placing::FunctionEnd, {FunctionEnd});
    for (const auto& [op, op_class] : kClasses) {
      OpcodeFacts& facts = table_.of[raw(op)];
      if (one_of(facts.placing, Placing::InSection, Placing::Code))
        facts.plain_place = facts.section;
    }
  }

  constexpr void add_uses() {
    for (const auto& [op, op_class] : kClasses) {
      OpcodeFacts& facts = table_.of[raw(op)];
      const bool takes_any_role =
          facts.section == Section::Decorations || op_class == OpClass::Debug;
      const bool looks_ahead =
          (is_before_globals(facts.section) && facts.section != Section::Sources) ||
          one_of(op, Branch, SelectionMerge, LoopMerge, Phi, GraphEntryPointARM,
                 ExtInstWithForwardRefsKHR);
      if (takes_any_role && looks_ahead) continue;
      // Where the values of a phi come from is checked with its block's predecessors.
      facts.unusual_roles = (takes_any_role ? 0 : kRestrictingRoles) |
                            (looks_ahead ? 0 : raw(Role::Ahead)) |
                            raw(op == Phi ? Role::GlobalVariable : Role::Watched);
      if (has_any(facts.roles, Role::TypeName)) admit(Role::TypeName, {op});
      if (op_class == OpClass::Atomic || facts.chapter == Chapter::Cooperative)
        admit(Role::LogicalPointer, {op});
    }
    admit(Role::LogicalPointer, {Load,
                                 Store,
                                 AccessChain,
                                 InBoundsAccessChain,
                                 PtrAccessChain,
                                 CopyMemory,
                                 CopyMemorySized,
                                 CopyObject,
                                 ArrayLength,
                                 ImageTexelPointer,
                                 FunctionCall,
                                 ExtInst,
                                 ExtInstWithForwardRefsKHR,
                                 SpecConstantOp,
                                 Select,
                                 Phi,
                                 ReturnValue,
                                 Variable,
                                 PtrEqual,
                                 PtrNotEqual,
                                 PtrDiff,
                                 UntypedVariableKHR,
                                 UntypedAccessChainKHR,
                                 UntypedInBoundsAccessChainKHR,
                                 UntypedPtrAccessChainKHR,
                                 UntypedArrayLengthKHR,
                                 UntypedImageTexelPointerEXT,
                                 BufferPointerEXT,
                                 RawAccessChainNV,
                                 PredicatedLoadINTEL,
                                 PredicatedStoreINTEL,
                                 GraphEntryPointARM,
                                 EmitMeshTasksEXT,
                                 TraceRayKHR,
                                 TraceRayMotionNV,
                                 ExecuteCallableKHR,
                                 EnqueueNodePayloadsAMDX,
                                 FinishWritingNodePayloadAMDX,
                                 NodePayloadArrayLengthAMDX,
                                 IsNodePayloadValidAMDX});
    admit(Role::TypeName, {Function,
                           ExtInst,
                           ExtInstWithForwardRefsKHR,
                           CooperativeMatrixLengthKHR,
                           CooperativeMatrixLengthNV,
                           UntypedVariableKHR,
                           UntypedAccessChainKHR,
                           UntypedInBoundsAccessChainKHR,
                           UntypedPtrAccessChainKHR,
                           UntypedInBoundsPtrAccessChainKHR,
                           UntypedArrayLengthKHR,
                           UntypedImageTexelPointerEXT,
                           UntypedVariableLengthArrayINTEL,
                           ConstantSizeOfEXT,
                           AbortKHR,
                           AsmINTEL,
                           IsNodePayloadValidAMDX,
                           NodePayloadArrayLengthAMDX,
                           TypeForwardPointer,
                           SizeOf});
    admit(Role::Typeless, {Branch, BranchConditional, Switch, SelectionMerge, LoopMerge, Phi,
                           ExtInst, ExtInstWithForwardRefsKHR, AsmINTEL});
    admit(Role::Function,
          {FunctionCall, EnqueueKernel, GetKernelNDrangeSubGroupCount,
           GetKernelNDrangeMaxSubGroupSize, GetKernelWorkGroupSize,
           GetKernelPreferredWorkGroupSizeMultiple, GetKernelLocalSizeForSubgroupCount,
           GetKernelMaxNumSubgroups, CooperativeMatrixPerElementOpNV, CooperativeMatrixReduceNV,
           CooperativeMatrixLoadTensorNV, ConstantFunctionPointerINTEL, TaskSequenceCreateALTERA});
    admit(Role::Narrow, {CopyObject, Store, FConvert, UConvert, SConvert});
  }

  OpcodeTable table_ = {};
};

}  // namespace

constinit const OpcodeTable kOpcodeTable = TableBuilder().build();

}  // namespace spur::val
