// Moves attachments between a tile's planes and rows of pixels.
#include "raster/pixels.h"
#include "tile.h"

RST_INLINE rsti_rows rows_of(rst_image image, rsti_box box)
{
    const rst_format_info *format = &rsti_pixel_formats[image.format];
    // No target is compressed, which spares rsti_image_stride's division.
    const ptrdiff_t stride = image.stride ? image.stride : (ptrdiff_t)image.width * format->size;
    return (rsti_rows){(uint8_t *)image.pixels + box.top * stride +
                           (ptrdiff_t)box.left * format->size,
                       stride, box.right - box.left + 1, box.bottom - box.top + 1, format};
}

static rsti_rows kept_rows(const rsti_tile *tile, int32_t plane, int32_t sample, rsti_box box)
{
    const rst_pass_info pass = tile->round->attachments->pass;
    const size_t words = (size_t)pass.width * (size_t)pass.height;
    uint32_t *pixels = tile->round->kept + (size_t)(plane * pass.samples + sample) * words;
    return rows_of((rst_image){pixels, pass.width, pass.height, 0, RST_UINT32}, box);
}

// ---- RST_LANES pixels of a row ----------------------------------------------------------------

RST_INLINE int32_t planes_of(rsti_holding how)
{
    return how == RSTI_AS_FOUR_FLOATS ? 4 : 1;
}

RST_INLINE void decode(rst_lane_int words[4], const uint8_t *pixels, const rst_format_info *format,
                       rsti_holding how)
{
    if (how == RSTI_AS_STENCIL) {
        rsti_lane_bytes bytes;
        memcpy(&bytes, pixels, sizeof bytes);
        words[0] = __builtin_convertvector(bytes, rst_lane_int);
    } else if (how == RSTI_AS_ONE_FLOAT || how == RSTI_AS_FOUR_FLOATS) {
        const rst_lane4 value = rsti_pixels_load(pixels, format);
        rst_lane4_store((rst_lane *)words, format->srgb ? rsti_color_to_linear(value) : value);
    } else if (how == RSTI_RED_AND_BLUE_EXCHANGED) {
        words[0] =
            (rst_lane_int)rsti_exchange_red_and_blue((rst_lane_uint)rst_lane_int_load(pixels));
    } else {
        words[0] = rst_lane_int_load(pixels) ^ (how == RSTI_AS_NEGATED_DEPTH ? INT32_MIN : 0);
    }
}

RST_INLINE void encode(uint8_t *pixels, const rst_lane_int words[4], const rst_format_info *format,
                       rsti_holding how)
{
    switch (how) {
    case RSTI_AS_STORED: rst_lane_int_store(pixels, words[0]); break;
    case RSTI_RED_AND_BLUE_EXCHANGED:
        rst_lane_int_store(pixels,
                           (rst_lane_int)rsti_exchange_red_and_blue((rst_lane_uint)words[0]));
        break;
    case RSTI_AS_DEPTH:
    case RSTI_AS_NEGATED_DEPTH: {
        const rst_lane_int depth = words[0] ^ (how == RSTI_AS_NEGATED_DEPTH ? INT32_MIN : 0);
        rst_lane_int_store(pixels, (rst_lane_int)rst_lane_saturate((rst_lane)depth));
        break;
    }
    case RSTI_AS_STENCIL: {
        const rsti_lane_bytes bytes = __builtin_convertvector(words[0], rsti_lane_bytes);
        memcpy(pixels, &bytes, sizeof bytes);
        break;
    }
    case RSTI_AS_ONE_FLOAT:
        rsti_pixels_store(pixels, format, rsti_color_from_red((rst_lane)words[0]));
        break;
    default: {
        const rst_lane4 value = rst_lane4_load((const rst_lane *)words);
        rsti_pixels_store(pixels, format, format->srgb ? rsti_color_to_srgb(value) : value);
    }
    }
}

// ---- Rows -------------------------------------------------------------------------------------

