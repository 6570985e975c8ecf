#pragma once

#include "twin/site/site.h"

namespace rhodes {

/// What a SITE argument names: a built-in site, a site file, or the last revision in a recording.
SitePtr openSite(const std::string& nameOrFile);

} // namespace rhodes
