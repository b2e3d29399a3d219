#include "truetype_check.h"

#include <rastrum/image_file.h>
#include <rastrum/truetype.h>
#include <rastrum/vector.h>

#include <math.h>
#include <string.h>

static void *allocate_for_stb(void *user, size_t size);
static void free_for_stb(void *user, void *memory);

#define STBTT_malloc(size, user) allocate_for_stb(user, size)
#define STBTT_free(memory, user) free_for_stb(user, memory)
#define STBTT_assert(condition) ((void)0)
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

// For anything wider, stb_truetype allocates a row and does not check that it got one.
enum { STRIP_WIDTH = 64 };

typedef struct truetype_face {
    rst_allocator allocator;
    rsti_font_file file;
    stbtt_fontinfo info;
    float scale;
    bool out_of_memory;
    uint8_t *coverage;
    size_t coverage_capacity;
    uint8_t bytes[];
} truetype_face;

// stb_truetype reads one vertex too far if an outline ends with a lone control point.
static void *allocate_for_stb(void *user, size_t size)
{
    truetype_face *face = user;
    uint8_t *memory = rst_allocate(&face->allocator, 1, size + sizeof(stbtt_vertex), NULL);
    if (memory)
        memset(memory + size, 0, sizeof(stbtt_vertex));
    else
        face->out_of_memory = true;
    return memory;
}

static void free_for_stb(void *user, void *memory)
{
    rst_free(&((truetype_face *)user)->allocator, memory);
}

static uint32_t find(const void *user, uint32_t code_point)
{
    const truetype_face *face = user;
    const uint32_t glyph = (uint32_t)stbtt_FindGlyphIndex(&face->info, (int)code_point);
    return glyph < face->file.glyph_count ? glyph : 0;
}

static float advance(const void *user, uint32_t glyph)
{
    const truetype_face *face = user;
    int width;
    stbtt_GetGlyphHMetrics(&face->info, (int)glyph, &width, NULL);
    return (float)width * face->scale;
}

static float kerning(const void *user, uint32_t glyph, uint32_t next)
{
    const truetype_face *face = user;
    return (float)stbtt_GetGlyphKernAdvance(&face->info, (int)glyph, (int)next) * face->scale;
}

// From the outline itself, since the box that the file states may be wrong.
static rst_rect pixel_box(const stbtt_vertex *vertices, int count, float scale)
{
    rst_vec2 low = {vertices[0].x, vertices[0].y}, high = low;
    for (int i = 0; i < 2 * count; i++) {
        const stbtt_vertex *vertex = &vertices[i / 2];
        const bool control = i % 2 && vertex->type == STBTT_vcurve;
        const rst_vec2 point =
            control ? (rst_vec2){vertex->cx, vertex->cy} : (rst_vec2){vertex->x, vertex->y};
        low = rst_vec2_min(low, point);
        high = rst_vec2_max(high, point);
    }
    const int32_t x = (int32_t)floorf(low.x * scale), y = (int32_t)floorf(-high.y * scale);
    return (rst_rect){x, y, (int32_t)ceilf(high.x * scale) - x, (int32_t)ceilf(-low.y * scale) - y};
}

static void rasterize(truetype_face *face, stbtt_vertex *vertices, int count,
                      rst_glyph_image *image)
{
    const rst_rect box = image->box = pixel_box(vertices, count, face->scale);
    const size_t size = (size_t)box.width * (size_t)box.height;
    // The font refuses an oversized glyph by its box.
    if (size == 0 || box.width > RST_MAX_GLYPH_SIZE || box.height > RST_MAX_GLYPH_SIZE) return;
    uint8_t *coverage =
        rst_reserve(&face->allocator, face->coverage, &face->coverage_capacity, size, 1, NULL);
    if (!coverage) {
        face->out_of_memory = true;
        return;
    }
    image->coverage = face->coverage = memset(coverage, 0, size);
    for (int32_t x = 0; x < box.width; x += STRIP_WIDTH) {
        const float flatness_in_pixels = 0.1f;
        stbtt__bitmap strip = {.w = box.width - x < STRIP_WIDTH ? box.width - x : STRIP_WIDTH,
                               .h = box.height,
                               .stride = box.width,
                               .pixels = coverage + x};
        stbtt_Rasterize(&strip, flatness_in_pixels, vertices, count, face->scale, face->scale, 0, 0,
                        box.x + x, box.y, 1, face);
    }
}