// The first four pixels of a row; the next four are in the next block.
RST_INLINE rsti_quad *row_quads(rst_lane_int *blocks, int32_t y)
{
    const int32_t within = y % RSTI_BLOCK_HEIGHT;
    return (rsti_quad *)rsti_block(blocks, (uint32_t)RSTI_BLOCK_OFFSET(0, y - within)) + within;
}

// A row that ends before the tile does goes through this much room.
typedef uint8_t padded_row[RSTI_TILE_SIZE * RSTI_LARGEST_PIXEL];

RST_INLINE size_t pixel_size(rsti_rows of, rsti_holding how)
{
    return how < RSTI_AS_STENCIL ? sizeof(int32_t) : (size_t)of.format->size;
}

RST_INLINE void read_rows_as(rsti_plane *planes, int32_t sample, rsti_rows from, rsti_holding how)
{
    const bool whole = from.width == RSTI_TILE_SIZE;
    const size_t size = pixel_size(from, how);
    padded_row padded;
    if (!whole) memset(padded, 0, RSTI_TILE_SIZE * size);
    for (int32_t p = 0; from.height < RSTI_TILE_SIZE && p < planes_of(how); p++)
        memset(planes[p][sample], 0, RSTI_TILE_BLOCKS * sizeof(rst_lane_int));
    for (int32_t y = 0; y < from.height; y++) {
        const uint8_t *row = from.start + y * from.stride;
        if (!whole) row = memcpy(padded, row, (size_t)from.width * size);
        for (int32_t x = 0; x < RSTI_TILE_SIZE; x += RST_LANES) {
            rst_lane_int words[4];
            decode(words, row + (size_t)x * size, from.format, how);
            RSTI_UNROLL
            for (int32_t p = 0; p < planes_of(how); p++) {
                rsti_quad *quads = row_quads(planes[p][sample], y);
                RSTI_UNROLL
                for (int32_t k = 0; k < RST_LANES / 4; k++)
                    quads[(x / 4 + k) * RSTI_BLOCK_HEIGHT] = rsti_lane_quad(words[p], k);
            }
        }
    }
}

RST_INLINE void write_vector(rsti_plane *planes, int32_t sample, rst_point at, uint8_t *row,
                             rsti_rows to, rsti_holding how)
{
    rst_lane_int words[4];
#define QUAD(i) row_quads(planes[p][sample], at.y)[(i)*RSTI_BLOCK_HEIGHT]
    RSTI_UNROLL
    for (int32_t p = 0; p < planes_of(how); p++)
        words[p] = RSTI_JOIN(QUAD, at.x / 4, 1);
#undef QUAD
    encode(row + (size_t)at.x * pixel_size(to, how), words, to.format, how);
}

RST_INLINE void write_rows_as(rsti_plane *planes, int32_t sample, rsti_rows to, rsti_holding how)
{
    const bool whole = to.width == RSTI_TILE_SIZE;
    const size_t size = pixel_size(to, how);
    padded_row padded;
    for (int32_t y = 0; y < to.height; y++) {
        uint8_t *row = to.start + y * to.stride, *out = whole ? row : padded;
        // Unrolled only where the loop would cost as much as its body.
        const int32_t unrolled = how < RSTI_AS_STENCIL ? RSTI_TILE_SIZE : 0;
        RSTI_UNROLL
        for (int32_t x = 0; x < unrolled; x += RST_LANES)
            write_vector(planes, sample, (rst_point){x, y}, out, to, how);
        for (int32_t x = unrolled; x < RSTI_TILE_SIZE; x += RST_LANES)
            write_vector(planes, sample, (rst_point){x, y}, out, to, how);
        if (!whole) memcpy(row, padded, (size_t)to.width * size);
    }
}

RST_INLINE void move_rows_as(rsti_plane *planes, int32_t sample, rsti_rows there, rsti_holding how,
                             bool writing)
{
    if (writing)
        write_rows_as(planes, sample, there, how);
    else
        read_rows_as(planes, sample, there, how);
}

