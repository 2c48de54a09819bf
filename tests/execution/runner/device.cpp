#include "device.hpp"

#include <stdexcept>
#include <string>

namespace spur::runner {
namespace {

VkPhysicalDevice first_device() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  VkInstance instance = {};
  check(vkCreateInstance(&info, nullptr, &instance), "finding a Vulkan driver");
  uint32_t count = 1;
  VkPhysicalDevice device = {};
  check(vkEnumeratePhysicalDevices(instance, &count, &device), "listing devices");
  if (count == 0) throw std::runtime_error("the Vulkan driver has no device");
  return device;
}

VkDevice create_device(VkPhysicalDevice physical) {
  VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR reconvergence{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR};
  VkPhysicalDeviceVulkan13Features v13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                       &reconvergence};
  VkPhysicalDeviceVulkan12Features v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &v13};
  VkPhysicalDeviceVulkan11Features v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &v12};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v11};
  vkGetPhysicalDeviceFeatures2(physical, &features);

  const char* const extension = VK_KHR_SHADER_MAXIMAL_RECONVERGENCE_EXTENSION_NAME;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = 1,
                                .ppEnabledExtensionNames = &extension};
  VkDevice device = {};
  check(vkCreateDevice(physical, &info, nullptr, &device), "creating the device");
  return device;
}

uint32_t host_memory_type(VkPhysicalDevice physical, uint32_t allowed_types) {
  constexpr VkMemoryPropertyFlags kWanted =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical, &memory);
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    const bool is_allowed = (allowed_types >> type & 1) != 0;
    if (is_allowed && (memory.memoryTypes[type].propertyFlags & kWanted) == kWanted) return type;
  }
  throw std::runtime_error("the device has no host-visible memory");
}

}  // namespace

void check(VkResult result, const char* action) {
  if (result < 0)
    throw std::runtime_error(std::string(action) + " failed: " + std::to_string(result));
}

Device::Device() : physical_(first_device()), device_(create_device(physical_)) {
  vkGetDeviceQueue(device_, 0, 0, &queue_);
  const VkCommandPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
  VkCommandPool pool = {};
  check(vkCreateCommandPool(device_, &pool_info, nullptr, &pool), "creating a command pool");
  const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = pool,
                                         .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device_, &info, &commands_), "allocating a command buffer");
}

Buffer Device::make_buffer(size_t word_count) const {
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = word_count * sizeof(uint32_t),
                                .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  VkBuffer buffer = {};
  check(vkCreateBuffer(device_, &info, nullptr, &buffer), "creating a buffer");
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_, buffer, &needs);
  const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
                                        host_memory_type(physical_, needs.memoryTypeBits)};
  VkDeviceMemory memory = {};
  void* mapped = nullptr;
  check(vkAllocateMemory(device_, &allocation, nullptr, &memory), "allocating memory");
  check(vkBindBufferMemory(device_, buffer, memory, 0), "binding memory");
  check(vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "mapping memory");
  return {buffer, {static_cast<uint32_t*>(mapped), word_count}};
}

VkCommandBuffer Device::begin() const {
  const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands_, &info), "recording commands");
  return commands_;
}

void Device::finish() const {
  check(vkEndCommandBuffer(commands_), "recording commands");
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands_};
  check(vkQueueSubmit(queue_, 1, &info, VK_NULL_HANDLE), "submitting commands");
  check(vkQueueWaitIdle(queue_), "running commands");
}

}  // namespace spur::runner
