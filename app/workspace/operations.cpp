#include "app/workspace/operations.h"

#include <algorithm>

namespace rhodes {

int Operations::start(const QString& title, Work work)
{
    const int number = ++m_started;
    m_running.push_back({.number = number, .title = title});
    m_running.back().thread =
        std::jthread([this, number, work = std::move(work)](const std::stop_token& stop) { run(number, work, stop); });
    Q_EMIT changed();
    return number;
}

void Operations::cancel(int number)
{
    if (const auto operation = find(number); operation != m_running.end())
        operation->thread.request_stop();
}

void Operations::run(int number, const Work& work, const std::stop_token& stop)
{
    std::atomic shownPercent = -1;
    const auto report = [&](double fraction) {
        const int percent = int(fraction * 100);
        if (shownPercent.exchange(percent) == percent)
            return;
        QMetaObject::invokeMethod(this, [this, number, fraction] {
            find(number)->fraction = fraction;
            Q_EMIT changed();
        });
    };
    Finish then;
    try {
        then = work({.onAdvance = report, .stop = stop});
    } catch (const std::exception& error) {
        then = [this, message = QString::fromUtf8(error.what())] { Q_EMIT failed(message); };
    }
    QMetaObject::invokeMethod(this, [this, number, then = std::move(then)] { finish(number, then); });
}

void Operations::finish(int number, const Finish& then)
{
    const auto operation = find(number);
    const bool cancelled = operation->thread.get_stop_token().stop_requested();
    m_running.erase(operation);
    Q_EMIT changed();
    if (then && !cancelled)
        then();
}

std::list<Operations::Running>::iterator Operations::find(int number)
{
    return std::ranges::find(m_running, number, &Running::number);
}

} // namespace rhodes
