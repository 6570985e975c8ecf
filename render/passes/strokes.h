#pragma once

#include "render/view.h"

#include <glm/vec4.hpp>

namespace rhodes::render {

/// A straight piece of a glowing line, as shaders/stroke.vert takes it.
struct Stroke {
    glm::vec3 from; ///< A pixel, and the reciprocal of its distance.
    glm::vec3 to;
    Colour colour;
    glm::vec4 style; ///< Pixels of line before this piece, its width, and 1 or 0 for dashes and for arrows.
};

/// The view's traces, and the outlines of what is hovered and selected, cut to the picture.
std::vector<Stroke> strokesOf(const View& view);

} // namespace rhodes::render
