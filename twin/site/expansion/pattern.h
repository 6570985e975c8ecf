#pragma once

#include "twin/core/yaml.h"
#include "twin/site/site_data.h"

namespace rhodes {

/// The objects of `tree` that path patterns name: pattern by pattern, each in depth-first order.
/// `*` stands for any text within a name, `{1..4}` for a number, and `.` for the root.
/// Throws InputError where a pattern matches nothing.
std::vector<ObjectId> matchPatterns(const Yaml& patterns, const Tree& tree, std::span<const Slot> slots);

} // namespace rhodes
