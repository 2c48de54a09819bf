#include "kernel.hpp"

#include <vector>

namespace spur::runner {
namespace {

constexpr VkDescriptorType kStorage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
constexpr VkDescriptorType kUniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
constexpr VkShaderStageFlagBits kCompute = VK_SHADER_STAGE_COMPUTE_BIT;
constexpr uint32_t kWordSize = sizeof(uint32_t);
constexpr uint32_t kBindingCount = kBufferCount + 1;

struct PushConstants {
  std::array<uint32_t, kPushedWords> words;
  uint64_t address;
};

VkPipeline compile(VkDevice device, VkPipelineLayout layout, VkShaderModule shader,
                   std::span<const uint32_t> values) {
  std::vector<VkSpecializationMapEntry> entries;
  for (uint32_t id = 0; id < values.size(); ++id)
    entries.push_back({id, id * kWordSize, kWordSize});
  const VkSpecializationInfo specialization{static_cast<uint32_t>(entries.size()), entries.data(),
                                            values.size_bytes(), values.data()};
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = kCompute,
                .module = shader,
                .pName = "main",
                .pSpecializationInfo = &specialization},
      .layout = layout};
  VkPipeline pipeline = {};
  check(vkCreateComputePipelines(device, {}, 1, &info, nullptr, &pipeline), "compiling the module");
  return pipeline;
}

}  // namespace

Kernel::Kernel(const Device& device, std::span<const uint32_t> module,
               std::span<const uint32_t> specialization)
    : device_(device) {
  const VkDescriptorSetLayout set_layout = bind_buffers();
  const VkPushConstantRange pushed{kCompute, 0, sizeof(PushConstants)};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = 1,
                                        .pSetLayouts = &set_layout,
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &pushed};
  check(vkCreatePipelineLayout(device.handle(), &info, nullptr, &layout_), "creating a layout");
  pipeline_ = compile(device.handle(), layout_, device.make_shader(module), specialization);
}

VkDescriptorSetLayout Kernel::bind_buffers() {
  VkDevice device = device_.handle();
  VkDescriptorSetLayoutBinding bindings[kBindingCount];
  for (uint32_t i = 0; i < kBindingCount; ++i)
    bindings[i] = {i, i < kBufferCount ? kStorage : kUniform, 1, kCompute};
  const VkDescriptorSetLayoutCreateInfo layout_info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = kBindingCount,
      .pBindings = bindings};
  VkDescriptorSetLayout layout = {};
  check(vkCreateDescriptorSetLayout(device, &layout_info, nullptr, &layout), "describing a set");

  const VkDescriptorPoolSize sizes[] = {{kStorage, kBufferCount}, {kUniform, 1}};
  const VkDescriptorPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = std::size(sizes),
                                             .pPoolSizes = sizes};
  VkDescriptorPool pool = {};
  check(vkCreateDescriptorPool(device, &pool_info, nullptr, &pool), "creating a descriptor pool");
  const VkDescriptorSetAllocateInfo set_info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             nullptr, pool, 1, &layout};
  check(vkAllocateDescriptorSets(device, &set_info, &set_), "allocating a set");

  for (Buffer& buffer : buffers_) buffer = device_.make_buffer(kBufferWords);
  for (uint32_t i = 0; i < kBindingCount; ++i) {
    const VkDescriptorBufferInfo whole{buffers_[i % kBufferCount].handle, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set_,
                                     .dstBinding = i,
                                     .descriptorCount = 1,
                                     .descriptorType = bindings[i].descriptorType,
                                     .pBufferInfo = &whole};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  }
  return layout;
}

void Kernel::run(const std::array<uint32_t, kPushedWords>& pushed) const {
  VkCommandBuffer commands = device_.begin();
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set_, 0,
                          nullptr);
  const PushConstants constants{pushed, buffers().back().address};
  vkCmdPushConstants(commands, layout_, kCompute, 0, sizeof(constants), &constants);
  vkCmdDispatch(commands, kWorkgroups, 1, 1);
  device_.finish();
}

}  // namespace spur::runner
