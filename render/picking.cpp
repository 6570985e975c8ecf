#include "render/picking.h"

#include "render/scene/draw_list.h"

namespace rhodes::render {
namespace {

/// How far along a ray, in lengths of its direction, it meets the front of a triangle.
std::optional<float> meet(const Ray& ray, glm::vec3 a, glm::vec3 b, glm::vec3 c)
{
    const glm::vec3 normal = glm::cross(b - a, c - a);
    const float approach = -glm::dot(ray.direction, normal);
    if (approach <= 0)
        return {};
    const float along = glm::dot(ray.origin - a, normal) / approach;
    const glm::vec3 point = ray.at(along);
    const auto isWithin = [&](glm::vec3 from, glm::vec3 to) {
        return glm::dot(glm::cross(to - from, point - from), normal) >= 0;
    };
    return along > 0 && isWithin(a, b) && isWithin(b, c) && isWithin(c, a) ? std::optional(along) : std::nullopt;
}

float distanceAlong(const Ray& ray, const SceneData& scene, const Item& item)
{
    const Box& place = item.placement;
    const Ray inner{place.toInner(ray.origin) / place.size,
                    Box{.xAxis = place.xAxis}.toInner(ray.direction) / place.size};
    const MeshPart& mesh = scene.meshes[item.mesh];
    const auto vertices = mesh.vertices.slice(scene.vertices);
    float nearest = std::numeric_limits<float>::infinity();
    for (const Coat coat : {Coat::Patterned, Coat::Plain}) {
        const auto indices = mesh.indices[std::size_t(coat)].slice(scene.indices);
        for (std::size_t first = 0; first + 2 < indices.size(); first += 3) {
            const Vertex& corner = vertices[indices[first]];

            const auto along = meet(inner, corner.position, vertices[indices[first + 1]].position,
                                    vertices[indices[first + 2]].position);
            // What lies below the floor is seen on it.
            if (along)
                nearest = std::min(nearest,
                                   corner.paint == Paint::Sunken ? (0.02F - ray.origin.z) / ray.direction.z : *along);
        }
    }
    return nearest;
}

} // namespace

std::optional<Hit> pick(const View& view, glm::vec2 pixel)
{
    if (!view.scene || view.size.x <= 0 || view.size.y <= 0)
        return {};
    const Ray ray = view.camera.rayThrough(pixel, view.size);
    float nearest = std::numeric_limits<float>::infinity();
    ObjectId object = rootObject;
    for (const Item& item : gather(view, Frustum(view.camera, view.size, pixel - 0.5F, pixel + 0.5F)).items) {
        if (item.object == rootObject)
            continue;
        if (const float along = distanceAlong(ray, view.scene->data(), item); along < nearest) {
            nearest = along;
            object = item.object;
        }
    }
    return object == rootObject ? std::nullopt : std::optional(Hit{object, ray.at(nearest)});
}

} // namespace rhodes::render
