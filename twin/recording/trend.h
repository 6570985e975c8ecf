#pragma once

#include "twin/state/column.h"

namespace rhodes {

/// One object's value, or a subtree's roll-up, over one stretch of time.
struct TrendBucket {
    double min = missingValue;
    double mean = missingValue; ///< Weighted by how long each value held.
    double max = missingValue;
    double coverage = 0; ///< The fraction of the objects and of the time that had a fresh value.

    bool isGap() const { return std::isnan(mean); }
};

/// Adjacent buckets of one width. They start at multiples of it, so a chart does not shimmer as it scrolls.
struct Trend {
    Time from;
    Duration width{1};
    std::vector<TrendBucket> buckets;

    TimeRange rangeOf(std::size_t bucket) const
    {
        const Time start = from + width * std::int64_t(bucket);
        return {start, start + width};
    }
};

} // namespace rhodes
