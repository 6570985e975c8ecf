#pragma once

#include "app/workspace/clock.h"
#include "app/workspace/source_info.h"
#include "twin/recording/recording.h"

namespace rhodes {

/// Gives the frames of one source. Its calls wait for disk or physics, and come from one thread at a time.
class FrameSource {
public:
    virtual ~FrameSource() = default;

    virtual SourceInfo info() const = 0;
    virtual Extent extent() const = 0;
    /// The metrics that have values, in order.
    virtual std::vector<MetricId> offered() const = 0;
    /// All that has happened so far, for trends and events. Null for a plan.
    virtual RecordingPtr recording() const = 0;

    /// A frame with at least these metrics. A source that grows gives an earlier one if it needs long
    /// to reach `time`, and goes on when it is asked again.
    virtual FramePtr frameAt(Time time, std::span<const MetricId> metrics) = 0;
    /// The time that many samples later or earlier.
    virtual Time stepFrom(Time time, int steps) const = 0;
};

} // namespace rhodes
