#include "render/passes/optics.h"

#include "render/scene/draw_list.h"

namespace rhodes::render {
namespace {

glm::mat4 fromRows(glm::vec4 x, glm::vec4 y, glm::vec4 z, glm::vec4 w)
{
    return glm::transpose(glm::mat4(x, y, z, w));
}

/// Depth is 1 at the nearest and 0 at the farthest, which suits the precision of floating point.
void setProjection(Optics& optics, const Camera& camera)
{
    const float sight = sightMetres(camera);
    const float nearest = std::max(0.04F, camera.distanceMetres - sight);
    const float farthest = camera.distanceMetres + sight;
    const glm::vec2 zoom = 2 * optics.focalPixels / optics.size;
    const auto along = [&](glm::vec3 axis) { return glm::vec4(axis, -axis.z * camera.target.z); };
    const glm::vec4 ahead = along(camera.forward());
    optics.toClip = fromRows(along(camera.right()) * zoom.x, along(camera.up()) * -zoom.y,
                             (glm::vec4(0, 0, 0, sight) - ahead) * (nearest / (farthest - nearest)),
                             ahead + glm::vec4(0, 0, 0, camera.distanceMetres));
    optics.depthToReciprocal = {(farthest - nearest) / (nearest * farthest), 1 / farthest};
}

/// Fits the sun's view round the ground that the camera sees, short of the far distance.
void setShadowProjection(Optics& optics, const View& view)
{
    const Camera& camera = view.camera;
    const glm::vec3 across = glm::normalize(glm::cross(glm::vec3(0, 0, 1), optics.sun));
    const glm::mat3 toSun = glm::transpose(glm::mat3(across, glm::cross(optics.sun, across), -optics.sun));
    const float reach =
        camera.distanceMetres + std::max(2 * camera.spanMetres(), glm::mix(60.0F, 22.0F, optics.indoors));
    const glm::vec3 middle = toSun * (camera.target - optics.origin);
    Bounds seen{middle, middle};
    for (const glm::vec2 corner : {glm::vec2(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
        const Ray ray = camera.rayThrough(corner * optics.size, view.size);
        const float toFloor = ray.direction.z < 0 ? -ray.origin.z / ray.direction.z : reach;
        for (const float metres : {std::min(toFloor, reach), std::max(0.0F, std::min(toFloor, reach) - 12)}) {
            const glm::vec3 point = toSun * (ray.at(metres) - optics.origin);
            seen.include({point, point});
        }
    }
    const glm::vec3 half = seen.size() * 0.55F + glm::vec3(1, 1, 250);
    const glm::vec3 centre = seen.centre();
    const auto row = [&](int axis) {
        return glm::vec4(toSun[0][axis], toSun[1][axis], toSun[2][axis], -centre[axis]) / half[axis];
    };
    optics.shadowTexelMetres = 2 * std::max(half.x, half.y) / shadowMapTexels;
    optics.toShadow = fromRows(row(0), row(1), (glm::vec4(0, 0, 0, 1) - row(2)) / 2.0F, {0, 0, 0, 1});
}

} // namespace

Colour hazeColour(float indoors)
{
    return mixed(hue::haze, hue::indoorHaze, indoors);
}

Optics opticsOf(const View& view, float indoors)
{
    const Camera& camera = view.camera;
    const Colour haze = hazeColour(indoors);
    Optics optics{.origin = {glm::vec2(camera.target), 0},
                  .eye = glm::vec3(0, 0, camera.target.z) - camera.forward() * camera.distanceMetres,
                  .focalPixels = camera.focalPixels(view.size),
                  .sun =
                      glm::normalize(glm::mix(glm::vec3(-0.52F, -0.4F, 0.82F), glm::vec3(-0.22F, -0.16F, 1), indoors)),
                  .pixelRatio = view.pixelRatio,
                  .haze = glm::vec3(haze.red, haze.green, haze.blue) / 255.0F,
                  .indoors = indoors,
                  .size = view.size};
    const float hazeDepth = 1 / glm::mix(1 / (3 * camera.spanMetres() + 250), 1 / 42.0F, indoors);
    optics.hazeRamp = glm::vec2(1, -camera.distanceMetres * (1 - indoors)) / hazeDepth;
    setProjection(optics, camera);
    setShadowProjection(optics, view);
    return optics;
}

} // namespace rhodes::render
