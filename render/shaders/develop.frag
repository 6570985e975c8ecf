#version 450
#extension GL_GOOGLE_include_directive : require
#include "optics.glsl"

layout(set = 0, binding = 2) uniform sampler2D colours;
layout(set = 0, binding = 3) uniform sampler2D openness;
layout(location = 0) out vec4 result;

void main()
{
    vec4 colour = texelFetch(colours, ivec2(gl_FragCoord.xy), 0);
    vec2 texel = 1.0 / vec2(textureSize(openness, 0));
    // On a corner between texels, four samples weigh sixteen of them alike.
    vec2 here = round(0.5 * gl_FragCoord.xy) * texel;
    float open = 0.25 * (textureLod(openness, here + texel, 0.0).r + textureLod(openness, here - texel, 0.0).r +
                         textureLod(openness, here + vec2(texel.x, -texel.y), 0.0).r +
                         textureLod(openness, here + vec2(-texel.x, texel.y), 0.0).r);
    result = vec4(colour.rgb * mix(1.0, open, colour.a), 1.0);
}
