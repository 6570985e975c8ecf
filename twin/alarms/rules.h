#pragma once

#include "twin/alarms/alarm.h"
#include "twin/causes/dependencies.h"
#include "twin/state/metric.h"

#include <filesystem>

namespace rhodes {

class Yaml;

/// What a condition does to the objects that depend on its object; the worst is the greatest.
enum class Effect : std::uint8_t { None, Strains, Stops };

/// A number, or a figure of each object's type with that number added.
struct Limit {
    double number = 0;
    std::string figure;

    /// NaN where the type lacks the figure.
    double of(const EquipmentType& type) const;
};

/// One rule for one metric. A rule that names several metrics, or kinds, becomes several of these.
struct Rule {
    enum class Test : std::uint8_t { Above, Below, Is, Stale, Rising, AbovePeers, Heading, Redundancy, Signal };

    std::string name;
    Test test = Test::Above;
    MetricId metric; ///< For Redundancy, the health of the kind that it watches.
    Kind kind = Kind::Site;
    std::string says; ///< What follows the kind in a title: "down", "too hot".
    Priority priority = Priority::Low;
    std::uint32_t urgentFrom = 0; ///< So many objects at once make it priority 1; 0 for never.
    Duration delay{};
    Effect effect = Effect::None;
    std::vector<Reliance> follows; ///< The ways in which a mere strain upstream explains it.
    std::string runbook;

    Limit limit;
    double deadband = 0;
    double factor = 1;                   ///< Rising: how many times its lowest the value must be.
    MetricId equalMetric;                ///< AbovePeers: what peers must be alike in.
    Duration within{};                   ///< Heading: how soon the limit must be due.
    bool falls = false;                  ///< Heading: the limit lies below.
    Reliance reliance = Reliance::Power; ///< Redundancy: of what.

    /// Whether the lower of two values is the worse.
    bool lowerIsWorse() const { return test == Test::Below || test == Test::Heading; }
};

/// data/alarms, and then the user's files, whose rules replace any of the same name. Throws Error.
std::vector<Rule> loadRules(const MetricRegistry& metrics, std::span<const std::filesystem::path> userFiles = {});

/// Whether it is safe to hand to a browser.
bool isWebAddress(std::string_view text);

} // namespace rhodes
