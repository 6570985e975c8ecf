#pragma once

#include "twin/simulator/power/power_network.h"

namespace rhodes::sim {

struct LoadAfterLoss {
    double watts = 0;
    ObjectId lost; ///< What has failed then.
};

/// For each node, the most that it carries when one other node has failed and that one's loads have moved
/// to their other feeds. Nothing is capped, and nothing trips.
std::vector<LoadAfterLoss> loadsAfterOneLoss(const PowerNetwork& power);

} // namespace rhodes::sim
