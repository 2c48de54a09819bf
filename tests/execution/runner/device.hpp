// The Vulkan device, with every feature that it offers to shaders. The process runs one module and
// ends, so nothing is destroyed.
#pragma once

#include <vulkan/vulkan.h>

#include <span>
#include <string>

namespace spur::runner {

// Throws std::runtime_error if `result` is an error.
void check(VkResult result, const char* action);

struct Buffer {
  VkBuffer handle;
  std::span<uint32_t> words;  // Mapped, and coherent.
  uint64_t address;           // For shaders.
};

// A square of four 32-bit floats for each pixel.
struct Image {
  static constexpr VkFormat kFormat = VK_FORMAT_R32G32B32A32_SFLOAT;
  static constexpr VkImageSubresourceRange kWhole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  VkImage handle;
  VkImageView view;
};

// Makes all that the commands so far wrote visible to later commands and to the host.
void flush(VkCommandBuffer commands);

class Device {
 public:
  Device();

  VkDevice handle() const { return device_; }
  Buffer make_buffer(size_t word_count) const;
  // In the general layout, and filled with `color`. Not while commands are being recorded.
  Image make_image(uint32_t side, VkClearColorValue color) const;
  VkShaderModule make_shader(std::span<const uint32_t> module) const;
  VkShaderModule read_shader(const std::string& path) const;
  // Starts recording the commands that finish() runs and waits for.
  VkCommandBuffer begin() const;
  void finish() const;

 private:
  VkDeviceMemory allocate(const VkMemoryRequirements& needs) const;

  VkPhysicalDevice physical_;
  VkDevice device_;
  VkQueue queue_ = {};
  VkCommandBuffer commands_ = {};
};

}  // namespace spur::runner
