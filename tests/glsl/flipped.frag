// GLSL ES 1.00, which names no version.
varying float height;

void main()
{
    gl_FragColor = vec4(height, gl_FragCoord.yz, gl_FrontFacing);
}
