#pragma once

#include "twin/core/error.h"
#include "twin/state/column.h"
#include "twin/state/event.h"
#include "twin/state/metric.h"

namespace rhodes {

/// An object as a file names it, before any site is consulted.
struct Mention {
    std::string name;                      ///< A path or an alias; "/" for the site.
    std::optional<std::uint32_t> gpuIndex; ///< A GPU of that host, from 0 as drivers count.
    std::optional<Kind> kind;              ///< What it has to be, where a metric says so.
    long line = 1;
};

struct TimedValue {
    Time time;
    double value = 0;
};

struct Series {
    Mention object;
    MetricId metric;
    Origin origin = Origin::Measured;
    std::vector<TimedValue> points;
};

struct LoggedEvent {
    Mention object;
    Event event; ///< Its object, id and cause are set when it is stored.
    std::string id;
    std::string cause;
};

/// What one file says. The reader of a format makes this and nothing else; placing, merging and
/// the summary are the same for all formats.
struct Evidence {
    std::string fileName;
    std::vector<Series> series;
    std::vector<LoggedEvent> events;
    /// What its times count from, where they are offsets. The file covers the time since.
    std::optional<Time> start;
    /// What was read and skipped, as parts of the summary.
    std::vector<std::string> notes;
};

// An object is down from each event of the first type until the one of the second that has the same text.
inline constexpr std::string_view faultStartType = "fault_start";
inline constexpr std::string_view faultEndType = "fault_end";

} // namespace rhodes
