// Deferred shading: surfaces are written to textures once, and each lamp then lights the pixels
// that it reaches.
#ifndef SAMPLES_DEFERRED_H
#define SAMPLES_DEFERRED_H

#include <rastrum/rastrum.h>

/// The colour targets of surface_shader. The last three are lamp_shader's slots 0 to 2.
enum { LIGHT_TARGET, ALBEDO_TARGET, NORMAL_TARGET, POSITION_TARGET, SURFACE_TARGETS };

typedef struct surface_uniforms {
    rst_mat4 world, view_projection;
    rst_vec3 albedo, emission; ///< In linear light.
} surface_uniforms;

RST_DECLARE_SHADER(surface_shader);

typedef struct lamp_uniforms {
    rst_mat4 view_projection;
    rst_vec3 eye, position, color;
    float reach;
} lamp_uniforms;

/// Draw it with a sphere one unit across.
RST_DECLARE_SHADER(lamp_shader);

#endif