static bool render(void *user, uint32_t glyph, rst_glyph_image *image, rst_error *error)
{
    truetype_face *face = user;
    if (!rsti_check_glyph(&face->file, glyph, error)) return false;
    face->out_of_memory = false;
    stbtt_vertex *vertices = NULL;
    const int count = stbtt_GetGlyphShape(&face->info, (int)glyph, &vertices);
    if (count > 0) rasterize(face, vertices, count, image);
    stbtt_FreeShape(&face->info, vertices);
    return !face->out_of_memory || rst_fail(error, RST_ERROR_MEMORY, "out of memory");
}

static void destroy(void *user)
{
    truetype_face *face = user;
    const rst_allocator allocator = face->allocator;
    rst_free(&allocator, face->coverage);
    rst_free(&allocator, face);
}

static bool open_face(truetype_face *face, rst_error *error)
{
    if (!rsti_check_font(&face->file, error)) return false;
    face->info.userdata = face;
    if (!stbtt_InitFont(&face->info, face->bytes, (int)face->file.face))
        return rst_fail(error, RST_ERROR_UNSUPPORTED, "the font has no map of Unicode characters");
    return rsti_check_character_map(&face->file, (uint32_t)face->info.index_map, error);
}

static rst_font *create(rst_bytes file, float size, rst_allocator allocator, rst_error *error)
{
    truetype_face *face =
        rst_allocate(&allocator, 1, sizeof(*face) + file.size + RSTI_FONT_PADDING, error);
    if (!face) return NULL;
    *face = (truetype_face){allocator, {face->bytes, (uint32_t)file.size}};
    memcpy(face->bytes, file.data, file.size);
    memset(face->bytes + file.size, 0, RSTI_FONT_PADDING);
    if (!open_face(face, error)) {
        destroy(face);
        return NULL;
    }
    face->scale = stbtt_ScaleForMappingEmToPixels(&face->info, size);
    int ascent, descent, gap;
    stbtt_GetFontVMetrics(&face->info, &ascent, &descent, &gap);
    const rst_glyph_source source = {.ascent = (float)ascent * face->scale,
                                     .line_height = (float)(ascent - descent + gap) * face->scale,
                                     .find = find,
                                     .advance = advance,
                                     .kerning = kerning,
                                     .render = render,
                                     .destroy = destroy,
                                     .user = face};
    return rst_font_create_from_source(&source, &allocator, error);
}

rst_font *rst_truetype_decode(rst_bytes file, const rst_font_desc *desc, rst_error *error)
{
    if (!file.data || file.size == 0) {
        rst_fail(error, RST_ERROR_FORMAT, "the font file is empty");
        return NULL;
    }
    if (file.size > RST_MAX_TRUETYPE_BYTES) {
        rst_fail(error, RST_ERROR_LIMIT, "the font file exceeds %d MiB",
                 RST_MAX_TRUETYPE_BYTES >> 20);
        return NULL;
    }
    const rst_float_mode mode = rst_float_mode_enter();
    const float size = rst_font_desc_size(desc, error);
    rst_font *font =
        size > 0 ? create(file, size, desc ? desc->allocator : (rst_allocator){0}, error) : NULL;
    rst_float_mode_leave(mode);
    return font;
}

rst_font *rst_truetype_load(const char *path, const rst_font_desc *desc, rst_error *error)
{
    const rst_bytes file = rst_file_read(path, error);
    rst_font *font = file.data ? rst_truetype_decode(file, desc, error) : NULL;
    rst_bytes_free(file);
    return font;
}
