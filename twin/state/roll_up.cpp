#include "twin/state/roll_up.h"

#include "twin/core/units.h"

#include <algorithm>

namespace rhodes {
namespace {

double combine(const Summary& summary, Aggregate aggregate)
{
    switch (aggregate) {
    case Aggregate::Sum:
        return summary.sum;
    case Aggregate::Mean:
        // Rounding in the sum must not put the mean of equal values beside them.
        return std::clamp(summary.sum / summary.fresh, summary.min, summary.max);
    case Aggregate::Min:
        return summary.min;
    case Aggregate::Max:
        return summary.max;
    }
    return missingValue;
}

void findTroubles(const Frame& frame, Kind kind, std::vector<Trouble>& troubles)
{
    const auto objects = frame.site().objects(kind);
    const auto chunks = frame.column(healthOf(kind)).chunks();
    for (std::size_t number = 0; number < chunks.size() && number * chunkSize < objects.size(); ++number) {
        if (!chunks[number])
            continue;
        const Chunk& chunk = *chunks[number];
        // As of the earliest time, every chunk answers from the summary that it keeps.
        if (chunk.summarise({0, std::uint32_t(chunk.values().size())}, Time::min()).max <= double(Health::Ok))
            continue;
        const auto values = chunk.values().first(std::min(chunk.values().size(), objects.size() - number * chunkSize));
        for (std::size_t offset = 0; offset < values.size(); ++offset) {
            if (values[offset] > double(Health::Ok) && chunk.at(offset).isFresh(frame.time())) {
                const Health health = values[offset] >= double(Health::Down) ? Health::Down : Health::Degraded;
                troubles.push_back({objects[number * chunkSize + offset], health});
            }
        }
    }
}

} // namespace

std::string_view qualityName(Quality quality)
{
    constexpr std::array<std::string_view, 5> names{"measured", "simulated", "partial", "stale", "missing"};
    return names[std::size_t(quality)];
}

Reading toReading(const Sample& sample, Time now)
{
    if (sample.isMissing())
        return {.total = 1};
    if (!sample.isFresh(now))
        return {.value = sample.value, .quality = Quality::Stale, .total = 1};
    return {sample.value, sample.stamp.origin == Origin::Simulated ? Quality::Simulated : Quality::Measured, 1, 1};
}

Reading toReading(const Summary& summary, Aggregate aggregate)
{
    if (summary.fresh == 0)
        return {.quality = summary.stale > 0 ? Quality::Stale : Quality::Missing, .total = summary.total};
    const Quality whole = summary.anySimulated ? Quality::Simulated : Quality::Measured;
    return {combine(summary, aggregate), summary.fresh < summary.total ? Quality::Partial : whole, summary.fresh,
            summary.total};
}

Reading read(const Frame& frame, MetricId metric, ObjectId object, std::optional<Aggregate> aggregate)
{
    const Site& site = frame.site();
    const Metric& definition = frame.metrics()[metric];
    const Column& column = frame.column(metric);
    if (site.kind(object) == definition.kind)
        return toReading(column.at(site.indexInKind(object)), frame.time());
    return toReading(column.summarise(site.under(object, definition.kind), frame.time()),
                     aggregate.value_or(definition.rollUp));
}

std::string formatReading(const Reading& reading, const Metric& metric)
{
    if (std::isnan(reading.value))
        return "no data";
    if (const std::string* state = stateName(metric, reading.value))
        return *state;
    return formatQuantity(reading.value, metric.unit).joined();
}

Troubles::Troubles(const Frame& frame) : m_site(frame.sitePtr())
{
    for (const Kind kind : allKinds)
        findTroubles(frame, kind, m_troubles);
    std::ranges::sort(m_troubles, {}, &Trouble::object);
    m_downBefore.reserve(m_troubles.size() + 1);
    m_downBefore.push_back(0);
    for (const Trouble& trouble : m_troubles)
        m_downBefore.push_back(m_downBefore.back() + (trouble.health == Health::Down ? 1 : 0));
}

std::span<const Trouble> Troubles::under(ObjectId object) const
{
    if (m_troubles.empty())
        return {};
    const auto first = std::ranges::lower_bound(m_troubles, object, {}, &Trouble::object);
    return {first, std::ranges::lower_bound(first, m_troubles.end(), m_site->subtreeEnd(object), {}, &Trouble::object)};
}

Health Troubles::worstUnder(ObjectId object) const
{
    const auto troubles = under(object);
    if (troubles.empty())
        return Health::Ok;
    const auto first = std::size_t(troubles.data() - m_troubles.data());
    return m_downBefore[first + troubles.size()] > m_downBefore[first] ? Health::Down : Health::Degraded;
}

} // namespace rhodes
