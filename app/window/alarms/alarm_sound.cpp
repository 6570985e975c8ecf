#include "app/window/alarms/alarm_sound.h"

#include "app/workspace/alarm_desk.h"

#include <QApplication>
#include <QProcess>
#include <QStandardPaths>

#include <cmath>
#include <numbers>

namespace rhodes {
namespace {

constexpr int sampleRate = 22050;

/// Signed 16-bit samples of notes that rise.
QByteArray chime(int notes)
{
    constexpr int noteSamples = sampleRate / 4;
    std::vector<std::int16_t> samples;
    for (int note = 0; note < notes; ++note) {
        for (int index = 0; index < noteSamples; ++index) {
            const double phase = 2 * std::numbers::pi * (660 + 220 * note) * index / sampleRate;
            samples.push_back(std::int16_t(12000 * std::sin(std::numbers::pi * index / noteSamples) * std::sin(phase)));
        }
    }
    return {reinterpret_cast<const char*>(samples.data()), std::ssize(samples) * 2};
}

} // namespace

AlarmSound::AlarmSound(AlarmDesk& desk, QObject* parent) : QObject(parent)
{
    connect(&desk, &AlarmDesk::announced, this,
            [this](const Alarm& alarm) { play(std::max(1, 4 - int(alarm.priority))); });
}

void AlarmSound::play(int notes)
{
    constexpr int quietMs = 5000;
    if (m_sincePlayed.isValid() && m_sincePlayed.elapsed() < quietMs && notes <= m_lastNotes)
        return;
    m_sincePlayed.start();
    m_lastNotes = notes;
    // Most desktops leave the bell silent, so it is only for those without a player.
    const QString program = QStandardPaths::findExecutable("aplay");
    if (program.isEmpty()) {
        QApplication::beep();
        return;
    }
    auto* player = new QProcess(this);
    connect(player, &QProcess::finished, player, &QObject::deleteLater);
    player->start(program, {"--quiet", "--file-type=raw", "--format=S16_LE", QString("--rate=%1").arg(sampleRate)});
    player->write(chime(notes));
    player->closeWriteChannel();
}

} // namespace rhodes
