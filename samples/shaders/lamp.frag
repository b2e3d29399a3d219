#version 330
// Lights the surfaces that one lamp reaches.
uniform sampler2D albedos, normals, positions;
uniform vec3 eye, center, color;
uniform float reach;
out vec4 light;

void main()
{
    // gl_FragCoord counts from the bottom, and a texture's rows from the top.
    ivec2 texel = ivec2(gl_FragCoord.x, textureSize(albedos, 0).y - gl_FragCoord.y);
    vec3 albedo = texelFetch(albedos, texel, 0).rgb, normal = texelFetch(normals, texel, 0).xyz;
    vec3 position = texelFetch(positions, texel, 0).xyz;

    vec3 to_lamp = center - position, direction = normalize(to_lamp);
    vec3 halfway = normalize(direction + normalize(eye - position));
    float square = dot(to_lamp, to_lamp), fade = max(1 - square / (reach * reach), 0);
    float arriving = clamp(dot(normal, direction), 0, 1) * fade * fade / (square + 0.05);
    float gloss = 1.5 * pow(clamp(dot(normal, halfway), 0, 1), 90);
    light = vec4((albedo + gloss) * color * arriving, 0);
}
