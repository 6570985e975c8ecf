#pragma once

#include "twin/site/geometry.h"

#include <vector>

namespace rhodes::render {

/// How high the racks already seen rise round a low eye, in each direction. Someone in an aisle sees
/// few of a hall's racks, and this finds which.
class Skyline {
public:
    explicit Skyline(glm::vec3 eye);

    /// Whether any of a box on the floor shows over those before it, which must be nearer.
    bool admit(const Box& box);

private:
    glm::vec3 m_eye;
    std::vector<float> m_slopes;
};

} // namespace rhodes::render
