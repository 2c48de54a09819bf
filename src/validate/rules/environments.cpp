// The capabilities that each client API admits without an extension.
#include <algorithm>

#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum Capability;

constexpr CapabilitySet set_of(std::initializer_list<Capability> capabilities) {
  CapabilitySet set;
  for (const Capability capability : capabilities) set.insert(capability);
  return set;
}

constexpr CapabilitySet kVulkan10 = set_of({Matrix,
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
                                            MultiViewport});

constexpr CapabilitySet kVulkan11 =
    set_of({GroupNonUniform, GroupNonUniformVote, GroupNonUniformArithmetic, GroupNonUniformBallot,
            GroupNonUniformShuffle, GroupNonUniformShuffleRelative, GroupNonUniformClustered,
            GroupNonUniformQuad, DrawParameters, StorageBuffer16BitAccess,
            UniformAndStorageBuffer16BitAccess, StoragePushConstant16, StorageInputOutput16,
            DeviceGroup, MultiView, VariablePointersStorageBuffer, VariablePointers});

constexpr CapabilitySet kVulkan12 = set_of({ShaderLayer,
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
                                            PhysicalStorageBufferAddresses});

constexpr CapabilitySet kVulkan13 =
    set_of({DemoteToHelperInvocation, DotProduct, DotProductInputAll, DotProductInput4x8Bit,
            DotProductInput4x8BitPacked});

constexpr CapabilitySet kOpenCl12 = set_of({Addresses, Linkage, Kernel, Vector16, Float16Buffer,
                                            Float16, Float64, ImageBasic, Int16, Int8});
constexpr CapabilitySet kOpenCl20 = set_of({DeviceEnqueue, GenericPointer, Groups, Pipes});
constexpr CapabilitySet kOpenCl22 = set_of({SubgroupDispatch, PipeStorage});
constexpr CapabilitySet kOpenClImages =
    set_of({LiteralSampler, Sampled1D, Image1D, SampledBuffer, ImageBuffer});

bool is_admitted(const Module& module, Capability capability) {
  const auto from = [&](uint32_t version, const CapabilitySet& set) {
    return module.env.api_version >= version && set.contains(capability);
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
