// A compute shader that is ready to run, with the resources that every test shader may use.
#pragma once

#include <array>

#include "device.hpp"

namespace spur::runner {

// Storage buffers, at the first bindings of set 0. The next binding has the first of them again, as
// a uniform buffer.
inline constexpr uint32_t kBufferCount = 8;
inline constexpr uint32_t kBufferWords = 1024;
inline constexpr uint32_t kPushedWords = 4;  // The address of the last buffer follows them.
inline constexpr uint32_t kWorkgroups = 4;

class Kernel {
 public:
  // Specialization constant i gets the value `specialization[i]`.
  Kernel(const Device& device, std::span<const uint32_t> module,
         std::span<const uint32_t> specialization);

  std::span<const Buffer> buffers() const { return buffers_; }
  void run(const std::array<uint32_t, kPushedWords>& pushed) const;

 private:
  VkDescriptorSetLayout bind_buffers();

  const Device& device_;
  Buffer buffers_[kBufferCount] = {};
  VkDescriptorSet set_ = {};
  VkPipelineLayout layout_ = {};
  VkPipeline pipeline_ = {};
};

}  // namespace spur::runner
