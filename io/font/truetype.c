// Glyphs from a font file. HarfBuzz gives the outlines and stb_truetype fills them, so that no
// pixel depends on HarfBuzz's version. stb_truetype never sees the file, which it would trust.
#include "face.h"

#include <rastrum/image_file.h>
#include <rastrum/truetype.h>
#include <rastrum/vector.h>

#include <math.h>
#include <string.h>

#if !HB_VERSION_ATLEAST(7, 0, 0)
#define hb_font_draw_glyph hb_font_get_glyph_shape
#endif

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

enum { MAX_SEGMENTS = 16384 };

typedef struct truetype_face {
    rst_allocator allocator;
    rsti_face face;
    rsti_kerned_pair kerned[RSTI_KERNING_SLOTS];
    hb_draw_funcs_t *pen;
    float scale;

    // Of the glyph in hand.
    stbtt_vertex *outline;
    size_t segment_count, segment_capacity;
    uint8_t *coverage;
    size_t coverage_capacity;
    bool out_of_memory;

    uint8_t bytes[];
} truetype_face;

static void *allocate_for_stb(void *user, size_t size)
{
    truetype_face *face = user;
    void *memory = rst_allocate(&face->allocator, 1, size, NULL);
    face->out_of_memory |= !memory;
    return memory;
}

static void free_for_stb(void *user, void *memory)
{
    rst_free(&((truetype_face *)user)->allocator, memory);
}

// Kerning is found by shaping characters, so they are the source's numbers. Zero is the missing
// one.
static uint32_t find(const void *user, uint32_t code_point)
{
    const truetype_face *face = user;
    return rsti_face_glyph(&face->face, code_point) ? code_point : 0;
}

static float advance(const void *user, uint32_t character)
{
    const truetype_face *face = user;
    const uint32_t glyph = rsti_face_glyph(&face->face, character);
    return (float)hb_font_get_glyph_h_advance(face->face.font, glyph) * face->scale;
}

static float kerning(const void *user, uint32_t character, uint32_t next)
{
    const truetype_face *face = user;
    return (float)rsti_face_kerning(&face->face, character, next) * face->scale;
}

// Halves round down, as the points that TrueType implies between two control points usually do.
static int16_t whole_units(float coordinate)
{
    return (int16_t)fmaxf(INT16_MIN, fminf(ceilf(coordinate - 0.5f), INT16_MAX));
}

// A segment repeats its end in place of the control points that it lacks.
static void add_segment(truetype_face *face, uint8_t type, rst_vec2 first, rst_vec2 second,
                        rst_vec2 end)
{
    if (face->segment_count++ >= MAX_SEGMENTS || face->out_of_memory) return;
    stbtt_vertex *outline = rst_reserve(&face->allocator, face->outline, &face->segment_capacity,
                                        face->segment_count, sizeof *outline, NULL);
    face->out_of_memory = !outline;
    if (!outline) return;
    face->outline = outline;
    outline[face->segment_count - 1] = (stbtt_vertex){whole_units(end.x),
                                                      whole_units(end.y),
                                                      whole_units(first.x),
                                                      whole_units(first.y),
                                                      whole_units(second.x),
                                                      whole_units(second.y),
                                                      type};
}

static void move_to(hb_draw_funcs_t *pen, void *face, hb_draw_state_t *state, float x, float y,
                    void *user)
{
    (void)pen, (void)state, (void)user;
    const rst_vec2 end = {x, y};
    add_segment(face, STBTT_vmove, end, end, end);
}

static void line_to(hb_draw_funcs_t *pen, void *face, hb_draw_state_t *state, float x, float y,
                    void *user)
{
    (void)pen, (void)state, (void)user;
    const rst_vec2 end = {x, y};
    add_segment(face, STBTT_vline, end, end, end);
}

static void quadratic_to(hb_draw_funcs_t *pen, void *face, hb_draw_state_t *state, float control_x,
                         float control_y, float x, float y, void *user)
{
    (void)pen, (void)state, (void)user;
    const rst_vec2 end = {x, y};
    add_segment(face, STBTT_vcurve, (rst_vec2){control_x, control_y}, end, end);
}

