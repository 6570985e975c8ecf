#pragma once

#include "twin/recording/recording.h"

namespace rhodes {

/// The state of one metric under one object, moved through a recording. For many times in a row it is
/// far quicker than frames: it reads only those objects, and only what changed. For one thread.
class Playback {
public:
    Playback(const Recording& recording, MetricId metric, ObjectKey under);
    ~Playback();
    Playback(const Playback&) = delete;
    Playback& operator=(const Playback&) = delete;

    void moveTo(Time time);
    /// Moves to the next time at which one of the objects has a sample, if there is one before `end`.
    std::optional<Time> moveToNextSample(Time end);

    /// Of the metric's kind, depth first, in the revision now in force.
    std::span<const ObjectKey> objects() const;
    /// By position in `objects`.
    Sample sample(std::size_t position) const;
    Summary summary();

private:
    class Position;
    std::unique_ptr<Position> m_position;
};

} // namespace rhodes
