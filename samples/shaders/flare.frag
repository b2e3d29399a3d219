#version 330
// A soft disc of light.
uniform vec3 color;
in vec2 offset;
out vec4 light;

void main()
{
    float inside = max(1 - dot(offset, offset), 0);
    light = vec4(inside * inside * color, 0);
}
