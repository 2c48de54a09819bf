// Draws two triangles with shaders whose only resources are push constants, and prints the bits of
// each pixel on a line. Each file's name begins with its stage, as in vert.spv.
#include <algorithm>
#include <filesystem>
#include <iostream>
#include <map>
#include <vector>

#include "device.hpp"

namespace spur::runner {
namespace {

constexpr uint32_t kSide = 32;
constexpr uint32_t kVertexCount = 6;
constexpr uint32_t kChannels = 4;
constexpr VkRect2D kArea = {{0, 0}, {kSide, kSide}};
constexpr float kPushConstants[] = {0.5, -1.25, 2, 0.75, 3, -0.25, 1.5, 0.125};

using Stages = std::vector<VkPipelineShaderStageCreateInfo>;

VkShaderStageFlagBits stage_of(const std::filesystem::path& path) {
  const std::map<std::string, VkShaderStageFlagBits> stages = {
      {"vert", VK_SHADER_STAGE_VERTEX_BIT},
      {"tesc", VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
      {"tese", VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
      {"geom", VK_SHADER_STAGE_GEOMETRY_BIT},
      {"task", VK_SHADER_STAGE_TASK_BIT_EXT},
      {"mesh", VK_SHADER_STAGE_MESH_BIT_EXT},
      {"frag", VK_SHADER_STAGE_FRAGMENT_BIT}};
  return stages.at(path.filename().string().substr(0, 4));
}

bool has(const Stages& stages, VkShaderStageFlagBits wanted) {
  return std::ranges::count(stages, wanted, &VkPipelineShaderStageCreateInfo::stage) != 0;
}

VkPipelineLayout make_layout(VkDevice device) {
  const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0, sizeof kPushConstants};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &range};
  VkPipelineLayout layout = {};
  check(vkCreatePipelineLayout(device, &info, nullptr, &layout), "creating a layout");
  return layout;
}

VkPipeline compile(VkDevice device, const Stages& stages, VkPipelineLayout layout) {
  const VkPipelineTessellationStateCreateInfo patches{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 3};
  const VkPipelineVertexInputStateCreateInfo no_attributes{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = has(stages, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT)
                      ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
                      : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkViewport whole{0, 0, kSide, kSide, 0, 1};
  const VkPipelineViewportStateCreateInfo viewport{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &whole, 1, &kArea};
  const VkPipelineRasterizationStateCreateInfo rasterization{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo one_sample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState all_channels{.colorWriteMask = (1 << kChannels) - 1};
  const VkPipelineColorBlendStateCreateInfo blending{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &all_channels};
  const VkPipelineRenderingCreateInfo target{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = 1,
      .pColorAttachmentFormats = &Image::kFormat};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &target,
                                          .stageCount = static_cast<uint32_t>(stages.size()),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &no_attributes,
                                          .pInputAssemblyState = &assembly,
                                          .pTessellationState = &patches,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &rasterization,
                                          .pMultisampleState = &one_sample,
                                          .pColorBlendState = &blending,
                                          .layout = layout};
  VkPipeline pipeline = {};
  check(vkCreateGraphicsPipelines(device, {}, 1, &info, nullptr, &pipeline),
        "compiling the stages");
  return pipeline;
}

Buffer draw(const Device& device, const Stages& stages) {
  VkPipelineLayout layout = make_layout(device.handle());
  VkPipeline pipeline = compile(device.handle(), stages, layout);
  const Image image = device.make_image(kSide, {});
  const Buffer pixels = device.make_buffer(size_t{kSide} * kSide * kChannels);
  const VkRenderingAttachmentInfo color{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                        .imageView = image.view,
                                        .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = kArea,
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &color};
  const VkBufferImageCopy all{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                              .imageExtent = {kSide, kSide, 1}};
  VkCommandBuffer commands = device.begin();
  vkCmdBeginRendering(commands, &rendering);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, sizeof kPushConstants,
                     kPushConstants);
  if (has(stages, VK_SHADER_STAGE_MESH_BIT_EXT)) {
    reinterpret_cast<PFN_vkCmdDrawMeshTasksEXT>(
        vkGetDeviceProcAddr(device.handle(), "vkCmdDrawMeshTasksEXT"))(commands, 1, 1, 1);
  } else {
    vkCmdDraw(commands, kVertexCount, 1, 0, 0);
  }
  vkCmdEndRendering(commands);
  flush(commands);
  vkCmdCopyImageToBuffer(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, pixels.handle, 1, &all);
  device.finish();
  return pixels;
}

void run(const std::vector<std::string>& paths) {
  const Device device;
  Stages stages;
  for (const std::string& path : paths)
    stages.push_back({VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                      stage_of(path), device.read_shader(path), "main"});
  const Buffer pixels = draw(device, stages);
  for (size_t i = 0; i < pixels.words.size(); ++i)
    std::cout << pixels.words[i] << (i % kChannels == kChannels - 1 ? '\n' : ' ');
}

}  // namespace
}  // namespace spur::runner

int main(int count, char** arguments) {
  try {
    if (count < 3) throw std::runtime_error("usage: run_draw STAGE...");
    spur::runner::run({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::cerr << "run_draw: " << error.what() << '\n';
    return 1;
  }
}
