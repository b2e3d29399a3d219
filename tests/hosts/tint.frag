#version 300 es
precision highp float;
uniform vec4 left, right;
in float side;
out vec4 color;

void main()
{
    color = side < 0.0 ? left : right;
}
