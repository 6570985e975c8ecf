#include "twin/site/geometry.h"

#include <cmath>
#include <glm/common.hpp>
#include <numbers>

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

float Box::degrees() const
{
    const double rounded = std::round(std::atan2(xAxis.y, xAxis.x) * 180 / std::numbers::pi * 1000) / 1000;
    return float(std::fmod(rounded + 360, 360));
}

glm::vec2 axisAt(double degrees)
{
    const auto exact = [](double value) { return float(std::abs(value) < 1e-9 ? 0 : value); };
    return {exact(std::cos(degrees * std::numbers::pi / 180)), exact(std::sin(degrees * std::numbers::pi / 180))};
}

Box cellBox(glm::vec3 outerSize, unsigned index, unsigned count)
{
    const bool isUprightBlade = outerSize.z > 2 * outerSize.x;
    const unsigned mostColumns = isUprightBlade ? 1 : 8;
    const unsigned lines = (count + mostColumns - 1) / mostColumns;
    const unsigned columns = (count + lines - 1) / lines;
    const unsigned line = index / columns;
    const glm::vec3 pitch = outerSize * 0.8F / glm::vec3(columns, 1, lines);
    return {{(float(index % columns) - float(columns - 1) / 2) * pitch.x, -0.1F * outerSize.y,
             0.1F * outerSize.z + float(line) * pitch.z},
            pitch * glm::vec3(0.9F, 1, 0.9F)};
}

} // namespace rhodes
