// Turns the inflated scanlines of any kind of PNG into pixels.
#ifndef RASTRUM_IMAGE_PNG_SAMPLES_H
#define RASTRUM_IMAGE_PNG_SAMPLES_H

#include <rastrum/image.h>
#include <rastrum/memory.h>

/// A colour type is a sum of these.
enum { PNG_HAS_PALETTE = 1, PNG_HAS_COLOR = 2, PNG_HAS_ALPHA = 4 };

/// A valid header, and the chunks that give samples their meaning.
typedef struct rsti_png_samples {
    uint32_t width, height;
    uint32_t depth, color_type;
    bool interlaced;
    rst_bytes palette, transparency; ///< PLTE and tRNS, each empty or of a size that fits.
} rsti_png_samples;

static inline uint32_t rsti_png_channels(const rsti_png_samples *png)
{
    if (png->color_type & PNG_HAS_PALETTE) return 1;
    return (png->color_type & PNG_HAS_COLOR ? 3u : 1u) +
           (png->color_type & PNG_HAS_ALPHA ? 1u : 0u);
}

size_t rsti_png_scanlines_size(const rsti_png_samples *png);

/// Writes packed RGBA, of uint16_t if the depth is 16, and spoils the scanlines. False for an
/// unknown filter.
bool rsti_png_expand(const rsti_png_samples *png, uint8_t *scanlines, void *pixels);

#endif
