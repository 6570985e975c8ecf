#include "render/passes/painter.h"

namespace rhodes::render {
namespace {

constexpr std::array bindingTypes{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                  VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                  VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};
constexpr std::uint32_t mostUsesInOneRun = 16;

VkSamplerCreateInfo samplerInfo(VkFilter filter, bool compares)
{
    return {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
            .magFilter = filter,
            .minFilter = filter,
            .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
            .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
            .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
            .compareEnable = compares,
            .compareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
}

VkPipelineColorBlendAttachmentState blendOf(const Program& program)
{
    constexpr VkColorComponentFlags rgbBits =
        VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT;
    return {.blendEnable = program.blends,
            .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
            .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
            .srcAlphaBlendFactor = VK_BLEND_FACTOR_ZERO,
            .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
            .colorWriteMask = rgbBits | VK_COLOR_COMPONENT_A_BIT};
}

} // namespace

Painter::Painter(const Gpu& gpu) : m_gpu(gpu), m_optics(gpu, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT)
{
    m_samplers = {Sampler(gpu.device, vkCreateSampler, samplerInfo(VK_FILTER_LINEAR, true)),
                  Sampler(gpu.device, vkCreateSampler, samplerInfo(VK_FILTER_NEAREST, false)),
                  Sampler(gpu.device, vkCreateSampler, samplerInfo(VK_FILTER_LINEAR, false))};
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    std::vector<VkDescriptorPoolSize> sizes;
    for (const VkDescriptorType type : bindingTypes) {
        const VkShaderStageFlags stages =
            VK_SHADER_STAGE_FRAGMENT_BIT | (bindings.empty() ? VK_SHADER_STAGE_VERTEX_BIT : 0);
        bindings.push_back({std::uint32_t(bindings.size()), type, 1, stages});
        sizes.push_back({type, mostUsesInOneRun});
    }
    // Fixed in the layout, because lavapipe reads the sampler even of a binding that no shader uses.
    const std::array samplers{m_samplers[0].get(), m_samplers[1].get(), m_samplers[2].get()};
    for (std::size_t index = 0; index < samplers.size(); ++index)
        bindings[index + 1].pImmutableSamplers = &samplers[index];
    m_setLayout = {gpu.device, vkCreateDescriptorSetLayout,
                   VkDescriptorSetLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                   .bindingCount = std::uint32_t(bindings.size()),
                                                   .pBindings = bindings.data()}};
    VkDescriptorSetLayout setLayout = m_setLayout.get();
    m_layout = {gpu.device, vkCreatePipelineLayout,
                VkPipelineLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                           .setLayoutCount = 1,
                                           .pSetLayouts = &setLayout}};
    m_pool = {gpu.device, vkCreateDescriptorPool,
              VkDescriptorPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                         .maxSets = mostUsesInOneRun,
                                         .poolSizeCount = std::uint32_t(sizes.size()),
                                         .pPoolSizes = sizes.data()}};
}

void Painter::run(const Optics& optics, const std::function<void(VkCommandBuffer)>& record)
{
    m_optics.assign(std::span(&optics, 1));
    check(vkResetDescriptorPool(m_gpu.device, m_pool.get(), 0), "start drawing");
    m_gpu.run(record);
}

void Painter::use(VkCommandBuffer commands, const Program& program, const Inputs& inputs)
{
    Pipeline& pipeline = m_pipelines[&program];
    if (!pipeline.get())
        pipeline = createPipeline(program);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.get());

    VkDescriptorSetLayout setLayout = m_setLayout.get();
    const VkDescriptorSetAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                 .descriptorPool = m_pool.get(),
                                                 .descriptorSetCount = 1,
                                                 .pSetLayouts = &setLayout};
    VkDescriptorSet set = nullptr;
    check(vkAllocateDescriptorSets(m_gpu.device, &allocation, &set), "draw");
    const auto write = [&](std::uint32_t binding, const VkDescriptorImageInfo& image,
                           const VkDescriptorBufferInfo& buffer) {
        const VkWriteDescriptorSet info{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set,
                                        .dstBinding = binding,
                                        .descriptorCount = 1,
                                        .descriptorType = bindingTypes[binding],
                                        .pImageInfo = &image,
                                        .pBufferInfo = &buffer};
        vkUpdateDescriptorSets(m_gpu.device, 1, &info, 0, nullptr);
    };
    write(0, {}, {m_optics.get(), 0, VK_WHOLE_SIZE});
    const std::array textures{inputs.shadowMap, inputs.exact, inputs.smooth};
    for (std::uint32_t index = 0; index < textures.size(); ++index) {
        if (textures[index])
            write(index + 1, {nullptr, textures[index]->view(), VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}, {});
    }
    if (inputs.storage)
        write(4, {}, {inputs.storage->get(), 0, VK_WHOLE_SIZE});
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, m_layout.get(), 0, 1, &set, 0, nullptr);
}

