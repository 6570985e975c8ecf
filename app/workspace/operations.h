#pragma once

#include "twin/core/progress.h"

#include <QObject>

#include <list>
#include <thread>

namespace rhodes {

/// Long work that runs beside the window, shows how far it is, and can be cancelled.
class Operations : public QObject {
    Q_OBJECT
public:
    /// What is left to do on the window's thread once the work is done. It may be empty.
    using Finish = std::function<void()>;
    using Work = std::function<Finish(const Progress&)>;

    struct Running {
        int number = 0;
        QString title;
        std::optional<double> fraction; ///< Empty until the work has reported any.
        std::jthread thread;
    };

    /// Runs `work` on a thread of its own, and gives a number to cancel it by.
    int start(const QString& title, Work work);
    /// A cancelled operation ends silently, and its Finish never runs.
    void cancel(int number);
    const std::list<Running>& running() const { return m_running; }

Q_SIGNALS:
    void changed();
    void failed(const QString& message);

private:
    void run(int number, const Work& work, const std::stop_token& stop);
    void finish(int number, const Finish& then);
    std::list<Running>::iterator find(int number);

    int m_started = 0;
    std::list<Running> m_running;
};

} // namespace rhodes
