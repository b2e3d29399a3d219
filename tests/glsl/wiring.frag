#version 330
struct Lamp { bool on; vec3 color; sampler2D cookie; ivec2 cell; };
uniform Lamp lamps[2];
layout(binding = 1) uniform sampler2D bound;
uniform sampler2D last;
uniform mat4 transform;
uniform float register = 0.25, linux, PI = 3.0;
uniform bool delete = true;
layout(std140) uniform Look { mat3 basis; uint mask; };
uniform Fog { float far; } fog;
in Corner { flat int tag; flat int index; } given;
noperspective in float across;
in float unused_and_unmatched;
layout(location = 1) out vec4 second;
out vec4 first;

void main()
{
    first = vec4(given.tag, given.index, across, gl_FragCoord.z);
    int lamp = int(gl_FragCoord.x) & 1;
    second = vec4(lamps[lamp].on ? lamps[lamp].color.y + float(lamps[lamp].cell.y) : fog.far,
                  basis[2].y + float(mask >> 31), delete ? register + linux + PI : 0,
                  gl_FrontFacing);
    if (lamp == 1) gl_FragDepth = 0.125;
}
