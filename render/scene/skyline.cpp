#include "render/scene/skyline.h"

#include "render/scene/scene_data.h"

#include <glm/gtc/constants.hpp>

namespace rhodes::render {
namespace {

constexpr int directions = 8192;

} // namespace

Skyline::Skyline(glm::vec3 eye) : m_eye(eye), m_slopes(directions, 0)
{
}

bool Skyline::admit(const Box& box)
{
    const float rise = box.base.z + box.size.z - m_eye.z;
    const float nearest = distanceTo(box, m_eye);
    if (rise <= 0 || nearest < 0.05F || box.base.z > 0.1F)
        return true;

    const auto bearingOf = [&](glm::vec3 point) {
        return std::atan2(point.y - m_eye.y, point.x - m_eye.x) * (directions / glm::two_pi<float>());
    };
    const float middle = bearingOf(box.base);
    float left = 0;
    float right = 0;
    float farthest = 0;
    for (const glm::vec2 side : {glm::vec2(-0.5F, -0.5F), {0.5F, -0.5F}, {0.5F, 0.5F}, {-0.5F, 0.5F}}) {
        const glm::vec3 corner = box.toOuter({side * glm::vec2(box.size), 0});
        const float turn = std::remainder(bearingOf(corner) - middle, float(directions));
        left = std::min(left, turn);
        right = std::max(right, turn);
        farthest = std::max(farthest, glm::distance(glm::vec2(corner), glm::vec2(m_eye)));
    }
    const auto slopeAt = [&](int direction) -> float& { return m_slopes[unsigned(direction) % directions]; };
    const int first = int(std::ceil(middle + left));
    const int last = int(std::floor(middle + right));
    bool shows = false;
    for (int direction = first - 2; direction <= last + 2 && !shows; ++direction)
        shows = slopeAt(direction) < rise / nearest;
    for (int direction = first; direction <= last && shows; ++direction)
        slopeAt(direction) = std::max(slopeAt(direction), rise / farthest);
    return shows;
}

} // namespace rhodes::render
