// The shaders of target_cases.c.
#ifndef BENCH_TARGET_SHADERS_H
#define BENCH_TARGET_SHADERS_H

#include <rastrum/draw.h>

typedef struct surface_uniforms {
    rst_mat4 world, view_projection;
    rst_vec4 specular;
} surface_uniforms;

/// Writes the texel, the normal, the position and the specular terms, as for deferred shading.
RST_DECLARE_SHADER(gbuffer_shader);

/// Reinhard's curve, and a gamma of 2.
RST_DECLARE_STORE_SHADER(reinhard_shader);

#endif
