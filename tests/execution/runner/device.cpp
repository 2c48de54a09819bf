#include "device.hpp"

#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <vector>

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
  VkPhysicalDeviceMeshShaderFeaturesEXT mesh{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT};
  VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR reconvergence{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR, &mesh};
  VkPhysicalDeviceVulkan13Features v13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                       &reconvergence};
  VkPhysicalDeviceVulkan12Features v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &v13};
  VkPhysicalDeviceVulkan11Features v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &v12};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v11};
  vkGetPhysicalDeviceFeatures2(physical, &features);

  const char* const extensions[] = {VK_KHR_SHADER_MAXIMAL_RECONVERGENCE_EXTENSION_NAME,
                                    VK_EXT_MESH_SHADER_EXTENSION_NAME};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = 2,
                                .ppEnabledExtensionNames = extensions};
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

void flush(VkCommandBuffer commands) {
  const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                VK_ACCESS_MEMORY_WRITE_BIT,
                                VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &barrier, 0, nullptr, 0, nullptr);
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

VkDeviceMemory Device::allocate(const VkMemoryRequirements& needs) const {
  const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                        VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size,
                                  host_memory_type(physical_, needs.memoryTypeBits)};
  VkDeviceMemory memory = {};
  check(vkAllocateMemory(device_, &info, nullptr, &memory), "allocating memory");
  return memory;
}

Buffer Device::make_buffer(size_t word_count) const {
  constexpr VkBufferUsageFlags kUsage =
      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
      VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
      VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = word_count * sizeof(uint32_t),
                                .usage = kUsage};
  VkBuffer buffer = {};
  check(vkCreateBuffer(device_, &info, nullptr, &buffer), "creating a buffer");
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_, buffer, &needs);
  VkDeviceMemory memory = allocate(needs);
  void* mapped = nullptr;
  check(vkBindBufferMemory(device_, buffer, memory, 0), "binding memory");
  check(vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "mapping memory");
  const VkBufferDeviceAddressInfo query{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                        buffer};
  return {buffer,
          {static_cast<uint32_t*>(mapped), word_count},
          vkGetBufferDeviceAddress(device_, &query)};
}

Image Device::make_image(uint32_t side, VkClearColorValue color) const {
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = Image::kFormat,
      .extent = {side, side, 1},
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
               VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  Image image = {};
  check(vkCreateImage(device_, &info, nullptr, &image.handle), "creating an image");
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device_, image.handle, &needs);
  check(vkBindImageMemory(device_, image.handle, allocate(needs), 0), "binding memory");
  const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image.handle,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = Image::kFormat,
                                   .subresourceRange = Image::kWhole};
  check(vkCreateImageView(device_, &view, nullptr, &image.view), "creating an image view");

  VkCommandBuffer commands = begin();
  const VkImageMemoryBarrier to_general{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .image = image.handle,
                                        .subresourceRange = Image::kWhole};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT,
                       0, 0, nullptr, 0, nullptr, 1, &to_general);
  vkCmdClearColorImage(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, &color, 1, &Image::kWhole);
  finish();
  return image;
}

VkShaderModule Device::make_shader(std::span<const uint32_t> module) const {
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = module.size_bytes(),
                                      .pCode = module.data()};
  VkShaderModule shader = {};
  check(vkCreateShaderModule(device_, &info, nullptr, &shader), "loading the module");
  return shader;
}

VkShaderModule Device::read_shader(const std::string& path) const {
  std::vector<uint32_t> words(std::filesystem::file_size(path) / sizeof(uint32_t));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(words.data()), std::ssize(std::as_bytes(std::span(words))));
  return make_shader(words);
}

VkCommandBuffer Device::begin() const {
  const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands_, &info), "recording commands");
  return commands_;
}

void Device::finish() const {
  flush(commands_);
  check(vkEndCommandBuffer(commands_), "recording commands");
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands_};
  check(vkQueueSubmit(queue_, 1, &info, VK_NULL_HANDLE), "submitting commands");
  check(vkQueueWaitIdle(queue_), "running commands");
}

}  // namespace spur::runner
