#pragma once

#include "twin/core/progress.h"
#include "twin/state/event.h"
#include "twin/state/metric.h"

namespace rhodes {

class Recording;

/// What a job, or a tenant's jobs, lost.
struct WorkLost {
    std::string name;
    std::string tenant;
    std::uint32_t gpus = 0;
    double gpuHours = 0; ///< By the job's speed where that was recorded, else by its GPUs that were down.
};

/// What a stretch of a recording cost. A figure is empty where the recording cannot tell.
struct Impact {
    Duration resolution{}; ///< The time between the moments that were read.
    Time worstMoment;
    std::uint32_t serversHit = 0; ///< Down at some time.
    std::uint32_t gpusHit = 0;    ///< Likewise, or in a server that was.
    std::optional<double> serverHoursDown;
    std::optional<double> gpuHoursDown;
    std::optional<double> gpuHoursLost;  ///< Those of jobs, and those of GPUs that were down outside any job.
    std::optional<double> energyLostMwh; ///< The facility's draw, by the share of GPUs that did no work.
    std::optional<Duration> toDetect;    ///< From the start to the first alarm.
    bool isDetectionModelled = false;    ///< No alarm is on record, and the built-in rules gave that time.
    /// From the start until no more GPUs were idled, for good, than just before it.
    std::optional<Duration> toRecover;
    std::vector<WorkLost> jobs; ///< Those that lost anything, the most first.
    std::vector<WorkLost> tenants;
};

/// What `measureImpact` reads.
std::array<MetricId, 4> impactMetrics();

/// It waits for the disk.
Impact measureImpact(const Recording& recording, TimeRange range, const Progress& progress = {});

/// The same, and where no alarm is on record, how soon one would have been raised.
Impact measureIncident(const Recording& recording, TimeRange range, const Progress& progress = {});

inline constexpr double usualDollarsPerGpuHour = 2;

/// One figure of an impact, for people.
struct ImpactLine {
    std::string title;
    std::string value;
};
/// Always the same lines, so that several impacts make a table.
std::vector<ImpactLine> describe(const Impact& impact, double dollarsPerGpuHour = usualDollarsPerGpuHour);
/// To three digits, or whole.
std::string roundAmount(double amount);

} // namespace rhodes
