#pragma once

#include "render/view.h"

namespace rhodes::render {

struct Hit {
    ObjectId object;
    glm::vec3 point{0};
};

/// The object drawn at a pixel, at the level of detail that it is drawn: a row or rack from afar, a
/// server or GPU from near. It needs no device, and any thread may call it.
std::optional<Hit> pick(const View& view, glm::vec2 pixel);

} // namespace rhodes::render
