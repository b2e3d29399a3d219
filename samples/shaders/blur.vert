#version 330
uniform vec2 spread; // How far apart the taps lie, in texture coordinates.
in vec2 position;
out vec2 taps[4];

void main()
{
    for (int i = 0; i < 4; i++) {
        vec2 side = vec2(i % 2, i / 2) * 2 - 1;
        taps[i] = 0.5 * (1 + vec2(position.x, -position.y) + side * spread);
    }
    gl_Position = vec4(position, 0, 1);
}
