#include "texels.h"

#include <string.h>

static int32_t level_size(int32_t size, int32_t level)
{
    return size >> level ? size >> level : 1;
}

static int32_t strip_count(int32_t width)
{
    return width / RSTI_STRIP_WIDTH + 1;
}

static size_t total_words(const rsti_texels *texels)
{
    return (size_t)texels->face_words * (texels->info.cube ? 6 : 1);
}

rsti_texels *rsti_texels_create(rst_texture_info info, const rst_allocator *allocator, bool clear,
                                rst_error *error)
{
    rsti_texels *texels = rst_allocate(allocator, 1, sizeof *texels, error);
    if (!texels) return NULL;
    *texels = (rsti_texels){.allocator = *allocator, .info = info};
    atomic_init(&texels->references, 1);
    for (int32_t level = 0; level < info.levels; level++) {
        const int32_t width = level_size(info.width, level),
                      height = level_size(info.height, level);
        texels->widths[level] = (float)(width * 256);
        texels->heights[level] = (float)(height * 256);
        texels->starts[level] = texels->face_words;
        texels->column_steps[level] = rsti_strip_words(height) / RSTI_STRIP_WIDTH - 1;
        texels->face_words += strip_count(width) * rsti_strip_words(height);
    }
    texels->words = rst_allocate(allocator, total_words(texels), sizeof *texels->words, error);
    if (!texels->words) {
        rst_free(allocator, texels);
        return NULL;
    }
    if (clear) memset(texels->words, 0, total_words(texels) * sizeof *texels->words);
    return texels;
}

rsti_texels *rsti_texels_copy(const rsti_texels *texels, rst_error *error)
{
    rsti_texels *copy = rsti_texels_create(texels->info, &texels->allocator, false, error);
    if (copy) memcpy(copy->words, texels->words, total_words(texels) * sizeof *texels->words);
    return copy;
}

rsti_texels *rsti_texels_retain(rsti_texels *texels)
{
    atomic_fetch_add(&texels->references, 1);
    return texels;
}

void rsti_texels_release(rsti_texels *texels)
{
    if (!texels || atomic_fetch_sub(&texels->references, 1) > 1) return;
    const rst_allocator allocator = texels->allocator;
    rst_free(&allocator, texels->words);
    rst_free(&allocator, texels);
}

rsti_mip_image rsti_mip_image_at(const rsti_texels *texels, int32_t face, int32_t level)
{
    return (rsti_mip_image){
        texels->words + (ptrdiff_t)face * texels->face_words + texels->starts[level],
        level_size(texels->info.width, level), level_size(texels->info.height, level)};
}

// Inlined once for each direction, with `words` only read when `write`.
static inline __attribute__((always_inline)) void
transfer(rsti_mip_image surface, rst_rect rect, uint32_t *words, int32_t pitch, bool write)
{
    const int32_t left = rect.x + 1, right = left + rect.width, strips = strip_count(surface.width);
    // The column at the start of a strip is also the end of the strip before.
    for (int32_t strip = left ? (left - 1) / RSTI_STRIP_WIDTH : 0; strip < strips; strip++) {
        const int32_t start = strip * RSTI_STRIP_WIDTH;
        if (start >= right) break;
        const int32_t from = left > start ? left : start;
        const int32_t count =
            (right < start + RSTI_STRIP_PITCH ? right : start + RSTI_STRIP_PITCH) - from;
        uint32_t *stored = surface.words + (ptrdiff_t)strip * rsti_strip_words(surface.height) +
                           (rect.y + 1) * RSTI_STRIP_PITCH + (from - start);
        uint32_t *linear = words + (from - left);
        for (int32_t y = 0; y < rect.height; y++) {
            uint32_t *in_strip = stored + y * RSTI_STRIP_PITCH, *in_row = linear + y * pitch;
            uint32_t *to = write ? in_strip : in_row;
            const uint32_t *source = write ? in_row : in_strip;
            if (rect.width >= RSTI_STRIP_PITCH && count == RSTI_STRIP_PITCH) {
                memcpy(to, source, RSTI_STRIP_PITCH * sizeof *to);
                continue;
            }
            for (int32_t x = 0; x < count; x++)
                to[x] = source[x]; // NOLINT(clang-analyzer-core.uninitialized.Assign)
        }
    }
}

void rsti_mip_image_read(rsti_mip_image surface, rst_rect rect, uint32_t *words, int32_t pitch)
{
    transfer(surface, rect, words, pitch, false);
}

void rsti_mip_image_write(rsti_mip_image surface, rst_rect rect, const uint32_t *words,
                          int32_t pitch)
{
    transfer(surface, rect, (uint32_t *)words, pitch, true);
}

