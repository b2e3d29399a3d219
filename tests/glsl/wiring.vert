#version 330
uniform mat4 transform;
uniform vec2 shifts[2] = vec2[](vec2(0), vec2(1, 0));
uniform Fog { float far; } haze; // The fragment shader calls this `fog`.
uniform Stretch { float by; } fog;
in vec3 a_position;
layout(location = 11) in int tag;
in vec3 unused_and_unmatched;
out Corner { flat int tag; flat int index; } corner;
noperspective out float across;

void main()
{
    gl_Position = transform * vec4(a_position.xy + shifts[gl_InstanceID], a_position.z, 1);
    gl_Position *= 1 + float(gl_VertexID);
    across = a_position.x * fog.by + (haze.far - 99);
    corner.tag = tag * 100000 - gl_InstanceID;
    corner.index = gl_VertexID;
}
