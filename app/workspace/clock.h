#pragma once

#include "twin/core/time.h"

#include <QBasicTimer>
#include <QElapsedTimer>
#include <QObject>

namespace rhodes {

/// The times that a source holds.
struct Extent {
    Time start; ///< Where offsets count from. It precedes `first` once a rolling buffer has let go of it.
    Time first;
    Time last;
    Duration step{1000};
    bool grows = false; ///< A running simulation, which makes more time when the clock asks for it.

    friend bool operator==(const Extent&, const Extent&) = default;
};

/// The one time that every panel shows. No timer runs while it is paused.
class Clock : public QObject {
    Q_OBJECT
public:
    /// Paused at the first moment, at a speed that suits the extent.
    void reset(const Extent& extent);
    void setExtent(const Extent& extent);
    const Extent& extent() const { return m_extent; }

    /// The time asked for. The frame on show can lag behind it.
    Time time() const { return m_time; }
    bool isPlaying() const { return m_timer.isActive(); }
    /// Playing at the head of a source that grows.
    bool isFollowing() const { return isPlaying() && m_extent.grows && m_time >= m_extent.last; }
    double speed() const { return m_speed; }

    void play();
    void pause();
    void setSpeed(double speed);
    /// Stays within the extent.
    void seek(Time time);
    /// Pauses. A step past the head makes a growing source advance.
    void step(int steps);
    /// Goes to the end, and plays on from there if the source grows.
    void follow();

Q_SIGNALS:
    void timeChanged();
    /// The extent, the speed, or whether it plays.
    void stateChanged();

protected:
    void timerEvent(QTimerEvent* event) override;

private:
    void moveTo(Time time);

    Extent m_extent;
    Time m_time;
    double m_speed = 1;
    QBasicTimer m_timer;
    QElapsedTimer m_sinceTick;
};

} // namespace rhodes
