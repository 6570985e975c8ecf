#pragma once

#include "twin/site/site.h"
#include "twin/site/violation.h"

namespace rhodes {

/// Why the site could not be built as it is drawn, in the order of its objects. A provisional site has no real
/// positions, so nothing that follows from one is held against it.
std::vector<Violation> physicalViolations(const SitePtr& site);

} // namespace rhodes