// Copies a row or a column.
static void copy_line(rsti_mip_image surface, rst_rect line, int32_t to_x, int32_t to_y)
{
    enum { RUN = 256 };
    uint32_t run[RUN];
    for (int32_t y = 0; y < line.height; y += RUN) {
        for (int32_t x = 0; x < line.width; x += RUN) {
            const int32_t width = line.width - x < RUN ? line.width - x : RUN;
            const int32_t height = line.height - y < RUN ? line.height - y : RUN;
            rsti_mip_image_read(surface, (rst_rect){line.x + x, line.y + y, width, height}, run,
                                width);
            rsti_mip_image_write(surface, (rst_rect){to_x + x, to_y + y, width, height}, run,
                                 width);
        }
    }
}

static void wrap_borders(rsti_mip_image surface, rst_rect changed)
{
    const int32_t width = surface.width, height = surface.height;
    if (changed.x == 0)
        copy_line(surface, (rst_rect){0, changed.y, 1, changed.height}, width, changed.y);
    if (changed.x + changed.width == width)
        copy_line(surface, (rst_rect){width - 1, changed.y, 1, changed.height}, -1, changed.y);
    if (changed.y == 0) copy_line(surface, (rst_rect){-1, 0, width + 2, 1}, -1, height);
    if (changed.y + changed.height == height)
        copy_line(surface, (rst_rect){-1, height - 1, width + 2, 1}, -1, -1);
}

// For each face, the axes along which s and t run, and their signs (Direct3D 11.3, 7.18.12).
static const struct {
    int32_t s_axis, s_sign, t_axis, t_sign;
} FACES[6] = {{2, -1, 1, -1}, {2, 1, 1, -1}, {0, 1, 2, 1},
              {0, 1, 2, -1},  {0, 1, 1, -1}, {0, -1, 1, -1}};

// The texel on the neighbouring face that lies at (x, y), just outside `face`.
static uint32_t texel_around_edge(const rsti_texels *texels, int32_t face, int32_t level, int32_t x,
                                  int32_t y)
{
    const int32_t size = level_size(texels->info.width, level);
    const bool beside = x < 0 || x == size;
    // No texel lies diagonally beyond a corner; the nearest one stands in.
    if (beside) y = y < 0 ? 0 : y == size ? size - 1 : y;

    // In half texels from the cube's centre, with the face's own axis pulled in to its last texel.
    int32_t point[3];
    point[face / 2] = face % 2 ? 1 - size : size - 1;
    point[FACES[face].s_axis] = FACES[face].s_sign * (2 * x + 1 - size);
    point[FACES[face].t_axis] = FACES[face].t_sign * (2 * y + 1 - size);
    const int32_t axis = beside ? FACES[face].s_axis : FACES[face].t_axis;
    const int32_t other = 2 * axis + (point[axis] < 0);
    const rst_rect place = {(FACES[other].s_sign * point[FACES[other].s_axis] + size - 1) / 2,
                            (FACES[other].t_sign * point[FACES[other].t_axis] + size - 1) / 2, 1,
                            1};
    uint32_t texel = 0;
    rsti_mip_image_read(rsti_mip_image_at(texels, other, level), place, &texel, 1);
    return texel;
}

static void join_faces(const rsti_texels *texels, int32_t level)
{
    for (int32_t face = 0; face < 6; face++) {
        const rsti_mip_image surface = rsti_mip_image_at(texels, face, level);
        const int32_t size = surface.width;
        for (int32_t along = -1; along <= size; along++) {
            const rst_point places[4] = {{along, -1}, {along, size}, {-1, along}, {size, along}};
            for (int side = 0; side < 4; side++) {
                const rst_point at = places[side];
                const uint32_t texel = texel_around_edge(texels, face, level, at.x, at.y);
                rsti_mip_image_write(surface, (rst_rect){at.x, at.y, 1, 1}, &texel, 1);
            }
        }
    }
}

void rsti_texels_fill_borders(const rsti_texels *texels, int32_t level, rst_rect changed)
{
    if (texels->info.cube)
        join_faces(texels, level);
    else
        wrap_borders(rsti_mip_image_at(texels, 0, level), changed);
}

rst_rect rsti_halved_rect(rsti_mip_image from, rsti_mip_image to, rst_rect rect)
{
    const int32_t left = rect.x ? (rect.x - from.width % 2) / 2 : 0;
    const int32_t top = rect.y ? (rect.y - from.height % 2) / 2 : 0;
    const int32_t right = (rect.x + rect.width + 1) / 2, bottom = (rect.y + rect.height + 1) / 2;
    return (rst_rect){left, top, (right < to.width ? right : to.width) - left,
                      (bottom < to.height ? bottom : to.height) - top};
}
