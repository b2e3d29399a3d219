// Each draw copies one of these and sets its varyings, attributes and textures.
#include "surface_pixel.h"
#include "surface_vertex.h"

RST_BATCH_SHADER(rsti_surface_shader, rsti_surface_uniforms, surface_vertex, surface_pixels,
                 .prepare = rsti_prepare_surface);

RST_BATCH_SHADER(rsti_plain_surface_shader, rsti_surface_uniforms, surface_vertex, plain_pixels,
                 .prepare = rsti_prepare_surface, .pixel_ignores_uniforms = true);

RST_BATCH_SHADER(rsti_skinned_shader, rsti_skinned_uniforms, skinned_vertex, skinned_pixels,
                 .prepare = rsti_prepare_skinned,
                 .attributes = 1u << RST_BONE_INDICES | 1u << RST_BONE_WEIGHTS);
