#pragma once

#include "twin/design/sizing.h"

namespace rhodes::design {

/// The site file for a sized site.
std::string siteText(const SiteBrief& brief, const Parts& parts, const SiteSize& size, const std::string& summary);

} // namespace rhodes::design
