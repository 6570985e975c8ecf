#include "twin/live/latest_values.h"

#include <algorithm>
#include <utility>

namespace rhodes {

LatestValues::LatestValues(SitePtr site, MetricsPtr metrics)
    : m_metrics(std::move(metrics)), m_values(m_metrics->all().size())
{
    setSite(std::move(site));
}

void LatestValues::setSite(SitePtr site)
{
    m_site = std::move(site);
    for (const Kind kind : allKinds) {
        const KeyTable& keys = m_site->data().keys[kind];
        m_indexOfSerial[kind].assign(keys.serials.empty() ? 0 : keys.issued, 0);
        for (std::uint32_t index = 0; index < keys.serials.size(); ++index)
            m_indexOfSerial[kind][keys.serials[index]] = index;
    }
    for (std::size_t metric = 0; metric < m_values.size(); ++metric) {
        const std::size_t chunkCount = (m_site->count(m_metrics->all()[metric].kind) + chunkSize - 1) / chunkSize;
        m_values[metric].chunks.assign(chunkCount, nullptr);
        m_values[metric].isChunkChanged.assign(chunkCount, 1);
    }
}

Sample LatestValues::at(MetricId metric, ObjectKey object) const
{
    const std::vector<Sample>& samples = m_values[metric.index].bySerial;
    return object.serial < samples.size() ? samples[object.serial] : neverSampled;
}

void LatestValues::shiftExpiry(Duration step)
{
    for (Values& values : m_values) {
        for (Sample& sample : values.bySerial) {
            if (!sample.isMissing())
                sample.stamp.staleAt += step;
        }
        std::ranges::fill(values.isChunkChanged, 1);
    }
}

ChunkPtr LatestValues::gather(const Values& values, Kind kind, std::uint32_t chunk) const
{
    const std::vector<std::uint32_t>& serials = m_site->data().keys[kind].serials;
    const std::uint32_t first = chunk * chunkSize;
    const std::uint32_t end = std::min(first + chunkSize, m_site->count(kind));
    std::vector<double> numbers(end - first, missingValue);
    std::vector<Stamp> stamps(end - first);
    bool anyKnown = false;
    for (std::uint32_t index = first; index < end; ++index) {
        const std::uint32_t serial = serials.empty() ? index : serials[index];
        if (serial >= values.bySerial.size() || values.bySerial[serial].isMissing())
            continue;
        numbers[index - first] = values.bySerial[serial].value;
        stamps[index - first] = values.bySerial[serial].stamp;
        anyKnown = true;
    }
    return anyKnown ? std::make_shared<const Chunk>(std::move(numbers), std::move(stamps)) : nullptr;
}

FramePtr LatestValues::frame(Time now)
{
    auto frame = std::make_shared<Frame>(m_site, m_metrics, now);
    for (MetricId metric; metric.index < m_values.size(); ++metric.index) {
        Values& values = m_values[metric.index];
        if (values.bySerial.empty())
            continue;
        for (std::uint32_t chunk = 0; chunk < values.chunks.size(); ++chunk) {
            if (std::exchange(values.isChunkChanged[chunk], 0) != 0)
                values.chunks[chunk] = gather(values, (*m_metrics)[metric].kind, chunk);
        }
        frame->set(metric, Column(values.chunks));
    }
    return frame;
}

} // namespace rhodes
