#include "importers/feeds/prometheus/site_exporter.h"

#include "importers/feeds/bindings/selector.h"
#include "importers/feeds/prometheus/own_series.h"
#include "twin/live/directory.h"

#include <fmt/format.h>

namespace rhodes {
namespace {

/// Those whose unit is the same in both.
const std::map<std::string_view, std::string_view> dcgmNames{{"gpu.load", "DCGM_FI_DEV_GPU_UTIL"},
                                                             {"gpu.power", "DCGM_FI_DEV_POWER_USAGE"},
                                                             {"gpu.temperature", "DCGM_FI_DEV_GPU_TEMP"}};

void exposeColumn(std::string& text, const Frame& frame, MetricId id, std::span<const Address> addresses)
{
    const Metric& metric = frame.metrics()[id];
    const auto dcgm = dcgmNames.find(metric.name);
    const bool isDcgm = dcgm != dcgmNames.end();
    const std::string name = isDcgm ? std::string(dcgm->second) : own_series::nameOf(metric);
    const auto out = std::back_inserter(text);
    fmt::format_to(out, "# HELP {0} {1}{2}{3}, simulated.\n# TYPE {0} gauge\n", name, metric.title,
                   metric.unit.empty() ? "" : " in ", metric.unit);
    for (std::uint32_t index = 0; index < addresses.size(); ++index) {
        const double value = frame.column(id).at(index).value;
        // Few links have an error rate. Elsewhere NaN is given, so that no earlier value lingers.
        if (std::isnan(value) && metric.kind == Kind::Link)
            continue;
        fmt::format_to(out, "{}{{{}=", name, isDcgm ? "Hostname" : own_series::objectLabel);
        appendQuoted(text, addresses[index].names.front());
        if (addresses[index].index)
            fmt::format_to(out, R"(,{}="{}")", isDcgm ? "gpu" : own_series::indexLabel, *addresses[index].index);
        fmt::format_to(out, R"(,{}="{}"}} )", own_series::originLabel, own_series::simulated);
        const double steps = std::round(value / metric.resolution);
        if (std::isnan(value))
            text += "NaN\n";
        else
            fmt::format_to(out, "{}\n",
                           metric.resolution < 1 ? steps / std::round(1 / metric.resolution)
                                                 : steps * metric.resolution);
    }
}

} // namespace

std::string exposeSimulated(const Frame& frame)
{
    std::string text;
    for (const Kind kind : allKinds) {
        std::vector<Address> addresses;
        for (const ObjectId object : frame.site().objects(kind))
            addresses.push_back(addressOf(frame.site(), object));
        for (const MetricId metric : frame.metrics().ofKind(kind)) {
            if (!addresses.empty() && !frame.column(metric).empty())
                exposeColumn(text, frame, metric, addresses);
        }
    }
    return text;
}

SiteExporter::SiteExporter(std::string_view address, Access access, FramePtr frame)
    : m_frame(std::move(frame)), m_server(address, std::move(access))
{
    m_server.start([this](const ServedRequest& request) -> ServedReply {
        if (request.path != "/metrics")
            return {404, "the metrics are at /metrics\n"};
        std::unique_lock lock(m_mutex);
        const FramePtr latest = m_frame;
        lock.unlock();
        return {200, exposeSimulated(*latest), "text/plain; version=0.0.4; charset=utf-8"};
    });
}

void SiteExporter::show(FramePtr frame)
{
    const std::scoped_lock lock(m_mutex);
    m_frame = std::move(frame);
}

} // namespace rhodes
