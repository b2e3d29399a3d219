#version 330
// Deferred shading: surfaces are written to textures once, for lamp.frag to light.
uniform vec3 albedo, emission; // In linear light.
in vec3 world_position, world_normal;
layout(location = 0) out vec4 light_target;
layout(location = 1) out vec4 albedo_target;
layout(location = 2) out vec4 normal_target;
layout(location = 3) out vec4 position_target;

void main()
{
    vec3 normal = normalize(world_normal);
    float from_sky = 0.03 + 0.02 * normal.y;
    light_target = vec4(emission + albedo * from_sky, 1);
    albedo_target = vec4(albedo, 1);
    normal_target = vec4(normal, 1);
    position_target = vec4(world_position, 1);
}
