#pragma once

#include "twin/recording/recording.h"

#include <QBasicTimer>
#include <QElapsedTimer>
#include <QObject>
#include <QThreadPool>

namespace rhodes {

/// The past of the open source, which panels read through an Inquiry.
class History : public QObject {
    Q_OBJECT
public:
    History();
    ~History() override;

    /// Drops the answers that are under way. Without a recording, no question is answered.
    void setRecording(RecordingPtr recording);
    /// For long work on a thread of its own.
    const RecordingPtr& recording() const { return m_recording; }
    bool isAnswering() const { return m_thread.activeThreadCount() > 0; }

Q_SIGNALS:
    void failed(const QString& message);

private:
    friend class Inquiry;

    RecordingPtr m_recording;
    std::stop_source m_stop;
    QThreadPool m_thread;
};

/// One panel's questions about the past, answered on a thread of their own. Only the newest question
/// waits, and each is followed by a rest, so a panel may ask on every frame.
class Inquiry : public QObject {
public:
    /// Runs on the window's thread, unless the inquiry or the source is gone by then.
    using Answer = std::function<void()>;
    using Question = std::function<Answer(const Recording&, const Progress&)>;

    explicit Inquiry(History& history) : m_history(history) {}

    void ask(Question question);

protected:
    void timerEvent(QTimerEvent* event) override;

private:
    void askWaiting();
    void rest();

    History& m_history;
    Question m_waiting;
    std::stop_token m_waitingFor; ///< Stopped once the source that the question was about is closed.
    bool m_busy = false;
    QElapsedTimer m_sinceAsked;
    QBasicTimer m_rest;
};

} // namespace rhodes
