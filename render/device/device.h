#pragma once

#include "twin/core/error.h"

#include <vulkan/vulkan_core.h>

#include <memory>
#include <vector>

namespace rhodes::render {

struct Gpu;

/// Everything made from the device must be destroyed, and made again from a new one.
class DeviceLost : public Error {
public:
    DeviceLost() : Error("the graphics device was lost") {}
};

struct DeviceOptions {
    /// For a window: "VK_KHR_surface" and the platform's own, such as "VK_KHR_xcb_surface". Those that
    /// the driver lacks are left out.
    std::vector<std::string> surfaceExtensions;
    bool validation = false;
};

/// The best Vulkan 1.3 device at hand. It must outlive all that is made from it, and one thread at a
/// time may use it and them.
class Device {
public:
    /// Throws Error, saying what to install, where there is no usable driver.
    explicit Device(const DeviceOptions& options = {});
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    VkInstance instance() const;
    const std::string& name() const;
    /// A CPU draws, so motion needs Finish::Fast.
    bool isSoftware() const;
    /// Errors and warnings so far. Each is also written to standard error.
    int validationErrors() const;

    const Gpu& gpu() const { return *m_gpu; }

private:
    std::unique_ptr<Gpu> m_gpu;
};

} // namespace rhodes::render
