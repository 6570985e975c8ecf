#pragma once

#include "twin/simulator/capacity.h"
#include "twin/site/fit/fit.h"

#include <QString>

namespace rhodes::test {

/// What `rhodes check` would hold against the site first; empty where it passes.
inline QString firstViolation(const SitePtr& site)
{
    auto found = checkCapacity(site).violations;
    if (found.empty())
        found = physicalViolations(site);
    return found.empty() ? "" : QString::fromStdString(site->path(found.front().object) + ' ' + found.front().text);
}

} // namespace rhodes::test
