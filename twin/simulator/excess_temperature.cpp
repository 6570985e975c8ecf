#include "twin/simulator/excess_temperature.h"

#include <algorithm>
#include <map>

namespace rhodes {
namespace {

constexpr int lookCount = 4;
constexpr Duration betweenLooks = std::chrono::seconds(19); // No multiple of a usual scrape or iteration.

/// One GPU over the last minute.
struct Behaviour {
    std::uint32_t gpu = 0;
    double riseK = 0; ///< Above its coolant, or above 0 °C where that is not known.
    double watts = 0; ///< What left through its plate: its power, less what warmed the chip.
};

/// rise = offset + resistance × watts.
struct ThermalFit {
    double offsetK = 0;
    double kelvinPerW = 0;

    double excess(const Behaviour& gpu) const { return gpu.riseK - offsetK - kelvinPerW * gpu.watts; }
};

/// Least squares, which stays near the catalogue's resistance where the GPUs' loads hardly differ.
ThermalFit fitPeers(std::span<const Behaviour> peers, double listedKelvinPerW)
{
    constexpr double tellingSpreadW = 40;
    double meanW = 0;
    for (const Behaviour& gpu : peers)
        meanW += gpu.watts / double(peers.size());
    double spread = tellingSpreadW * tellingSpreadW * double(peers.size());
    double together = spread * listedKelvinPerW;
    for (const Behaviour& gpu : peers) {
        spread += (gpu.watts - meanW) * (gpu.watts - meanW);
        together += (gpu.watts - meanW) * gpu.riseK;
    }
    ThermalFit fit{.kelvinPerW = together / spread};
    // The median, which the faulty few cannot move.
    std::vector<double> offsets;
    for (const Behaviour& gpu : peers)
        offsets.push_back(fit.excess(gpu));
    const auto middle = offsets.begin() + std::ssize(offsets) / 2;
    std::ranges::nth_element(offsets, middle);
    fit.offsetK = *middle;
    return fit;
}

/// Where a server's heat goes.
struct Sink {
    bool isLiquid = false;
    std::optional<double> celsius;
};

Sink sinkOf(const Frame& frame, ObjectId server)
{
    static const MetricId supply = builtinMetric("cdu.supply_temperature");
    static const MetricId inlet = builtinMetric("rack.inlet_temperature");
    const Site& site = frame.site();
    auto feeds = site.suppliers(site.coolant(), server);
    if (!feeds.empty() && site.kind(feeds.front().from) == Kind::Manifold)
        feeds = site.suppliers(site.coolant(), feeds.front().from);
    const bool isLiquid = !feeds.empty() && site.kind(feeds.front().from) == Kind::Cdu;
    const auto source = isLiquid ? std::optional(feeds.front().from) : site.enclosing(server, Kind::Rack);
    const Sample sample = source ? frame.column(isLiquid ? supply : inlet).at(site.indexInKind(*source)) : Sample();
    return {isLiquid, sample.isFresh(frame.time()) ? std::optional(sample.value) : std::nullopt};
}

/// `looks` run back in time from the present. Empty unless the present has both values.
std::optional<Behaviour> behaviourOf(std::span<const FramePtr> looks, std::uint32_t gpu, double joulesPerK)
{
    static const MetricId power = builtinMetric("gpu.power");
    static const MetricId temperature = builtinMetric("gpu.temperature");
    Behaviour mean{gpu};
    std::array<Sample, 2> ends;
    int count = 0;
    for (const FramePtr& look : looks) {
        const Sample watts = look->column(power).at(gpu);
        const Sample celsius = look->column(temperature).at(gpu);
        if (!watts.isFresh(look->time()) || !celsius.isFresh(look->time()))
            break;
        ends = {count++ == 0 ? celsius : ends[0], celsius};
        mean.watts += (watts.value - mean.watts) / count;
        mean.riseK += (celsius.value - mean.riseK) / count;
    }
    if (const double seconds = toSeconds(ends[0].stamp.sampled - ends[1].stamp.sampled); seconds > 0)
        mean.watts -= joulesPerK * (ends[0].value - ends[1].value) / seconds;
    return count > 0 ? std::optional(mean) : std::nullopt;
}

Column excessOver(std::span<const FramePtr> looks)
{
    const Frame& now = *looks.front();
    const Site& site = now.site();
    // Those whose sink was measured are no peers of those whose sink was not.
    std::map<std::tuple<std::uint32_t, bool, bool>, std::vector<Behaviour>> groups;
    for (const ObjectId server : site.objects(Kind::Server)) {
        const Range gpus = site.under(server, Kind::Gpu);
        if (gpus.empty())
            continue;
        const ObjectId first = site.objects(Kind::Gpu)[gpus.first];
        const Sink sink = sinkOf(now, server);
        const double joulesPerK = site.type(first).number("heat_capacity");
        auto& peers = groups[{site.slot(first).type, sink.isLiquid, sink.celsius.has_value()}];
        for (std::uint32_t gpu = gpus.first; gpu < gpus.first + gpus.count; ++gpu)
            if (const auto seen = behaviourOf(looks, gpu, joulesPerK))
                peers.push_back({gpu, seen->riseK - sink.celsius.value_or(0), seen->watts});
    }
    std::vector<double> excess(site.count(Kind::Gpu), missingValue);
    for (const auto& [group, peers] : groups) {
        if (constexpr std::size_t fewestPeers = 4; peers.size() < fewestPeers)
            continue;
        const EquipmentType& type = site.data().types[std::get<0>(group)];
        const ThermalFit fit = fitPeers(peers, type.number(std::get<1>(group) ? "plate_resistance" : "air_resistance"));
        for (const Behaviour& gpu : peers)
            excess[gpu.gpu] = fit.excess(gpu);
    }
    // It comes of a model, whatever it was worked out from.
    return {std::span<const double>(excess), Stamp{.sampled = now.time(), .origin = Origin::Simulated}};
}

} // namespace

MetricId excessTemperatureMetric()
{
    static const MetricId metric = builtinMetric("gpu.excess_temperature");
    return metric;
}

bool givesExcessTemperature(std::span<const MetricId> offered)
{
    return std::ranges::count(offered, builtinMetric("gpu.power")) > 0 &&
           std::ranges::count(offered, builtinMetric("gpu.temperature")) > 0;
}

FramePtr withExcessTemperature(const FrameReader& read, Time time, std::span<const MetricId> metrics)
{
    if (std::ranges::count(metrics, excessTemperatureMetric()) == 0)
        return read(time, metrics);
    const std::array inputs{builtinMetric("gpu.power"), builtinMetric("gpu.temperature")};
    std::vector<MetricId> all(metrics.begin(), metrics.end());
    all.insert(all.end(), {inputs[0], inputs[1], builtinMetric("cdu.supply_temperature"),
                           builtinMetric("rack.inlet_temperature")});
    std::vector looks{read(time, all)};
    while (looks.size() < lookCount) {
        FramePtr earlier = read(looks.back()->time() - betweenLooks, inputs);
        if (earlier->sitePtr() != looks.front()->sitePtr())
            break;
        looks.push_back(std::move(earlier));
    }
    auto frame = std::make_shared<Frame>(*looks.front());
    frame->set(excessTemperatureMetric(), excessOver(looks));
    return frame;
}

} // namespace rhodes
