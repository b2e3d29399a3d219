// Shaders as a user would first write them, in the simple form.
#ifndef BENCH_USER_SHADER_H
#define BENCH_USER_SHADER_H

#include <rastrum/draw.h>

typedef struct toon_uniforms {
    rst_mat4 world, view, projection;
    rst_vec3 light_direction;
} toon_uniforms;

/// With a texture and a light.
RST_DECLARE_SHADER(toon);

/// For sprites. Its uniforms are a float: how far colours move toward grey.
RST_DECLARE_SHADER(faded);

#endif
