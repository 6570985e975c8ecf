#pragma once

#include "render/scene/scene.h"
#include "render/shapes/geometry.h"

#include <optional>

namespace rhodes::render {

/// A scene as other 3D tools hold one: a tree of named nodes that share meshes.
struct Assembly {
    struct Node {
        ObjectId object;
        Box place; ///< In its parent's axes. Its size is not used.
        std::optional<std::uint32_t> mesh;
        std::vector<std::uint32_t> children;
    };

    std::vector<Node> nodes;      ///< The root is the first.
    std::vector<Geometry> meshes; ///< With no triangles listed as patterned.
};

/// Rooms are cut away. A rack is one mesh with all that is in it, shared by every rack like it.
Assembly assemble(const Scene& scene);

} // namespace rhodes::render
