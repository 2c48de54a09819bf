#include "semantics/effects.hpp"

#include <initializer_list>

#include "grammar/classes.hpp"
#include "semantics/sections.hpp"

namespace spur {
namespace {

using enum Effect;
using enum Op;

constexpr Effects kPure;
constexpr Effects kScalarMath{Speculatable, Lanewise};

// Later rows refine earlier ones.
class TableBuilder {
 public:
  constexpr EffectsTable build() {
    for (Effects& entry : table_.of) entry = kAnyEffect;
    describe_declarations();
    describe_control_flow();
    describe_math();
    describe_composites();
    describe_memory();
    describe_images();
    describe_invocations();
    describe_glsl();
    return table_;
  }

 private:
  constexpr void set(Effects effects, std::initializer_list<Op> ops) {
    for (const Op op : ops) table_.of[raw(op)] = effects;
  }
  constexpr void add(Effects effects, std::initializer_list<Op> ops) {
    for (const Op op : ops) table_.of[raw(op)] |= effects;
  }
  constexpr void set_range(Effects effects, Op first, Op last) {
    for (uint32_t op = raw(first); op <= raw(last); ++op) table_.of[op] = effects;
  }
  constexpr void set_class(Effects effects, OpClass op_class) {
    for (const grammar::Classified& entry : grammar::kClasses) {
      if (entry.op_class == op_class) table_.of[raw(entry.op)] = effects;
    }
  }

  constexpr void describe_declarations() {
    for (const auto& [op, op_class] : grammar::kClasses) {
      if (declares_type(op, op_class)) set(IsType, {op});
    }
    set(kAnyEffect, {TypeForwardPointer, TypeStructContinuedINTEL});

    set_class(IsSpecConstant, OpClass::ConstantCreation);
    set(IsConstant, {ConstantTrue, ConstantFalse, Constant, ConstantComposite, ConstantNull,
                     ConstantCompositeReplicateEXT});
    set(kPure, {ConstantSampler, ConstantSizeOfEXT, ConstantDataKHR});
    set(kAnyEffect, {ConstantCompositeContinuedINTEL, SpecConstantCompositeContinuedINTEL});
    set(Speculatable, {Undef, Nop, SizeOf, CooperativeMatrixLengthKHR, CooperativeMatrixLengthNV});

    set(IsAnnotation, {Name, MemberName, Decorate, MemberDecorate, DecorateId, DecorateString,
                       MemberDecorateString, MemberDecorateIdEXT});
    set_range(IsDebugInfo, static_cast<Op>(kFirstDebugOp), static_cast<Op>(kOpLimit - 1));
    set({IsDebugInfo, IsMarker}, {Line, NoLine, DebugLine, DebugNoLine, DebugScope, DebugNoScope});
  }

  constexpr void describe_control_flow() {
    set(kPure, {Label, Phi, FunctionParameter, SelectionMerge, LoopMerge});
    set(IsTerminator, {Branch, BranchConditional, Switch});
    set({IsTerminator, Writes}, {Return, ReturnValue, Unreachable});
    set({IsTerminator, Reads, Writes, Convergent, Kills},
        {Kill, TerminateInvocation, IgnoreIntersectionKHR, TerminateRayKHR, EmitMeshTasksEXT,
         AbortKHR});
  }

  constexpr void describe_math() {
    for (const OpClass op_class :
         {OpClass::Arithmetic, OpClass::Bit, OpClass::RelationalAndLogical})
      set_class(kScalarMath, op_class);
    set_range(kScalarMath, ConvertSToF, QuantizeToF16);
    // A value that does not fit the integer is undefined behaviour.
    set(Lanewise, {ConvertFToU, ConvertFToS});
    set(kScalarMath, {SatConvertSToU, SatConvertUToS});
    set(Speculatable, {Bitcast, Any, All, Dot, IAddCarry, ISubBorrow, UMulExtended, SMulExtended});
    set(kPure, {BitcastExtractEXT, CooperativeMatrixGetCoordinateEXT});
    set_range(Speculatable, SDot, SUDotAccSat);
    set_range({Speculatable, Costly}, MatrixTimesScalar, OuterProduct);
    // A zero divisor is undefined behaviour, so these may rely on a guard.
    set({Lanewise, Costly}, {UDiv, SDiv, UMod, SRem, SMod, FRem, FMod});
    add(Costly, {FDiv});
    add(Commutative, {IAdd, FAdd, IMul, FMul, Dot, BitwiseOr, BitwiseXor, BitwiseAnd, LogicalEqual,
                      LogicalNotEqual, LogicalOr, LogicalAnd, IEqual, INotEqual, FOrdEqual,
                      FUnordEqual, FOrdNotEqual, FUnordNotEqual});
  }

  constexpr void describe_composites() {
    set(Speculatable, {VectorShuffle, CompositeConstruct, CompositeExtract, CompositeInsert,
                       CopyObject, Transpose, CopyLogical, CompositeConstructReplicateEXT});
    // An index out of range is undefined behaviour.
    set(kPure, {VectorExtractDynamic, VectorInsertDynamic});
    set(kPure,
        {CreateTensorLayoutNV, TensorLayoutSetDimensionNV, TensorLayoutSetStrideNV,
         TensorLayoutSliceNV, TensorLayoutSetClampValueNV, TensorLayoutSetBlockSizeNV,
         CreateTensorViewNV, TensorViewSetDimensionNV, TensorViewSetStrideNV, TensorViewSetClipNV});
  }

