#pragma once

#include <vulkan/vulkan_core.h>

#include <memory>

namespace rhodes::render {

/// Throws DeviceLost, or an Error that names what was being done.
void check(VkResult result, const char* doing);

/// Destroys at once. That is safe because every submission is waited for.
template <typename Handle, auto destroy>
class Owned {
public:
    Owned() = default;
    Owned(VkDevice device, Handle handle) : m_handle(handle, Deleter{device}) {}
    /// From one of the vkCreate functions.
    template <typename Info>
    Owned(VkDevice device, VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
          const Info& info)
    {
        Handle handle = nullptr;
        check(create(device, &info, nullptr, &handle), "create a graphics resource");
        m_handle = {handle, Deleter{device}};
    }

    Handle get() const { return m_handle.get(); }

private:
    struct Deleter {
        VkDevice device;
        void operator()(Handle handle) const { destroy(device, handle, nullptr); }
    };
    // Every Vulkan handle is a pointer in a 64-bit build.
    std::unique_ptr<std::remove_pointer_t<Handle>, Deleter> m_handle;
};

using Fence = Owned<VkFence, vkDestroyFence>;
using ImageView = Owned<VkImageView, vkDestroyImageView>;
using Memory = Owned<VkDeviceMemory, vkFreeMemory>;

} // namespace rhodes::render
