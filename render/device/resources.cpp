#include "render/device/resources.h"

#include "twin/core/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace rhodes::render {
namespace {

bool holdsDepth(VkFormat format)
{
    return format == VK_FORMAT_D32_SFLOAT;
}

VkImageSubresourceRange wholeImage(VkFormat format)
{
    return {VkImageAspectFlags(holdsDepth(format) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT), 0, 1, 0, 1};
}

} // namespace

Buffer::Buffer(const Gpu& gpu, VkBufferUsageFlags usage) : m_gpu(gpu), m_usage(usage)
{
    reserve(4096);
}

std::span<std::byte> Buffer::reserve(std::size_t bytes)
{
    if (bytes <= m_mapped.size())
        return m_mapped.first(bytes);

    m_mapped = {};
    const std::size_t capacity = std::bit_ceil(bytes);
    m_buffer = {m_gpu.device, vkCreateBuffer,
                VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = capacity, .usage = m_usage}};
    VkMemoryRequirements requirements{};
    vkGetBufferMemoryRequirements(m_gpu.device, get(), &requirements);
    const bool isReadBack = m_usage & VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    m_memory = m_gpu.allocate(requirements, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                              isReadBack ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check(vkBindBufferMemory(m_gpu.device, get(), m_memory.get(), 0), "create a buffer");
    void* address = nullptr;
    check(vkMapMemory(m_gpu.device, m_memory.get(), 0, VK_WHOLE_SIZE, 0, &address), "map a buffer");
    m_mapped = {static_cast<std::byte*>(address), capacity};
    return m_mapped.first(bytes);
}

void Buffer::assignBytes(std::span<const std::byte> bytes)
{
    std::ranges::copy(bytes, reserve(bytes.size()).begin());
}

ImageView createView(const Gpu& gpu, VkImage image, VkFormat format)
{
    return {gpu.device, vkCreateImageView,
            VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format,
                                  .subresourceRange = wholeImage(format)}};
}

void changeLayout(VkCommandBuffer commands, VkImage image, VkFormat format, VkImageLayout from, VkImageLayout to)
{
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                       .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                       .oldLayout = from,
                                       .newLayout = to,
                                       .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .image = image,
                                       .subresourceRange = wholeImage(format)};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &barrier);
}

Texture::Texture(const Gpu& gpu, glm::ivec2 size, VkFormat format, VkImageUsageFlags usage,
                 VkSampleCountFlagBits samples)
    : m_size(size), m_format(format)
{
    const VkExtent2D extent = toExtent(size);
    const std::uint32_t limit = gpu.properties.limits.maxImageDimension2D;
    if (std::max(extent.width, extent.height) > limit)
        throw Error(fmt::format("{} cannot draw more than {} pixels a side", gpu.name, limit));

    usage |= holdsDepth(format) ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    m_image = {gpu.device, vkCreateImage,
               VkImageCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = format,
                                 .extent = {extent.width, extent.height, 1},
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = samples,
                                 .usage = usage}};
    VkMemoryRequirements requirements{};
    vkGetImageMemoryRequirements(gpu.device, image(), &requirements);
    m_memory = gpu.allocate(requirements, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check(vkBindImageMemory(gpu.device, image(), m_memory.get(), 0), "create an image");
    m_view = createView(gpu, image(), format);
}

VkImageView Texture::forDrawing(VkCommandBuffer commands)
{
    use(commands, holdsDepth(m_format) ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                                       : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    return view();
}

const Texture* Texture::forReading(VkCommandBuffer commands)
{
    use(commands, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    return this;
}

void Texture::copyTo(VkCommandBuffer commands, VkImage destination)
{
    use(commands, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    const VkImageSubresourceLayers layer{wholeImage(m_format).aspectMask, 0, 0, 1};
    const VkExtent2D extent = toExtent(m_size);
    const VkImageCopy copy{
        .srcSubresource = layer, .dstSubresource = layer, .extent = {extent.width, extent.height, 1}};
    vkCmdCopyImage(commands, image(), m_layout, destination, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
}

void Texture::use(VkCommandBuffer commands, VkImageLayout layout)
{
    changeLayout(commands, image(), m_format, m_layout, layout);
    m_layout = layout;
}

} // namespace rhodes::render
