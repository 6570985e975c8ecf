#pragma once

#include "render/device/resources.h"
#include "render/passes/optics.h"

#include <map>

namespace rhodes::render {

/// Shaders with their fixed settings. Each is a constant, known by its address.
struct Program {
    std::span<const std::uint32_t> vertexShader;
    std::span<const std::uint32_t> fragmentShader;
    std::span<const VkVertexInputBindingDescription> streams;
    std::span<const VkVertexInputAttributeDescription> attributes;
    VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    VkFormat colour = colourFormat;
    VkFormat depth = VK_FORMAT_UNDEFINED;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    std::array<VkBool32, 2> switches{}; ///< The fragment shader's specialisation constants.
    bool cullsBacks = false;
    bool blends = false; ///< Over what is there, whose alpha and depth it leaves alone.
};

/// What shaders read besides the optics, in the order of their bindings from 1.
struct Inputs {
    const Texture* shadowMap = nullptr;
    const Texture* exact = nullptr;
    const Texture* smooth = nullptr;
    const Buffer* storage = nullptr;
};

struct Attachments {
    VkImageView colour = nullptr;
    VkImageView depth = nullptr;
    glm::ivec2 size{0};
    glm::ivec2 rows{0, size.y}; ///< Only these are drawn: from the first up to the second.
    std::optional<glm::vec4> clearColour;
    bool clearsDepth = false;
    VkImageView resolvedColour = nullptr;
    VkImageView resolvedDepth = nullptr;
};

/// What all passes share: the optics, and pipelines, which are made when first needed.
class Painter {
public:
    explicit Painter(const Gpu& gpu);

    const Gpu& gpu() const { return m_gpu; }
    /// Records commands under these optics, runs them, and waits for their end.
    void run(const Optics& optics, const std::function<void(VkCommandBuffer)>& record);
    /// Binds a program and its inputs, which must be ready for reading.
    void use(VkCommandBuffer commands, const Program& program, const Inputs& inputs = {});

private:
    using Pipeline = Owned<VkPipeline, vkDestroyPipeline>;
    using Sampler = Owned<VkSampler, vkDestroySampler>;

    Pipeline createPipeline(const Program& program) const;

    const Gpu& m_gpu;
    Buffer m_optics;
    std::array<Sampler, 3> m_samplers;
    Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout> m_setLayout;
    Owned<VkPipelineLayout, vkDestroyPipelineLayout> m_layout;
    Owned<VkDescriptorPool, vkDestroyDescriptorPool> m_pool;
    std::map<const Program*, Pipeline> m_pipelines;
};

/// Calls `draw` within one pass over the attachments.
void paint(VkCommandBuffer commands, const Attachments& attachments, const std::function<void()>& draw);

void bindStream(VkCommandBuffer commands, std::uint32_t binding, const Buffer& buffer);

} // namespace rhodes::render
