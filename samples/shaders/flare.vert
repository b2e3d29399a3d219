#version 330
uniform vec2 center, extent; // In clip space.
in vec2 position;
out vec2 offset;

void main()
{
    offset = position;
    gl_Position = vec4(center + extent * position, 0, 1);
}
