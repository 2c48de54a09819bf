// Mode-setting instructions, one at a time. An entry point's modes taken together are checked in
// interface/entry_points.cpp.
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum ExecutionMode;

void check_memory_model(const Module& module, const Inst& inst) {
  using enum AddressingModel;
  require(!module.has(Capability::VulkanMemoryModel) || module.memory_model == MemoryModel::Vulkan,
          inst, "with the VulkanMemoryModel capability, the memory model must be Vulkan");
  require(!module.has(Capability::BindlessTextureNV) ||
              module.contains(Op::SamplerImageAddressingModeNV),
          inst, "BindlessTextureNV needs an OpSamplerImageAddressingModeNV after this");
  require(!module.is_vulkan || module.has_logical_pointers(), inst,
          "[None-04635] the addressing model must be Logical or PhysicalStorageBuffer64");
  require(!module.is_opencl || (one_of(module.addressing, Physical32, Physical64) &&
                                module.memory_model == MemoryModel::OpenCL),
          inst, "OpenCL needs Physical32 or Physical64 addressing, and the OpenCL memory model");
}

Stages stages_for(ExecutionMode mode) {
  switch (mode) {
    case Invocations:
    case InputPoints:
    case InputLines:
    case InputLinesAdjacency:
    case InputTrianglesAdjacency:
    case OutputLineStrip:
    case OutputTriangleStrip: return kGeometry;
    case OutputPoints: return kGeometry | kMesh;
    case SpacingEqual:
    case SpacingFractionalEven:
    case SpacingFractionalOdd:
    case VertexOrderCw:
    case VertexOrderCcw:
    case PointMode:
    case Quads:
    case Isolines: return kTessellation;
    case Triangles: return kGeometry | kTessellation;
    case OutputVertices: return kGeometry | kTessellation | kMesh;
    case OutputLinesEXT:
    case OutputTrianglesEXT:
    case OutputPrimitivesEXT: return kMesh;
    case QuadDerivativesKHR: return kFragment | kCompute;
    case PixelCenterInteger:
    case OriginUpperLeft:
    case OriginLowerLeft:
    case EarlyFragmentTests:
    case DepthReplacing:
    case DepthGreater:
    case DepthLess:
    case DepthUnchanged:
    case NonCoherentColorAttachmentReadEXT:
    case NonCoherentDepthAttachmentReadEXT:
    case NonCoherentStencilAttachmentReadEXT:
    case PixelInterlockOrderedEXT:
    case PixelInterlockUnorderedEXT:
    case SampleInterlockOrderedEXT:
    case SampleInterlockUnorderedEXT:
    case ShadingRateInterlockOrderedEXT:
    case ShadingRateInterlockUnorderedEXT:
    case PostDepthCoverage:
    case EarlyAndLateFragmentTestsAMD:
    case StencilRefReplacingEXT:
    case StencilRefUnchangedFrontAMD:
    case StencilRefGreaterFrontAMD:
    case StencilRefLessFrontAMD:
    case StencilRefUnchangedBackAMD:
    case StencilRefGreaterBackAMD:
    case StencilRefLessBackAMD:
    case RequireFullQuadsKHR: return kFragment;

    case LocalSizeHint:
    case LocalSizeHintId:
    case VecTypeHint:
    case ContractionOff: return kKernel;
    case LocalSize:
    case LocalSizeId: return kKernel | kWorkgroupStages;
    default: return kAllStages;
  }
}

void check_fast_math_default(const Inst& inst) {
  using enum FPFastMathModeMask;
  const auto [function, mode, type, flags] = inst.operands<4>();
  expect_type(type, kFloat);
  require(flags->integer() && flags.type().is(kInt32), flags,
          "must be a 32-bit integer OpConstant");
  const uint32_t bits = flags->word(3);
  constexpr uint32_t kKnown = raw(NotNaN) | raw(NotInf) | raw(NSZ) | raw(AllowRecip) |
                              raw(AllowContract) | raw(AllowReassoc) | raw(AllowTransform);
  require((bits & ~kKnown) == 0, flags, "has Fast, or a bit that is not a fast-math flag");
  check_fast_math_flags(inst, bits);
}

