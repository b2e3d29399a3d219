// Each draw copies one of these and sets its varyings, attributes and textures.
#include "surface_pixel.h"
#include "surface_vertex.h"

#define SURFACE_SHADER(name, pixels, plain)                                           \
    RST_BATCH_SHADER(name, rsti_surface_uniforms, surface_vertex, pixels,             \
                     .pixel_ignores_uniforms = (plain) != 0, .plain_pixels = (plain), \
                     .prepare = rsti_prepare_object, .prepare_shared = rsti_prepare_surface)

SURFACE_SHADER(rsti_surface_shader, surface_pixels, 0);
SURFACE_SHADER(rsti_colored_surface_shader, colored_pixels, RST_PLAIN_COLOR);
SURFACE_SHADER(rsti_textured_surface_shader, textured_pixels, RST_PLAIN_TEXTURE);
SURFACE_SHADER(rsti_tinted_surface_shader, tinted_pixels, RST_PLAIN_TEXTURE | RST_PLAIN_COLOR);

RST_BATCH_SHADER(rsti_skinned_shader, rsti_skinned_uniforms, skinned_vertex, skinned_pixels,
                 .prepare = rsti_prepare_skinned, .prepare_shared = rsti_prepare_surface,
                 .attributes = 1u << RST_BONE_INDICES | 1u << RST_BONE_WEIGHTS);
