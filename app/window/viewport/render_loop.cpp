#include "app/window/viewport/render_loop.h"

namespace rhodes {

void RenderLoop::start()
{
    m_thread = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void RenderLoop::attach(VkSurfaceKHR surface, render::WindowTarget::Hooks hooks)
{
    const std::scoped_lock lock(m_mutex);
    m_wanted.surface = surface;
    m_wanted.hooks = std::move(hooks);
    m_changed.notify_all();
}

void RenderLoop::detach()
{
    std::unique_lock lock(m_mutex);
    m_wanted.surface = nullptr;
    m_changed.notify_all();
    m_changed.wait(lock, [&] { return m_attached == nullptr; });
}

void RenderLoop::show(std::optional<Shot> shot)
{
    const std::scoped_lock lock(m_mutex);
    m_wanted.shot = std::move(shot);
    ++m_wanted.serial;
    m_changed.notify_all();
}

bool RenderLoop::isSettled() const
{
    const std::scoped_lock lock(m_mutex);
    return m_wanted.shot && m_finishedSerial == m_wanted.serial;
}

void RenderLoop::run(const std::stop_token& stop)
{
    try {
        m_device.emplace(render::DeviceOptions{.surfaceExtensions = {"VK_KHR_surface", "VK_KHR_xcb_surface",
                                                                     "VK_KHR_wayland_surface", "VK_KHR_win32_surface",
                                                                     "VK_EXT_metal_surface"},
                                               .validation = qEnvironmentVariableIsSet("RHODES_VULKAN_VALIDATION")});
        Q_EMIT started();
        drawUntil(stop);
    } catch (const render::DeviceLost&) {
        Q_EMIT deviceLost();
    } catch (const std::exception& error) {
        Q_EMIT failed(error.what());
    }
    const std::scoped_lock lock(m_mutex);
    m_attached = nullptr;
    m_changed.notify_all();
}

void RenderLoop::drawUntil(const std::stop_token& stop)
{
    render::Renderer renderer(*m_device);
    std::optional<render::WindowTarget> target;
    Hud hud;
    Wanted current;
    std::vector<HotSpot> hotSpots;

    std::unique_lock lock(m_mutex);
    const auto hasWork = [&] {
        return m_wanted.surface != m_attached || (target && m_wanted.shot && m_wanted.serial != m_finishedSerial);
    };
    while (m_changed.wait(lock, stop, hasWork) && !stop.stop_requested()) {
        if (m_wanted.surface != m_attached) {
            target.reset();
            if (m_wanted.surface)
                target.emplace(*m_device, m_wanted.surface, m_wanted.hooks);
            m_attached = m_wanted.surface;
            m_changed.notify_all();
            continue;
        }
        const bool isNew = current.serial != m_wanted.serial;
        if (isNew)
            current = m_wanted;
        lock.unlock();
        if (isNew)
            hotSpots = hud.decorate(current.shot->view, current.shot->hud);
        const bool finished = renderer.advance(current.shot->view, *target);
        if (isNew)
            Q_EMIT drawn(hotSpots);
        lock.lock();
        if (finished)
            m_finishedSerial = current.serial;
    }
}

} // namespace rhodes
