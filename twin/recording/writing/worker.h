#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace rhodes::storage {

/// Runs tasks in order on a second thread. Once one fails, the rest are dropped and every call throws its error.
class Worker {
public:
    Worker();

    /// Waits while several tasks are ahead, which bounds the memory that they hold.
    void post(std::function<void()> task);
    void finish();
    bool isIdle();

private:
    void run(const std::stop_token& stop);
    std::unique_lock<std::mutex> waitForFewerThan(std::size_t taskCount);

    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::deque<std::function<void()>> m_tasks; ///< The first is under way.
    std::exception_ptr m_failure;
    std::jthread m_thread;
};

} // namespace rhodes::storage
