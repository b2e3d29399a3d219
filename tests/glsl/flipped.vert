#pragma rastrum(upside_down)
#pragma rastrum(depth_zero_to_one)
attribute vec3 aVertexPosition;
varying float height;

void main()
{
    height = aVertexPosition.y;
    gl_Position = vec4(aVertexPosition, 1.0);
}