static void move_rows(rsti_plane *planes, int32_t sample, rsti_rows there, rsti_holding how,
                      bool writing)
{
#define CASE(holding) \
    case holding: move_rows_as(planes, sample, there, holding, writing); break
    switch (how) {
        CASE(RSTI_AS_STORED);
        CASE(RSTI_RED_AND_BLUE_EXCHANGED);
        CASE(RSTI_AS_DEPTH);
        CASE(RSTI_AS_NEGATED_DEPTH);
        CASE(RSTI_AS_STENCIL);
        CASE(RSTI_AS_ONE_FLOAT);
        CASE(RSTI_AS_FOUR_FLOATS);
    }
#undef CASE
}

// `pattern` is whole pixels.
static void fill_rows(rsti_rows to, rst_lane_int pattern)
{
    const size_t size = (size_t)to.width * (size_t)to.format->size;
    const size_t rest = size % sizeof pattern;
    for (int32_t y = 0; y < to.height; y++) {
        uint8_t *row = to.start + y * to.stride;
#pragma GCC unroll 4
        for (size_t at = 0; at < size - rest; at += sizeof pattern)
            rst_lane_int_store(row + at, pattern);
        if (rest) memcpy(row + size - rest, &pattern, rest);
    }
}

// ---- Attachments ------------------------------------------------------------------------------

static void move_kept(rsti_tile *tile, const rsti_attachment *attachment, bool writing)
{
    for (int32_t p = attachment->plane; p < attachment->plane + attachment->plane_count; p++)
        for (int32_t sample = 0; sample < tile->samples; sample++)
            move_rows(tile->planes + p, sample, kept_rows(tile, p, sample, tile->box),
                      RSTI_AS_STORED, writing);
}

static rst_rect rect_of(rsti_box box)
{
    return (rst_rect){box.left, box.top, box.right - box.left + 1, box.bottom - box.top + 1};
}

// A texture's texels lie in strips, which are read and written through rows in the cache.
static rsti_rows staged_rows(rsti_tile *tile, const rsti_attachment *attachment, rst_rect rect)
{
    const rst_format_info *format = &rsti_pixel_formats[attachment->image.format];
    return (rsti_rows){tile->staging, (ptrdiff_t)rect.width * format->size, rect.width, rect.height,
                       format};
}

rsti_rows rsti_target_open(rsti_tile *tile, const rsti_attachment *attachment)
{
    return attachment->texture ? staged_rows(tile, attachment, rect_of(tile->box))
                               : rows_of(attachment->image, tile->box);
}

void rsti_target_close(rsti_tile *tile, const rsti_attachment *attachment)
{
    if (!attachment->texture) return;
    const rsti_rows staged = rsti_target_open(tile, attachment);
    rsti_mip_image_write(attachment->opened.image, rect_of(tile->box), staged.start, staged.stride);
}

static void move_target(rsti_tile *tile, const rsti_attachment *attachment, bool writing)
{
    const rst_texture *texture = attachment->texture;
    const rsti_rows there = rsti_target_open(tile, attachment);
    if (texture && !writing)
        rsti_mip_image_read(rsti_texture_image(texture, attachment->region), rect_of(tile->box),
                            there.start, there.stride);
    move_rows(tile->planes + attachment->plane, 0, there, attachment->holding, writing);
    if (writing) rsti_target_close(tile, attachment);
}

static void fill_target(rsti_tile *tile, const rsti_attachment *attachment, rsti_box box,
                        rst_lane_int pattern)
{
    if (!attachment->texture) {
        fill_rows(rows_of(attachment->image, box), pattern);
        return;
    }
    rsti_rows one = staged_rows(tile, attachment, rect_of(box));
    one.height = 1;
    RSTI_ASSERT((size_t)one.stride <= sizeof tile->staging);
    fill_rows(one, pattern);
    rsti_mip_image_write(attachment->opened.image, rect_of(box), one.start, 0);
}

