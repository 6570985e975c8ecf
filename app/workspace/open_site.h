#pragma once

#include "twin/site/site.h"

namespace rhodes {

/// What a SITE argument names: a built-in site, a site file, or the last revision in a recording.
SitePtr openSite(const std::string& nameOrFile);

/// Whether a file is meant as a scenario rather than a site. It may still be wrong.
bool isScenarioFile(const std::string& file);

/// Whether the planner wrote it.
bool isPlanFile(const std::string& file);

} // namespace rhodes
