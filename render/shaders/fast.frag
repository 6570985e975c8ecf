#version 450
#extension GL_GOOGLE_include_directive : require
#include "optics.glsl"
#include "surface.glsl"

void main()
{
    result = surfaceColour(1.0);
}
