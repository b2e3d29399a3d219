// The storage behind a texture. Draws borrow it, and an update of shared storage copies it first.
//
// It holds the kept levels in order, and each level its layers; a cube map's faces are six layers.
// One layer of one level is a mip image. It has a border of one texel, holding the wrapped texels
// or a cube's neighbouring faces. It is cut into vertical strips of 8 texels, each with a copy of
// the next column, so that a bilinear footprint is always two pairs of texels, RSTI_STRIP_PITCH
// apart.
#ifndef RASTER_TEXELS_H
#define RASTER_TEXELS_H

#include "contents.h"
#include "format.h"

#include <stdatomic.h>

enum {
    RSTI_MAX_LEVELS = 16,
    RSTI_STRIP_WIDTH = 8,
    RSTI_STRIP_PITCH = RSTI_STRIP_WIDTH + 1,
    RSTI_CUBE_FACES = 6,
    // A footprint of bytes is read as 16 of them, so the storage ends with this much room.
    RSTI_TEXEL_PADDING = 16,
    // A rectangle is read in whole blocks, so this many texels before the first and after the last
    // can be read too.
    RSTI_TEXEL_MARGIN = 64,
};

typedef struct rsti_texels {
    rsti_contents contents;
    rst_allocator allocator;
    rst_texture_info info;
    rst_pixel_format format;
    uint8_t *bytes;
    int32_t count; // Texels in all, with borders and padding.
    // By level, as the sampler looks them up. Sizes are in 256ths of a texel, and the rest in
    // texels.
    float widths[RSTI_MAX_LEVELS], heights[RSTI_MAX_LEVELS], depths[RSTI_MAX_LEVELS];
    int32_t starts[RSTI_MAX_LEVELS], layer_steps[RSTI_MAX_LEVELS];
    int32_t column_steps[RSTI_MAX_LEVELS]; // See rsti_strip_length.
} rsti_texels;

struct rst_texture {
    atomic_size_t references;
    rsti_texels *texels;
    bool keep_straight;
};

// Coordinates run from -1 to the width or height.
typedef struct rsti_mip_image {
    uint8_t *bytes;
    int32_t width, height;
    rst_pixel_format format;
} rsti_mip_image;

// The same rectangle of some consecutive layers of a level.
typedef struct rsti_texel_box {
    rst_rect rect;
    int32_t level, layer, layer_count;
} rsti_texel_box;

// The texels in a strip, which is padded to a multiple of its width. Counted from the border, texel
// (x, y) is in strip s = x / 8, and lies at s * length + y * PITCH + (x - 8 s). That is
// x + y * PITCH + 8 s * column_step with column_step = length / 8 - 1, all in 16-bit factors.
static inline int32_t rsti_strip_length(int32_t height)
{
    return ((height + 2) * RSTI_STRIP_PITCH + RSTI_STRIP_WIDTH - 1) & -RSTI_STRIP_WIDTH;
}

static inline int32_t rsti_level_size(int32_t size, int32_t level)
{
    return size >> level ? size >> level : 1;
}

static inline int32_t rsti_layer_count(const rst_texture_info *info, int32_t level)
{
    return info->cube ? RSTI_CUBE_FACES : rsti_level_size(info->layers, info->volume ? level : 0);
}

static inline size_t rsti_texel_size(const rsti_texels *texels)
{
    return (size_t)rsti_pixel_formats[texels->format].size;
}

static inline uint8_t *rsti_level_start(const rsti_texels *texels, int32_t level)
{
    return texels->bytes + (size_t)texels->starts[level] * rsti_texel_size(texels);
}

// The texels start as zeros if `clear`.
rsti_texels *rsti_texels_create(rst_texture_info info, const rst_allocator *allocator, bool clear,
                                rst_error *error);
rsti_texels *rsti_texels_copy(const rsti_texels *texels, rst_error *error);
// Gives up the owner's reference. NULL is fine.
void rsti_texels_abandon(rsti_texels *texels);

rsti_mip_image rsti_mip_image_at(const rsti_texels *texels, int32_t layer, int32_t level);

// With its border and padding.
size_t rsti_mip_image_size(rsti_mip_image image);

// Move `rect` to or from rows in the image's own format, `stride` bytes apart. Threads may write
// rectangles that do not overlap at once.
void rsti_mip_image_read(rsti_mip_image image, rst_rect rect, void *rows, ptrdiff_t stride);
void rsti_mip_image_write(rsti_mip_image image, rst_rect rect, const void *rows, ptrdiff_t stride);

// borders.c: brings the borders of a level up to date.
void rsti_texels_fill_borders(const rsti_texels *texels, rsti_texel_box changed);

// levels.c: brings the borders and every smaller level up to date. `context` may be NULL.
struct rst_context;
void rsti_texels_propagate(struct rst_context *context, const rsti_texels *texels,
                           rsti_texel_box changed);

// Images pass to and from their textures in blocks of this size, which stay in the cache.
enum { RSTI_PASSING_ROW_SIZE = 512, RSTI_PASSING_ROWS = 32 };

typedef struct rsti_mipmap_kernel {
    // Makes `rect` of a mip image from the level before it.
    void (*halve)(const rsti_texels *texels, int32_t layer, int32_t level, rst_rect rect);
    // Halves a block of rows in place, `times` over. Its sides stay even until the last.
    void (*shrink)(rst_image block, int32_t times);
} rsti_mipmap_kernel;

// By `isa - RST_ISA_BASELINE`.
extern const rsti_mipmap_kernel *const rsti_mipmap_kernels[RST_ISA_COUNT];

// texture.c: checks a region's level, face and layer. `name` starts the message.
bool rsti_texture_check_region(const rst_texture *texture, rst_texture_region region,
                               const char *name, rst_error *error);

// The layer of the storage that a checked region names.
static inline int32_t rsti_region_layer(rst_texture_region region)
{
    return (int32_t)region.face + region.layer;
}

// Gives the texture storage that no draw has retained.
bool rsti_texture_unshare(rst_texture *texture, rst_error *error);

#endif
