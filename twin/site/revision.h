#pragma once

#include "twin/site/site.h"

namespace rhodes {

/// `next` as the revision that follows `previous`. An object keeps its key where it matches one of
/// the same kind by explicit id, then hostname, then name under a matched parent; others get new keys.
SitePtr revise(const Site& previous, SiteData next);

} // namespace rhodes
