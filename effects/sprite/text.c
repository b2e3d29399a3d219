// Fonts, and laying text out.
#include "atlas.h"

#include <math.h>

enum { REPLACEMENT_CHARACTER = 0xFFFD, BYTE_ORDER_MARK = 0xFEFF, SPACES_PER_TAB = 4 };

struct rst_font {
    rst_glyph_source source;
    rsti_atlas atlas;
};

float rst_font_desc_size(const rst_font_desc *desc, rst_error *error)
{
    const float size = desc && desc->size != 0 ? desc->size : 16;
    if (size >= RST_MIN_FONT_SIZE && size <= RST_MAX_FONT_SIZE) return size;
    rst_fail(error, RST_ERROR_ARGUMENT, "font: size is outside %d to %d", RST_MIN_FONT_SIZE,
             RST_MAX_FONT_SIZE);
    return 0;
}

static bool check_source(const rst_glyph_source *source, rst_error *error)
{
    if (!source->find || !source->advance || !source->render)
        return rst_fail(error, RST_ERROR_ARGUMENT, "glyph source: find, advance or render is NULL");
    return (source->line_height > 0 && source->line_height <= RST_MAX_IMAGE_SIZE &&
            fabsf(source->ascent) <= RST_MAX_IMAGE_SIZE) ||
           rst_fail(error, RST_ERROR_ARGUMENT,
                    "glyph source: line_height or ascent is out of range");
}

rst_font *rst_font_create_from_source(const rst_glyph_source *source,
                                      const rst_allocator *allocator, rst_error *error)
{
    rst_font *font =
        check_source(source, error) ? rst_allocate(allocator, 1, sizeof(*font), error) : NULL;
    if (!font) {
        if (source->destroy) source->destroy(source->user);
        return NULL;
    }
    // Room for about all of ASCII on a page.
    int32_t page_size = 256;
    while (page_size < 2048 && (float)page_size < 6 * source->line_height)
        page_size *= 2;
    *font = (rst_font){*source, {allocator ? *allocator : (rst_allocator){0}, page_size}};
    return font;
}

void rst_font_destroy(rst_font *font)
{
    if (!font) return;
    const rst_allocator allocator = font->atlas.allocator;
    if (font->source.destroy) font->source.destroy(font->source.user);
    rsti_atlas_free(&font->atlas);
    rst_free(&allocator, font);
}

// Decodes one character and steps over it. Each longest start of a sequence that goes wrong is one
// replacement character, as the Unicode Standard's section 3.9 recommends.
static uint32_t next_code_point(const char **text)
{
    const uint8_t lead = (uint8_t) * (*text)++;
    if (lead < 0x80) return lead;
    if (lead < 0xC2 || lead > 0xF4) return REPLACEMENT_CHARACTER;
    int remaining = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    uint32_t code_point = lead & (0x3Fu >> remaining);
    uint8_t lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    uint8_t highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    for (; remaining > 0; remaining--, (*text)++, lowest = 0x80, highest = 0xBF) {
        const uint8_t byte = (uint8_t) * *text;
        if (byte < lowest || byte > highest) return REPLACEMENT_CHARACTER;
        code_point = code_point << 6 | (byte & 0x3Fu);
    }
    return code_point;
}

static bool is_ignored(uint32_t code_point)
{
    return code_point < ' ' || (code_point >= 0x7F && code_point < 0xA0) ||
           code_point == BYTE_ORDER_MARK;
}

// Every step is rounded, so that a word looks the same, and sharp, wherever it stands.
static float whole_pixels(float distance)
{
    return floorf(distance + 0.5f);
}

typedef struct text_cursor {
    const rst_glyph_source *source;
    const char *rest;
    uint32_t glyph;
    bool follows_glyph;
    rst_vec2 pen; // Where `glyph` starts; y is the top of its line.
    float end;    // Where it ends.
    float widest;
} text_cursor;

// Moves to the next glyph; false at the end of the text.
static bool next_glyph(text_cursor *cursor)
{
    const rst_glyph_source *source = cursor->source;
    for (;;) {
        if (cursor->end > cursor->widest) cursor->widest = cursor->end;
        if (!*cursor->rest) return false;
        const uint32_t code_point = next_code_point(&cursor->rest);
        if (code_point == '\n') {
            cursor->pen.y += whole_pixels(source->line_height);
            cursor->end = 0;
            cursor->follows_glyph = false;
        } else if (code_point == '\t') {
            const float space = source->advance(source->user, source->find(source->user, ' '));
            const float tab = SPACES_PER_TAB * whole_pixels(space);
            if (tab > 0) cursor->end = (floorf(cursor->end / tab) + 1) * tab;
            cursor->follows_glyph = false;
        } else if (!is_ignored(code_point)) {
            const uint32_t glyph = source->find(source->user, code_point);
            cursor->pen.x = cursor->end;
            if (cursor->follows_glyph && source->kerning)
                cursor->pen.x += whole_pixels(source->kerning(source->user, cursor->glyph, glyph));
            cursor->end = cursor->pen.x + whole_pixels(source->advance(source->user, glyph));
            cursor->glyph = glyph;
            cursor->follows_glyph = true;
            return true;
        }
    }
}

