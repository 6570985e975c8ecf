#include "render/device/gpu.h"

#include "render/device/device.h"

#include <fmt/format.h>

namespace rhodes::render {

void check(VkResult result, const char* doing)
{
    if (result >= VK_SUCCESS)
        return;
    if (result == VK_ERROR_DEVICE_LOST)
        throw DeviceLost();
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        throw Error(fmt::format("cannot {}: out of memory", doing));
    throw Error(fmt::format("cannot {}: Vulkan error {}", doing, int(result)));
}

Gpu::~Gpu()
{
    if (device) {
        vkDeviceWaitIdle(device);
        vkDestroyFence(device, fence, nullptr);
        vkDestroyCommandPool(device, commandPool, nullptr);
        vkDestroyDevice(device, nullptr);
    }
    if (messenger) {
        const auto destroy =
            PFN_vkDestroyDebugUtilsMessengerEXT(vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"));
        destroy(instance, messenger, nullptr);
    }
    vkDestroyInstance(instance, nullptr);
}

void Gpu::run(const std::function<void(VkCommandBuffer)>& record) const
{
    check(vkResetCommandPool(device, commandPool, 0), "start drawing");
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(commands, &begin), "start drawing");
    record(commands);
    check(vkEndCommandBuffer(commands), "draw");
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue, 1, &submit, fence), "draw");
    await(fence);
}

void Gpu::await(VkFence awaited) const
{
    check(vkWaitForFences(device, 1, &awaited, VK_TRUE, UINT64_MAX), "finish drawing");
    check(vkResetFences(device, 1, &awaited), "finish drawing");
}

Memory Gpu::allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags needed,
                     VkMemoryPropertyFlags preferred) const
{
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    for (const VkMemoryPropertyFlags wanted : {needed | preferred, needed}) {
        for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            if (!(requirements.memoryTypeBits >> type & 1U) ||
                (memory.memoryTypes[type].propertyFlags & wanted) != wanted)
                continue;
            const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                            .allocationSize = requirements.size,
                                            .memoryTypeIndex = type};
            VkDeviceMemory handle = nullptr;
            if (vkAllocateMemory(device, &info, nullptr, &handle) == VK_SUCCESS)
                return {device, handle};
        }
    }
    throw Error(fmt::format("{} has too little memory for this picture", name));
}

} // namespace rhodes::render
