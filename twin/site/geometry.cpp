#include "twin/site/geometry.h"

#include <glm/common.hpp>

namespace rhodes {

void Bounds::include(const Bounds& other)
{
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
}

Bounds Box::bounds() const
{
    const glm::vec2 axis = glm::abs(xAxis);
    const glm::vec3 reach{(axis.x * size.x + axis.y * size.y) / 2, (axis.y * size.x + axis.x * size.y) / 2, 0};
    return {base - reach, base + reach + glm::vec3(0, 0, size.z)};
}

Box cellBox(glm::vec3 outerSize, unsigned index, unsigned count)
{
    constexpr unsigned mostColumns = 8;
    const unsigned lines = (count + mostColumns - 1) / mostColumns;
    const unsigned columns = (count + lines - 1) / lines;
    const unsigned line = index / columns;
    const glm::vec3 pitch = outerSize * 0.8F / glm::vec3(columns, 1, lines);
    return {{(float(index % columns) - float(columns - 1) / 2) * pitch.x, -0.1F * outerSize.y,
             0.1F * outerSize.z + float(line) * pitch.z},
            pitch * glm::vec3(0.9F, 1, 0.9F)};
}

} // namespace rhodes
