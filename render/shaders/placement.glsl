layout(location = 0) in vec3 position;
layout(location = 1) in vec3 base;
layout(location = 2) in vec3 scale;
layout(location = 3) in vec2 xAxis;

vec3 turned(vec3 v)
{
    return vec3(xAxis.x * v.x - xAxis.y * v.y, xAxis.y * v.x + xAxis.x * v.y, v.z);
}

vec3 placedPosition()
{
    return (base - optics.origin) + turned(position * scale);
}
