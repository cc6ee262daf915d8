#include "gpu/vulkan.hpp"

namespace corrie::gpu {
namespace {

using Stages = std::vector<VkPipelineShaderStageCreateInfo>;

template <class List>
std::uint32_t count_of(const List& list) {
  return static_cast<std::uint32_t>(list.size());
}

VkPipelineColorBlendAttachmentState blending(Blend blend) {
  const VkBlendFactor kept =
      blend == Blend::over ? VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA : VK_BLEND_FACTOR_ONE;
  return {.blendEnable = blend != Blend::replace,
          .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
          .dstColorBlendFactor = kept,
          .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
          .dstAlphaBlendFactor = kept,
          .colorWriteMask = 0b1111};
}

VkPipeline make_for_drawing(const Context& context, const PipelineSpec& spec,
                            const Stages& stages) {
  std::vector<VkVertexInputBindingDescription> streams;
  std::vector<VkVertexInputAttributeDescription> attributes;
  for (const Stream& stream : spec.streams) {
    for (const Attribute& attribute : stream.attributes) {
      attributes.push_back(
          {attribute.location, count_of(streams), format_of(attribute.format), attribute.offset});
    }
    streams.push_back(
        {count_of(streams), stream.stride,
         stream.by_instance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX});
  }
  const VkPipelineVertexInputStateCreateInfo input = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = count_of(streams),
      .pVertexBindingDescriptions = streams.data(),
      .vertexAttributeDescriptionCount = count_of(attributes),
      .pVertexAttributeDescriptions = attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = static_cast<VkSampleCountFlagBits>(spec.samples)};
  const VkPipelineDepthStencilStateCreateInfo depth = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = spec.depth != Depth::ignore,
      .depthWriteEnable = spec.depth == Depth::write,
      .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
  const std::vector blends(spec.targets.size(), blending(spec.blend));
  const VkPipelineColorBlendStateCreateInfo blend = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = count_of(blends),
      .pAttachments = blends.data()};
  const std::array changing = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                               VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_FRONT_FACE};
  const VkPipelineDynamicStateCreateInfo dynamic = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = count_of(changing),
      .pDynamicStates = changing.data()};
  std::vector<VkFormat> formats;
  formats.reserve(spec.targets.size());
  for (const Format format : spec.targets) formats.push_back(format_of(format));
  const VkPipelineRenderingCreateInfo targets = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = count_of(formats),
      .pColorAttachmentFormats = formats.data(),
      .depthAttachmentFormat =
          spec.depth == Depth::ignore ? VK_FORMAT_UNDEFINED : format_of(Format::depth)};
  const VkGraphicsPipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .pNext = &targets,
      .stageCount = count_of(stages),
      .pStages = stages.data(),
      .pVertexInputState = &input,
      .pInputAssemblyState = &assembly,
      .pViewportState = &viewport,
      .pRasterizationState = &raster,
      .pMultisampleState = &samples,
      .pDepthStencilState = &depth,
      .pColorBlendState = &blend,
      .pDynamicState = &dynamic,
      .layout = context.layout};
  VkPipeline made = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(context.device, VK_NULL_HANDLE, 1, &info, nullptr, &made),
        "compile a pipeline");
  return made;
}

VkPipeline make_for_computing(const Context& context, const Stages& stages) {
  const VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                            .stage = stages.front(),
                                            .layout = context.layout};
  VkPipeline made = VK_NULL_HANDLE;
  check(vkCreateComputePipelines(context.device, VK_NULL_HANDLE, 1, &info, nullptr, &made),
        "compile a pipeline");
  return made;
}

}  // namespace

VulkanPipeline::VulkanPipeline(Context& context, const PipelineSpec& spec)
    : handles(context),
      kind(spec.compute.empty() ? VK_PIPELINE_BIND_POINT_GRAPHICS
                                : VK_PIPELINE_BIND_POINT_COMPUTE) {
  const VkSpecializationMapEntry entry = {0, 0, sizeof spec.variant};
  const VkSpecializationInfo variant = {1, &entry, sizeof spec.variant, &spec.variant};
  Handles modules(context);
  Stages stages;
  const auto add = [&](VkShaderStageFlagBits stage, Code code) {
    if (code.empty()) return;
    const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = code.size_bytes(),
                                           .pCode = code.data()};
    VkShaderModule module = VK_NULL_HANDLE;
    check(vkCreateShaderModule(context.device, &info, nullptr, &module), "load a shader");
    stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                      .stage = stage,
                      .module = modules.own(module, vkDestroyShaderModule),
                      .pName = "main",
                      .pSpecializationInfo = &variant});
  };
  add(VK_SHADER_STAGE_VERTEX_BIT, spec.vertex);
  add(VK_SHADER_STAGE_FRAGMENT_BIT, spec.fragment);
  add(VK_SHADER_STAGE_COMPUTE_BIT, spec.compute);
  pipeline = handles.own(spec.compute.empty() ? make_for_drawing(context, spec, stages)
                                              : make_for_computing(context, stages),
                         vkDestroyPipeline);
}

}  // namespace corrie::gpu
