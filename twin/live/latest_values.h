#pragma once

#include "twin/state/frame.h"

namespace rhodes {

/// The newest sample of each metric and object. It is kept by key, so a revision moves nothing.
class LatestValues {
public:
    LatestValues(SitePtr site, MetricsPtr metrics);

    void setSite(SitePtr site);
    Sample at(MetricId metric, ObjectKey object) const;
    /// For the caller to change. One never sampled is missing, with a time before any other.
    Sample& toChange(MetricId metric, ObjectKey object)
    {
        Values& values = m_values[metric.index];
        if (object.serial >= values.bySerial.size())
            values.bySerial.resize(object.serial + 1, neverSampled);
        const std::vector<std::uint32_t>& indices = m_indexOfSerial[object.kind];
        const std::uint32_t index = object.serial < indices.size() ? indices[object.serial] : object.serial;
        if (index / chunkSize < values.isChunkChanged.size())
            values.isChunkChanged[index / chunkSize] = 1;
        return values.bySerial[object.serial];
    }

    /// Moves every time at which something goes stale, after the clock was set.
    void shiftExpiry(Duration step);
    /// Shares each chunk that did not change with the frame before.
    FramePtr frame(Time now);

private:
    static constexpr Sample neverSampled{missingValue, {Time::min(), Time::min()}};

    struct Values {
        std::vector<Sample> bySerial;
        std::vector<ChunkPtr> chunks;
        std::vector<std::uint8_t> isChunkChanged;
    };

    ChunkPtr gather(const Values& values, Kind kind, std::uint32_t chunk) const;

    SitePtr m_site;
    MetricsPtr m_metrics;
    std::vector<Values> m_values;
    PerKind<std::vector<std::uint32_t>> m_indexOfSerial; ///< Empty where each serial is its index.
};

} // namespace rhodes
