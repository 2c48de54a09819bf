// Draws two triangles with a vertex and a fragment shader that need no resources, and prints the
// bits of each pixel on a line.
#include <iostream>

#include "device.hpp"

namespace spur::runner {
namespace {

constexpr uint32_t kSide = 32;
constexpr uint32_t kVertexCount = 6;
constexpr uint32_t kChannels = 4;
constexpr VkRect2D kArea = {{0, 0}, {kSide, kSide}};

VkPipeline compile(VkDevice device, VkShaderModule vertex, VkShaderModule fragment) {
  const VkPipelineLayoutCreateInfo no_resources{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
  VkPipelineLayout layout = {};
  check(vkCreatePipelineLayout(device, &no_resources, nullptr, &layout), "creating a layout");

  constexpr VkStructureType kStage = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  const VkPipelineShaderStageCreateInfo stages[] = {
      {kStage, nullptr, 0, VK_SHADER_STAGE_VERTEX_BIT, vertex, "main"},
      {kStage, nullptr, 0, VK_SHADER_STAGE_FRAGMENT_BIT, fragment, "main"}};
  const VkPipelineVertexInputStateCreateInfo no_attributes{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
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
                                          .stageCount = 2,
                                          .pStages = stages,
                                          .pVertexInputState = &no_attributes,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &rasterization,
                                          .pMultisampleState = &one_sample,
                                          .pColorBlendState = &blending,
                                          .layout = layout};
  VkPipeline pipeline = {};
  check(vkCreateGraphicsPipelines(device, {}, 1, &info, nullptr, &pipeline), "compiling the pair");
  return pipeline;
}

Buffer draw(const Device& device, VkPipeline pipeline) {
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
  vkCmdDraw(commands, kVertexCount, 1, 0, 0);
  vkCmdEndRendering(commands);
  flush(commands);
  vkCmdCopyImageToBuffer(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, pixels.handle, 1, &all);
  device.finish();
  return pixels;
}

void run(const std::string& vertex_path, const std::string& fragment_path) {
  const Device device;
  const Buffer pixels = draw(device, compile(device.handle(), device.read_shader(vertex_path),
                                             device.read_shader(fragment_path)));
  for (size_t i = 0; i < pixels.words.size(); ++i)
    std::cout << pixels.words[i] << (i % kChannels == kChannels - 1 ? '\n' : ' ');
}

}  // namespace
}  // namespace spur::runner

int main(int count, char** arguments) {
  try {
    if (count != 3) throw std::runtime_error("usage: run_draw VERTEX FRAGMENT");
    spur::runner::run(arguments[1], arguments[2]);
  } catch (const std::exception& error) {
    std::cerr << "run_draw: " << error.what() << '\n';
    return 1;
  }
}
