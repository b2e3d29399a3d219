// What every platform must draw alike, besides the samples' stills.
#ifndef CROSS_PICTURES_H
#define CROSS_PICTURES_H

#include <rastrum/rastrum.h>

/// NULL past the last.
const char *bench_scene_name(int index);

/// `scale` multiplies the number of primitives.
bool draw_bench_scene(rst_context *context, const char *name, float scale, rst_image image,
                      rst_error *error);

/// Physically based materials, lights and shadows, through the scene renderer at each quality.
bool draw_lit_scene(rst_context *context, rst_image image, rst_error *error);

/// Every layer of a material, under a panorama.
bool draw_materials(rst_context *context, rst_image image, rst_error *error);

/// Attribute arrays, a mesh that changes between draws, depth clamp, and flipped text through a
/// sprite shader.
bool draw_streams(rst_context *context, rst_image image, rst_error *error);

/// Every format of colour target, a kept stencil, a query, alpha to coverage, and wide and biased
/// lines. The image must be packed, and start as zeros.
bool draw_targets(rst_context *context, rst_image image, rst_error *error);

/// Every format and shape of texture, through each kind of sampler. The image must be packed: its
/// bytes receive floats.
bool draw_textures(rst_context *context, rst_image image, rst_error *error);

/// Fills a packed image with what the math module gives for a series of arguments.
void store_math_results(rst_image image);

#endif
