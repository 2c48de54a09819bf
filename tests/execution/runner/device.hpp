// The Vulkan device, with every feature that it offers to shaders. The process runs one module and
// ends, so nothing is destroyed.
#pragma once

#include <vulkan/vulkan.h>

#include <span>

namespace spur::runner {

// Throws std::runtime_error if `result` is an error.
void check(VkResult result, const char* action);

struct Buffer {
  VkBuffer handle;
  std::span<uint32_t> words;  // Mapped, and coherent.
};

class Device {
 public:
  Device();

  VkDevice handle() const { return device_; }
  Buffer make_buffer(size_t word_count) const;
  // Starts recording the commands that finish() runs and waits for.
  VkCommandBuffer begin() const;
  void finish() const;

 private:
  VkPhysicalDevice physical_;
  VkDevice device_;
  VkQueue queue_ = {};
  VkCommandBuffer commands_ = {};
};

}  // namespace spur::runner
