#version 330
#pragma rastrum(depth_zero_to_one)
uniform mat4 world, view_projection;
in vec3 position, normal;
out vec3 world_position, world_normal;

void main()
{
    world_position = (world * vec4(position, 1)).xyz;
    world_normal = mat3(world) * normal;
    gl_Position = view_projection * vec4(world_position, 1);
}
