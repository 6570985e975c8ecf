#pragma once

#include "render/image.h"

#include <glm/ext/vector_int3_sized.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <array>

namespace rhodes::render {

/// How a surface takes light and state. The values are known to surface.vert.
enum class Paint : std::uint8_t {
    Plain,
    Lamp,   ///< Unlit.
    Data,   ///< Exactly its object's tint, where it has one.
    Body,   ///< Its object's tint, where it has one, but lit so that the form still reads.
    Tiles,  ///< A floor whose pattern follows the site's coordinates.
    Sunken, ///< Below the floor, and seen through it.
    Lawn,   ///< Of exactly its colour but for haze and shadows, so that a fast picture can clear to it.
    Shade,  ///< The soft dark patch where something meets the ground.
};

/// What a triangle asks of each of its pixels. Each has a shader of its own, so that plain ones stay cheap.
enum class Coat : std::uint8_t { Patterned, Plain, Sheer };
inline constexpr std::array allCoats{Coat::Patterned, Coat::Plain, Coat::Sheer};

struct Vertex {
    glm::vec3 position{0};
    glm::i8vec3 normal{0};
    Paint paint = Paint::Plain;
    Colour colour;
    Colour lineColour;
    /// A place in a grid of unit cells, and the share of a cell that lines take in each direction.
    /// A negative share asks for a fan in each cell instead.
    glm::vec4 pattern{0};

    Coat coat() const
    {
        if (colour.alpha < 255)
            return Coat::Sheer;
        return pattern.z != 0 || pattern.w != 0 ? Coat::Patterned : Coat::Plain;
    }
    friend bool operator==(const Vertex&, const Vertex&) = default;
};

/// Triangles in metres, anticlockwise from outside.
struct Geometry {
    std::vector<Vertex> vertices;
    std::array<std::vector<std::uint32_t>, allCoats.size()> indices;

    std::vector<std::uint32_t>& with(Coat coat) { return indices[std::size_t(coat)]; }
};

/// A colour with a grid of lines. The shader filters the lines, so ribs, vents and tiles cost no
/// triangles and fade with distance where real ones would shimmer.
struct Surface {
    Colour colour;
    Colour lineColour = colour;
    glm::vec2 pitchMetres{0}; ///< Adjusted to fit whole cells. Zero is one cell.
    glm::vec2 lineMetres{0};
    bool fans = false;
    Paint paint = Paint::Plain;

    Surface painted(Paint next) const
    {
        Surface surface = *this;
        surface.paint = next;
        return surface;
    }
};

} // namespace rhodes::render
