#include "render/shapes/builder.h"

#include <array>
#include <cmath>
#include <numbers>

namespace rhodes::render {
namespace {

glm::vec3 unit(glm::vec3 vector)
{
    const float length = glm::length(vector);
    return length > 1e-12F ? vector / length : glm::vec3(0, 0, 1);
}

glm::vec3 perpendicularTo(glm::vec3 axis)
{
    return unit(glm::cross(axis, std::abs(axis.z) < 0.9F ? glm::vec3(0, 0, 1) : glm::vec3(0, 1, 0)));
}

/// The direction of one facet's edge, anticlockwise about the axis from `first`.
glm::vec3 spoke(glm::vec3 axis, glm::vec3 first, int facet, int facets)
{
    const float angle = 2 * std::numbers::pi_v<float> * float(facet) / float(facets);
    return first * std::cos(angle) + glm::cross(axis, first) * std::sin(angle);
}

/// The cells that fit a face, and the share of each that its lines take.
glm::vec4 fitPattern(const Surface& surface, glm::vec2 metres)
{
    glm::vec4 pattern(1, 1, 0, 0);
    for (int axis = 0; axis < 2; ++axis) {
        if (surface.pitchMetres[axis] > 0)
            pattern[axis] = std::max(1.0F, std::round(metres[axis] / surface.pitchMetres[axis]));
        pattern[axis + 2] = std::min(0.99F, surface.lineMetres[axis] * pattern[axis] / std::max(metres[axis], 1e-4F));
    }
    if (surface.fans)
        pattern.z = -0.32F;
    return pattern;
}

} // namespace

std::uint32_t Builder::vertex(glm::vec3 position, glm::vec3 normal, const Surface& surface, glm::vec4 pattern)
{
    // Where the pattern is far finer than a pixel, its mean colour looks the same and costs less.
    if (!showsPatterns && pattern.z + pattern.w != 0) {
        const Colour mean =
            meanColour({.colour = surface.colour, .lineColour = surface.lineColour, .pattern = pattern});
        return vertex(position, normal, Surface{mean}.painted(surface.paint));
    }
    geometry.vertices.push_back({turn * position + shift, glm::i8vec3(glm::round(turn * normal * 127.0F)),
                                 surface.paint, surface.colour, surface.lineColour, pattern});
    return std::uint32_t(geometry.vertices.size() - 1);
}

void Builder::join(std::uint32_t a, std::uint32_t b, std::uint32_t c)
{
    auto& indices = geometry.with(geometry.vertices[a].coat());
    indices.insert(indices.end(), {a, b, c});
}

void Builder::joinRings(std::uint32_t count)
{
    const auto second = std::uint32_t(geometry.vertices.size()) - count;
    const std::uint32_t first = second - count;
    for (std::uint32_t at = 0; at + 1 < count; ++at) {
        join(first + at, first + at + 1, second + at + 1);
        join(first + at, second + at + 1, second + at);
    }
}

void Builder::quad(glm::vec3 corner, glm::vec3 across, glm::vec3 along, const Surface& surface)
{
    const glm::vec3 normal = unit(glm::cross(across, along));
    const glm::vec4 pattern = fitPattern(surface, {glm::length(across), glm::length(along)});
    for (const float v : {0.0F, 1.0F}) {
        for (const float u : {0.0F, 1.0F})
            vertex(corner + across * u + along * v, normal, surface, pattern * glm::vec4(u, v, 1, 1));
    }
    joinRings(2);
}

void Builder::triangle(glm::vec3 a, glm::vec3 b, glm::vec3 c, const Surface& surface)
{
    const glm::vec3 normal = unit(glm::cross(b - a, c - a));
    const std::uint32_t first = vertex(a, normal, surface);
    vertex(b, normal, surface);
    join(first, first + 1, vertex(c, normal, surface));
}

void Builder::flat(glm::vec2 low, glm::vec2 high, float z, const Surface& surface)
{
    quad({low, z}, {high.x - low.x, 0, 0}, {0, high.y - low.y, 0}, surface);
}

void Builder::front(glm::vec2 low, glm::vec2 high, float y, const Surface& surface)
{
    quad({low.x, y, low.y}, {high.x - low.x, 0, 0}, {0, 0, high.y - low.y}, surface);
}

void Builder::back(glm::vec2 low, glm::vec2 high, float y, const Surface& surface)
{
    quad({high.x, y, low.y}, {low.x - high.x, 0, 0}, {0, 0, high.y - low.y}, surface);
}

void Builder::sides(glm::vec3 low, glm::vec3 high, const Surface& surface)
{
    const glm::vec3 size = high - low;
    const glm::vec3 height(0, 0, size.z);
    quad(low, {size.x, 0, 0}, height, surface);
    quad({high.x, low.y, low.z}, {0, size.y, 0}, height, surface);
    quad({high.x, high.y, low.z}, {-size.x, 0, 0}, height, surface);
    quad({low.x, high.y, low.z}, {0, -size.y, 0}, height, surface);
}

void Builder::box(glm::vec3 low, glm::vec3 high, const Surface& side, const Surface& top)
{
    flat(low, high, high.z, top);
    sides(low, high, side);
}

void Builder::hungBox(glm::vec3 low, glm::vec3 high, const Surface& surface)
{
    box(low, high, surface);
    quad({low.x, high.y, low.z}, {high.x - low.x, 0, 0}, {0, low.y - high.y, 0}, surface);
}

void Builder::cone(glm::vec3 from, glm::vec3 to, glm::vec2 radii, int facets, const Surface& surface)
{
    const float length = glm::distance(from, to);
    const glm::vec3 axis = unit(to - from);
    const glm::vec3 first = perpendicularTo(axis);
    const glm::vec4 pattern = fitPattern(surface, {std::numbers::pi_v<float> * (radii.x + radii.y), length});
    for (const int end : {0, 1}) {
        for (int facet = 0; facet <= facets; ++facet) {
            const glm::vec3 out = spoke(axis, first, facet, facets);
            vertex((end ? to : from) + out * radii[end], unit(out * length + axis * (radii.x - radii.y)), surface,
                   pattern * glm::vec4(float(facet) / float(facets), end, 1, 1));
        }
    }
    joinRings(facets + 1);
}

void Builder::disc(glm::vec3 centre, glm::vec3 normal, float radius, int facets, const Surface& surface)
{
    const glm::vec3 first = perpendicularTo(normal);
    const std::uint32_t start = vertex(centre + first * radius, normal, surface);
    for (int facet = 1; facet < facets; ++facet) {
        const std::uint32_t last = vertex(centre + spoke(normal, first, facet, facets) * radius, normal, surface);
        if (facet > 1)
            join(start, last - 1, last);
    }
}

void Builder::drum(glm::vec3 from, glm::vec3 to, float radius, int facets, const Surface& surface)
{
    pipe(from, to, radius, facets, surface);
    disc(from, unit(from - to), radius, facets, surface);
    disc(to, unit(to - from), radius, facets, surface);
}

void Builder::hose(const std::array<glm::vec3, 4>& controls, float radius, int steps, Colour colour)
{
    constexpr int facets = 5;
    const auto& [a, b, c, d] = controls;
    glm::vec3 side = perpendicularTo(unit(b - a));
    for (int step = 0; step <= steps; ++step) {
        const float t = float(step) / float(steps);
        const glm::vec3 middle = glm::mix(b, c, t);
        const glm::vec3 before = glm::mix(glm::mix(a, b, t), middle, t);
        const glm::vec3 after = glm::mix(middle, glm::mix(c, d, t), t);
        const glm::vec3 tangent = unit(after - before);
        side = unit(side - tangent * glm::dot(side, tangent));
        for (int facet = 0; facet <= facets; ++facet) {
            const glm::vec3 out = spoke(tangent, side, facet, facets);
            vertex(glm::mix(before, after, t) + out * radius, out, {colour});
        }
        if (step > 0)
            joinRings(facets + 1);
    }
}

void Builder::lathe(std::span<const glm::vec2> rings, int facets, Colour colour)
{
    for (std::size_t ring = 0; ring < rings.size(); ++ring) {
        const glm::vec2 slope = rings[std::min(ring + 1, rings.size() - 1)] - rings[std::max<std::size_t>(ring, 1) - 1];
        for (int facet = 0; facet <= facets; ++facet) {
            const glm::vec3 out = spoke({0, 0, 1}, {1, 0, 0}, facet, facets);
            vertex(out * rings[ring].x + glm::vec3(0, 0, rings[ring].y), unit(out * slope.y - glm::vec3(0, 0, slope.x)),
                   {colour});
        }
        if (ring > 0)
            joinRings(facets + 1);
    }
}

void Builder::beam(glm::vec3 from, glm::vec3 to, float thickness, Colour colour)
{
    pipe(from, to, thickness * 0.6F, 4, {colour});
}

void Builder::softLine(glm::vec3 from, glm::vec3 to, float halfWidth, const Surface& surface)
{
    const glm::vec3 aside = perpendicularTo(unit(to - from)) * halfWidth;
    const Surface clear = Surface{Colour{0, 0, 0, 0}}.painted(surface.paint);
    for (const glm::vec3 end : {from, to}) {
        for (const float side : {-1.0F, 0.0F, 1.0F})
            vertex(end + aside * side, {0, 0, 1}, side == 0 ? surface : clear);
    }
    joinRings(3);
}

void Builder::contactShade(glm::vec2 low, glm::vec2 high, float reachMetres, float z)
{
    for (const bool isInner : {false, true}) {
        const float reach = isInner ? 0 : reachMetres;
        const Surface surface = Surface{translucent(rgb(0x05070A), isInner ? 0.42F : 0)}.painted(Paint::Shade);
        for (const glm::bvec2 isHigh : {glm::bvec2(0, 0), {1, 0}, {1, 1}, {0, 1}, {0, 0}})
            vertex({glm::mix(low - reach, high + reach, isHigh), z}, {0, 0, 1}, surface);
    }
    joinRings(5);
}

} // namespace rhodes::render
