#pragma once

#include "twin/recording/recording.h"
#include "twin/simulator/simulator.h"

namespace rhodes {

/// A scenario that stands in for part of a measured recording, which has no simulator state to continue from.
/// It starts with the load, weather and charge that were measured. Its events are the outages that nothing
/// upstream explains, so the models work out their effects.
Scenario estimateScenario(const Recording& recording, TimeRange during);

/// How far a model is from what was measured, over the objects and times that both have.
struct ModelError {
    MetricId metric;
    std::uint64_t count = 0;
    double meanError = 0; ///< Without regard to sign. For a state, the share that disagree.
    ObjectId worst;       ///< The object whose measurements are furthest above the model's on average.
    double worstExcess = 0;
};

/// Runs the simulator to `end`, comparing it with the recording on the way. Throws Cancelled when asked to stop.
std::vector<ModelError> compareWithRecording(Simulator& simulator, const Recording& recording, Time end,
                                             const Progress& progress = {});

} // namespace rhodes
