#version 450

layout(set = 0, binding = 4) readonly buffer Texels {
    uint texels[];
};

layout(location = 0) flat in ivec4 source; // Left, top, width, and the first texel.
layout(location = 0) out vec4 result;

void main()
{
    ivec2 within = ivec2(gl_FragCoord.xy) - source.xy;
    result = unpackUnorm4x8(texels[source.w + within.y * source.z + within.x]);
}
