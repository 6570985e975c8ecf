#version 450
#extension GL_GOOGLE_include_directive : require
#include "optics.glsl"

// Ambient occlusion at half the picture's size. It reaches a fixed number of pixels, so a campus and a
// server are grounded alike.

layout(set = 0, binding = 2) uniform sampler2D depths;
layout(location = 0) out float openness;

const int taps = 10;

vec3 pointAt(ivec2 pixel)
{
    pixel = clamp(pixel, ivec2(0), ivec2(optics.size) - 1);
    float metres = distanceAt(texelFetch(depths, pixel, 0).r);
    return vec3((vec2(pixel) + 0.5 - 0.5 * optics.size) / optics.focalPixels, 1.0) * metres;
}

// Along the surface, on the side where no edge breaks it.
vec3 slope(ivec2 pixel, vec3 centre, ivec2 stride)
{
    vec3 ahead = pointAt(pixel + stride) - centre;
    vec3 behind = centre - pointAt(pixel - stride);
    return abs(ahead.z) < abs(behind.z) ? ahead : behind;
}

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    ivec2 pixel = clamp(2 * here, ivec2(1), ivec2(optics.size) - 2);
    vec3 centre = pointAt(pixel);
    vec3 normal = normalize(cross(slope(pixel, centre, ivec2(0, 1)), slope(pixel, centre, ivec2(1, 0))));

    float reachPixels = mix(26.0, 44.0, optics.indoors) * optics.pixelRatio;
    float reachMetres = 1.6 * reachPixels * centre.z / optics.focalPixels;
    // The pattern repeats every four pixels, which is what the blur covers.
    float phase = (float((here.x & 3) * 4 + (here.y & 3)) + 0.5) / 16.0;
    float angle = phase * 43.982;
    vec2 direction = vec2(cos(angle), sin(angle));
    const mat2 goldenTurn = mat2(-0.7374, 0.6755, -0.6755, -0.7374);

    float hidden = 0.0;
    for (int tap = 0; tap < taps; ++tap) {
        vec3 offset = pointAt(pixel + ivec2(direction * (2.0 + reachPixels * (float(tap) + phase) / taps))) - centre;
        float metres = length(offset) + 1e-6;
        hidden += max(dot(offset, normal) / metres - 0.15, 0.0) * clamp(2.0 - metres / reachMetres * 1.4, 0.0, 1.0);
        direction = goldenTurn * direction;
    }
    openness = clamp(1.0 - 1.7 * hidden / taps, 0.35, 1.0);
}