void check_mode_operands(const Inst& inst, ExecutionMode mode) {
  const std::span<const grammar::OperandSpec> specs =
      grammar::family(OperandKind::ExecutionMode).find(raw(mode))->operands();
  const bool takes_ids = !specs.empty() && is_id(specs[0].kind);
  require(takes_ids == inst.is(Op::ExecutionModeId), inst, "{} must be declared with {}", mode,
          takes_ids ? Op::ExecutionModeId : Op::ExecutionMode);
  if (mode == FPFastMathDefault) return check_fast_math_default(inst);
  if (mode == OpacityMicromapIdKHR) return expect(inst.operand(2), kBool.constant());
  for (Operand operand = inst.operand(2); operand && takes_ids; operand = operand.next())
    require(operand->is(Role::Constant), operand, "must be a constant");
}

void check_vulkan_mode(const Module& module, const Inst& inst, ExecutionMode mode, Stages stages) {
  require(mode != OriginLowerLeft, inst,
          "[OriginLowerLeft-04653] Vulkan's origin is OriginUpperLeft");
  require(mode != PixelCenterInteger, inst,
          "[PixelCenterInteger-04654] Vulkan's pixel centres are at half-integers");
  require(mode != LocalSizeId || module.env.api_version >= 13 || module.options.allow_local_size_id,
          inst, "LocalSizeId needs Vulkan 1.3 or the maintenance4 feature");
  require(mode != NonCoherentTileAttachmentReadQCOM || stages == kFragment, inst,
          "[Execution-10687] {} is for fragment shaders", mode);
  require(mode != TileShadingRateQCOM || stages == kCompute, inst,
          "[Execution-10688] {} is for compute shaders", mode);
  if (!overlap(stages, kMeshExt) || inst.word(3) != 0) return;
  require(mode != OutputVertices, inst, "[MeshEXT-07330] OutputVertices cannot be 0");
  require(mode != OutputPrimitivesEXT, inst, "[MeshEXT-07331] OutputPrimitivesEXT cannot be 0");
}

void check_execution_mode(const Module& module, const Inst& inst) {
  const Operand function = inst.operand(0);
  const auto mode = inst.operand(1).as<ExecutionMode>();
  const Stages stages =
      function->is(Op::Function) ? module.functions[function->slot].own_stages : kNoStage;
  require(stages != kNoStage, function, "must be an entry point");
  check_mode_operands(inst, mode);
  const Stages allowed = stages_for(mode);
  require(stages - allowed == kNoStage, inst, "{} is for {} shaders, not for {:a} shader", mode,
          allowed, stages - allowed);
  if (module.is_vulkan) check_vulkan_mode(module, inst, mode, stages);
  if (mode != TileShadingRateQCOM) return;
  module.check_extra_if(!module.is_vulkan, [&] {
    require(std::has_single_bit(inst.word(3)) && std::has_single_bit(inst.word(4)), inst,
            "the x and y rates must be powers of two");
  });
}

}  // namespace

void check_fast_math_flags(const Inst& inst, uint32_t flags) {
  using enum FPFastMathModeMask;
  require(!has_any(flags, AllowTransform) ||
              (has_any(flags, AllowContract) && has_any(flags, AllowReassoc)),
          inst, "AllowTransform needs AllowContract and AllowReassoc");
}

void check_mode(const Module& module, const Inst& inst) {
  switch (inst.op) {
    case Op::Capability: return check_declared_capability(module, inst);
    case Op::MemoryModel: return check_memory_model(module, inst);
    case Op::ExecutionMode:
    case Op::ExecutionModeId: return check_execution_mode(module, inst);
    case Op::SamplerImageAddressingModeNV:
      require(!module.before(inst).is(Op::SamplerImageAddressingModeNV), inst,
              "a module has only one");
      return require(one_of(inst.word(1), 32U, 64U), inst, "the width must be 32 or 64");
    default: return;
  }
}

}  // namespace spur::val
