#pragma once

#include "twin/site/geometry.h"

#include <array>
#include <cstdint>
#include <optional>

namespace rhodes::render {

struct Ray {
    glm::vec3 origin{0};
    glm::vec3 direction{0, 1, 0}; ///< Of unit length.

    glm::vec3 at(float metres) const { return origin + direction * metres; }
};

enum class CameraMode : std::uint8_t { Orbit, Walk, Plan };

inline constexpr float eyeHeightMetres = 1.65F;

/// A plain value, so a saved view is a copy of its fields. Pixels are device pixels, counted from the
/// top left of a viewport of `size`. Angles are in radians.
struct Camera {
    CameraMode mode = CameraMode::Orbit;
    glm::vec3 target{0};
    float distanceMetres = 100;
    float yaw = 0;            ///< 0 looks north, and it grows anticlockwise as seen from above.
    float pitch = 0.65F;      ///< How far it looks down.
    float fieldOfView = 0.6F; ///< From top to bottom.

    friend bool operator==(const Camera&, const Camera&) = default;

    glm::vec3 eye() const { return target - forward() * distanceMetres; }
    glm::vec3 forward() const;
    glm::vec3 right() const;
    glm::vec3 up() const;
    /// The height that the picture covers at the target.
    float spanMetres() const;
    /// A thing 1 m tall and 1 m away covers this many pixels.
    float focalPixels(glm::ivec2 size) const;

    /// Empty for a point behind the eye. The pixel may lie outside the viewport.
    std::optional<glm::vec2> project(glm::vec3 point, glm::ivec2 size) const;
    Ray rayThrough(glm::vec2 pixel, glm::ivec2 size) const;
    /// What the pixel shows when it shows no object: the floor, or else a point as deep as the target.
    glm::vec3 unproject(glm::vec2 pixel, glm::ivec2 size) const;

    /// Swings round the target. A walker turns their head instead, and a plan only rotates.
    void orbit(glm::vec2 dragPixels, glm::ivec2 size);
    /// Slides so that `grabbed`, the point that was under the cursor, follows the drag.
    void pan(glm::vec3 grabbed, glm::vec2 dragPixels, glm::ivec2 size);
    /// Closes in on a point, which keeps its pixel; 0.5 halves the distance. A walker steps towards it.
    void zoom(glm::vec3 point, float factor);
    /// x is to the right, y ahead over the floor, and z up. A walker stays at eye height.
    void move(glm::vec3 metres);

    /// The same place seen in another mode. `walkerAt` finds a better place to stand.
    Camera withMode(CameraMode next) const;
    /// Looking the same way, from just far enough to see all of the box.
    Camera fitted(const Box& box, glm::ivec2 size) const;
};

/// Bits 0, 1 and 2 of a corner's index choose its side in x, y and z.
std::array<glm::vec3, 8> cornersOf(const Box& box);

/// A moment of a smooth flight, with `progress` from 0 to 1. It eases in and out, and climbs on a
/// long journey so that the way stays in sight.
Camera flown(const Camera& from, const Camera& to, float progress);

} // namespace rhodes::render
