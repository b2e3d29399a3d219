// Texture times colour, in 16 bits throughout.
#ifndef EFFECTS_SHADERS_PLAIN_H
#define EFFECTS_SHADERS_PLAIN_H

#include <rastrum/shader.h>

// With no uniforms to read, it goes by the varyings: two coordinates, four channels, or both.
static void plain_pixels(const void *uniforms, rst_pixel_batch *batch)
{
    (void)uniforms;
    if (batch->varying_count == 4) {
        rst_interpolate_color(batch, 0, batch->colors);
        return;
    }
    rst_sample(batch, 0, 0, batch->colors);
    if (batch->varying_count == 6) rst_tint(batch, 2, batch->colors);
}

#endif
