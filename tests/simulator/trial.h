#pragma once

#include "tests/support/test_suite.h"
#include "twin/simulator/simulator.h"
#include "twin/site/site_file.h"

namespace rhodes::test {

/// A run without random faults, unless the options or the scenario ask for them.
class Trial {
public:
    Trial(const SitePtr& site, const Scenario& scenario, const SimulatorOptions& options = {});
    Trial(const SitePtr& site, const std::string& scenario, double stepSeconds = 1);

    /// Steps to that many seconds from the start.
    Trial& to(double seconds);
    double value(const char* metric, const std::string& path = "/");
    /// Over every object of the metric's kind.
    Summary all(const char* metric);
    /// How many objects of a kind have that health.
    int count(Kind kind, Health health);
    double operator[](const char* result) const { return simulator.summary()[result]; }

    int countOf(std::string_view eventType) const;
    /// When the first such event came, in seconds from the start; -1 where none did.
    double secondsTo(std::string_view eventType) const;
    /// The types of the first such event and of its causes, as in "job_interrupted < overheated < failed".
    QString chainOf(std::string_view eventType) const;

    Simulator simulator;
    std::vector<Event> events;
};

/// Loaded once for all the tests.
SitePtr builtin(const std::string& name);

/// Racks of one server, whose eight GPUs draw 5.6 kW flat out and all else nothing. `rest` goes on from its
/// list of contents.
SitePtr rig(int racks, const std::string& rest);

/// Every GPU at its rated power, with no swings and no spares.
inline const std::string flatOut = "jobs: [{kind: steady, spare_share: 0 %}]\n";

} // namespace rhodes::test
