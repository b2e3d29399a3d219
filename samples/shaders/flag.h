// Cloth in the wind. It takes texture coordinates from 0 to 1, and a picture in slot 0.
#ifndef SAMPLES_FLAG_H
#define SAMPLES_FLAG_H

#include <rastrum/rastrum.h>

typedef struct flag_uniforms {
    rst_mat4 view_projection;
    rst_vec2 size; ///< It hangs from the origin, toward +X.
    rst_vec3 toward_light;
    float time;
} flag_uniforms;

RST_DECLARE_SHADER(flag_shader);

#endif
