#pragma once

#include <QElapsedTimer>
#include <QObject>

namespace rhodes {

class AlarmDesk;

/// Sounds each new alarm: three notes for priority 1, two for priority 2, and one for the rest.
class AlarmSound : public QObject {
public:
    AlarmSound(AlarmDesk& desk, QObject* parent);

private:
    void play(int notes);

    QElapsedTimer m_sincePlayed;
    int m_lastNotes = 0;
};

} // namespace rhodes
