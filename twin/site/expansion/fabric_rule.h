#pragma once

#include "twin/core/yaml.h"
#include "twin/site/site_data.h"

namespace rhodes {

/// Gives the links that `fabric` rules name their far ends.
void connectLinks(std::span<const Yaml* const> rules, Tree& tree, const SiteData& site);

} // namespace rhodes