static void cubic_to(hb_draw_funcs_t *pen, void *face, hb_draw_state_t *state, float first_x,
                     float first_y, float second_x, float second_y, float x, float y, void *user)
{
    (void)pen, (void)state, (void)user;
    add_segment(face, STBTT_vcubic, (rst_vec2){first_x, first_y}, (rst_vec2){second_x, second_y},
                (rst_vec2){x, y});
}

// From the outline itself, since the box that the file states may be wrong.
static rst_rect pixel_box(const stbtt_vertex *vertices, int count, float scale)
{
    rst_vec2 low = {vertices[0].x, vertices[0].y}, high = low;
    for (const stbtt_vertex *v = vertices; v < vertices + count; v++) {
        const rst_vec2 points[] = {{v->x, v->y}, {v->cx, v->cy}, {v->cx1, v->cy1}};
        for (int i = 0; i < 3; i++) {
            low = rst_vec2_min(low, points[i]);
            high = rst_vec2_max(high, points[i]);
        }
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

// HarfBuzz silently draws nothing of a glyph that it cannot parse, so a blank must also be one by
// its stated box.
static bool trace(truetype_face *face, uint32_t glyph)
{
    face->segment_count = 0;
    if (!rsti_face_glyph_is_sound(&face->face, glyph)) return false;
    hb_font_draw_glyph(face->face.font, glyph, face->pen, face);
    if (face->segment_count) return face->segment_count <= MAX_SEGMENTS;
    hb_glyph_extents_t box;
    return hb_font_get_glyph_extents(face->face.font, glyph, &box) && (!box.width || !box.height);
}

static bool render(void *user, uint32_t character, rst_glyph_image *image, rst_error *error)
{
    truetype_face *face = user;
    const uint32_t glyph = rsti_face_glyph(&face->face, character);
    face->out_of_memory = false;
    if (!trace(face, glyph))
        return rst_fail(error, RST_ERROR_FORMAT,
                        "the font's glyph %u is damaged, or has over %d parts or %d segments",
                        (unsigned)glyph, RSTI_MAX_GLYPH_PARTS, MAX_SEGMENTS);
    if (face->segment_count && !face->out_of_memory)
        rasterize(face, face->outline, (int)face->segment_count, image);
    return !face->out_of_memory || rst_fail(error, RST_ERROR_MEMORY, "out of memory");
}

static void destroy(void *user)
{
    truetype_face *face = user;
    const rst_allocator allocator = face->allocator;
    hb_draw_funcs_destroy(face->pen);
    rsti_face_close(&face->face);
    rst_free(&allocator, face->outline);
    rst_free(&allocator, face->coverage);
    rst_free(&allocator, face);
}

static bool make_pen(truetype_face *face, rst_error *error)
{
    face->pen = hb_draw_funcs_create();
    if (hb_draw_funcs_is_immutable(face->pen))
        return rst_fail(error, RST_ERROR_MEMORY, "out of memory");
    hb_draw_funcs_set_move_to_func(face->pen, move_to, NULL, NULL);
    hb_draw_funcs_set_line_to_func(face->pen, line_to, NULL, NULL);
    hb_draw_funcs_set_quadratic_to_func(face->pen, quadratic_to, NULL, NULL);
    hb_draw_funcs_set_cubic_to_func(face->pen, cubic_to, NULL, NULL);
    return true;
}

static rst_font *create(rst_bytes file, float size, rst_allocator allocator, rst_error *error)
{
    truetype_face *face = rst_allocate(&allocator, 1, sizeof(*face) + file.size, error);
    if (!face) return NULL;
    *face = (truetype_face){allocator, {.kerned = face->kerned}};
    file.data = memcpy(face->bytes, file.data, file.size);
    if (!rsti_face_open(&face->face, file, error) || !make_pen(face, error)) {
        destroy(face);
        return NULL;
    }
    face->scale = size / (float)face->face.units_per_em;
    const rst_glyph_source source = {.ascent = (float)face->face.ascent * face->scale,
                                     .line_height = (float)face->face.line_height * face->scale,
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
