layout(location = 0) in vec4 colour;
layout(location = 1) in vec4 lineColour;
layout(location = 2) in vec2 cell;
layout(location = 3) flat in vec4 traits;

layout(location = 0) out vec4 result;

// How much of the pixel the pattern covers. Lines are integrated over it, so they never shimmer.
float patternCover()
{
    vec2 width = max(fwidth(cell), 1e-4);
    vec2 share = max(traits.xy, 0.0);
    vec2 from = cell + 0.5 * (share - width);
    vec2 to = from + width;
    vec2 lines = ((floor(to) - floor(from)) * share + min(fract(to), share) - min(fract(from), share)) / width;

    float blur = max(width.x, width.y);
    float radius = length(fract(cell) - 0.5);
    float fan = clamp((0.15 - abs(radius - 0.25)) / blur + 0.5, 0.0, 1.0);
    fan = mix(fan, 0.47, clamp(3.0 * blur - 0.5, 0.0, 1.0));
    return traits.x < 0.0 ? 0.85 * fan : lines.x + lines.y - lines.x * lines.y;
}

vec4 surfaceColour(float light)
{
    vec4 surface = mix(colour, lineColour, patternCover());

    const vec3 hatchColour = vec3(0x8E, 0x98, 0xA6) / 255.0;
    float diagonal = abs(fract((gl_FragCoord.x + gl_FragCoord.y) / (7.0 * optics.pixelRatio)) - 0.5);
    surface.rgb = mix(surface.rgb * light, hatchColour * surface.a, traits.z * clamp(1.9 - 7.0 * diagonal, 0.0, 1.0));

    float into = clamp(optics.hazeRamp.x / gl_FragCoord.w + optics.hazeRamp.y, 0.0, 1.0);
    surface.rgb = mix(surface.rgb, optics.haze * surface.a, into * (2.0 - into) * max(traits.w, 0.7 * optics.indoors * into));
    return surface;
}
