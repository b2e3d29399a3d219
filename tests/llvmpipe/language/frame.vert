#version 300 es
uniform mat4 model_view_projection;
in vec4 position, color;
in vec2 texcoord;
out vec2 uv;
out vec3 place;
flat out vec4 corner;
flat out ivec2 numbers;
void main()
{
    uv = texcoord, place = position.xyz, corner = color;
    numbers = ivec2(gl_VertexID, -70000 * gl_VertexID);
    gl_Position = model_view_projection * position;
}
