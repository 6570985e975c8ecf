#include "render/camera.h"

#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rhodes::render {
namespace {

constexpr float quarterTurn = std::numbers::pi_v<float> / 2;
constexpr float nearestMetres = 0.35F;
constexpr float widestSpanMetres = 200'000;
constexpr float lowestEyeMetres = 0.25F;
constexpr float walkFieldOfView = 1.05F;
/// So narrow that a plan shows no perspective, and yet a flight to it needs no change of projection.
constexpr float planFieldOfView = 0.02F;

float distanceForSpan(float spanMetres, float fieldOfView)
{
    return spanMetres / (2 * std::tan(fieldOfView / 2));
}

void placeEye(Camera& camera, glm::vec3 eye)
{
    camera.target = eye + camera.forward() * camera.distanceMetres;
}

void keepAboveFloor(Camera& camera)
{
    camera.target.z += std::max(0.0F, lowestEyeMetres - camera.eye().z);
}

} // namespace

glm::vec3 Camera::forward() const
{
    return {-std::sin(yaw) * std::cos(pitch), std::cos(yaw) * std::cos(pitch), -std::sin(pitch)};
}

glm::vec3 Camera::right() const
{
    return {std::cos(yaw), std::sin(yaw), 0};
}

glm::vec3 Camera::up() const
{
    return glm::cross(right(), forward());
}

float Camera::spanMetres() const
{
    return 2 * distanceMetres * std::tan(fieldOfView / 2);
}

float Camera::focalPixels(glm::ivec2 size) const
{
    return distanceForSpan(float(size.y), fieldOfView);
}

std::optional<glm::vec2> Camera::project(glm::vec3 point, glm::ivec2 size) const
{
    const glm::vec3 offset = point - target;
    const float depth = glm::dot(offset, forward()) + distanceMetres;
    if (depth <= 0)
        return {};
    const glm::vec2 across(glm::dot(offset, right()), -glm::dot(offset, up()));
    return glm::vec2(size) / 2.0F + across * (focalPixels(size) / depth);
}

Ray Camera::rayThrough(glm::vec2 pixel, glm::ivec2 size) const
{
    const glm::vec2 across = (pixel - glm::vec2(size) / 2.0F) / focalPixels(size);
    return {eye(), glm::normalize(forward() + right() * across.x - up() * across.y)};
}

glm::vec3 Camera::unproject(glm::vec2 pixel, glm::ivec2 size) const
{
    const Ray ray = rayThrough(pixel, size);
    const float toFloor = -ray.origin.z / ray.direction.z;
    // Near the horizon the floor is so far that a drag or zoom there would fling the camera away.
    if (toFloor > 0 && toFloor < 4 * distanceMetres)
        return ray.at(toFloor);
    return ray.at(distanceMetres / glm::dot(ray.direction, forward()));
}

void Camera::orbit(glm::vec2 dragPixels, glm::ivec2 size)
{
    const glm::vec2 turn = dragPixels * (2 * quarterTurn / float(size.y));
    if (mode == CameraMode::Walk) {
        const glm::vec3 standing = eye();
        yaw -= turn.x / 2;
        pitch = std::clamp(pitch + turn.y / 2, -1.4F, 1.4F);
        placeEye(*this, standing);
        return;
    }
    yaw -= turn.x;
    if (mode == CameraMode::Orbit) {
        const float lowest = std::asin(std::clamp((lowestEyeMetres - target.z) / distanceMetres, -0.6F, 1.0F));
        pitch = std::clamp(pitch + turn.y, lowest, quarterTurn);
    }
}

void Camera::pan(glm::vec3 grabbed, glm::vec2 dragPixels, glm::ivec2 size)
{
    const std::optional<glm::vec2> pixel = project(grabbed, size);
    if (!pixel)
        return;
    // From the air the camera slides over the ground, so that the target stays on it.
    const Ray ray = rayThrough(*pixel + dragPixels, size);
    if (mode != CameraMode::Walk && pitch > 0.3F && ray.direction.z < -0.1F && grabbed.z < ray.origin.z) {
        target += grabbed - ray.at((grabbed.z - ray.origin.z) / ray.direction.z);
        return;
    }
    const glm::vec2 metres = dragPixels * (glm::dot(grabbed - eye(), forward()) / focalPixels(size));
    if (mode == CameraMode::Walk) {
        move({-metres.x, metres.y, 0});
        return;
    }
    target += up() * metres.y - right() * metres.x;
    keepAboveFloor(*this);
}

