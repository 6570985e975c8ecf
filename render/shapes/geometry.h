#pragma once

#include "render/image.h"

#include <glm/ext/vector_int3_sized.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace rhodes::render {

/// How a surface takes light and state. The values are known to surface.vert.
enum class Paint : std::uint8_t {
    Plain,
    Lamp,   ///< Unlit.
    Data,   ///< Exactly its object's tint, where it has one.
    Body,   ///< Its object's tint, where it has one, but lit so that the form still reads.
    Sunken, ///< Below the floor, and seen through it.
    Shade,  ///< The soft dark patch where something meets the ground.
};

struct Vertex {
    glm::vec3 position{0};
    glm::i8vec3 normal{0};
    Paint paint = Paint::Plain;
    Colour colour;
    Colour lineColour;
    /// A place in a grid of unit cells, and the share of a cell that lines take in each direction.
    /// A negative share asks for a fan in each cell instead.
    glm::vec4 pattern{0};

    friend bool operator==(const Vertex&, const Vertex&) = default;
};

/// Triangles in metres, anticlockwise from outside.
struct Geometry {
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> solid;
    std::vector<std::uint32_t> sheer; ///< Those that can be seen through, which are drawn afterwards.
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
