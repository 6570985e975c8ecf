#pragma once

#include "twin/site/expansion/catalogue.h"
#include "twin/site/site_data.h"

namespace rhodes {

inline constexpr std::size_t mostFeeds = 20'000'000;

/// Applies a type's `power`, `coolant` and `fabric` rules to its tree, whose slots and types are in `site`.
void wire(const Definition& definition, Tree& tree, const SiteData& site);

/// Applies a site file's `aliases` rules.
void addAliases(const Definition& root, SiteData& site);

} // namespace rhodes
