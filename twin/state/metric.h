#pragma once

#include "twin/core/time.h"
#include "twin/site/kind.h"

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace rhodes {

class Yaml;

enum class MetricType : std::uint8_t { Gauge, Counter, State };
enum class Aggregate : std::uint8_t { Sum, Mean, Min, Max };
std::string_view aggregateName(Aggregate aggregate);
/// Throws Error, naming the nearest.
Aggregate parseAggregate(std::string_view name);

/// The values of every `KIND.health` metric, worst last.
enum class Health : std::uint8_t { Ok, Degraded, Down };
std::string_view healthName(Health health);

/// A position in one registry. Files store a metric by its name.
struct MetricId {
    std::uint16_t index = 0;

    friend auto operator<=>(MetricId, MetricId) = default;
};

struct Interval {
    double low = 0;
    double high = 0;
};

struct Metric {
    std::string name; ///< "gpu.temperature"
    std::string title;
    Kind kind = Kind::Site;
    MetricType type = MetricType::Gauge;
    std::string unit;
    double resolution = 1;         ///< Simulated values are stored as multiples of this.
    Interval possible;             ///< A reading outside this is physically impossible.
    std::optional<Interval> scale; ///< The ends of its colour map, where they do not depend on the site.
    Aggregate rollUp = Aggregate::Mean;
    Duration staleAfter{};
    std::vector<std::string> states; ///< For a state, the names of the values 0, 1, 2...
};

/// Null where the value is none of the metric's states.
const std::string* stateName(const Metric& metric, double value);

class MetricRegistry;
using MetricsPtr = std::shared_ptr<const MetricRegistry>;

/// An immutable set of metric definitions. Every registry starts with the built-in ones, in the same
/// order, so the id of a built-in metric holds in all of them.
class MetricRegistry {
public:
    /// data/metrics.yaml, and `KIND.health` for every kind.
    static const MetricsPtr& builtin();
    /// This registry plus the definitions in a file like data/metrics.yaml, which replace any of the same name.
    MetricsPtr extended(const Yaml& definitions) const;
    MetricsPtr extended(std::span<const Metric> metrics) const;
    /// The definitions in the form that `extended` reads.
    std::string toYaml() const;

    std::span<const Metric> all() const { return m_metrics; }
    const Metric& operator[](MetricId id) const { return m_metrics[id.index]; }
    std::optional<MetricId> find(std::string_view name) const;
    /// As find, but throws Error naming the nearest metric.
    MetricId resolve(std::string_view name) const;
    std::vector<MetricId> ofKind(Kind kind) const;

private:
    std::vector<Metric> m_metrics;
};

constexpr MetricId healthOf(Kind kind)
{
    return {std::uint16_t(kind)};
}

/// The id of a metric of data/metrics.yaml that the program itself names.
MetricId builtinMetric(std::string_view name);

} // namespace rhodes
