#include "tests/recording/recorded.h"

#include "twin/site/provisional.h"
#include <fmt/format.h>

namespace rhodes::test {

SitePtr siteOfHosts(int count)
{
    std::vector<Host> hosts;
    for (int number = 1; number <= count; ++number)
        hosts.push_back({fmt::format("node-{}", number), 8});
    return withHosts(emptyProvisionalSite(), hosts);
}

MetricId gpuPower()
{
    static const MetricId id = builtinMetric("gpu.power");
    return id;
}

KeyedSample powerSample(std::uint32_t gpu, Time time, double watts)
{
    return {gpuPower(), {Kind::Gpu, gpu}, time, watts};
}

FramePtr rampFrame(const SitePtr& site, int step)
{
    const auto frame = std::make_shared<Frame>(site, MetricRegistry::builtin(), noon + step * 1s);
    std::vector<double> watts(site->count(Kind::Gpu));
    for (std::size_t gpu = 0; gpu < watts.size(); ++gpu)
        watts[gpu] = double(step + gpu % 7);
    frame->set(gpuPower(), Column(watts, {frame->time(), Time::max(), Origin::Simulated}));
    return frame;
}

std::vector<double> listedPower(const Recording& recording, TimeRange range)
{
    std::vector<double> values;
    recording.forEachTime(gpuPower(), {}, range, [&](std::span<const StoredSample> samples) {
        for (const StoredSample& sample : samples)
            values.push_back(sample.value);
    });
    return values;
}

Sample powerAt(const Recording& recording, std::uint32_t gpu, Time time)
{
    return recording.frameAt(time, std::array{gpuPower()})->column(gpuPower()).at(gpu);
}

RecordingWriter Recorded::create(const SitePtr& site) const
{
    RecordingWriter writer = RecordingWriter::create(file(), Replace::No);
    writer.setSite(site);
    return writer;
}

} // namespace rhodes::test
