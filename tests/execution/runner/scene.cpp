#include "scene.hpp"

#include <algorithm>

namespace spur::runner {

void Scene::add_buffer(const std::string& name, std::span<const uint32_t> words) {
  buffers_[name] = device_.make_buffer(words.size());
  std::ranges::copy(words, buffers_[name].words.begin());
}

void Scene::add_image(const std::string& name, float value) {
  images_[name] = device_.make_image(1, {.float32 = {value, value, value, value}});
}

uint64_t Scene::address_of(const std::string& buffer) const { return buffers_.at(buffer).address; }

void Scene::bind(uint32_t set, uint32_t binding, VkDescriptorType type,
                 std::vector<std::string> names) {
  if (sets_.size() <= set) sets_.resize(set + 1);
  const auto count = static_cast<uint32_t>(names.size());
  sets_[set].push_back({{binding, type, count, VK_SHADER_STAGE_COMPUTE_BIT}, std::move(names)});
}

VkDescriptorSetLayout Scene::describe(std::span<const Binding> bindings) const {
  std::vector<VkDescriptorSetLayoutBinding> layouts;
  for (const Binding& binding : bindings) layouts.push_back(binding.layout);
  const VkDescriptorSetLayoutCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = static_cast<uint32_t>(layouts.size()),
      .pBindings = layouts.data()};
  VkDescriptorSetLayout layout = {};
  check(vkCreateDescriptorSetLayout(device_.handle(), &info, nullptr, &layout), "describing a set");
  return layout;
}

VkDescriptorSet Scene::fill(VkDescriptorSetLayout layout, std::span<const Binding> bindings) const {
  std::vector<VkDescriptorPoolSize> sizes;
  for (const Binding& binding : bindings)
    sizes.push_back({binding.layout.descriptorType, binding.layout.descriptorCount});
  const VkDescriptorPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                                             .pPoolSizes = sizes.data()};
  VkDescriptorPool pool = {};
  check(vkCreateDescriptorPool(device_.handle(), &pool_info, nullptr, &pool), "creating a pool");
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                         pool, 1, &layout};
  VkDescriptorSet set = {};
  check(vkAllocateDescriptorSets(device_.handle(), &info, &set), "allocating a set");
  for (const Binding& binding : bindings) {
    for (uint32_t i = 0; i < binding.names.size(); ++i) {
      write({VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, binding.layout.binding, i, 1,
             binding.layout.descriptorType},
            binding.names[i]);
    }
  }
  return set;
}

void Scene::write(VkWriteDescriptorSet descriptor, const std::string& name) const {
  VkDevice device = device_.handle();
  VkDescriptorImageInfo image{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  VkDescriptorBufferInfo buffer{.range = VK_WHOLE_SIZE};
  VkBufferView texels = {};
  switch (descriptor.descriptorType) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER: buffer.buffer = buffers_.at(name).handle; break;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER: {
      const VkBufferViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                        .buffer = buffers_.at(name).handle,
                                        .format = VK_FORMAT_R32_UINT,
                                        .range = VK_WHOLE_SIZE};
      check(vkCreateBufferView(device, &info, nullptr, &texels), "creating a buffer view");
      break;
    }
    default: {
      const VkSamplerCreateInfo info{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
      check(vkCreateSampler(device, &info, nullptr, &image.sampler), "creating a sampler");
      if (descriptor.descriptorType != VK_DESCRIPTOR_TYPE_SAMPLER)
        image.imageView = images_.at(name).view;
    }
  }
  descriptor.pImageInfo = &image;
  descriptor.pBufferInfo = &buffer;
  descriptor.pTexelBufferView = &texels;
  vkUpdateDescriptorSets(device, 1, &descriptor, 0, nullptr);
}

void Scene::run(VkShaderModule shader) const {
  VkDevice device = device_.handle();
  std::vector<VkDescriptorSetLayout> layouts;
  std::vector<VkDescriptorSet> sets;
  for (const std::vector<Binding>& bindings : sets_) {
    layouts.push_back(describe(bindings));
    sets.push_back(fill(layouts.back(), bindings));
  }
  const auto set_count = static_cast<uint32_t>(sets.size());
  const VkPipelineLayoutCreateInfo layout_info{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
      .setLayoutCount = set_count,
      .pSetLayouts = layouts.data()};
  VkPipelineLayout layout = {};
  check(vkCreatePipelineLayout(device, &layout_info, nullptr, &layout), "creating a layout");
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = shader,
                .pName = "main"},
      .layout = layout};
  VkPipeline pipeline = {};
  check(vkCreateComputePipelines(device, {}, 1, &info, nullptr, &pipeline), "compiling the module");

  VkCommandBuffer commands = device_.begin();
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, set_count,
                          sets.data(), 0, nullptr);
  vkCmdDispatch(commands, 1, 1, 1);
  device_.finish();
}

}  // namespace spur::runner
