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
const int sunken = 4;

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

    float sunlight = mix(0.50, 0.30, optics.indoors) * max(dot(normal, optics.sun), 0.0);
    float skylight = mix(0.56, 0.72, optics.indoors) + 0.13 * normal.z + 0.16 * max(dot(normal, toEye), 0.0);
    float footLight = mix(mix(0.72, 1.0, clamp(point.z / 2.2, 0.0, 1.0)), 1.0, abs(normal.z));
    float light = paint == lamp ? 1.0 : (skylight + sunlight) * footLight;

    // Data is unlit, so that it matches the legend.
    bool isExact = paint == data && tint.a > 0.25;
    float tinted = (paint == data || paint == body || paint == sunken) && tint.a > 0.25 ? 1.0 : 0.0;
    float veiled = veilTint.a > 0.25 && (paint != data || normal.z < 0.5) ? veil : 0.0;
    float lineContrast = mix(clamp(lineColour.g / max(colour.g, 0.01), 0.3, 1.2), 1.0, isExact ? 0.45 : 0.2);
    vec3 own = isExact ? tint.rgb : mix(colour.rgb, tint.rgb * colour.a * 0.94, tinted) * light;
    vec3 line = tinted > 0.0 ? own * lineContrast : lineColour.rgb * light;
    vec3 veilColour = veilTint.rgb * light * 0.8;
    outColour = vec4(mix(own, veilColour, veiled), colour.a);
    outLineColour = vec4(mix(line, veilColour * lineContrast, veiled), lineColour.a);
    outCell = pattern.xy;
    outTraits = vec4(pattern.zw, mix(tinted * staleness(tint), 0.6 * staleness(veilTint), veiled),
                     isExact || paint == lamp ? 0.0 : 1.0);

    // Slid along its line of sight, what is below the floor keeps its pixel and is drawn just above it.
    if (paint == sunken)
        point = mix(optics.eye, point, (optics.eye.z - 0.02 - 0.01 * point.z) / (optics.eye.z - point.z));

    vec3 inShadow = (optics.toShadow * vec4(point + normal * optics.shadowTexelMetres * 1.6, 1.0)).xyz;
    outShadow = vec4(inShadow.xy * 0.5 + 0.5, inShadow.z, 1.12 * sunlight / (skylight + sunlight));
    gl_Position = optics.toClip * vec4(point, 1.0);
}
