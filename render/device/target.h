#pragma once

#include "render/device/device.h"
#include "render/image.h"

#include <functional>
#include <optional>

namespace rhodes::render {

/// Where pictures go. Targets follow the size of the view that is drawn to them.
class Target {
public:
    struct Canvas {
        VkImage image = nullptr;
        VkImageView view = nullptr;
        VkImageLayout finalLayout = VK_IMAGE_LAYOUT_UNDEFINED;
    };

    Target() = default;
    virtual ~Target() = default;
    Target(const Target&) = delete;
    Target& operator=(const Target&) = delete;

    /// Gives the size that it took, which a window system can dictate. A minimised window's is zero.
    virtual glm::ivec2 resize(glm::ivec2 size) = 0;
    /// Empty where the window has changed since `resize`.
    virtual std::optional<Canvas> acquire() = 0;
    /// Shows the acquired canvas, whose drawing has finished.
    virtual void present() = 0;
};

class OffscreenTarget : public Target {
public:
    explicit OffscreenTarget(const Device& device);
    ~OffscreenTarget() override;

    /// The last picture drawn.
    Image read() const;

    glm::ivec2 resize(glm::ivec2 size) override;
    std::optional<Canvas> acquire() override;
    void present() override {}

private:
    struct State;
    std::unique_ptr<State> m_state;
};

/// A swapchain, rebuilt whenever it is out of date. Destroy it before its surface.
class WindowTarget : public Target {
public:
    /// For QVulkanInstance::presentAboutToBeQueued and presentQueued.
    struct Hooks {
        std::function<void()> beforePresent;
        std::function<void()> afterPresent;
    };

    /// Throws Error where the device cannot draw to the surface.
    WindowTarget(const Device& device, VkSurfaceKHR surface, Hooks hooks);
    ~WindowTarget() override;

    glm::ivec2 resize(glm::ivec2 size) override;
    std::optional<Canvas> acquire() override;
    void present() override;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace rhodes::render
