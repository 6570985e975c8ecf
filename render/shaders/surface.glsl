layout(constant_id = 0) const bool hasPattern = true;
layout(constant_id = 1) const bool hasHatch = true;

layout(location = 0) in vec4 colour;
layout(location = 1) in vec4 lineColour;
layout(location = 2) in vec2 cell;
layout(location = 3) flat in vec4 traits;

layout(location = 0) out vec4 result;

// How much of the pixel the pattern covers. Lines are integrated over it, so they never shimmer.
float patternCover()
{
    vec2 width = max(max(abs(dFdx(cell)), abs(dFdy(cell))), 1e-4);
    vec2 share = max(traits.xy, 0.0);
    vec2 from = cell + 0.5 * (share - width);
    vec2 to = from + width;
    vec2 lines = ((floor(to) - floor(from)) * share + min(fract(to), share) - min(fract(from), share)) / width;

    float blur = max(width.x, width.y);
    float radius = length(fract(cell) - 0.5);
    float fan = clamp((0.15 - abs(radius - 0.25)) / blur + 0.5, 0.0, 1.0);
    fan = mix(fan, 0.47, clamp(3.0 * blur - 0.9, 0.0, 1.0));
    return traits.x < 0.0 ? 0.85 * fan : lines.x + lines.y - lines.x * lines.y;
}

vec4 surfaceColour(float light)
{
    vec4 surface = hasPattern ? mix(colour, lineColour, patternCover()) : colour;
    surface.rgb *= light;
    if (hasHatch) {
        const vec3 hatchColour = vec3(0x8E, 0x98, 0xA6) / 255.0;
        float diagonal = abs(fract((gl_FragCoord.x + gl_FragCoord.y) / (7.0 * optics.pixelRatio)) - 0.5);
        surface.rgb = mix(surface.rgb, hatchColour * surface.a, traits.z * clamp(1.9 - 7.0 * diagonal, 0.0, 1.0));
    }
    return surface;
}
