#pragma once

#include "twin/recording/recording_writer.h"

namespace rhodes {

bool isFaultEvent(const Event& event);

struct FaultHealth {
    std::vector<KeyedSample> samples;
    std::int64_t faultCount = 0;
    std::int64_t stillOpen = 0;
    std::int64_t endsWithoutStart = 0;
};

/// The health that fault events imply: an object is down while any of its faults is open, and ok from
/// `from` otherwise. Before an end whose start is not among the events, it is not known to be ok.
FaultHealth healthFromFaults(std::vector<Event> faults, Time from);

} // namespace rhodes
