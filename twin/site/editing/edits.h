#pragma once

#include "twin/site/editing/draft.h"

namespace rhodes {

/// The tag of an object whose position nobody has given, with the value "provisional".
inline constexpr const char* positionTag = "position";

/// Applies the `edits` of one site file, in order. Throws InputError.
void applyEdits(const Yaml& file, Draft& draft, const PartMaker& make);

/// Where an edit's or an inventory's coordinates count from, in the holder's own axes: its south-west corner,
/// or for the site the origin.
glm::vec2 cornerOf(const Slot& holder, bool isSite);

/// Puts an object in its rack, with that many units beneath it.
void mount(Draft& draft, Draft::Node& node, glm::vec3 statedSize, float unitsBelow);

} // namespace rhodes
