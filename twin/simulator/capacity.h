#pragma once

#include "twin/site/site.h"
#include "twin/site/violation.h"

namespace rhodes {

/// The power or heat that one rated object carries.
struct Loading {
    ObjectId object;
    bool isCooling = false;
    double loadW = 0;
    double limitW = 0;
    std::optional<double> nameplateW; ///< The sum of the nameplates that it supplies with power.

    double share() const { return loadW / limitW; }
};

struct CapacityReport {
    bool powerModelled = false;
    bool coolingModelled = false;
    double itW = 0;
    double facilityW = 0;
    std::vector<Loading> loadings; ///< In the order of the objects, as are the violations.
    std::vector<Violation> violations;
};

/// The simulator's steady state on the design day with every GPU computing, nothing capped or throttled,
/// and no help from batteries, weather or standby plant.
CapacityReport checkCapacity(const SitePtr& site);

} // namespace rhodes
