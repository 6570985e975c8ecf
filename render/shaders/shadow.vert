#version 450
#extension GL_GOOGLE_include_directive : require
#include "optics.glsl"
#include "placement.glsl"

void main()
{
    gl_Position = optics.toShadow * vec4(placedPosition(), 1.0);
}
