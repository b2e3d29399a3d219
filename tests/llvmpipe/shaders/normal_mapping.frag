#version 300 es
// A normal map under four lamps.
precision highp float;
uniform highp sampler2D albedo, normals;
uniform vec3 lamp_positions[4], lamp_colors[4];
in vec3 place;
in mat3 frame;
in vec2 uv;
out vec4 color;

void main()
{
    vec3 paint = texture(albedo, uv).rgb, to_eye = normalize(-place);
    vec3 normal = normalize(frame * vec3(texture(normals, uv).xy - 0.5, 1.0));
    vec3 light = 0.05 * paint;
    for (int i = 0; i < 4; i++) {
        vec3 to_lamp = 4.0 * lamp_positions[i] - 2.0 - place;
        float square = dot(to_lamp, to_lamp);
        to_lamp *= inversesqrt(square);
        float gloss = pow(max(dot(normal, normalize(to_lamp + to_eye)), 0.0), 40.0);
        light += lamp_colors[i] * (paint * max(dot(normal, to_lamp), 0.0) + gloss) / (1.0 + 0.2 * square);
    }
    color = vec4(light, 1.0);
}
