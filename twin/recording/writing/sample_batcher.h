#pragma once

#include "twin/recording/file/store.h"
#include "twin/recording/recording_writer.h"

#include <unordered_map>

namespace rhodes::storage {

/// Millions of these wait at once, so time and member share a number, which is also their order.
struct PendingSample {
    std::int64_t position = 0;
    double value = missingValue;

    PendingSample() = default;
    PendingSample(Time time, Member member, double given)
        : position(time.time_since_epoch().count() * blockSize + member), value(given)
    {
    }
    Time time() const { return Time(Duration(position >> std::countr_zero(blockSize))); }
    Member member() const { return Member(position & (blockSize - 1)); }
};

/// Gathers samples that come in any order, and turns them into tiles whenever it holds many.
class SampleBatcher {
public:
    static constexpr std::size_t samplesInBatch = 4 << 20;

    enum class Tiles : std::uint8_t { Written, InMemory };
    SampleBatcher(Store& store, Tiles tiles) : m_store(store), m_tiles(tiles) {}

    /// Gives the earliest of their times, corrected for the source's clock. Throws Error.
    Time add(SourceId source, std::span<const KeyedSample> samples);
    /// Gives the metrics that gained samples since the last call, and from when.
    std::map<MetricId, Time> finish();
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
    void addTiles(const TrackKey& key, std::span<const PendingSample> samples);

    Store& m_store;
    Tiles m_tiles;
    std::unordered_map<TrackKey, std::vector<PendingSample>, HashOfTrack> m_pending;
    std::size_t m_addedSinceFlush = 0;
    std::uint64_t m_repeatCount = 0;
    std::map<MetricId, Time> m_changed;
};

} // namespace rhodes::storage
