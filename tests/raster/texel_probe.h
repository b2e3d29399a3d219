// Drawing with texel_shader into floats.
#ifndef TESTS_RASTER_TEXEL_PROBE_H
#define TESTS_RASTER_TEXEL_PROBE_H

#include "texel_reference.h"

typedef struct texel_vertex {
    rst_vec4 position;
    texel_request request;
} texel_vertex;

typedef struct texel_pass {
    texel_uniforms uniforms;
    const rst_texture_slot *slots;
    uint32_t slot_count; ///< Default: 1.
    int32_t samples;
} texel_pass;

/// Fills `results`, which has the canvas's size. It also draws on one baseline thread, and fails
/// the test unless that gives the same bits.
void draw_texels(canvas *c, texel_pass pass, const texel_vertex *vertices, uint32_t count,
                 rst_primitive primitive, rst_vec4 *results);

/// Result i answers request i. Resizes the canvas.
void request_texels(canvas *c, texel_pass pass, const texel_request *requests, int32_t count,
                    rst_vec4 *results);

void assert_texel(const canvas *c, rst_vec4 actual, texel expected, double tolerance);

#endif
