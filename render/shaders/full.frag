#version 450
#extension GL_GOOGLE_include_directive : require
#include "optics.glsl"
#define FINE
#include "surface.glsl"

layout(location = 4) in vec4 shadow;
layout(set = 0, binding = 1) uniform sampler2DShadow shadowMap;

void main()
{
    vec2 spread = vec2(0.9, 0.4) / vec2(textureSize(shadowMap, 0));
    float lit = 0.0;
    for (int tap = 0; tap < 4; ++tap) {
        lit += 0.25 * textureLod(shadowMap, vec3(shadow.xy + spread, shadow.z), 0.0);
        spread = vec2(-spread.y, spread.x);
    }
    vec2 fromMiddle = abs(shadow.xy - 0.5);
    float inMap = clamp(12.0 - 24.0 * max(fromMiddle.x, fromMiddle.y), 0.0, 1.0);
    result = surfaceColour(1.0 - shadow.w * traits.w * inMap * (1.0 - lit));
    // A solid surface leaves, in alpha, how much ambient occlusion may darken it.
    result.a = colour.a > 0.999 ? traits.w : result.a;
}
