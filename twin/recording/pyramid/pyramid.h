#pragma once

#include "twin/recording/file/store.h"
#include "twin/recording/trend.h"

namespace rhodes::storage {

/// Summaries over time of one metric for the objects of one kind: their own values, or the roll-ups
/// of those beneath them. Each level's buckets are four times as wide as the last's.
struct Pyramid {
    static constexpr Duration widestBucket{std::int64_t(1) << 36};

    std::int64_t id = 0;
    Duration step{}; ///< The usual time between two samples of a series.
    Duration finestWidth{};
    Time until; ///< Every bucket that ends by then is stored, unless it is a gap.

    Duration width(int level) const { return finestWidth * (std::int64_t(1) << 2 * level); }
    bool hasLevel(int level) const { return level == 0 || width(level) <= widestBucket; }
};

/// By the kind of the objects that they sum up.
std::map<Kind, Pyramid> findPyramids(Store& store, const Metric& metric);
/// Removes the buckets that end after `time`, and the pyramids altogether if that leaves none.
void cutPyramids(Store& store, const Metric& metric, Time time);

/// With the buckets that begin before the range ends.
void copyPyramids(Store& from, Store& to, TimeRange range);

/// Running extremes and time-weighted sums, for a number of slots.
class BucketSums {
public:
    explicit BucketSums(std::size_t count = 0) { resize(count); }
    void resize(std::size_t count);
    void clear();
    std::size_t size() const { return m_low.size(); }

    /// A value for each slot from `first` on, held for that long.
    void add(std::size_t first, std::span<const double> values, Duration held);
    void add(std::size_t slot, const TrendBucket& part, Duration length);
    TrendBucket bucket(std::size_t slot, Duration length) const;

private:
    std::vector<double> m_low;
    std::vector<double> m_high;
    std::vector<double> m_sum;
    std::vector<double> m_weightMs;
};

/// Stores one bucket of the objects of one block. Values are kept to the resolution or finer.
void writeSummary(Store& store, const Pyramid& pyramid, int level, std::uint32_t block, Time from,
                  std::span<const TrendBucket> buckets, double resolution);

/// Gives the buckets of a block's members within `extent`, for each stored bucket that starts in the range.
void forEachSummary(Store& store, const Pyramid& pyramid, int level, std::uint32_t block, Range extent, TimeRange range,
                    const std::function<void(Time from, std::span<const TrendBucket>)>& visit);

/// How the values beneath an object become the one that its trend shows.
class TrendRule {
public:
    TrendRule(MetricId id, const Metric& metric) : m_countsTrouble(id == healthOf(metric.kind)), m_rollUp(metric.rollUp)
    {
    }

    Summary summarise(std::span<const double> values) const;
    TrendBucket toBucket(const Summary& summary) const;

private:
    bool m_countsTrouble;
    Aggregate m_rollUp;
};

} // namespace rhodes::storage
