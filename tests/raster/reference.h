// A plain renderer that shares no code with rastrum: one sample of one primitive after another,
// with 64-bit integers for coverage and doubles for the rest. It neither clips nor samples, so
// vertices must have w > 0 and lie within a few thousand pixels, and depth is clamped. Its targets
// are images, its only store shader is squash_shader, and its queries' counters start at zero.
#ifndef TESTS_RASTER_REFERENCE_H
#define TESTS_RASTER_REFERENCE_H

#include "shaders.h"

typedef struct drawing {
    const vertex *vertices;
    uint32_t count;
    rst_primitive primitive;
    rst_state state;
    paint_uniforms paint;
    bool flat; ///< Take the colour from each primitive's first vertex.
    rst_texture_slot slot;
} drawing;

typedef struct reference reference;

/// Where the four samples lie, in sixteenths of a pixel from its centre.
extern const rst_point sample_offsets[4];

/// Whether `incoming` passes against `stored`. RST_COMPARE_DEFAULT passes everything.
bool reference_compare(rst_compare compare, double incoming, double stored);

reference *reference_begin(const rst_pass_desc *pass, int32_t width, int32_t height);
void reference_draw(reference *r, const drawing *d);
void reference_clear(reference *r, const rst_clear_desc *clear);

/// Compares the pass's images with the reference's, prints the first difference, and frees `r`.
/// Colours may be a level off for each interpolation, fractional blend factor and resolve.
bool reference_end(reference *r);

#endif
