#version 450
#extension GL_GOOGLE_include_directive : require
#include "optics.glsl"

layout(location = 0) in vec3 from; // A pixel, and the reciprocal of its distance.
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 colour;
layout(location = 3) in vec4 style; // Pixels of line before this piece, its width, dashes, arrows.

layout(location = 0) out vec3 outPlace; // Pixels along and across, and the reciprocal of the distance.
layout(location = 1) flat out vec4 outColour;
layout(location = 2) flat out vec4 outStyle;

void main()
{
    float pixels = max(distance(from.xy, to.xy), 1e-3);
    vec2 along = (to.xy - from.xy) / pixels;
    bool isEnd = gl_VertexIndex >= 2;
    float overshoot = (isEnd ? 0.4 : -0.4) * style.y * optics.pixelRatio;
    float across = (gl_VertexIndex % 2 == 0 ? -6.0 : 6.0) * optics.pixelRatio;
    vec3 end = isEnd ? to : from;
    vec2 pixel = end.xy + along * overshoot + vec2(-along.y, along.x) * across;
    outPlace = vec3(vec2(style.x + (isEnd ? pixels : 0.0) + overshoot, across) / optics.pixelRatio, end.z);
    outColour = colour;
    outStyle = style;
    gl_Position = vec4(2.0 * pixel / optics.size - 1.0, 0.0, 1.0);
}
