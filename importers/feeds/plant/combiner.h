#pragma once

#include "twin/recording/recording_writer.h"

#include <map>

namespace rhodes {

/// Joins the sensors that give one metric of one object, such as its four leak detectors, by the metric's
/// roll-up. Otherwise a dry detector would overwrite a wet one.
class Combiner {
public:
    /// A sensor counts as missing once it is `lapse` behind the newest, and is forgotten at ten times that.
    Combiner(MetricsPtr metrics, Duration lapse) : m_metrics(std::move(metrics)), m_lapse(lapse) {}

    /// Gives the object's value with this reading in it.
    KeyedSample add(const std::string& sensor, const KeyedSample& reading);

private:
    MetricsPtr m_metrics;
    Duration m_lapse;
    std::map<std::pair<MetricId, ObjectKey>, std::map<std::string, std::pair<Time, double>>> m_readings;
};

} // namespace rhodes
