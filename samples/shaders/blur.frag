#version 330
// A share of the mean of four taps, as light to add.
uniform sampler2D image;
uniform float share;
in vec2 taps[4];
out vec4 light;

void main()
{
    vec3 mean = vec3(0);
    for (int i = 0; i < 4; i++)
        mean += texture(image, taps[i]).rgb / 4;
    light = vec4(mean * share, 0);
}
