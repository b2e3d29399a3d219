// Texture times colour, in 16 bits throughout.
#ifndef EFFECTS_SHADERS_PLAIN_H
#define EFFECTS_SHADERS_PLAIN_H

#include <rastrum/shader.h>

// Multiplies the batch's colours by the four varyings from `first` on.
static inline void tint_pixels(rst_pixel_batch *batch, int32_t first)
{
    rst_lane_color tints[RST_BATCH_VECTORS];
    rst_interpolate_color(batch, first, tints);
    for (int32_t i = 0, count = batch->count; i < count; i++)
        batch->colors[i] = rst_lane_color_multiply(batch->colors[i], tints[i]);
}

// With no uniforms to read, it goes by the varyings: two coordinates, four channels, or both.
static void plain_pixels(const void *uniforms, rst_pixel_batch *batch)
{
    (void)uniforms;
    if (batch->varying_count == 4) {
        rst_interpolate_color(batch, 0, batch->colors);
        return;
    }
    rst_sample(batch, 0, 0, batch->colors);
    if (batch->varying_count == 6) tint_pixels(batch, 2);
}

#endif
