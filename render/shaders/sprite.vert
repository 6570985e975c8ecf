#version 450
#extension GL_GOOGLE_include_directive : require
#include "optics.glsl"

layout(location = 0) in ivec4 area; // Left, top, width and height.
layout(location = 1) in int firstTexel;

layout(location = 0) flat out ivec4 outSource;

void main()
{
    vec2 pixel = vec2(area.xy + area.zw * ivec2(gl_VertexIndex % 2, gl_VertexIndex / 2));
    outSource = ivec4(area.xyz, firstTexel);
    gl_Position = vec4(2.0 * pixel / optics.size - 1.0, 0.0, 1.0);
}
