#pragma once

#include "twin/core/error.h"
#include "twin/core/time.h"

#include <algorithm>

namespace rhodes::storage {

/// No stored time is further from 1970, so sums of a few cannot overflow. About 8,900 years.
inline constexpr Duration longestDuration{std::int64_t(1) << 48};
inline constexpr TimeRange storableTimes{Time(-longestDuration), Time(longestDuration)};
inline constexpr Duration tick{1};

inline Time storable(Time time)
{
    return std::clamp(time, storableTimes.from, storableTimes.to);
}

inline void requireStorable(Time time, Duration clockOffset = {})
{
    constexpr TimeRange usable{Time(std::chrono::sys_days(std::chrono::year(1) / 1 / 1)),
                               Time(std::chrono::sys_days(std::chrono::year(10000) / 1 / 1))};
    if (!usable.contains(time) || !usable.contains(time + clockOffset))
        throw Error("a recording holds only times in the years 1 to 9999");
}

/// Empty, and at the nearer end of `bounds`, where the two do not meet.
inline TimeRange clipped(TimeRange range, TimeRange bounds)
{
    const Time from = std::clamp(range.from, bounds.from, bounds.to);
    return {from, std::clamp(range.to, from, bounds.to)};
}

/// The start of the bucket that holds `time`, among those that start at multiples of `width`.
inline Time bucketStart(Time time, Duration width)
{
    const Duration rest = time.time_since_epoch() % width;
    return time - (rest < Duration() ? rest + width : rest);
}

} // namespace rhodes::storage
