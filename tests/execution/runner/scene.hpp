// Named resources, bound as a test says, for one workgroup of a compute shader.
#pragma once

#include <map>
#include <vector>

#include "device.hpp"

namespace spur::runner {

class Scene {
 public:
  explicit Scene(const Device& device) : device_(device) {}

  void add_buffer(const std::string& name, std::span<const uint32_t> words);
  // One texel, with `value` in every channel.
  void add_image(const std::string& name, float value);
  uint64_t address_of(const std::string& buffer) const;
  const std::map<std::string, Buffer>& buffers() const { return buffers_; }

  // Texel buffers hold 32-bit unsigned integers. A sampler's name means nothing.
  void bind(uint32_t set, uint32_t binding, VkDescriptorType type, std::vector<std::string> names);
  void run(VkShaderModule shader) const;

 private:
  struct Binding {
    VkDescriptorSetLayoutBinding layout;
    std::vector<std::string> names;
  };

  VkDescriptorSetLayout describe(std::span<const Binding> bindings) const;
  VkDescriptorSet fill(VkDescriptorSetLayout layout, std::span<const Binding> bindings) const;
  void write(VkWriteDescriptorSet descriptor, const std::string& name) const;

  const Device& device_;
  std::map<std::string, Buffer> buffers_;
  std::map<std::string, Image> images_;
  std::vector<std::vector<Binding>> sets_;
};

}  // namespace spur::runner
