#include "twin/recording/reading/trend_reader.h"

#include "twin/recording/pyramid/pyramid.h"
#include "twin/recording/reading/held_values.h"

namespace rhodes::storage {
namespace {

/// Whether the samples in a range can be decoded within some tens of milliseconds.
bool isQuickToDecode(const Contents& contents, const Pyramid& pyramid, Kind ofValues, ObjectKey object, TimeRange range)
{
    constexpr std::int64_t mostBuckets = 128;
    // Measured series have times of their own, which makes each value ten times as costly.
    constexpr double mostMeasuredValues = 1.5e6;
    const Duration length = contents.clip(range).length();
    const Site& site = *contents.lastSite();
    const double series = site.under(site.find(object).value_or(rootObject), ofValues).count;
    const bool isMeasured = std::ranges::count(contents.sources, Origin::Measured, &Source::origin) > 0;
    return length / pyramid.finestWidth <= mostBuckets &&
           (!isMeasured || series * double(length / std::max(pyramid.step, tick)) <= mostMeasuredValues);
}

/// The level whose buckets are nearest in width to those wanted.
int levelFor(const Pyramid& pyramid, Duration wantedWidth)
{
    int level = 0;
    while (pyramid.hasLevel(level + 1) && pyramid.width(level + 1) <= wantedWidth * 2)
        ++level;
    return level;
}

class TrendReader {
public:
    TrendReader(Store& store, const Contents& contents, MetricId metric, ObjectKey object, TimeRange range,
                Duration width)
        : m_store(store), m_contents(contents), m_metric(metric), m_definition((*contents.metrics)[metric]),
          m_object(object), m_trend{bucketStart(range.from, width), width}
    {
        m_trend.buckets.resize((range.to - m_trend.from + width - tick) / width);
        m_sums.resize(m_trend.buckets.size());
        m_unread = {m_trend.from, m_trend.rangeOf(m_trend.buckets.size()).from};
    }

    /// A level ends with its last whole bucket, so the finer ones carry on from there.
    void readSummaries(const Pyramid& pyramid, int coarsestLevel)
    {
        for (int level = coarsestLevel; level >= 0; --level) {
            const Duration width = pyramid.width(level);
            const TimeRange stored = clipped({Time::min(), bucketStart(pyramid.until, width)}, m_unread);
            forEachSummary(m_store, pyramid, level, m_object.serial / blockSize, {m_object.serial % blockSize, 1},
                           stored, [&](Time from, std::span<const TrendBucket> parts) {
                               if (!parts.empty())
                                   m_sums.add((from - m_trend.from) / m_trend.width, parts.front(), width);
                           });
            m_unread.from = stored.to;
        }
    }

    void readSamples(const Progress& progress)
    {
        const TrendRule rule(m_metric, m_definition);
        const bool isOwn = m_object.kind == m_definition.kind;
        for (const Era& era : m_contents.eras(m_contents.clip(m_unread))) {
            const Selection selection(isOwn ? std::vector{m_object.serial}
                                            : serialsUnder(*era.site, m_definition.kind, m_object));
            replayHeldValues(m_store, m_contents, m_metric, selection, era.during, m_trend.width,
                             [&](TimeRange during, std::span<const double> values) {
                                 if (progress.stop.stop_requested())
                                     throw Cancelled();
                                 add(during, isOwn ? TrendBucket{values[0], values[0], values[0], 1}
                                                   : rule.toBucket(rule.reduce(values), values.size()));
                             });
        }
    }

    Trend finish() &&
    {
        for (std::size_t bucket = 0; bucket < m_trend.buckets.size(); ++bucket) {
            const Duration recorded = m_contents.clip(m_trend.rangeOf(bucket)).length();
            if (recorded > Duration())
                m_trend.buckets[bucket] = m_sums.bucket(bucket, recorded);
        }
        return std::move(m_trend);
    }

private:
    void add(TimeRange during, const TrendBucket& held)
    {
        if (held.isGap())
            return;
        std::size_t bucket = (during.from - m_trend.from) / m_trend.width;
        do {
            m_sums.add(bucket, held, clipped(during, m_trend.rangeOf(bucket)).length());
        } while (m_trend.rangeOf(++bucket).from < during.to);
    }

    Store& m_store;
    const Contents& m_contents;
    MetricId m_metric;
    const Metric& m_definition;
    ObjectKey m_object;
    Trend m_trend;
    BucketSums m_sums;
    TimeRange m_unread;
};

} // namespace

Trend readTrend(Store& store, MetricId metric, ObjectKey object, TimeRange range, std::uint32_t bucketCount,
                const Progress& progress)
{
    const Contents contents = store.contents();
    range = clipped(range, storableTimes);
    if (range.length() == Duration() || bucketCount == 0 || metric.index >= contents.metrics->all().size())
        return {range.from};
    Duration width = (range.length() - tick) / bucketCount + tick;
    const auto pyramids = findPyramids(store, (*contents.metrics)[metric]);
    const Pyramid* pyramid = pyramids.contains(object.kind) ? &pyramids.at(object.kind) : nullptr;
    if (pyramid && width * 2 <= pyramid->finestWidth &&
        isQuickToDecode(contents, *pyramid, (*contents.metrics)[metric].kind, object, range))
        pyramid = nullptr;
    const int level = pyramid ? levelFor(*pyramid, width) : 0;
    if (pyramid)
        width = pyramid->width(level) * std::max<std::int64_t>(1, width / pyramid->width(level));

    TrendReader reader(store, contents, metric, object, range, width);
    if (pyramid)
        reader.readSummaries(*pyramid, level);
    reader.readSamples(progress);
    return std::move(reader).finish();
}

} // namespace rhodes::storage
