#pragma once

#include "twin/simulator/capacity.h"

namespace rhodes {

class Recording;

/// Every check of a site: its loads, and whether it could be built. A frame, if asked for, has the racks'
/// headroom too.
CapacityReport studySite(const SitePtr& site, const CapacityOptions& options = {});

/// The highest power that the recording has for each rack of the site, matched by path. A rack without a
/// meter counts by its servers, where all of them were recorded. Throws Error where none matches.
std::vector<std::pair<ObjectId, double>> measuredPeaks(const Site& site, const Recording& recording);

} // namespace rhodes
