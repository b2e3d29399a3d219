#version 300 es
// One direction of a Gaussian blur, with thirteen taps.
precision highp float;
uniform highp sampler2D image;
uniform vec2 direction;
in vec2 uv;
out vec4 color;

void main()
{
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = -6; i <= 6; i++) {
        float weight = exp(-float(i * i) / 18.0);
        sum += weight * texture(image, uv + float(i) * direction / vec2(textureSize(image, 0)));
        total += weight;
    }
    color = sum / total;
}
