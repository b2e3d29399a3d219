// A shader as a user would first write it: the simple form, with a texture and a light.
#ifndef BENCH_USER_SHADER_H
#define BENCH_USER_SHADER_H

#include <rastrum/draw.h>

typedef struct toon_uniforms {
    rst_mat4 world, view, projection;
    rst_vec3 light_direction;
} toon_uniforms;

RST_DECLARE_SHADER(toon);

#endif
