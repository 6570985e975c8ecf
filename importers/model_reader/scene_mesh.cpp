#include "importers/model_reader/scene_mesh.h"

#include "importers/models/mesh_stream.h"
#include "twin/core/error.h"
#include "twin/core/text.h"

#include <assimp/scene.h>
#include <fmt/format.h>
#include <glm/glm.hpp>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <span>
#include <unordered_map>

namespace rhodes {
namespace {

/// Calls `visit(mesh, transform)` for each use of a mesh. Doubles, since surveyed models lie far from the origin.
void forEachInstance(const aiScene& scene, const glm::dmat4& rootTransform, const auto& visit)
{
    std::vector<std::pair<const aiNode*, glm::dmat4>> pending{{scene.mRootNode, rootTransform}};
    while (!pending.empty()) {
        const auto [node, outer] = pending.back();
        pending.pop_back();
        const glm::dmat4 transform = outer * glm::dmat4(glm::transpose(glm::make_mat4(node->mTransformation[0])));
        for (const unsigned mesh : std::span(node->mMeshes, node->mNumMeshes))
            visit(*scene.mMeshes[mesh], transform);
        for (const aiNode* child : std::span(node->mChildren, node->mNumChildren))
            pending.emplace_back(child, transform);
    }
}

glm::vec3 toVector(const aiVector3D& vector)
{
    return {vector.x, vector.y, vector.z};
}

std::array<std::uint8_t, 4> colourOf(const aiMesh& mesh, unsigned vertex, const aiMaterial& material, bool isLinear)
{
    aiColor4D given(0.7F, 0.7F, 0.7F, 1);
    material.Get(AI_MATKEY_COLOR_DIFFUSE, given);
    material.Get(AI_MATKEY_OPACITY, given.a);
    // In glTF a vertex's colour multiplies its material's; elsewhere the material is then a mere default.
    if (mesh.HasVertexColors(0))
        given = isLinear ? given * mesh.mColors[0][vertex] : mesh.mColors[0][vertex];
    glm::vec4 colour = glm::clamp(glm::vec4(given.r, given.g, given.b, given.a), 0.0F, 1.0F);
    if (isLinear)
        colour = glm::convertLinearToSRGB(colour);
    const glm::ivec4 bytes = glm::round(colour * 255.0F);
    return {std::uint8_t(bytes.r), std::uint8_t(bytes.g), std::uint8_t(bytes.b), std::uint8_t(bytes.a)};
}

/// The matrix that takes the scene's triangles into the unit box.
glm::dmat4 fitToUnitBox(const aiScene& scene, const glm::dmat4& upright)
{
    glm::dvec3 low(std::numeric_limits<double>::infinity());
    glm::dvec3 high = -low;
    forEachInstance(scene, upright, [&](const aiMesh& mesh, const glm::dmat4& transform) {
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
            for (const unsigned index : std::span(face.mIndices, face.mNumIndices == 3 ? 3 : 0)) {
                const glm::dvec3 point = transform * glm::dvec4(toVector(mesh.mVertices[index]), 1);
                if (!std::isfinite(point.x + point.y + point.z))
                    throw Error("a vertex is not at a finite position");
                low = glm::min(low, point);
                high = glm::max(high, point);
            }
        }
    });
    const double largest = std::max({high.x - low.x, high.y - low.y, high.z - low.z});
    if (!(largest > 0))
        throw Error("it has no triangles");
    // A flat model stays flat, where rounding errors would otherwise be stretched to fill the box.
    const glm::dvec3 size =
        glm::mix(high - low, glm::dvec3(largest), glm::lessThan(high - low, glm::dvec3(largest * 1e-6)));
    const glm::dvec3 base(glm::dvec2(low + high) / 2.0, low.z);
    return glm::translate(glm::scale(glm::dmat4(1), 1.0 / size), -base) * upright;
}

} // namespace

void requireModestSize(const aiScene& scene)
{
    std::uint64_t triangles = 0;
    forEachInstance(scene, glm::dmat4(1), [&](const aiMesh& mesh, const glm::dmat4&) {
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces))
            triangles += std::max(face.mNumIndices, 3U) - 2;
        if (triangles > mostModelTriangles)
            throw Error(fmt::format("it has more than the limit of {} triangles", withThousands(mostModelTriangles)));
    });
}

Mesh flattenScene(const aiScene& scene, SceneConventions conventions)
{
    const glm::dmat4 upright = conventions.zUp ? glm::dmat3(1) : glm::dmat3(1, 0, 0, 0, 0, 1, 0, -1, 0);
    Mesh flat;
    forEachInstance(scene, fitToUnitBox(scene, upright), [&](const aiMesh& mesh, const glm::dmat4& transform) {
        const glm::dmat3 normalTransform = glm::transpose(glm::inverse(glm::dmat3(transform)));
        const bool isMirrored = glm::determinant(transform) < 0;
        std::unordered_map<unsigned, std::uint32_t> flatIndices;
        const auto addCorner = [&](unsigned index) {
            const auto [place, isNew] = flatIndices.try_emplace(index, flat.vertices.size());
            flat.indices.push_back(place->second);
            if (!isNew)
                return;
            const glm::vec3 normal = glm::normalize(
                normalTransform * glm::dvec3(mesh.HasNormals() ? toVector(mesh.mNormals[index]) : glm::vec3(0)));
            flat.vertices.push_back(
                {transform * glm::dvec4(toVector(mesh.mVertices[index]), 1),
                 std::isfinite(glm::length(normal)) ? normal : MeshVertex().normal,
                 colourOf(mesh, index, *scene.mMaterials[mesh.mMaterialIndex], conventions.linearColours)});
        };
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces))
            if (face.mNumIndices == 3)
                for (const int corner : isMirrored ? std::array{0, 2, 1} : std::array{0, 1, 2})
                    addCorner(face.mIndices[corner]);
    });
    return flat;
}

} // namespace rhodes
