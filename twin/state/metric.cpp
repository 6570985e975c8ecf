#include "twin/state/metric.h"

#include "twin/core/yaml.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace rhodes {
namespace {

const std::array<std::string, 4> aggregateNames{"sum", "mean", "min", "max"};
const std::array<std::string, 3> typeNames{"gauge", "counter", "state"};
const std::array<std::string, 3> healthNames{"ok", "degraded", "down"};

constexpr Duration usualStaleAfter = std::chrono::seconds(90);
constexpr double largestNumber = std::numeric_limits<double>::max();
constexpr std::size_t metricLimit = 10'000;

Metric healthMetric(Kind kind)
{
    std::string title = fmt::format("{} health", kindNoun(kind));
    title.front() = char(std::toupper(title.front()));
    const Interval values{double(Health::Ok), double(Health::Down)};
    return {.name = fmt::format("{}.health", kindName(kind)),
            .title = std::move(title),
            .kind = kind,
            .type = MetricType::State,
            .possible = values,
            .scale = values,
            .rollUp = Aggregate::Max,
            .staleAfter = usualStaleAfter,
            .states = {healthNames.begin(), healthNames.end()}};
}

Interval readInterval(const Yaml& entry)
{
    const auto ends = entry.items();
    if (ends.size() != 2)
        entry.fail("expected two numbers, as in [0, 100]");
    const Interval interval{ends[0].quantity(""), ends[1].quantity("")};
    if (interval.low > interval.high)
        entry.fail("the lower end must come first");
    return interval;
}

Kind kindOfMetric(const Yaml& entry)
{
    const std::string& name = entry.key();
    const std::size_t dot = name.find('.');
    if (dot == std::string::npos || dot + 1 == name.size())
        entry.fail(fmt::format(R"(the metric "{}" needs a name like "gpu.power": a kind, a dot and a quantity)", name));
    if (name.substr(dot) == ".health")
        entry.fail(fmt::format(R"("{}" is built in and cannot be redefined)", name));
    return entry.located([&] { return parseKind(name.substr(0, dot)); });
}

Metric readMetric(const Yaml& entry)
{
    entry.allowKeys({"title", "type", "unit", "resolution", "possible", "scale", "roll_up", "stale_after", "states"});
    Metric metric{.name = entry.key(),
                  .title = entry.textOr("title", entry.key()),
                  .kind = kindOfMetric(entry),
                  .unit = entry.textOr("unit", ""),
                  .possible = {-largestNumber, largestNumber},
                  .staleAfter = usualStaleAfter};
    for (const Yaml& state : entry.itemsOf("states"))
        metric.states.push_back(state.text());
    if (!metric.states.empty()) {
        metric.type = MetricType::State;
        metric.rollUp = Aggregate::Max;
        metric.possible = {0, double(metric.states.size() - 1)};
    }
    if (const Yaml* type = entry.find("type"))
        metric.type = MetricType(type->oneOf("metric type", typeNames));
    if ((metric.type == MetricType::State) == metric.states.empty())
        entry.fail(R"(a metric lists "states" if, and only if, its type is "state")");
    if (const Yaml* resolution = entry.find("resolution")) {
        metric.resolution = resolution->quantity("");
        if (metric.resolution <= 0)
            resolution->fail("the resolution must be above 0");
    }
    if (const Yaml* possible = entry.find("possible"))
        metric.possible = readInterval(*possible);
    if (const Yaml* scale = entry.find("scale"))
        metric.scale = readInterval(*scale);
    if (const Yaml* rollUp = entry.find("roll_up"))
        metric.rollUp = Aggregate(rollUp->oneOf("roll-up", aggregateNames));
    if (const Yaml* staleAfter = entry.find("stale_after"))
        metric.staleAfter = staleAfter->duration();
    return metric;
}

std::string yamlString(std::string_view text)
{
    std::string result = "\"";
    for (const char letter : text) {
        if (letter == '"' || letter == '\\' || std::uint8_t(letter) < 0x20)
            result += fmt::format("\\x{:02x}", int(letter));
        else
            result += letter;
    }
    return result + '"';
}

std::string yamlInterval(Interval interval)
{
    return fmt::format("[{}, {}]", std::max(interval.low, -largestNumber), std::min(interval.high, largestNumber));
}

} // namespace

