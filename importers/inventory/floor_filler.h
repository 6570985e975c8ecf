#pragma once

#include "twin/site/geometry.h"
#include "twin/site/kind.h"

#include <optional>
#include <span>
#include <string>

namespace rhodes {

/// Something that needs a place on a floor.
struct Standing {
    std::string name;
    std::string line; ///< Those of one line stand side by side, in the order of their names.
    glm::vec3 size{0};
    std::optional<glm::vec2> at; ///< Its middle, from the floor's south-west corner.
    float degrees = 0;
};

/// Places those that have no place yet, north of those that have, and gives the size of the floor's hall, building or
/// site.
glm::vec3 fillFloor(Kind floor, std::span<Standing*> things);

} // namespace rhodes