rst_vec2 rst_font_measure(const rst_font *font, const char *text)
{
    if (!font || !text || !*text) return (rst_vec2){0, 0};
    const rst_float_mode mode = rst_float_mode_enter();
    text_cursor cursor = {&font->source, text};
    while (next_glyph(&cursor))
        continue;
    const rst_vec2 size = {cursor.widest, cursor.pen.y + whole_pixels(font->source.line_height)};
    rst_float_mode_leave(mode);
    return size;
}

rst_text rst_text_at(rst_font *font, const char *string, rst_vec2 position, rst_color color)
{
    return (rst_text){
        .font = font, .string = string, .position = position, .scale = {1, 1}, .color = color};
}

static const rsti_stored_glyph *stored_glyph(rst_font *font, uint32_t glyph, rst_error *error)
{
    const rsti_stored_glyph *stored = rsti_atlas_find(&font->atlas, glyph);
    if (stored) return stored;
    rst_glyph_image image = {0};
    rst_fail(error, RST_ERROR_FORMAT, "glyph %u could not be rendered", (unsigned)glyph);
    if (!font->source.render(font->source.user, glyph, &image, error)) return NULL;
    return rsti_atlas_add(&font->atlas, glyph, &image, error);
}

// Changing a page that recorded draws rely on copies it. So when one glyph is new, all that the
// rest of the text needs are stored before any more is drawn. A failure comes up again in its turn.
static const rsti_stored_glyph *store_ahead(rst_font *font, text_cursor cursor, rst_error *error)
{
    const uint32_t first = cursor.glyph;
    if (!stored_glyph(font, first, error)) return NULL;
    while (next_glyph(&cursor) && stored_glyph(font, cursor.glyph, error))
        continue;
    return rsti_atlas_find(&font->atlas, first);
}

static void submit_glyphs(rst_sprite_batch *batch, const rst_text *text)
{
    rst_sprite sprite = {.position = text->position,
                         .scale = text->scale,
                         .rotation = text->rotation,
                         .layer_depth = text->layer_depth,
                         .tint = text->color,
                         .flip_horizontally = text->flip_horizontally,
                         .flip_vertically = text->flip_vertically};
    const rst_vec2 origin = {whole_pixels(text->origin.x), whole_pixels(text->origin.y)};
    const float ascent = whole_pixels(text->font->source.ascent);
    const rst_vec2 size = text->flip_horizontally || text->flip_vertically
                              ? rst_font_measure(text->font, text->string)
                              : (rst_vec2){0, 0};
    rst_error error = {0};
    for (text_cursor cursor = {&text->font->source, text->string}; next_glyph(&cursor);) {
        const rsti_stored_glyph *stored = rsti_atlas_find(&text->font->atlas, cursor.glyph);
        if (!stored) stored = store_ahead(text->font, cursor, &error);
        if (!stored) {
            rst_reject_draw(rst_sprite_batch_context(batch), error.code, "text: %s", error.message);
            return;
        }
        if (!stored->page) continue;
        sprite.texture = stored->page;
        sprite.source = stored->source;
        rst_vec2 corner = {cursor.pen.x + (float)stored->offset.x,
                           cursor.pen.y + ascent + (float)stored->offset.y};
        if (text->flip_horizontally) corner.x = size.x - corner.x - (float)stored->source.width;
        if (text->flip_vertically) corner.y = size.y - corner.y - (float)stored->source.height;
        sprite.origin = (rst_vec2){origin.x - corner.x, origin.y - corner.y};
        rst_sprite_batch_draw(batch, sprite);
    }
}

void rst_sprite_batch_draw_text(rst_sprite_batch *batch, rst_text text)
{
    if (!text.font || !text.string) {
        rst_reject_draw(rst_sprite_batch_context(batch), RST_ERROR_ARGUMENT, "text: %s is NULL",
                        text.font ? "string" : "font");
        return;
    }
    const rst_float_mode mode = rst_float_mode_enter();
    submit_glyphs(batch, &text);
    rst_float_mode_leave(mode);
}
