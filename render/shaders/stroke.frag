#version 450
#extension GL_GOOGLE_include_directive : require
#include "optics.glsl"

layout(set = 0, binding = 2) uniform sampler2D depths;

layout(location = 0) in vec3 place;
layout(location = 1) flat in vec4 colour;
layout(location = 2) flat in vec4 style;
layout(location = 0) out vec4 result;

float inside(float logicalPixels)
{
    return clamp(logicalPixels * optics.pixelRatio + 0.5, 0.0, 1.0);
}

void main()
{
    float across = abs(place.y);
    float dash = mix(1.0, inside(3.5 - abs(mod(place.x, 12.0) - 6.0)), style.z);
    float core = inside(0.5 * style.y - across) * dash;
    float fall = max(1.0 - across / 6.0, 0.0);
    float glow = 0.17 * style.y * fall * fall * (1.0 - 0.7 * style.z);

    float intoArrow = mod(place.x, 72.0) - 30.0;
    float arrow = style.w * inside(intoArrow) * inside(0.9 * (4.6 - 0.5 * intoArrow - across));

    vec4 stroke = mix(colour * max(core, glow), vec4(0.95, 0.97, 1.0, 1.0), arrow);
    float sceneMetres = distanceAt(texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r);
    float slackMetres = 0.12 + 7.0 * optics.pixelRatio * sceneMetres / optics.focalPixels;
    result = stroke * (1.0 / place.z < sceneMetres + slackMetres ? 1.0 : mix(0.5, 0.2, optics.indoors));
}
