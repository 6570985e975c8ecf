#pragma once

#include "twin/core/progress.h"
#include "twin/simulator/summary.h"
#include "twin/site/site.h"

namespace rhodes {

/// The figures by which plans are chosen, always the same ones in the same order. Those of a year come from
/// a simulated day in each month, with random faults and one training job on the whole site.
std::vector<Result> appraise(const SitePtr& site, const Progress& progress = {});

struct Difference {
    enum class Way : std::uint8_t { Added, Removed, Changed };

    Way way = Way::Changed;
    ObjectId object; ///< In the second site, unless it was removed.
};
/// By path, down to what stands on a floor. The parts of what was added or removed are not listed.
std::vector<Difference> differences(const Site& first, const Site& second);

} // namespace rhodes
