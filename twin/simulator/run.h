#pragma once

#include "twin/recording/recording_writer.h"
#include "twin/simulator/simulator.h"

namespace rhodes {

/// The source under which a run is recorded.
inline constexpr std::string_view runSourceName = "simulator";

/// Writes what a simulator does into a recording or a scrub-back buffer. Both must outlive it.
class RunRecorder {
public:
    /// Adds the source. It records nothing until `record`.
    RunRecorder(Simulator& simulator, RecordingWriter& writer);

    /// Adds the present frame of those metrics, which it returns, with the new events and jobs and now
    /// and then a checkpoint. Call it at the start, and then at most once for each time.
    FramePtr record(std::span<const MetricId> metrics);

private:
    Simulator& m_simulator;
    RecordingWriter& m_writer;
    SourceId m_source;
    Time m_nextCheckpoint = Time::min();
    std::uint64_t m_interventions = 0;
};

/// Steps until `end` or until `progress` asks to stop, which is no error. With a writer it records
/// every metric at every step (error rates each minute), after making sure of the space; the caller commits.
void runUntil(Simulator& simulator, Time end, RecordingWriter* writer = nullptr, const Progress& progress = {});

/// The simulator of a recorded run as it was at `time`. Throws Error where there is no checkpoint.
Simulator branchFrom(const Recording& recording, Time time, const Progress& progress = {});

/// Runs a simulator from `make(run)` for each run, on several threads, which does not change the
/// results. Throws Cancelled when asked to stop.
std::vector<RunSummary> runMany(const std::function<Simulator(std::uint32_t run)>& make, std::uint32_t runCount,
                                Duration length, std::uint32_t threadCount, const Progress& progress = {});

} // namespace rhodes
