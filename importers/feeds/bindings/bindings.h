#pragma once

#include "twin/core/yaml.h"
#include "twin/state/metric.h"

namespace rhodes {

/// The files of data/bindings and the user's own. Each may define `metrics`, as data/metrics.yaml does,
/// and have a section for each family of feeds, which that family reads.
class Bindings {
public:
    /// Throws Error.
    explicit Bindings(std::span<const std::filesystem::path> userFiles = {},
                      const MetricsPtr& base = MetricRegistry::builtin());

    /// The base with every file's definitions.
    const MetricsPtr& metrics() const { return m_metrics; }
    /// The items under a key such as "series" or "mqtt": the user's first, then the built-in ones.
    std::vector<const Yaml*> section(std::string_view key) const;

private:
    std::vector<Yaml> m_files;
    MetricsPtr m_metrics;
};

/// Turns a number as the equipment gives it into its metric's unit.
class Conversion {
public:
    Conversion() = default;
    /// Throws Error where the units do not measure the same thing.
    Conversion(std::string_view unit, const Metric& metric);
    /// From a binding's `unit`, which is the metric's where absent, and its `scale`, which applies first.
    Conversion(const Yaml& binding, const Metric& metric);

    double operator()(double value) const { return value * m_multiplier / m_divisor + m_offset; }

private:
    double m_multiplier = 1;
    double m_divisor = 1; ///< Dividing by 1000 gives the nearest double, which multiplying by 0.001 may not.
    double m_offset = 0;
};

} // namespace rhodes
