#pragma once

#include "twin/recording/file/store.h"
#include "twin/recording/recording_writer.h"

#include <unordered_map>

namespace rhodes::storage {

struct PendingSample {
    Time time;
    double value = missingValue;
    Member member = 0;
};

/// Gathers samples that come in any order, and turns them into tiles whenever it holds many.
class SampleBatcher {
public:
    explicit SampleBatcher(Store& store) : m_store(store) {}

    void add(SourceId source, std::span<const KeyedSample> samples);
    /// Gives the metrics that gained samples.
    std::vector<MetricId> finish();
    void discard(SourceId source);
    std::uint64_t repeatCount() const { return m_repeatCount; }

private:
    struct HashOfTrack {
        std::size_t operator()(const TrackKey& key) const
        {
            return (std::size_t(key.source.index) * 1021 + key.metric.index) * 1021 + key.block;
        }
    };

    /// Keeps back the samples of `unfinished`, since more of that time may follow.
    void flush(std::optional<Time> unfinished);
    void dropRepeats(const Contents& contents, const TrackKey& key, std::vector<PendingSample>& samples);

    Store& m_store;
    std::unordered_map<TrackKey, std::vector<PendingSample>, HashOfTrack> m_pending;
    std::size_t m_addedSinceFlush = 0;
    std::uint64_t m_repeatCount = 0;
    std::vector<MetricId> m_changed;
};

} // namespace rhodes::storage