void rsti_attachment_load(rsti_tile *tile, int32_t number)
{
    const rsti_attachment *attachment = &tile->round->attachments->items[number];
    const rsti_home home = rsti_home_before(tile->round, number);
    RSTI_ASSERT(attachment->plane_count > 0);
    tile->loaded |= 1u << number;
    if (home == RSTI_KEPT) {
        move_kept(tile, attachment, false);
        return;
    }
    if (home == RSTI_TARGET) move_target(tile, attachment, false);
    for (int32_t p = 0; p < attachment->plane_count; p++) {
        const rst_lane_int clear = rst_lane_int_splat((int32_t)attachment->clear[p]);
        for (int32_t sample = home == RSTI_TARGET; sample < tile->samples; sample++) {
            rst_lane_int *blocks = tile->planes[attachment->plane + p][sample];
            if (home == RSTI_TARGET) {
                memcpy(blocks, tile->planes[attachment->plane + p][0],
                       RSTI_TILE_BLOCKS * sizeof *blocks);
                continue;
            }
            RSTI_UNROLL
            for (int32_t i = 0; i < RSTI_TILE_BLOCKS; i++)
                blocks[i] = clear;
        }
    }
}

void rsti_attachment_store(rsti_tile *tile, int32_t number)
{
    const rsti_attachment *attachment = &tile->round->attachments->items[number];
    if (tile->round->suspends) {
        move_kept(tile, attachment, true);
        return;
    }
    if (number >= RSTI_FIRST_COLOR) rsti_samples_resolve(tile, number);
    move_target(tile, attachment, true);
}

void rsti_fills_prepare(rsti_tile *tile)
{
    const rsti_attachments *all = tile->round->attachments;
    for (int32_t number = 0; number < all->count; number++) {
        const rsti_attachment *attachment = &all->items[number];
        if (!attachment->stored || tile->round->suspends) continue;
        const rst_format_info *format = &rsti_pixel_formats[attachment->image.format];
        rst_lane_int words[4], pixels[RSTI_LARGEST_PIXEL / sizeof(int32_t)];
        rsti_cleared_resolve(tile, number, words);
        encode((uint8_t *)pixels, words, format, attachment->holding);
        // Single bytes fill only a quarter of a vector.
        tile->fills[number] = format->size == 1 ? rst_lane_int_splat(pixels[0][0]) : pixels[0];
    }
}

void rsti_attachment_fill(rsti_tile *tile, int32_t number, rsti_box box)
{
    const rsti_attachment *attachment = &tile->round->attachments->items[number];
    const bool suspends = tile->round->suspends;
    if (attachment->stored && !suspends) fill_target(tile, attachment, box, tile->fills[number]);
    for (int32_t p = 0; suspends && p < attachment->plane_count; p++)
        for (int32_t sample = 0; sample < tile->samples; sample++)
            fill_rows(kept_rows(tile, attachment->plane + p, sample, box),
                      rst_lane_int_splat((int32_t)attachment->clear[p]));
}

void rsti_target_prefetch(rsti_tile *tile)
{
    enum { ROWS = 4 };
    const rst_image image = tile->round->attachments->items[RSTI_FIRST_COLOR].image;
    const int32_t first = tile->rows_prefetched;
    tile->rows_prefetched += ROWS;
    if (!image.pixels || tile->round->suspends) return;
    const rsti_rows target = rows_of(image, tile->box);
    // Of wider pixels only the first part: the processor follows on by itself.
    for (int32_t y = first; y < first + ROWS && y < target.height; y++) {
        RSTI_UNROLL
        for (uintptr_t at = 0; at < RSTI_TILE_SIZE * sizeof(rst_color); at += RSTI_CACHE_LINE)
            rsti_prefetch((uintptr_t)(target.start + y * target.stride) + at);
    }
}
