#version 330
#pragma rastrum(depth_zero_to_one)
uniform mat4 view_projection;
uniform vec3 center;
uniform float reach;
in vec3 position; // On a sphere one unit across.

void main()
{
    // A little wider than the reach, which the sphere's flat faces would cut into.
    gl_Position = view_projection * vec4(center + position * (2.05 * reach), 1);
}
