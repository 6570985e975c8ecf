#pragma once

#include "render/shapes/shapes.h"
#include "twin/site/site.h"

#include <unordered_map>

namespace rhodes::render {

/// In the order of drawing, so that the depth test spares most pixels of the ground.
enum class Tier : std::uint8_t { Fitting, Solid, Room, Floor, Pad, Apron, Ground };

/// One shape at one level of detail, as ranges of the scene's arrays.
struct MeshPart {
    Range vertices;
    std::array<Range, allCoats.size()> indices; ///< They count from the mesh's first vertex.
    Bounds bounds;
    Tier tier = Tier::Solid;
    bool castsShadow = true;
};

/// The meshes of one shape.
struct Shape {
    std::array<std::uint32_t, allDetails.size()> meshes{};

    std::uint32_t at(Detail detail) const { return meshes[std::size_t(detail)]; }
};

/// How the objects in one slot are drawn.
struct Look {
    Shape alone;
    Shape hemmedIn;         ///< Without the faces that its rack or its neighbours hide.
    float radiusMetres = 0; ///< From its centre, round all that it holds.
    bool isModel = false;
    bool isKnown = false;
};

struct RackLook {
    bool isHemmedIn = false;
    std::optional<Shape> cableDrop;
    std::optional<Shape> powerDrop;
    std::optional<Shape> coolantBranch;
};

/// What stands for a row's racks from afar.
struct RowBlock {
    Box box; ///< In the row's axes.
    Shape shade;
};

struct Wall {
    Shape shape;
    Box box;              ///< In site coordinates.
    bool isOuter = false; ///< No room lies beyond it.
};

/// A hall or building.
struct Room {
    std::array<Wall, 4> walls;
    Shape ceiling;
    Shape shell;
    bool isAlwaysClosed = false; ///< There is nothing to see inside.
};

/// Something that is no object of the site, such as a tree.
struct Prop {
    Shape shape;
    Box box; ///< Its size scales the shape.
};

struct SceneData {
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    std::vector<MeshPart> meshes;

    std::vector<Look> looks;                        ///< By slot.
    std::vector<RackLook> racks;                    ///< By index in the kind.
    std::vector<std::optional<RowBlock>> rowBlocks; ///< By index in the kind, where the racks stand close.
    std::unordered_map<std::uint32_t, Room> rooms;  ///< By object.
    std::vector<Prop> props;
    Bounds bounds; ///< Of everything but roads and props.

    // Shapes of unit size, which are scaled to fit.
    Shape cell;
    Shape gauge;
    Shape rowBlock;
    Shape ground;
    Shape stage; ///< The floor under a row or rack that is shown alone.
};

inline bool isRoom(Kind kind)
{
    return kind == Kind::Hall || kind == Kind::Building;
}

inline bool servesRacks(Kind kind)
{
    return kind == Kind::Tray || kind == Kind::Busway || kind == Kind::Loop;
}

/// A GPU, or a CDU's pump: shown as a cell on the front of what holds it.
inline bool isCell(const Site& site, ObjectId object)
{
    const Kind kind = site.kind(object);
    return kind == Kind::Gpu || (kind == Kind::Pump && site.kind(site.parent(object)) == Kind::Cdu);
}

/// From a point to the nearest one in a box.
inline float distanceTo(const Box& box, glm::vec3 point)
{
    const glm::vec3 fromCentre = box.toInner(point) - glm::vec3(0, 0, box.size.z / 2);
    return glm::length(glm::max(glm::abs(fromCentre) - box.size / 2.0F, 0.0F));
}

inline bool holds(const Box& box, glm::vec3 point)
{
    return distanceTo(box, point) == 0;
}

} // namespace rhodes::render
