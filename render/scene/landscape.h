#pragma once

#include "render/scene/shape_library.h"

namespace rhodes::render {

/// Lays paving round what stands on the site, and plants trees on the ground that is left.
void addLandscape(const Site& site, ShapeLibrary& library, SceneData& scene);

} // namespace rhodes::render
