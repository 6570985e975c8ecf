#pragma once

#include "render/device/gpu.h"

#include <glm/vec2.hpp>

#include <span>

namespace rhodes::render {

/// Colours are written as they will be shown, so that data matches its legend exactly.
inline constexpr VkFormat colourFormat = VK_FORMAT_B8G8R8A8_UNORM;
inline constexpr VkFormat depthFormat = VK_FORMAT_D32_SFLOAT;

inline VkExtent2D toExtent(glm::ivec2 size)
{
    return {std::uint32_t(size.x), std::uint32_t(size.y)};
}

/// Memory that the processor writes or reads directly, and that grows as needed.
class Buffer {
public:
    Buffer(const Gpu& gpu, VkBufferUsageFlags usage);

    /// Growing loses the contents and changes the handle.
    std::span<std::byte> reserve(std::size_t bytes);
    void assign(const auto& items) { assignBytes(std::as_bytes(std::span(items))); }
    VkBuffer get() const { return m_buffer.get(); }

private:
    void assignBytes(std::span<const std::byte> bytes);

    const Gpu& m_gpu;
    VkBufferUsageFlags m_usage;
    Memory m_memory;
    Owned<VkBuffer, vkDestroyBuffer> m_buffer;
    std::span<std::byte> m_mapped;
};

ImageView createView(const Gpu& gpu, VkImage image, VkFormat format);

/// Also makes all earlier work on the image visible to all later work.
void changeLayout(VkCommandBuffer commands, VkImage image, VkFormat format, VkImageLayout from, VkImageLayout to);

/// An image that remembers its layout.
class Texture {
public:
    Texture(const Gpu& gpu, glm::ivec2 size, VkFormat format, VkImageUsageFlags usage,
            VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT);

    VkImage image() const { return m_image.get(); }
    VkImageView view() const { return m_view.get(); }
    glm::ivec2 size() const { return m_size; }

    /// Makes it ready to be drawn to, and gives its view.
    VkImageView forDrawing(VkCommandBuffer commands);
    /// Makes it ready for shaders to read.
    const Texture* forReading(VkCommandBuffer commands);
    /// To an image of the same size and format that is ready to take a transfer.
    void copyTo(VkCommandBuffer commands, VkImage destination);
    void use(VkCommandBuffer commands, VkImageLayout layout);

private:
    glm::ivec2 m_size;
    VkFormat m_format;
    VkImageLayout m_layout = VK_IMAGE_LAYOUT_UNDEFINED;
    Memory m_memory;
    Owned<VkImage, vkDestroyImage> m_image;
    ImageView m_view;
};

} // namespace rhodes::render
