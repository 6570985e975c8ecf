#pragma once

#include "twin/recording/reading/sweep.h"

namespace rhodes::storage {

/// When one simulated state changes, the rest of its block is stored beside it. Those are not samples.
inline bool isStoredByChange(const Metric& metric, Origin origin)
{
    return metric.type == MetricType::State && origin == Origin::Simulated;
}

/// The last sample of each slot of a selection. Summing it up again costs only what changed.
class CurrentSamples {
public:
    void assign(std::span<const Sample> samples);
    bool isNews(const SweepRow& row, bool changesOnly) const;
    void take(const SweepRow& row, const Stamp& stamp);

    Sample at(std::size_t slot) const;
    /// `now` does not go back.
    Summary summarise(Time now);

private:
    static constexpr std::size_t slotsInGroup = 128;
    struct Group {
        Summary summary;
        Time holdsUntil = Time::min();
        std::optional<Stamp> sharedStamp; ///< Where one row filled the group, in place of m_stamps.
    };

    void takeOne(std::size_t slot, const Sample& sample);
    void summariseGroup(std::size_t index, Time now);

    std::vector<double> m_values;
    std::vector<Stamp> m_stamps;
    std::vector<Group> m_groups;
};

} // namespace rhodes::storage
