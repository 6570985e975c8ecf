#pragma once

#include "app/window/main_window.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QTimer>

namespace rhodes {

inline void waitUntil(const std::function<bool()>& isDone)
{
    QTimer wake;
    wake.start(5);
    while (!isDone())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

inline void idle(int milliseconds)
{
    QEventLoop loop;
    QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
    loop.exec();
}

/// The longest wait of a timer that is always due, for as long as this exists.
class Stalls {
public:
    Stalls()
    {
        m_tick.callOnTimeout([this] { m_longestMs = std::max(m_longestMs, m_sinceTick.restart()); });
        m_sinceTick.start();
        m_tick.start(1);
    }
    qint64 longestMs() const { return std::max(m_longestMs, m_sinceTick.elapsed()); }

private:
    QElapsedTimer m_sinceTick;
    QTimer m_tick;
    qint64 m_longestMs = 0;
};

/// Goes through a recording and a plan of the simulated site by the menus, and prints how long each command
/// takes to its result, with the longest stall meanwhile.
void timeFeatures(Workspace& workspace, MainWindow& window, const QString& folder);

} // namespace rhodes
