#include "render/device/resources.h"
#include "render/device/target.h"

#include <cstring>

namespace rhodes::render {

struct OffscreenTarget::State {
    const Gpu& gpu;
    std::optional<Texture> texture;
};

OffscreenTarget::OffscreenTarget(const Device& device) : m_state(new State{device.gpu(), {}})
{
}

OffscreenTarget::~OffscreenTarget() = default;

glm::ivec2 OffscreenTarget::resize(glm::ivec2 size)
{
    std::optional<Texture>& texture = m_state->texture;
    if (size.x <= 0 || size.y <= 0)
        texture.reset();
    else if (!texture || texture->size() != size)
        texture.emplace(m_state->gpu, size, colourFormat,
                        VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    return size;
}

std::optional<Target::Canvas> OffscreenTarget::acquire()
{
    return Canvas{m_state->texture->image(), m_state->texture->view(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
}

Image OffscreenTarget::read() const
{
    if (!m_state->texture)
        return {};
    const Texture& texture = *m_state->texture;
    const VkExtent2D extent = toExtent(texture.size());
    Image image{texture.size(), std::vector<Colour>(std::size_t(extent.width) * extent.height)};

    Buffer buffer(m_state->gpu, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    const std::span bytes = buffer.reserve(image.pixels.size() * sizeof(Colour));
    m_state->gpu.run([&](VkCommandBuffer commands) {
        const VkBufferImageCopy copy{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                     .imageExtent = {extent.width, extent.height, 1}};
        vkCmdCopyImageToBuffer(commands, texture.image(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, buffer.get(), 1, &copy);
        const VkMemoryBarrier toHost{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &toHost, 0,
                             nullptr, 0, nullptr);
    });
    std::memcpy(image.pixels.data(), bytes.data(), bytes.size());
    for (Colour& pixel : image.pixels)
        pixel = {pixel.blue, pixel.green, pixel.red};
    return image;
}

} // namespace rhodes::render
