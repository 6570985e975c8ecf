#include "app/workspace/chart_table.h"

#include "twin/core/csv.h"
#include "twin/recording/recorded_paths.h"

#include <fmt/format.h>

namespace rhodes {

std::string chartTable(const Recording& recording, std::span<const Series> series, TimeRange range, Duration step,
                       const Progress& progress)
{
    constexpr std::int64_t mostRowsEach = 10'000;
    const auto bucketCount = std::uint32_t(std::clamp<std::int64_t>(range.length() / step, 1, mostRowsEach));
    const RecordedPaths paths(recording);
    const MetricsPtr metrics = recording.metrics();
    std::string table = "time,until,object,metric,unit,min,mean,max,coverage\n";
    for (const auto& [metric, object] : series) {
        const Trend trend = recording.trend(metric, object, range, bucketCount, progress);
        const std::string names = fmt::format("{},{},{}", csvCell(paths.path(object, range.from)),
                                              csvCell((*metrics)[metric].name), csvCell((*metrics)[metric].unit));
        for (std::size_t index = 0; index < trend.buckets.size(); ++index) {
            const TrendBucket& bucket = trend.buckets[index];
            table += fmt::format(
                "{},{},{},{},{:.4g}\n", formatTime(trend.rangeOf(index).from), formatTime(trend.rangeOf(index).to),
                names,
                bucket.isGap() ? ",," : fmt::format("{:.12g},{:.12g},{:.12g}", bucket.min, bucket.mean, bucket.max),
                bucket.coverage);
        }
    }
    return table;
}

} // namespace rhodes
