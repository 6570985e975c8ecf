#pragma once

#include "render/device/owned.h"

#include <atomic>
#include <functional>
#include <string>
#include <vector>

namespace rhodes::render {

/// The Vulkan objects behind a Device.
struct Gpu {
    Gpu() = default;
    ~Gpu();
    Gpu(const Gpu&) = delete;
    Gpu& operator=(const Gpu&) = delete;

    /// Records commands, runs them, and waits for their end.
    void run(const std::function<void(VkCommandBuffer)>& record) const;
    /// Waits for the fence, and resets it.
    void await(VkFence awaited) const;
    /// Memory with the `needed` properties, and the `preferred` ones where it can be had.
    Memory allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags needed,
                    VkMemoryPropertyFlags preferred) const;

    VkInstance instance = nullptr;
    VkDebugUtilsMessengerEXT messenger = nullptr;
    VkPhysicalDevice physical = nullptr;
    VkPhysicalDeviceProperties properties{};
    std::string name;
    VkDevice device = nullptr;
    std::uint32_t queueFamily = 0;
    VkQueue queue = nullptr;
    VkCommandPool commandPool = nullptr;
    VkCommandBuffer commands = nullptr;
    VkFence fence = nullptr;
    std::atomic<int> validationErrors = 0;
};

/// The results of a Vulkan query that is asked once for their count and once for them.
template <typename Item>
std::vector<Item> enumerate(auto query, auto... arguments)
{
    std::uint32_t count = 0;
    query(arguments..., &count, nullptr);
    std::vector<Item> items(count);
    query(arguments..., &count, items.data());
    items.resize(count);
    return items;
}

} // namespace rhodes::render
