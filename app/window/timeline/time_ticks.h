#pragma once

#include "app/workspace/clock.h"

#include <QString>

namespace rhodes {

struct TimeTick {
    Time time;
    QString label;
};

/// At most `most` round times within `range`, for a ruler.
std::vector<TimeTick> timeTicks(const Clock& clock, TimeRange range, int most);

} // namespace rhodes
