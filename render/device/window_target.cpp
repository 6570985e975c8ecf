#include "render/device/resources.h"
#include "render/device/target.h"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>

namespace rhodes::render {
namespace {

glm::ivec2 toSize(VkExtent2D extent)
{
    return {extent.width, extent.height};
}

/// Mailbox never makes the drawing thread wait for the display.
VkPresentModeKHR presentMode(const Gpu& gpu, VkSurfaceKHR surface)
{
    const auto modes = enumerate<VkPresentModeKHR>(vkGetPhysicalDeviceSurfacePresentModesKHR, gpu.physical, surface);
    return std::ranges::count(modes, VK_PRESENT_MODE_MAILBOX_KHR) ? VK_PRESENT_MODE_MAILBOX_KHR
                                                                  : VK_PRESENT_MODE_FIFO_KHR;
}

bool canDrawTo(const Gpu& gpu, VkSurfaceKHR surface)
{
    VkBool32 supported = VK_FALSE;
    vkGetPhysicalDeviceSurfaceSupportKHR(gpu.physical, gpu.queueFamily, surface, &supported);
    return supported && std::ranges::count(
                            enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, gpu.physical, surface),
                            colourFormat, &VkSurfaceFormatKHR::format);
}

} // namespace

struct WindowTarget::State {
    void rebuild(const VkSurfaceCapabilitiesKHR& capabilities);

    const Gpu& gpu;
    VkSurfaceKHR surface;
    Hooks hooks;
    Fence acquired;
    Owned<VkSwapchainKHR, vkDestroySwapchainKHR> swapchain;
    std::vector<VkImage> images;
    std::vector<ImageView> views;
    glm::ivec2 size{0};
    bool outOfDate = true;
    std::uint32_t current = 0;
};

void WindowTarget::State::rebuild(const VkSurfaceCapabilitiesKHR& capabilities)
{
    check(vkDeviceWaitIdle(gpu.device), "resize the view");
    views.clear();
    const VkCompositeAlphaFlagsKHR alphaModes = capabilities.supportedCompositeAlpha;
    swapchain = {
        gpu.device, vkCreateSwapchainKHR,
        VkSwapchainCreateInfoKHR{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                 .surface = surface,
                                 .minImageCount = capabilities.minImageCount,
                                 .imageFormat = colourFormat,
                                 .imageExtent = toExtent(size),
                                 .imageArrayLayers = 1,
                                 .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                 .preTransform = capabilities.currentTransform,
                                 // The lowest bit is "opaque"; any other does as well, since every pixel is opaque.
                                 .compositeAlpha = VkCompositeAlphaFlagBitsKHR(alphaModes & ~(alphaModes - 1)),
                                 .presentMode = presentMode(gpu, surface),
                                 .clipped = VK_TRUE,
                                 .oldSwapchain = swapchain.get()}};
    images = enumerate<VkImage>(vkGetSwapchainImagesKHR, gpu.device, swapchain.get());
    for (VkImage image : images)
        views.push_back(createView(gpu, image, colourFormat));
    outOfDate = false;
}

WindowTarget::WindowTarget(const Device& device, VkSurfaceKHR surface, Hooks hooks)
    : m_state(new State{.gpu = device.gpu(), .surface = surface, .hooks = std::move(hooks)})
{
    if (!canDrawTo(device.gpu(), surface))
        throw Error(fmt::format("{} cannot draw to this display", device.name()));
    m_state->acquired = {device.gpu().device, vkCreateFence,
                         VkFenceCreateInfo{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}};
}

WindowTarget::~WindowTarget()
{
    vkDeviceWaitIdle(m_state->gpu.device);
}

glm::ivec2 WindowTarget::resize(glm::ivec2 size)
{
    VkSurfaceCapabilitiesKHR capabilities{};
    check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(m_state->gpu.physical, m_state->surface, &capabilities),
          "measure the window");
    // Wayland leaves the size to the program.
    size = capabilities.currentExtent.width == UINT32_MAX
               ? glm::clamp(size, toSize(capabilities.minImageExtent), toSize(capabilities.maxImageExtent))
               : toSize(capabilities.currentExtent);
    if (size.x > 0 && size.y > 0 && (m_state->outOfDate || size != m_state->size)) {
        m_state->size = size;
        m_state->outOfDate = true;
        m_state->rebuild(capabilities);
    }
    return size;
}

std::optional<Target::Canvas> WindowTarget::acquire()
{
    State& state = *m_state;
    const VkResult result = vkAcquireNextImageKHR(state.gpu.device, state.swapchain.get(), UINT64_MAX, nullptr,
                                                  state.acquired.get(), &state.current);
    if (result == VK_ERROR_OUT_OF_DATE_KHR) {
        state.outOfDate = true;
        return {};
    }
    check(result, "draw to the window");
    state.gpu.await(state.acquired.get());
    return Canvas{state.images[state.current], state.views[state.current].get(), VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
}

void WindowTarget::present()
{
    State& state = *m_state;
    VkSwapchainKHR swapchain = state.swapchain.get();
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .swapchainCount = 1,
                                .pSwapchains = &swapchain,
                                .pImageIndices = &state.current};
    if (state.hooks.beforePresent)
        state.hooks.beforePresent();
    const VkResult result = vkQueuePresentKHR(state.gpu.queue, &info);
    if (state.hooks.afterPresent)
        state.hooks.afterPresent();
    if (result == VK_ERROR_OUT_OF_DATE_KHR)
        state.outOfDate = true;
    else
        check(result, "show the picture");
}

} // namespace rhodes::render