std::string_view aggregateName(Aggregate aggregate)
{
    return aggregateNames[std::size_t(aggregate)];
}

Aggregate parseAggregate(std::string_view name)
{
    const auto* const found = std::ranges::find(aggregateNames, name);
    if (found == aggregateNames.end())
        throw Error(unknownName("aggregate", name, aggregateNames));
    return Aggregate(found - aggregateNames.begin());
}

std::string_view healthName(Health health)
{
    return healthNames[std::size_t(health)];
}

const std::string* stateName(const Metric& metric, double value)
{
    const bool isState = value >= 0 && value < double(metric.states.size()) && value == std::floor(value);
    return isState ? &metric.states[std::size_t(value)] : nullptr;
}

const MetricsPtr& MetricRegistry::builtin()
{
    static const MetricsPtr registry = [] {
        MetricRegistry health;
        for (const Kind kind : allKinds)
            health.m_metrics.push_back(healthMetric(kind));
        return health.extended(Yaml::load(builtinFile("metrics.yaml")));
    }();
    return registry;
}

MetricsPtr MetricRegistry::extended(const Yaml& definitions) const
{
    std::vector<Metric> metrics;
    for (const Yaml& entry : definitions.entries())
        metrics.push_back(readMetric(entry));
    return definitions.located([&] { return extended(metrics); });
}

MetricsPtr MetricRegistry::extended(std::span<const Metric> metrics) const
{
    auto registry = std::make_shared<MetricRegistry>(*this);
    for (const Metric& metric : metrics) {
        if (const auto id = registry->find(metric.name))
            registry->m_metrics[id->index] = metric;
        else
            registry->m_metrics.push_back(metric);
        if (registry->m_metrics.size() > metricLimit)
            throw Error(fmt::format("there can be at most {} metrics", metricLimit));
    }
    return registry;
}

std::string MetricRegistry::toYaml() const
{
    std::string text;
    for (const Metric& metric : all().subspan(kindCount)) {
        text += fmt::format("{}: {{title: {}, type: {}, unit: {}, resolution: {}, possible: {}, roll_up: {}, "
                            "stale_after: {}ms",
                            yamlString(metric.name), yamlString(metric.title), typeNames[std::size_t(metric.type)],
                            yamlString(metric.unit), metric.resolution, yamlInterval(metric.possible),
                            aggregateName(metric.rollUp), metric.staleAfter.count());
        if (metric.scale)
            text += ", scale: " + yamlInterval(*metric.scale);
        std::vector<std::string> states;
        std::ranges::transform(metric.states, std::back_inserter(states), yamlString);
        if (!states.empty())
            text += fmt::format(", states: [{}]", fmt::join(states, ", "));
        text += "}\n";
    }
    return text;
}

std::optional<MetricId> MetricRegistry::find(std::string_view name) const
{
    const auto found = std::ranges::find(m_metrics, name, &Metric::name);
    if (found == m_metrics.end())
        return {};
    return MetricId{std::uint16_t(found - m_metrics.begin())};
}

MetricId MetricRegistry::resolve(std::string_view name) const
{
    if (const auto id = find(name))
        return *id;
    std::vector<std::string> names;
    std::ranges::transform(m_metrics, std::back_inserter(names), &Metric::name);
    throw Error(unknownName("metric", name, names));
}

std::vector<MetricId> MetricRegistry::ofKind(Kind kind) const
{
    std::vector<MetricId> ids;
    for (std::size_t index = 0; index < m_metrics.size(); ++index) {
        if (m_metrics[index].kind == kind)
            ids.push_back({std::uint16_t(index)});
    }
    return ids;
}

MetricId builtinMetric(std::string_view name)
{
    return MetricRegistry::builtin()->resolve(name);
}

} // namespace rhodes
