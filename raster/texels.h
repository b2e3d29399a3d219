// The storage behind a texture. Draws retain it, and an update of shared storage copies it first.
//
// Each level has a border of one texel, holding the wrapped texels or a cube's neighbouring faces.
// It is cut into vertical strips of 8 texels, each with a copy of the next column, so that a
// bilinear footprint is always two pairs of words, RSTI_STRIP_PITCH apart.
#ifndef RASTER_TEXELS_H
#define RASTER_TEXELS_H

#include <rastrum/cpu.h>
#include <rastrum/texture.h>
#include <stdatomic.h>

enum { RSTI_MAX_LEVELS = 16, RSTI_STRIP_WIDTH = 8, RSTI_STRIP_PITCH = RSTI_STRIP_WIDTH + 1 };

typedef struct rsti_texels {
    atomic_size_t references;
    rst_allocator allocator;
    rst_texture_info info;
    uint32_t *words;
    int32_t face_words;
    // By level, as the sampler looks them up.
    float widths[RSTI_MAX_LEVELS], heights[RSTI_MAX_LEVELS]; // In 256ths of a texel.
    int32_t starts[RSTI_MAX_LEVELS];                         // Words from the start of the face.
    int32_t column_steps[RSTI_MAX_LEVELS];                   // See rsti_strip_words.
} rsti_texels;

struct rst_texture {
    atomic_size_t references;
    rsti_texels *texels;
    bool keep_straight;
};

// One level of one face. Coordinates run from -1 to the width or height.
typedef struct rsti_mip_image {
    uint32_t *words;
    int32_t width, height;
} rsti_mip_image;

// A strip is padded to a multiple of its width. Texel (x, y), counted from the border, is then at
// `x + y * RSTI_STRIP_PITCH + (x - x % RSTI_STRIP_WIDTH) * column_step`, all in 16-bit factors.
static inline int32_t rsti_strip_words(int32_t height)
{
    return ((height + 2) * RSTI_STRIP_PITCH + RSTI_STRIP_WIDTH - 1) & -RSTI_STRIP_WIDTH;
}

// The words start as zeros if `clear`.
rsti_texels *rsti_texels_create(rst_texture_info info, const rst_allocator *allocator, bool clear,
                                rst_error *error);
rsti_texels *rsti_texels_copy(const rsti_texels *texels, rst_error *error);
rsti_texels *rsti_texels_retain(rsti_texels *texels);
void rsti_texels_release(rsti_texels *texels);

rsti_mip_image rsti_mip_image_at(const rsti_texels *texels, int32_t face, int32_t level);

// `pitch` is in words.
void rsti_mip_image_read(rsti_mip_image surface, rst_rect rect, uint32_t *words, int32_t pitch);
void rsti_mip_image_write(rsti_mip_image surface, rst_rect rect, const uint32_t *words,
                          int32_t pitch);

// Brings the borders of a level up to date after `changed` was written on any of its faces.
void rsti_texels_fill_borders(const rsti_texels *texels, int32_t level, rst_rect changed);

// The part of the next level that shows `rect`.
rst_rect rsti_halved_rect(rsti_mip_image from, rsti_mip_image to, rst_rect rect);

// Makes `rect` of `to` from the level before it.
typedef struct rsti_mipmap_kernel {
    void (*halve)(rsti_mip_image from, rsti_mip_image to, rst_rect rect, rst_texture_format format);
} rsti_mipmap_kernel;

// By `isa - RST_ISA_BASELINE`.
extern const rsti_mipmap_kernel *const rsti_mipmap_kernels[RST_ISA_COUNT];

// rst_texture_update on a context's threads; `context` may be NULL.
struct rst_context;
bool rsti_texture_update(struct rst_context *context, rst_texture *texture,
                         const rst_texture_region *region, rst_image image, rst_error *error);

#endif
