#version 300 es
// Screen-space ambient occlusion: sixteen depths on a spiral, whose turn comes from a texture.
precision highp float;
uniform highp sampler2D depths, normals;
uniform float radius;
in vec2 uv;
out vec4 color;

vec3 position_at(vec2 place)
{
    float depth = 2.0 + 2.0 * texture(depths, place).r;
    return vec3((place - 0.5) * depth, -depth);
}

void main()
{
    vec3 centre = position_at(uv);
    vec4 surface = texture(normals, uv);
    vec3 normal = normalize(vec3(surface.xy - 0.5, 1.0));
    float hidden = 0.0;
    for (int i = 0; i < 16; i++) {
        float angle = 2.4 * float(i) + surface.z, reach = 0.3 * radius * sqrt(float(i + 1) / 16.0);
        vec3 to = position_at(uv + reach / centre.z * vec2(cos(angle), sin(angle))) - centre;
        hidden += max(dot(to, normal) - 0.01, 0.0) / (dot(to, to) + 0.3);
    }
    color = vec4(vec3(1.0 - hidden / 16.0), 1.0);
}
