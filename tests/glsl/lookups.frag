#version 330
// A fragment shader alone. Level n of `levels` is all n; texel (x, y) of `ramp` is (x, y, x * x, 1).
uniform sampler2D ramp, levels;
uniform int row;
in vec2 uv;
in vec4 tint;
out vec4 result;

void main()
{
    vec2 pixel = gl_FragCoord.xy;
    int x = int(pixel.x);
    if (row == 0) {
        result = vec4(uv, pixel) * tint;
    } else if (row == 1) {
        float cube = 1;
        for (int i = 0; i < row + 2; i++) cube *= pixel.x;
        result = vec4(dFdx(cube), dFdy(uv.y), fwidth(sin(pixel.x / 8)), dFdx(texture(ramp, uv).z));
    } else if (row == 2) {
        vec2 place = uv * (x < 20 ? 2 : 8);
        result = vec4(texture(levels, place).x, texture(levels, place, 1.0).x,
                      textureLod(levels, uv, 2.0).x, textureProj(levels, vec3(uv, 0.25)).x);
    } else if (row == 3) {
        // Vectors leave this loop at different times, and some skip the lookup in it.
        float sum = 0;
        for (int i = x; i < 64; i += 9)
            if (i > 40) sum += texelFetch(ramp, ivec2(i, 1), 0).z;
        result = vec4(sum, textureSize(levels, x % 3), textureOffset(ramp, uv, ivec2(3, 0)).x);
    } else if (row == 4) {
        result = vec4(dFdx(texelFetch(ramp, ivec2(pixel) + ivec2(2, 0), 0).z),
                      dFdy(texelFetch(ramp, min(ivec2(floor(pixel)), 60), 0).y),
                      textureLodOffset(ramp, uv, 2.0, ivec2(1, 0)).x, 0);
    }
}
