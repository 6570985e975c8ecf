#pragma once

#include "twin/core/time.h"
#include "twin/site/site.h"

namespace rhodes {

/// The dates in the site's `from` and `until` tags, in order. Throws Error for one that is no date.
std::vector<Time> phaseDates(const Site& site);

/// The site without what comes after that date, or has gone by then. What is `reserved` stays, since its load is
/// promised.
SitePtr siteOn(const Site& site, Time date);

} // namespace rhodes
