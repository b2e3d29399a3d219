#ifndef RASTER_KERNEL_SOLID_H
#define RASTER_KERNEL_SOLID_H

#include <rastrum/draw.h>

// Draws clip-space positions in the rst_color that is its uniforms.
RST_DECLARE_SHADER(rsti_solid_shader);

#endif
