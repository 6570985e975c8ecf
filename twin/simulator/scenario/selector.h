#pragma once

#include "twin/core/yaml.h"
#include "twin/site/site.h"

namespace rhodes::sim {

/// The objects that a scenario means by a path, a description such as `{kind: pump, count: 1}`, or
/// a list of these. Throws InputError where there are none.
std::vector<ObjectId> select(const Yaml& selector, const SitePtr& site);

} // namespace rhodes::sim
