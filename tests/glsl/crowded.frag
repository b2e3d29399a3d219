#version 300 es
precision highp float;
precision highp int;
in vec4 rows[14];
centroid in vec2 inside;
flat in vec2 corner;
flat in ivec2 whole;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;

void main()
{
    first = vec4(0);
    for (int i = 0; i < 14; i++)
        first += float(i + 1) * rows[i];
    second = vec4(inside.x + inside.y, corner.x + corner.y, whole);
}
