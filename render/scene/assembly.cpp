#include "render/scene/assembly.h"

#include "render/scene/scene_data.h"

#include <map>

namespace rhodes::render {
namespace {

class Assembler {
public:
    explicit Assembler(const Scene& scene) : m_site(scene.site()), m_scene(scene.data()) {}

    std::uint32_t addNode(ObjectId object)
    {
        const auto index = std::uint32_t(assembly.nodes.size());
        assembly.nodes.push_back({object, m_site.slot(object).box, meshOf(object), {}});
        for (const ObjectId child : m_site.children(object)) {
            if (m_site.kind(object) == Kind::Rack || m_site.kind(child) == Kind::Link || isCell(m_site, child))
                continue;
            const std::uint32_t childIndex = addNode(child);
            assembly.nodes[index].children.push_back(childIndex);
        }
        return index;
    }

    Assembly assembly;

private:
    /// A mesh of the scene, with its offset and its scale.
    using Piece = std::pair<std::uint32_t, std::array<float, 6>>;

    static Piece pieceOf(const Shape& shape, glm::vec3 offset = {}, glm::vec3 scale = glm::vec3(1))
    {
        return {shape.at(Detail::Near), {offset.x, offset.y, offset.z, scale.x, scale.y, scale.z}};
    }

    std::vector<Piece> piecesOf(ObjectId object) const
    {
        if (isRoom(m_site.kind(object))) {
            const Room& room = m_scene.rooms.at(object.index);
            if (room.isAlwaysClosed || m_scene.looks[m_site.slotIndex(object)].isModel)
                return {pieceOf(room.shell)};
        }
        std::vector pieces{pieceOf(m_scene.looks[m_site.slotIndex(object)].alone)};
        if (m_site.kind(object) != Kind::Rack || m_scene.looks[m_site.slotIndex(object)].isModel)
            return pieces;
        for (const ObjectId device : m_site.children(object)) {
            if (m_site.kind(device) == Kind::Link || isCell(m_site, device))
                continue;
            const Box& box = m_site.slot(device).box;
            pieces.push_back(pieceOf(m_scene.looks[m_site.slotIndex(device)].hemmedIn, box.base));
            for (const ObjectId cell : m_site.children(device)) {
                if (!isCell(m_site, cell))
                    continue;
                const Box face = cellOnFace(box.size, m_site.slot(cell).box);
                pieces.push_back(pieceOf(m_scene.cell, box.base + face.base, face.size));
            }
        }
        return pieces;
    }

    std::optional<std::uint32_t> meshOf(ObjectId object)
    {
        const auto [entry, isNew] = m_meshes.try_emplace(piecesOf(object));
        if (!isNew)
            return entry->second;
        Geometry geometry;
        for (const auto& [index, place] : entry->first) {
            const MeshPart& mesh = m_scene.meshes[index];
            const auto first = std::uint32_t(geometry.vertices.size());
            for (Vertex vertex : mesh.vertices.slice(m_scene.vertices)) {
                vertex.position =
                    vertex.position * glm::vec3(place[3], place[4], place[5]) + glm::vec3(place[0], place[1], place[2]);
                geometry.vertices.push_back(vertex);
            }
            for (const Coat coat : allCoats) {
                for (const std::uint32_t corner : mesh.indices[std::size_t(coat)].slice(m_scene.indices)) {
                    // Other tools cast shadows of their own.
                    if (geometry.vertices[first + corner].paint != Paint::Shade)
                        geometry.with(coat == Coat::Sheer ? coat : Coat::Plain).push_back(first + corner);
                }
            }
        }
        if (!geometry.with(Coat::Plain).empty()) {
            entry->second = std::uint32_t(assembly.meshes.size());
            assembly.meshes.push_back(std::move(geometry));
        }
        return entry->second;
    }

    const Site& m_site;
    const SceneData& m_scene;
    std::map<std::vector<Piece>, std::optional<std::uint32_t>> m_meshes;
};

} // namespace

Assembly assemble(const Scene& scene)
{
    Assembler assembler(scene);
    assembler.addNode(rootObject);
    return std::move(assembler.assembly);
}

} // namespace rhodes::render
