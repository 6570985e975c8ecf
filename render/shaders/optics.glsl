// The same as Optics in passes/optics.h. Positions count from `origin`, which keeps their precision.
layout(set = 0, binding = 0) uniform Optics {
    mat4 toClip;
    mat4 toShadow;
    vec3 origin;
    float shadowTexelMetres;
    vec3 eye;
    float focalPixels;
    vec3 sun;
    float pixelRatio;
    vec3 haze;
    float indoors;
    vec2 size;
    vec2 hazeRamp;   // From a distance to how far into the haze it is.
    vec2 depthToReciprocal;
} optics;

float distanceAt(float depth)
{
    return 1.0 / (depth * optics.depthToReciprocal.x + optics.depthToReciprocal.y);
}
