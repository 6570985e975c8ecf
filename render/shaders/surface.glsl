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
    vec2 spoke = fract(cell) - 0.5;
    float radius = length(spoke);
    float fan = clamp((0.15 - abs(radius - 0.25)) / blur + 0.5, 0.0, 1.0);
#ifdef FINE
    // Four swept blades, under a guard of rings.
    vec2 swept = normalize(spoke + 2.2 * radius * vec2(-spoke.y, spoke.x) + 1e-6);
    float blade = clamp(0.5 + swept.x * swept.y * (swept.x * swept.x - swept.y * swept.y) * radius / blur, 0.0, 1.0);
    float guard = clamp((0.004 - abs(fract(radius / 0.06) - 0.5) * 0.06) / blur + 0.5, 0.0, 1.0);
    fan *= 1.0 - max(0.3 * blade, 0.55 * guard) * clamp(1.3 - 14.0 * blur, 0.0, 1.0);
#endif
    fan = mix(fan, 0.47, clamp(3.0 * blur - 0.9, 0.0, 1.0));
    return traits.x < 0.0 ? 0.92 * fan : lines.x + lines.y - lines.x * lines.y;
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