void Camera::zoom(glm::vec3 point, float factor)
{
    const glm::vec3 toPoint = point - eye();
    const float reach = glm::length(toPoint);
    const float nearest = mode == CameraMode::Plan ? distanceForSpan(1, fieldOfView) : nearestMetres;
    factor = factor < 1 ? std::max(factor, std::min(1.0F, nearest / reach))
                        : std::min(factor, std::max(1.0F, widestSpanMetres / spanMetres()));
    if (mode == CameraMode::Walk) {
        target += glm::vec3(toPoint.x, toPoint.y, 0) * (1 - factor);
        return;
    }
    // The target takes the point's depth, so that the next orbit swings round what was zoomed to.
    const glm::vec3 nextEye = point - toPoint * factor;
    distanceMetres = std::max(glm::dot(toPoint, forward()) * factor, nearestMetres / 2);
    placeEye(*this, nextEye);
    keepAboveFloor(*this);
}

void Camera::move(glm::vec3 metres)
{
    const glm::vec3 ahead(-std::sin(yaw), std::cos(yaw), 0);
    target += right() * metres.x + ahead * metres.y;
    if (mode == CameraMode::Orbit) {
        target.z += metres.z;
        keepAboveFloor(*this);
    }
}

Camera Camera::withMode(CameraMode next) const
{
    if (next == mode)
        return *this;
    Camera camera{.mode = next, .target = target, .yaw = yaw};
    if (next == CameraMode::Walk) {
        camera.distanceMetres = 4;
        camera.pitch = 0.04F;
        camera.fieldOfView = walkFieldOfView;
        placeEye(camera, {target.x, target.y, eyeHeightMetres});
        return camera;
    }
    if (next == CameraMode::Plan) {
        camera.yaw = 0;
        camera.pitch = quarterTurn;
        camera.fieldOfView = planFieldOfView;
    }
    const float span = mode == CameraMode::Walk ? 20 : spanMetres();
    camera.distanceMetres = distanceForSpan(span, camera.fieldOfView);
    return camera;
}

Camera Camera::fitted(const Box& box, glm::ivec2 size) const
{
    const glm::vec2 slope = glm::vec2(size) / 2.0F / focalPixels(size) * 0.92F;
    Camera camera = *this;
    camera.target = box.centre();
    camera.distanceMetres = nearestMetres;
    for (const glm::vec3 corner : cornersOf(box)) {
        const glm::vec3 offset = corner - camera.target;
        const float needed =
            std::max(std::abs(glm::dot(offset, right())) / slope.x, std::abs(glm::dot(offset, up())) / slope.y);
        camera.distanceMetres = std::max(camera.distanceMetres, needed - glm::dot(offset, forward()));
    }
    return camera;
}

std::array<glm::vec3, 8> cornersOf(const Box& box)
{
    std::array<glm::vec3, 8> corners{};
    for (unsigned corner = 0; corner < corners.size(); ++corner)
        corners[corner] =
            box.toOuter((glm::vec3(corner & 1U, corner >> 1U & 1U, corner >> 2U) - glm::vec3(0.5, 0.5, 0)) * box.size);
    return corners;
}

Camera flown(const Camera& from, const Camera& to, float progress)
{
    if (progress >= 1)
        return to;
    const float eased = glm::smoothstep(0.0F, 1.0F, progress);
    const float fromSpan = from.spanMetres();
    const float toSpan = to.spanMetres();
    // Equal steps of time multiply the span, and the target travels while the span is wide.
    const float span = fromSpan * std::pow(toSpan / fromSpan, eased);
    const float travelled = std::abs(toSpan / fromSpan - 1) < 0.01F ? eased : (span - fromSpan) / (toSpan - fromSpan);
    const float arc = 4 * eased * (1 - eased);
    const float climb = arc * std::max(0.0F, glm::distance(from.target, to.target) / 2 - std::max(fromSpan, toSpan));

    Camera camera = to;
    camera.target = glm::mix(from.target, to.target, travelled);
    camera.yaw = from.yaw + std::remainder(to.yaw - from.yaw, 4 * quarterTurn) * eased;
    camera.pitch = glm::mix(from.pitch, to.pitch, eased);
    camera.pitch += std::max(0.0F, 0.7F - camera.pitch) * climb / (climb + span);
    camera.fieldOfView = glm::mix(from.fieldOfView, to.fieldOfView, eased);
    camera.distanceMetres = distanceForSpan(span + climb, camera.fieldOfView);
    return camera;
}

} // namespace rhodes::render
