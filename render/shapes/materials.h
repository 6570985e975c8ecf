#pragma once

#include "render/shapes/geometry.h"

#include <algorithm>

namespace rhodes::render {

/// The scene is blue-grey, so that saturation always means data, alarm or selection.
namespace hue {
inline constexpr Colour haze = rgb(0x141A21);
inline constexpr Colour indoorHaze = rgb(0x263142);
inline constexpr Colour grass = rgb(0x232D2F);
inline constexpr Colour leaves = rgb(0x273433);
inline constexpr Colour asphalt = rgb(0x262C35);
inline constexpr Colour paving = rgb(0x303843);
inline constexpr Colour concrete = rgb(0x3A434F);
inline constexpr Colour floor = rgb(0x2D3542);
inline constexpr Colour floorJoint = rgb(0x515E71);
inline constexpr Colour wall = rgb(0x566273);
inline constexpr Colour cutEdge = rgb(0xA9B4C3);
inline constexpr Colour rack = rgb(0x333B48);
inline constexpr Colour plate = rgb(0x5B6677);
inline constexpr Colour recess = rgb(0x12161C);
inline constexpr Colour dark = rgb(0x252B34);
inline constexpr Colour plant = rgb(0x77828F);
inline constexpr Colour steel = rgb(0x9AA5B4);
inline constexpr Colour white = rgb(0xBCC4CE);
inline constexpr Colour supply = rgb(0x4A76A3);
inline constexpr Colour warmReturn = rgb(0x9A615D);
inline constexpr Colour tray = rgb(0x988A52);
inline constexpr Colour fibre = rgb(0xAB9A52);
inline constexpr Colour charge = rgb(0x4A8FDC);
inline constexpr Colour lamp = rgb(0xC9D5E5);
} // namespace hue

/// A share beyond 0 to 1 goes on in the same direction.
inline Colour mixed(Colour from, Colour to, float share)
{
    const auto channel = [share](float a, float b) {
        return std::uint8_t(std::clamp(a + (b - a) * share + 0.5F, 0.0F, 255.0F));
    };
    return {channel(from.red, to.red), channel(from.green, to.green), channel(from.blue, to.blue),
            channel(from.alpha, to.alpha)};
}

/// What a vertex's pattern blurs to.
inline Colour meanColour(const Vertex& vertex)
{
    const float cover = vertex.pattern.z < 0 ? 0.4F : 1 - (1 - vertex.pattern.z) * (1 - vertex.pattern.w);
    return mixed(vertex.colour, vertex.lineColour, cover);
}

inline Colour shaded(Colour colour, float brightness)
{
    return mixed(rgb(0), colour, brightness);
}

inline Colour translucent(Colour colour, float opacity)
{
    Colour result = shaded(colour, opacity);
    result.alpha = std::uint8_t(opacity * 255);
    return result;
}

/// With a thin light edge.
inline Surface edged(Colour colour, float edgeMetres = 0.05F)
{
    return {colour, shaded(colour, 1.28F), {0, 0}, glm::vec2(2 * edgeMetres)};
}

/// Upright ribs or fins.
inline Surface ribbed(Colour colour, float pitchMetres, float depth = 0.78F)
{
    return {colour, shaded(colour, depth), {pitchMetres, 0}, {pitchMetres * 0.35F, 0}};
}

inline Surface louvred(Colour colour, float pitchMetres)
{
    return {colour, shaded(colour, 0.45F), {0, pitchMetres}, {0, pitchMetres * 0.5F}};
}

/// Doors, slabs or tiles, with joints between them.
inline Surface panelled(Colour colour, glm::vec2 pitchMetres, float jointMetres, float joint = 0.6F)
{
    return {colour, shaded(colour, joint), pitchMetres, glm::vec2(jointMetres)};
}

inline Surface withFans(Colour colour, float pitchMetres)
{
    return {.colour = colour, .lineColour = hue::recess, .pitchMetres = glm::vec2(pitchMetres), .fans = true};
}

/// The raised floor, or what shows through it.
inline Surface tiled(Colour colour, Paint paint)
{
    return {colour, mixed(colour, hue::floorJoint, 0.8F), {0, 0}, glm::vec2(1e-4F), false, paint};
}

/// Shows the state of the object.
inline Surface body(const Surface& surface)
{
    return surface.painted(Paint::Body);
}

inline Surface data(const Surface& surface)
{
    return surface.painted(Paint::Data);
}

inline Surface lamp(Colour colour)
{
    return Surface{colour}.painted(Paint::Lamp);
}

} // namespace rhodes::render
