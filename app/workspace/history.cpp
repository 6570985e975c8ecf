#include "app/workspace/history.h"

#include <QPointer>

namespace rhodes {

History::History()
{
    m_thread.setMaxThreadCount(1);
}

History::~History()
{
    m_stop.request_stop();
    m_thread.waitForDone();
}

void History::setRecording(RecordingPtr recording)
{
    std::exchange(m_stop, {}).request_stop();
    m_recording = std::move(recording);
}

void Inquiry::ask(Question question)
{
    m_waiting = std::move(question);
    m_waitingFor = m_history.m_stop.get_token();
    if (!m_busy)
        askWaiting();
}

void Inquiry::askWaiting()
{
    Question question = std::exchange(m_waiting, {});
    m_busy = question && m_history.m_recording && !m_waitingFor.stop_requested();
    if (!m_busy)
        return;
    m_sinceAsked.start();
    m_history.m_thread.start([history = &m_history, self = QPointer(this), recording = m_history.m_recording,
                              stop = m_waitingFor, question = std::move(question)] {
        Answer answer;
        try {
            answer = question(*recording, {.stop = stop});
        } catch (const std::exception& error) {
            answer = [history, message = QString::fromUtf8(error.what())] { Q_EMIT history->failed(message); };
        }
        QMetaObject::invokeMethod(history, [self, stop, answer = std::move(answer)] {
            if (self)
                self->rest();
            if (self && !stop.stop_requested())
                answer();
        });
    });
}

void Inquiry::rest()
{
    // Slow questions rest longer, so that charts never take the processor from the picture.
    m_rest.start(int(std::clamp<qint64>(2 * m_sinceAsked.elapsed(), 120, 1000)), this);
}

void Inquiry::timerEvent(QTimerEvent* /*event*/)
{
    m_rest.stop();
    askWaiting();
}

} // namespace rhodes
