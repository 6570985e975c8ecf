#pragma once

#include "twin/simulator/capacity.h"

namespace rhodes {

class Recording;

/// Every check of a site: its loads, and whether it could be built. A frame, if asked for, has the racks'
/// headroom too.
CapacityReport studySite(const SitePtr& site, const CapacityOptions& options = {});

/// As studySite, for one revision of a plan after another. Loads are not worked out again where things were
/// only moved or tagged.
class Studies {
public:
    CapacityReport of(const SitePtr& site, const CapacityOptions& options);

private:
    SitePtr m_site;
    CapacityOptions m_options;
    CapacityReport m_loads;
};

/// The highest power that the recording has for each rack of the site, matched by path. A rack without a
/// meter counts by its servers, where all of them were recorded. Throws Error where none matches.
std::vector<std::pair<ObjectId, double>> measuredPeaks(const Site& site, const Recording& recording);

} // namespace rhodes
