// The capabilities that each client API admits without an extension.
#include <algorithm>

#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum Capability;

constexpr Capability kVulkan10[] = {Matrix,
                                    Shader,
                                    Geometry,
                                    Tessellation,
                                    Float16,
                                    Float64,
                                    Int64,
                                    Int64Atomics,
                                    Int16,
                                    Int8,
                                    TessellationPointSize,
                                    GeometryPointSize,
                                    ImageGatherExtended,
                                    StorageImageMultisample,
                                    UniformBufferArrayDynamicIndexing,
                                    SampledImageArrayDynamicIndexing,
                                    StorageBufferArrayDynamicIndexing,
                                    StorageImageArrayDynamicIndexing,
                                    ClipDistance,
                                    CullDistance,
                                    ImageCubeArray,
                                    SampleRateShading,
                                    InputAttachment,
                                    SparseResidency,
                                    MinLod,
                                    Sampled1D,
                                    Image1D,
                                    SampledCubeArray,
                                    SampledBuffer,
                                    ImageBuffer,
                                    ImageMSArray,
                                    StorageImageExtendedFormats,
                                    ImageQuery,
                                    DerivativeControl,
                                    InterpolationFunction,
                                    TransformFeedback,
                                    GeometryStreams,
                                    StorageImageReadWithoutFormat,
                                    StorageImageWriteWithoutFormat,
                                    MultiViewport};

constexpr Capability kVulkan11[] = {GroupNonUniform,
                                    GroupNonUniformVote,
                                    GroupNonUniformArithmetic,
                                    GroupNonUniformBallot,
                                    GroupNonUniformShuffle,
                                    GroupNonUniformShuffleRelative,
                                    GroupNonUniformClustered,
                                    GroupNonUniformQuad,
                                    DrawParameters,
                                    StorageBuffer16BitAccess,
                                    UniformAndStorageBuffer16BitAccess,
                                    StoragePushConstant16,
                                    StorageInputOutput16,
                                    DeviceGroup,
                                    MultiView,
                                    VariablePointersStorageBuffer,
                                    VariablePointers};

constexpr Capability kVulkan12[] = {ShaderLayer,
                                    ShaderViewportIndex,
                                    StorageBuffer8BitAccess,
                                    UniformAndStorageBuffer8BitAccess,
                                    StoragePushConstant8,
                                    DenormPreserve,
                                    DenormFlushToZero,
                                    SignedZeroInfNanPreserve,
                                    RoundingModeRTE,
                                    RoundingModeRTZ,
                                    ShaderNonUniform,
                                    RuntimeDescriptorArray,
                                    InputAttachmentArrayDynamicIndexing,
                                    UniformTexelBufferArrayDynamicIndexing,
                                    StorageTexelBufferArrayDynamicIndexing,
                                    UniformBufferArrayNonUniformIndexing,
                                    SampledImageArrayNonUniformIndexing,
                                    StorageBufferArrayNonUniformIndexing,
                                    StorageImageArrayNonUniformIndexing,
                                    InputAttachmentArrayNonUniformIndexing,
                                    UniformTexelBufferArrayNonUniformIndexing,
                                    StorageTexelBufferArrayNonUniformIndexing,
                                    VulkanMemoryModel,
                                    VulkanMemoryModelDeviceScope,
                                    PhysicalStorageBufferAddresses};

constexpr Capability kVulkan13[] = {DemoteToHelperInvocation, DotProduct, DotProductInputAll,
                                    DotProductInput4x8Bit, DotProductInput4x8BitPacked};

constexpr Capability kOpenCl12[] = {Addresses, Linkage, Kernel,     Vector16, Float16Buffer,
                                    Float16,   Float64, ImageBasic, Int16,    Int8};
constexpr Capability kOpenCl20[] = {DeviceEnqueue, GenericPointer, Groups, Pipes};
constexpr Capability kOpenCl22[] = {SubgroupDispatch, PipeStorage};
constexpr Capability kOpenClImages[] = {LiteralSampler, Sampled1D, Image1D, SampledBuffer,
                                        ImageBuffer};

bool is_admitted(const Module& module, Capability capability) {
  const auto from = [&](uint32_t version, std::span<const Capability> list) {
    return module.env.api_version >= version && std::ranges::find(list, capability) != list.end();
  };
  if (module.is_vulkan)
    return from(10, kVulkan10) || from(11, kVulkan11) || from(12, kVulkan12) || from(13, kVulkan13);
  if (capability == Int64) return !module.env.embedded;
  return from(12, kOpenCl12) || from(20, kOpenCl20) || from(22, kOpenCl22) ||
         (module.has(ImageBasic) && (from(12, kOpenClImages) || (capability == ImageReadWrite &&
                                                                 module.env.api_version >= 20)));
}

}  // namespace

void check_declared_capability(const Module& module, const Inst& inst) {
  const auto capability = inst.operand(0).as<Capability>();
  if (capability == CooperativeMatrixKHR && module.is_shader())
    require_capability(module, inst, VulkanMemoryModel, "a shader with CooperativeMatrixKHR");
  if ((!module.is_vulkan && !module.is_opencl) || is_admitted(module, capability)) return;
  const std::span<const Extension> extensions =
      grammar::family(OperandKind::Capability).find(raw(capability))->extensions();
  const std::string_view env = module.env.name;
  require(!extensions.empty(), inst, "the environment {} has no {} capability", env, capability);
  require(
      std::ranges::any_of(extensions, [&](Extension extension) { return module.has(extension); }),
      inst, "in the environment {}, {} needs the extension {}", env, capability,
      grammar::name(extensions.back()));
}

}  // namespace spur::val
