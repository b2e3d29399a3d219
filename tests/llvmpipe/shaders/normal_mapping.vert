#version 300 es
uniform mat4 model_view_projection, model_view;
in vec3 position, normal, tangent;
in vec2 texcoord;
out vec3 place;
out mat3 frame;
out vec2 uv;

void main()
{
    place = (model_view * vec4(position, 1.0)).xyz;
    frame = mat3(model_view) * mat3(tangent, cross(normal, tangent), normal);
    uv = texcoord;
    gl_Position = model_view_projection * vec4(position, 1.0);
}