  constexpr void describe_memory() {
    set(kPure, {Variable,
                UntypedVariableKHR,
                ImageTexelPointer,
                ArrayLength,
                UntypedArrayLengthKHR,
                PtrEqual,
                PtrNotEqual,
                PtrDiff,
                ConvertPtrToU,
                ConvertUToPtr,
                PtrCastToGeneric,
                GenericCastToPtr,
                GenericCastToPtrExplicit,
                GenericPtrMemSemantics,
                PtrAccessChain,
                InBoundsPtrAccessChain,
                UntypedAccessChainKHR,
                UntypedInBoundsAccessChainKHR,
                UntypedPtrAccessChainKHR,
                UntypedInBoundsPtrAccessChainKHR,
                RawAccessChainNV,
                BufferPointerEXT,
                ConvertUToAccelerationStructureKHR});
    set(IsAccessChain, {AccessChain, InBoundsAccessChain});
    set(Reads, {Load});
    set(Writes, {Store, LifetimeStart, LifetimeStop});
    set({Reads, Writes}, {CopyMemory, CopyMemorySized});
    set_class({Reads, Writes}, OpClass::Atomic);
  }

  constexpr void describe_images() {
    set(kPure,
        {SampledImage, Image, ImageSampleExplicitLod, ImageSampleDrefExplicitLod,
         ImageSampleProjExplicitLod, ImageSampleProjDrefExplicitLod, ImageFetch, ImageQueryFormat,
         ImageQueryOrder, ImageQuerySizeLod, ImageQuerySize, ImageQueryLevels, ImageQuerySamples,
         ImageSparseSampleExplicitLod, ImageSparseSampleDrefExplicitLod, ImageSparseFetch,
         ImageSparseTexelsResident, FragmentMaskFetchAMD, FragmentFetchAMD});
    // These take derivatives; a gather does so when it has a bias.
    set(Convergent,
        {ImageSampleImplicitLod, ImageSampleDrefImplicitLod, ImageSampleProjImplicitLod,
         ImageSampleProjDrefImplicitLod, ImageQueryLod, ImageSparseSampleImplicitLod,
         ImageSparseSampleDrefImplicitLod, ImageGather, ImageDrefGather, ImageSparseGather,
         ImageSparseDrefGather, ImageSampleFootprintNV, ImageGatherQCOM});
    set_class({Convergent, Lanewise}, OpClass::Derivative);
    set(Reads, {ImageRead, ImageSparseRead, ColorAttachmentReadEXT, DepthAttachmentReadEXT,
                StencilAttachmentReadEXT});
    set(Writes, {ImageWrite});
  }

  // These also count as reading, because a demotion between two of them changes who takes part.
  constexpr void describe_invocations() {
    constexpr Effects kGroupValue{Reads, Convergent};
    set_class(kGroupValue, OpClass::NonUniform);
    set_range(kGroupValue, GroupAll, GroupSMax);
    set_range(kGroupValue, GroupIAddNonUniformAMD, GroupSMaxNonUniformAMD);
    set(kGroupValue,
        {SubgroupBallotKHR, SubgroupFirstInvocationKHR, SubgroupAllKHR, SubgroupAnyKHR,
         SubgroupAllEqualKHR, SubgroupReadInvocationKHR, GroupNonUniformRotateKHR,
         CooperativeMatrixMulAddKHR, CooperativeMatrixMulAddNV, CooperativeMatrixReduceNV,
         CooperativeMatrixConvertNV, CooperativeMatrixTransposeNV});
    set(Reads, {IsHelperInvocationEXT, RayQueryGetIntersectionTypeKHR,
                RayQueryGetIntersectionTriangleVertexPositionsKHR});
    set_range(Reads, RayQueryGetRayTMinKHR, RayQueryGetIntersectionWorldToObjectKHR);
  }

  constexpr void describe_glsl() {
    set_range(kScalarMath, GlslRound, GlslDegrees);
    set_range({Speculatable, Lanewise, Costly}, GlslSin, GlslInverseSqrt);
    set({Speculatable, Costly}, {GlslDeterminant, GlslMatrixInverse});
    set(Speculatable, {GlslModfStruct, GlslFrexpStruct});
    set(Writes, {GlslModf, GlslFrexp});
    set_range(kScalarMath, GlslFMin, GlslFma);
    set_range(Speculatable, GlslPackSnorm4x8, GlslUnpackDouble2x32);
    set_range({Speculatable, Costly}, GlslLength, GlslRefract);
    set(kScalarMath,
        {GlslLdexp, GlslFindILsb, GlslFindSMsb, GlslFindUMsb, GlslNMin, GlslNMax, GlslNClamp});
    set_range({Reads, Convergent}, GlslInterpolateAtCentroid, GlslInterpolateAtOffset);
    add(Commutative, {GlslUMin, GlslSMin, GlslUMax, GlslSMax});
  }

  EffectsTable table_;
};

}  // namespace

constinit const EffectsTable kEffectsTable = TableBuilder().build();

}  // namespace spur
