#pragma once

#include "twin/site/id.h"

#include <string>

namespace rhodes {

/// A figure of one object that is on the wrong side of its limit.
struct Violation {
    ObjectId object;
    std::string rule; ///< As in JSON: "floor-load".
    std::string text; ///< What follows the object's path, with the figure and the limit in words.
    double figure = 0;
    double limit = 0;
    std::string unit;
};

} // namespace rhodes
