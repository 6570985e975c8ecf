#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace rhodes {

// Space is in metres and right-handed: x east, y north, z up, with the floor at z = 0.

inline constexpr float rackUnitMetres = 0.04445F;

struct Bounds {
    glm::vec3 low{0};
    glm::vec3 high{0};

    glm::vec3 centre() const { return (low + high) * 0.5F; }
    glm::vec3 size() const { return high - low; }
    void include(const Bounds& other);
};

/// An upright box. Its own axes are width (x), depth (y) and height (z), and its front faces -y.
struct Box {
    glm::vec3 base{0}; ///< The centre of its underside.
    glm::vec3 size{0};
    glm::vec2 xAxis{1, 0}; ///< The unit direction of its width, which is how it is turned.

    /// From this box's own axes, with the origin at `base`, into the space that it stands in.
    glm::vec3 toOuter(glm::vec3 point) const { return base + turned(point); }
    glm::vec3 turned(glm::vec3 v) const { return {xAxis.x * v.x - xAxis.y * v.y, xAxis.y * v.x + xAxis.x * v.y, v.z}; }
    /// A box given in this one's axes, in the space that this one stands in.
    Box toOuter(const Box& inner) const
    {
        return {toOuter(inner.base), inner.size, glm::vec2(turned({inner.xAxis, 0}))};
    }
    /// The reverse of `toOuter`.
    glm::vec3 toInner(glm::vec3 point) const { return Box{.xAxis = {xAxis.x, -xAxis.y}}.turned(point - base); }
    /// Anticlockwise, from 0 up to 360.
    float degrees() const;
    glm::vec3 centre() const { return base + glm::vec3(0, 0, size.z / 2); }
    Bounds bounds() const;
};

/// The `xAxis` of a box that is turned so far; exact at right angles.
glm::vec2 axisAt(double degrees);

/// The place of one of `count` like parts, such as GPUs, in a grid across the front of a box of this size.
Box cellBox(glm::vec3 outerSize, unsigned index, unsigned count);

} // namespace rhodes
