#ifndef RASTER_KERNEL_TILE_SOLID_H
#define RASTER_KERNEL_TILE_SOLID_H

#include <rastrum/draw.h>

typedef struct rsti_solid_uniforms {
    rst_vec4 values[RST_MAX_COLOR_TARGETS];
} rsti_solid_uniforms;

// Draws clip-space positions with one value in each colour target.
RST_DECLARE_SHADER(rsti_solid_shader);

#endif
