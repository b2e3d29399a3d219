#version 300 es
// Fills every varying: 60 floats, and two integers.
in vec3 position;
out vec4 rows[14];
centroid out vec2 inside;
flat out vec2 corner;
flat out ivec2 whole;

void main()
{
    gl_Position = vec4(position, 1);
    for (int i = 0; i < 14; i++)
        rows[i] = position.x + vec4(0, 1, 2, 3) + float(4 * i);
    inside = position.xy;
    corner = position.xy;
    whole = ivec2(position.xy) * 100000;
}
