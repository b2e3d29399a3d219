#version 300 es
in vec3 position;
out float side;

void main()
{
    side = position.x;
    gl_Position = vec4(position, 1.0);
}
