#version 300 es
// Each line of a .bands file becomes a case of the switch below, and a band of the picture.
precision highp float;
precision highp int;
uniform highp sampler2D image;
uniform highp samplerCube cube;
uniform highp sampler2DArray layers;
uniform highp sampler3D volume;
uniform highp sampler2DShadow shadow;
struct Lamp { vec3 color; float reach; };
uniform Lamp lamps[2];
uniform vec4 table[5];
uniform mat3 normal_matrix;
uniform bool enabled;
in vec2 uv;
in vec3 place;
flat in vec4 corner;
flat in ivec2 numbers;
out vec4 color;

const float weights[3] = float[](0.2, 0.5, 0.9);
void swap(inout float a, inout float b) { float kept = a; a = b; b = kept; }
float[2] both(float a) { return float[](a, 1.0 - a); }
vec4 twice(highp sampler2D from, vec2 at) { return texture(from, 2.0 * at); }
float first_above(float limit)
{
    for (int n = 0; n < 3; n++)
        if (weights[n] > limit) return weights[n];
    return 0.0;
}

void main()
{
    int i = int(gl_FragCoord.x), j = int(gl_FragCoord.y);
    uint u = uint(i) * 2654435761u;
    float x = gl_FragCoord.x / 320.0, s = 2.0 * x - 1.0, y = float(j % 4) / 4.0;
    vec3 v = vec3(s, y, 0.5), n = normalize(vec3(0.3, s, 1));
    mat3 m = mat3(v, n, vec3(0.2, -2, x)) + 3.0 * normal_matrix;
    vec4 c = vec4(0);
    switch ((j & ~1) * BANDS / 192) { // Even rows, since llvmpipe takes derivatives from pairs.
CASES
    }
    color = c;
}
