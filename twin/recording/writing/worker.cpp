#include "twin/recording/writing/worker.h"

namespace rhodes::storage {

Worker::Worker() : m_thread([this](const std::stop_token& stop) { run(stop); })
{
}

std::unique_lock<std::mutex> Worker::waitForFewerThan(std::size_t taskCount)
{
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, [&] { return m_failure || m_tasks.size() < taskCount; });
    if (m_failure)
        std::rethrow_exception(m_failure);
    return lock;
}

void Worker::post(std::function<void()> task)
{
    constexpr std::size_t mostTasks = 4;
    const auto lock = waitForFewerThan(mostTasks);
    m_tasks.push_back(std::move(task));
    m_changed.notify_all();
}

void Worker::finish()
{
    waitForFewerThan(1);
}

bool Worker::isIdle()
{
    const auto lock = waitForFewerThan(std::numeric_limits<std::size_t>::max());
    return m_tasks.empty();
}

void Worker::run(const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    while (!m_failure && m_changed.wait(lock, stop, [&] { return !m_tasks.empty(); }) && !stop.stop_requested()) {
        std::function<void()> task = std::move(m_tasks.front());
        std::exception_ptr failure;
        lock.unlock();
        try {
            task();
        } catch (...) {
            failure = std::current_exception();
        }
        task = nullptr;
        lock.lock();
        m_failure = failure;
        m_tasks.pop_front();
        m_changed.notify_all();
    }
}

} // namespace rhodes::storage
