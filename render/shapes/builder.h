#pragma once

#include "render/shapes/materials.h"

#include <glm/glm.hpp>

#include <array>
#include <span>

namespace rhodes::render {

/// Adds simple solids to a geometry.
class Builder {
public:
    /// Faces the side from which `across` turns anticlockwise into `along`.
    void quad(glm::vec3 corner, glm::vec3 across, glm::vec3 along, const Surface& surface);
    void triangle(glm::vec3 a, glm::vec3 b, glm::vec3 c, const Surface& surface);
    /// A level rectangle that faces up.
    void flat(glm::vec2 low, glm::vec2 high, float z, const Surface& surface);
    /// An upright rectangle that faces -y, between two points in x and z.
    void front(glm::vec2 low, glm::vec2 high, float y, const Surface& surface);
    /// The same, facing +y.
    void back(glm::vec2 low, glm::vec2 high, float y, const Surface& surface);
    /// The four upright faces of a box.
    void sides(glm::vec3 low, glm::vec3 high, const Surface& surface);
    /// A box without an underside.
    void box(glm::vec3 low, glm::vec3 high, const Surface& side, const Surface& top);
    void box(glm::vec3 low, glm::vec3 high, const Surface& surface) { box(low, high, surface, surface); }
    /// A box that can be seen from below.
    void hungBox(glm::vec3 low, glm::vec3 high, const Surface& surface);

    /// Open at both ends, and smoothly shaded.
    void cone(glm::vec3 from, glm::vec3 to, glm::vec2 radii, int facets, const Surface& surface);
    void pipe(glm::vec3 from, glm::vec3 to, float radius, int facets, const Surface& surface)
    {
        cone(from, to, glm::vec2(radius), facets, surface);
    }
    void disc(glm::vec3 centre, glm::vec3 normal, float radius, int facets, const Surface& surface);
    /// A pipe with both ends closed.
    void drum(glm::vec3 from, glm::vec3 to, float radius, int facets, const Surface& surface);
    /// A hose or cable along a cubic Bézier curve that lies roughly in one plane.
    void hose(const std::array<glm::vec3, 4>& controls, float radius, int steps, Colour colour);

    /// A smooth solid round the z axis, from the radius and height of each ring, lowest first.
    void lathe(std::span<const glm::vec2> rings, int facets, Colour colour);
    /// A strut of square section.
    void beam(glm::vec3 from, glm::vec3 to, float thickness, Colour colour);
    /// A level strip that fades out to both sides, and so has no edges to shimmer.
    void softLine(glm::vec3 from, glm::vec3 to, float halfWidth, const Surface& surface);
    /// Darkens the ground at height `z` round a footprint.
    void contactShade(glm::vec2 low, glm::vec2 high, float reachMetres, float z);

    Geometry geometry;
    bool showsPatterns = true;
    glm::mat3 turn{1};  ///< A rotation of all that is added,
    glm::vec3 shift{0}; ///< and then a move.

private:
    std::uint32_t vertex(glm::vec3 position, glm::vec3 normal, const Surface& surface, glm::vec4 pattern = {});
    void join(std::uint32_t a, std::uint32_t b, std::uint32_t c);
    /// Joins the last two rings of `count` vertices each.
    void joinRings(std::uint32_t count);
};

} // namespace rhodes::render