Painter::Pipeline Painter::createPipeline(const Program& program) const
{
    constexpr std::array<VkSpecializationMapEntry, 2> entries{
        {{0, 0, sizeof(VkBool32)}, {1, sizeof(VkBool32), sizeof(VkBool32)}}};
    const VkSpecializationInfo switches{entries.size(), entries.data(), sizeof program.switches,
                                        program.switches.data()};
    std::vector<Owned<VkShaderModule, vkDestroyShaderModule>> modules;
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    for (const auto& [stage, code] : {std::pair(VK_SHADER_STAGE_VERTEX_BIT, program.vertexShader),
                                      {VK_SHADER_STAGE_FRAGMENT_BIT, program.fragmentShader}}) {
        if (code.empty())
            continue;
        modules.emplace_back(m_gpu.device, vkCreateShaderModule,
                             VkShaderModuleCreateInfo{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                      .codeSize = code.size_bytes(),
                                                      .pCode = code.data()});
        stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                          .stage = stage,
                          .module = modules.back().get(),
                          .pName = "main",
                          .pSpecializationInfo = &switches});
    }

    const std::uint32_t colourCount = program.colour == VK_FORMAT_UNDEFINED ? 0 : 1;
    const VkPipelineRenderingCreateInfo formats{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                .colorAttachmentCount = colourCount,
                                                .pColorAttachmentFormats = &program.colour,
                                                .depthAttachmentFormat = program.depth};
    const VkPipelineVertexInputStateCreateInfo input{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = std::uint32_t(program.streams.size()),
        .pVertexBindingDescriptions = program.streams.data(),
        .vertexAttributeDescriptionCount = std::uint32_t(program.attributes.size()),
        .pVertexAttributeDescriptions = program.attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = program.topology};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = VkCullModeFlags(program.cullsBacks ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE),
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = program.samples};
    const bool hasDepth = program.depth != VK_FORMAT_UNDEFINED;
    const VkPipelineDepthStencilStateCreateInfo depth{.sType =
                                                          VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                      .depthTestEnable = hasDepth,
                                                      .depthWriteEnable = hasDepth && !program.blends,
                                                      .depthCompareOp = VK_COMPARE_OP_GREATER};
    const VkPipelineColorBlendAttachmentState blend = blendOf(program);
    const VkPipelineColorBlendStateCreateInfo blending{.sType =
                                                           VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                       .attachmentCount = colourCount,
                                                       .pAttachments = &blend};
    constexpr std::array dynamicStates{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   .dynamicStateCount = dynamicStates.size(),
                                                   .pDynamicStates = dynamicStates.data()};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = &formats,
                                            .stageCount = std::uint32_t(stages.size()),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blending,
                                            .pDynamicState = &dynamic,
                                            .layout = m_layout.get()};
    VkPipeline pipeline = nullptr;
    check(vkCreateGraphicsPipelines(m_gpu.device, nullptr, 1, &info, nullptr, &pipeline), "compile a shader");
    return {m_gpu.device, pipeline};
}

void paint(VkCommandBuffer commands, const Attachments& attachments, const std::function<void()>& draw)
{
    const auto attach = [&](VkImageView view, VkImageLayout layout, VkImageView resolved, VkResolveModeFlagBits mode,
                            bool clears) {
        return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = view,
                                         .imageLayout = layout,
                                         .resolveMode = resolved ? mode : VK_RESOLVE_MODE_NONE,
                                         .resolveImageView = resolved,
                                         .resolveImageLayout = layout,
                                         .loadOp = clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD};
    };
    VkRenderingAttachmentInfo colour =
        attach(attachments.colour, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, attachments.resolvedColour,
               VK_RESOLVE_MODE_AVERAGE_BIT, attachments.clearColour.has_value());
    const glm::vec4 clear = attachments.clearColour.value_or(glm::vec4());
    colour.clearValue.color = {{clear.r, clear.g, clear.b, clear.a}};
    const VkRenderingAttachmentInfo depth =
        attach(attachments.depth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL, attachments.resolvedDepth,
               VK_RESOLVE_MODE_SAMPLE_ZERO_BIT, attachments.clearsDepth);
    const VkRect2D area{{0, attachments.rows.x},
                        toExtent({attachments.size.x, attachments.rows.y - attachments.rows.x})};
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = area,
                               .layerCount = 1,
                               .colorAttachmentCount = attachments.colour ? 1U : 0U,
                               .pColorAttachments = &colour,
                               .pDepthAttachment = attachments.depth ? &depth : nullptr};
    vkCmdBeginRendering(commands, &info);
    const VkViewport viewport{0, 0, float(attachments.size.x), float(attachments.size.y), 0, 1};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
    if (draw)
        draw();
    vkCmdEndRendering(commands);
}

void bindStream(VkCommandBuffer commands, std::uint32_t binding, const Buffer& buffer)
{
    VkBuffer handle = buffer.get();
    const VkDeviceSize offset = 0;
    vkCmdBindVertexBuffers(commands, binding, 1, &handle, &offset);
}

} // namespace rhodes::render
