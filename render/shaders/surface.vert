#version 450
#extension GL_GOOGLE_include_directive : require
#include "optics.glsl"
#include "placement.glsl"

// Light and state are settled here, for each corner, because pixels are what a software device pays for.

layout(location = 4) in ivec4 normalAndPaint;
layout(location = 5) in vec4 colour;
layout(location = 6) in vec4 lineColour;
layout(location = 7) in vec4 pattern;
layout(location = 8) in vec4 tint;
layout(location = 9) in vec4 veilTint;
layout(location = 10) in float veil;

layout(location = 0) out vec4 outColour;
layout(location = 1) out vec4 outLineColour;
layout(location = 2) out vec2 outCell;
layout(location = 3) flat out vec4 outTraits; // The shares of lines in x and y, of hatching, and of light.
layout(location = 4) out vec4 outShadow;      // The place in the shadow map, and the sun's share of the light.

const int lamp = 1;
const int data = 2;
const int body = 3;
const int tiles = 4;
const int sunken = 5;
const int lawn = 6;

float staleness(vec4 tinted)
{
    return float(tinted.a > 0.25 && tinted.a < 0.75);
}

void main()
{
    int paint = normalAndPaint.w;
    vec3 point = placedPosition();
    vec3 normal = turned(vec3(normalAndPaint.xyz) / 127.0);
    vec3 toEye = normalize(optics.eye - point);

    float sunlight = mix(0.44, 0.24, optics.indoors) * max(dot(normal, optics.sun), 0.0);
    float skylight = mix(0.55, 0.74, optics.indoors) + mix(0.13, 0.24, optics.indoors) * normal.z +
                     mix(0.14, 0.3, optics.indoors) * max(dot(normal, toEye), 0.0);
    float footLight = mix(mix(0.7, 1.0, clamp(point.z / 2.0, 0.0, 1.0)), 1.0, abs(normal.z));
    vec3 light = paint == lamp || paint == lawn ? vec3(1.0) : (skylight * vec3(0.975, 1.0, 1.035) + sunlight) * footLight;

    // Data is unlit, so that it matches the legend.
    bool isExact = paint == data && tint.a > 0.25;
    float tinted = (paint == data || paint == body || paint == sunken) && tint.a > 0.25 ? 1.0 : 0.0;
    float veiled = veilTint.a > 0.25 && (paint != data || normal.z < 0.5) ? veil : 0.0;
    float lineContrast = mix(clamp(lineColour.g / max(colour.g, 0.01), 0.3, 1.2), 1.0, isExact ? 0.45 : 0.2);
    vec3 own = isExact ? tint.rgb : mix(colour.rgb, tint.rgb * colour.a * 0.94, tinted) * light;
    vec3 line = tinted > 0.0 ? own * lineContrast : lineColour.rgb * light;
    vec3 veilColour = veilTint.rgb * light * 0.94;
    outCell = pattern.xy;
    outTraits = vec4(pattern.zw, mix(tinted * staleness(tint), 0.6 * staleness(veilTint), veiled),
                     isExact || paint == lamp ? 0.0 : 1.0 - 0.8 * veiled);

    // Slid along its line of sight, what is below the floor keeps its pixel and is drawn just above it.
    if (paint == sunken)
        point = mix(optics.eye, point, (optics.eye.z - 0.016 - 0.004 * max(point.z, -3.0)) / (optics.eye.z - point.z));
    if (paint == sunken || paint == tiles) {
        vec2 onFloor = point.xy + optics.origin.xy;
        outCell = vec2(dot(onFloor, xAxis), dot(onFloor, vec2(-xAxis.y, xAxis.x))) / 0.6;
        outTraits.xy = vec2(0.03);
    }
    gl_Position = optics.toClip * vec4(point, 1.0);

    // Haze is linear in distance, and runs on below zero, so that a long floor needs no more corners.
    float haze = clamp(gl_Position.w * optics.hazeRamp.x + optics.hazeRamp.y, -0.6, 1.0) * outTraits.w;
    outColour = vec4(mix(mix(own, veilColour, veiled), optics.haze * colour.a, haze), colour.a);
    outLineColour = vec4(mix(mix(line, veilColour * lineContrast, veiled), optics.haze * lineColour.a, haze), lineColour.a);

    vec3 inShadow = (optics.toShadow * vec4(point + normal * optics.shadowTexelMetres * 1.6, 1.0)).xyz;
    outShadow = vec4(inShadow.xy * 0.5 + 0.5, inShadow.z, sunlight / (skylight + sunlight) * (1.0 - max(haze, 0.0)));
}
