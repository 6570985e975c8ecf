#include "twin/alarms/detectors.h"

#include "twin/alarms/scan.h"
#include "twin/causes/blame.h"
#include "twin/core/units.h"

namespace rhodes {
namespace {

/// Above, Below and Is.
class Threshold : public Detector {
public:
    Threshold(const Rule& rule, const Site& site) : m_rule(rule), m_limits(rule, site) {}

    std::optional<std::vector<Hit>> detect(const Frame& frame) override
    {
        const Column& column = frame.column(m_rule.metric);
        if (std::ranges::equal(column.chunks(), m_last.chunks()))
            return {};
        m_last = column;

        const double sign = m_rule.test == Rule::Test::Below ? -1 : 1;
        Interval wanted{m_limits.range.low - m_rule.deadband, m_limits.range.high + m_rule.deadband};
        if (m_rule.test != Rule::Test::Is)
            (sign > 0 ? wanted.high : wanted.low) = sign * unbounded;
        std::vector<Hit> hits;
        forEachWithin(frame, m_rule.metric, wanted, [&](std::uint32_t index, double value) {
            const double excess = sign * (value - m_limits.at(frame.site(), index));
            if (m_rule.test == Rule::Test::Is || excess > -m_rule.deadband)
                hits.push_back({index, m_rule.test == Rule::Test::Is || excess > 0, float(value)});
        });
        return hits;
    }

private:
    const Rule& m_rule;
    Limits m_limits;
    Column m_last;
};

class Staleness : public Detector {
public:
    explicit Staleness(const Rule& rule) : m_rule(rule) {}

    std::optional<std::vector<Hit>> detect(const Frame& frame) override
    {
        std::vector<Hit> hits;
        const auto chunks = frame.column(m_rule.metric).chunks();
        const std::uint32_t count = frame.site().count(m_rule.kind);
        for (std::uint32_t number = 0; number < chunks.size(); ++number) {
            if (!chunks[number] || chunks[number]->isFresh(frame.time()))
                continue;
            for (std::uint32_t offset = 0; offset < chunks[number]->values().size(); ++offset) {
                const Sample sample = chunks[number]->at(offset);
                const std::uint32_t index = number * chunkSize + offset;
                if (index < count && !sample.isMissing() && !sample.isFresh(frame.time()))
                    hits.push_back({index, true, float(toSeconds(frame.time() - sample.stamp.sampled))});
            }
        }
        return hits;
    }

    std::string describe(float seconds, const Metric& /*metric*/) const override
    {
        return "last read " + formatRoughly(fromSeconds(seconds)) + " ago";
    }

private:
    const Rule& m_rule;
};

/// An object that was built with a spare feed or pump, and has none left.
class Redundancy : public Detector {
public:
    explicit Redundancy(const Rule& rule) : m_rule(rule) {}

    std::optional<std::vector<Hit>> detect(const Frame& frame) override
    {
        std::vector<Fault> faults = plantFaults(frame);
        if (m_hasLooked && std::ranges::equal(faults, m_faults, {}, &Fault::object, &Fault::object))
            return {};
        m_hasLooked = true;
        m_faults = std::move(faults);
        std::vector<Hit> hits;
        if (m_faults.empty())
            return hits;

        const Site& site = frame.site();
        Blame blame(site, m_faults, [](ObjectId) { return true; });
        for (const ObjectId object : site.objects(m_rule.kind)) {
            auto supplies = dependenciesOf(site, object, m_rule.reliance);
            std::erase_if(supplies, [&](ObjectId supply) { return isReserve(site.kind(supply)); });
            if (supplies.size() < 2)
                continue;
            const auto left = std::ranges::count_if(supplies, [&](ObjectId one) { return !blame.stoppedBy(one); });
            if (left > 0 && left < std::ssize(supplies) && left <= needed(site, object, supplies.size()))
                hits.push_back({site.indexInKind(object)});
        }
        return hits;
    }

    std::string describe(float /*value*/, const Metric& /*metric*/) const override { return {}; }

private:
    std::ptrdiff_t needed(const Site& site, ObjectId object, std::size_t built) const
    {
        if (m_rule.reliance != Reliance::Pumps)
            return 1;
        return std::ptrdiff_t(site.type(object).findNumber("pumps_needed").value_or(double(built - 1)));
    }

    /// Silence is no recovery, so a stale "down" counts too.
    static std::vector<Fault> plantFaults(const Frame& frame)
    {
        std::vector<Fault> faults;
        for (const Kind kind : allKinds) {
            if (kind < Kind::Manifold || kind == Kind::Job)
                continue;
            const Column& health = frame.column(healthOf(kind));
            const auto objects = frame.site().objects(kind);
            if (health.summarise({0, std::uint32_t(objects.size())}, Time::min()).max < double(Health::Down))
                continue;
            for (std::uint32_t index = 0; index < objects.size(); ++index) {
                if (health.at(index).value == double(Health::Down))
                    faults.push_back({.object = objects[index], .stops = true});
            }
        }
        return faults;
    }

    const Rule& m_rule;
    std::vector<Fault> m_faults;
    bool m_hasLooked = false;
};

} // namespace

Limits::Limits(const Rule& rule, const Site& site) : range{unbounded, -unbounded}, m_kind(rule.kind)
{
    bool anyLacks = false;
    for (const EquipmentType& type : site.data().types) {
        const double limit = m_byType.emplace_back(type.kind == rule.kind ? rule.limit.of(type) : missingValue);
        anyLacks |= type.kind == rule.kind && std::isnan(limit);
        range = {std::fmin(range.low, limit), std::fmax(range.high, limit)};
    }
    if (anyLacks) // So that `at` does not take one limit for all.
        range.high = std::nextafter(range.high, unbounded);
}

std::string Detector::describe(float value, const Metric& metric) const
{
    return metric.states.empty() ? formatQuantity(value, metric.unit).joined() : std::string();
}

std::unique_ptr<Detector> makeDetector(const Rule& rule, const Site& site)
{
    switch (rule.test) {
    case Rule::Test::Above:
    case Rule::Test::Below:
    case Rule::Test::Is:
        return std::make_unique<Threshold>(rule, site);
    case Rule::Test::Stale:
        return std::make_unique<Staleness>(rule);
    case Rule::Test::Redundancy:
        return std::make_unique<Redundancy>(rule);
    case Rule::Test::Signal:
        return nullptr;
    default:
        return makeEarlyWarning(rule, site);
    }
}

std::vector<MetricId> metricsOf(std::span<const Rule> rules)
{
    std::vector<MetricId> metrics{builtinMetric("battery.power"), builtinMetric("generator.power")};
    std::ranges::transform(allKinds, std::back_inserter(metrics), healthOf);
    for (const Rule& rule : rules)
        metrics.insert(metrics.end(), {rule.metric, rule.equalMetric});
    std::ranges::sort(metrics);
    metrics.erase(std::ranges::unique(metrics).begin(), metrics.end());
    return metrics;
}

bool isSupplying(const Frame& frame, ObjectId reserve)
{
    static const MetricId batteryPower = builtinMetric("battery.power");
    static const MetricId generatorPower = builtinMetric("generator.power");
    const Kind kind = frame.site().kind(reserve);
    if (kind != Kind::Battery && kind != Kind::Generator)
        return false;
    const Column& power = frame.column(kind == Kind::Battery ? batteryPower : generatorPower);
    const Sample sample = power.at(frame.site().indexInKind(reserve));
    return sample.isFresh(frame.time()) && sample.value > 0;
}

} // namespace rhodes
