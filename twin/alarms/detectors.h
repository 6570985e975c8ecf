#pragma once

#include "twin/alarms/rules.h"
#include "twin/state/frame.h"

namespace rhodes {

/// An object that meets a rule's test, or has not yet left its deadband.
struct Hit {
    std::uint32_t index = 0; ///< In its kind.
    bool isBeyond = true;    ///< False within the deadband, which keeps an alarm and raises none.
    float value = 0;
};

/// Applies one rule's test to the frames of one site revision, in order of time.
class Detector {
public:
    virtual ~Detector() = default;

    /// In order of index. Empty where there is no news: nothing has changed, or it needs more history.
    virtual std::optional<std::vector<Hit>> detect(const Frame& frame) = 0;
    /// A hit's value in words: "89 °C", "12 min left".
    virtual std::string describe(float value, const Metric& metric) const;
};

/// The rule must outlive it. Null for a signal, which no frame holds.
std::unique_ptr<Detector> makeDetector(const Rule& rule, const Site& site);

/// The metrics that a frame must hold for these rules.
std::vector<MetricId> metricsOf(std::span<const Rule> rules);

/// Whether a battery or generator is carrying load.
bool isSupplying(const Frame& frame, ObjectId reserve);

} // namespace rhodes
