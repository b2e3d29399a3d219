#ifndef BENCH_TOOLS_BLUR_SHADER_H
#define BENCH_TOOLS_BLUR_SHADER_H

#include <rastrum/draw.h>

typedef struct blur_uniforms {
    rst_mat4 transform;
    rst_vec2 step; ///< From tap to tap, in texture coordinates.
} blur_uniforms;

RST_DECLARE_SHADER(blur_shader);

#endif
