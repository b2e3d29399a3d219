// HarfBuzz treats a damaged table as an absent one, and would draw blanks. The checks on opening
// are for a clear error; safety does not rest on them. Layouts are the OpenType specification's.
#include "face.h"

static bool damaged(rst_error *error, const char *part)
{
    return rst_fail(error, RST_ERROR_FORMAT, "the font's %s is damaged or cut short", part);
}

// Big-endian. Zero beyond the end.
static uint32_t number_at(rst_bytes bytes, uint64_t offset, uint32_t size)
{
    uint32_t number = 0;
    for (uint32_t i = 0; i < size && offset + size <= bytes.size; i++)
        number = number << 8 | ((const uint8_t *)bytes.data)[offset + i];
    return number;
}

static bool check_directory(rst_bytes file, rst_error *error)
{
    const uint64_t face =
        number_at(file, 0, 4) == HB_TAG('t', 't', 'c', 'f') ? number_at(file, 12, 4) : 0;
    switch (number_at(file, face, 4)) {
    case 0x10000:
    case HB_TAG('t', 'r', 'u', 'e'):
    case HB_TAG('O', 'T', 'T', 'O'): break;
    case HB_TAG('w', 'O', 'F', 'F'):
    case HB_TAG('w', 'O', 'F', '2'):
        return rst_fail(error, RST_ERROR_UNSUPPORTED,
                        "WOFF fonts are not read; use the .ttf or .otf");
    default: return rst_fail(error, RST_ERROR_FORMAT, "not a TrueType font, nor an OpenType one");
    }
    const uint64_t first = face + 12, end = first + 16 * (uint64_t)number_at(file, face + 4, 2);
    if (end > file.size) return damaged(error, "table directory");
    for (uint64_t record = first; record < end; record += 16)
        if ((uint64_t)number_at(file, record + 8, 4) + number_at(file, record + 12, 4) > file.size)
            return damaged(error, "data");
    return true;
}

// Empty if there is none. The bytes are the file's own, so they outlast the blob.
static rst_bytes table_of(const rsti_face *face, const char *name)
{
    hb_blob_t *blob = hb_face_reference_table(face->file, hb_tag_from_string(name, -1));
    const rst_bytes table = {hb_blob_get_data(blob, NULL), hb_blob_get_length(blob)};
    hb_blob_destroy(blob);
    return table;
}

static bool check_tables(const rsti_face *face, rst_error *error)
{
    static const char *const required[] = {"cmap", "head", "hhea", "hmtx", "maxp"};
    for (size_t i = 0; i < sizeof(required) / sizeof(required[0]); i++)
        if (!table_of(face, required[i]).size)
            return rst_fail(error, RST_ERROR_FORMAT, "the font has no %s table", required[i]);
    if (!table_of(face, "loca").size && !table_of(face, "CFF ").size &&
        !table_of(face, "CFF2").size)
        return rst_fail(error, RST_ERROR_UNSUPPORTED,
                        "the font has no outlines; bitmap fonts are not read");
    if (hb_face_get_upem(face->file) != number_at(table_of(face, "head"), 18, 2))
        return damaged(error, "head table");
    if (!number_at(table_of(face, "hhea"), 34, 2)) return damaged(error, "hhea table");
    if (!hb_face_get_glyph_count(face->file)) return damaged(error, "maxp table");

    hb_set_t *characters = hb_set_create();
    hb_face_collect_unicodes(face->file, characters);
    const bool has_none = hb_set_allocation_successful(characters) && hb_set_is_empty(characters);
    hb_set_destroy(characters);
    return !has_none || rst_fail(error, RST_ERROR_FORMAT,
                                 "the font's cmap table is damaged, or has no map of Unicode");
}

// Text has one glyph for each character, so HarfBuzz is shown no substitutions, and no colours.
static hb_blob_t *shown_table(hb_face_t *shown, hb_tag_t tag, void *file)
{
    (void)shown;
    static const char names[] = "cmapheadhheahmtxmaxplocaglyfCFF CFF2OS/2GDEFGPOSkernkerx";
    for (const char *name = names; *name; name += 4)
        if (hb_tag_from_string(name, 4) == tag) return hb_face_reference_table(file, tag);
    return NULL;
}

bool rsti_face_open(rsti_face *face, rst_bytes file, rst_error *error)
{
    if (!check_directory(file, error)) return false;
    hb_blob_t *blob =
        hb_blob_create(file.data, (unsigned)file.size, HB_MEMORY_MODE_READONLY, NULL, NULL);
    face->file = hb_face_create(blob, 0);
    hb_blob_destroy(blob);
    hb_face_t *shown = hb_face_create_for_tables(shown_table, face->file, NULL);
    face->font = hb_font_create(shown);
    hb_face_destroy(shown);
    face->pair = hb_buffer_create();
    if (face->file == hb_face_get_empty() || hb_font_get_face(face->font) == hb_face_get_empty() ||
        !hb_buffer_pre_allocate(face->pair, 2))
        return rst_fail(error, RST_ERROR_MEMORY, "out of memory");
    if (!check_tables(face, error)) return false;

    // HarfBuzz's own choice of line metrics varies with its version.
    const rst_bytes header = table_of(face, "hhea");
    face->units_per_em = (int32_t)hb_face_get_upem(face->file);
    face->ascent = (int16_t)number_at(header, 4, 2);
    face->line_height =
        face->ascent - (int16_t)number_at(header, 6, 2) + (int16_t)number_at(header, 8, 2);
    return true;
}

void rsti_face_close(rsti_face *face)
{
    hb_buffer_destroy(face->pair);
    hb_font_destroy(face->font);
    hb_face_destroy(face->file);
}

uint32_t rsti_face_glyph(const rsti_face *face, uint32_t code_point)
{
    hb_codepoint_t glyph;
    return code_point && hb_font_get_nominal_glyph(face->font, code_point, &glyph) &&
                   glyph < hb_face_get_glyph_count(face->file)
               ? glyph
               : 0;
}

enum { WORDS = 1, ONE_SCALE = 8, MORE = 0x20, TWO_SCALES = 0x40, MATRIX = 0x80, WIDE = 0x2000 };

static uint32_t component_size(uint32_t flags)
{
    const uint32_t scales = flags & ONE_SCALE ? 1 : flags & TWO_SCALES ? 2 : flags & MATRIX ? 4 : 0;
    return (flags & WORDS ? 8 : 6) + 2 * scales;
}

bool rsti_face_glyph_is_sound(const rsti_face *face, uint32_t glyph)
{
    const rst_bytes places = table_of(face, "loca"), glyphs = table_of(face, "glyf");
    const uint32_t width = number_at(table_of(face, "head"), 50, 2) ? 4 : 2;
    uint32_t parts[RSTI_MAX_GLYPH_PARTS] = {glyph}, count = 1;
    for (uint32_t i = 0; i < count; i++) {
        if (parts[i] >= hb_face_get_glyph_count(face->file)) return false;
        const uint64_t unit = 4 / width, place = (uint64_t)parts[i] * width;
        const uint64_t start = unit * number_at(places, place, width);
        const uint64_t end = unit * number_at(places, place + width, width);
        if (start > end || end > glyphs.size) return false;
        uint32_t flags = number_at(glyphs, start, 2) > INT16_MAX ? MORE : 0;
        for (uint64_t at = start + 10; flags & MORE && at < end; at += component_size(flags)) {
            flags = number_at(glyphs, at, 2);
            // WIDE is reserved, and HarfBuzz reads such a component in a way of its own.
            if (count == RSTI_MAX_GLYPH_PARTS || flags & WIDE) return false;
            parts[count++] = number_at(glyphs, at + 2, 2);
        }
    }
    return true;
}

// How far the second glyph lies from the first. Zero if shaping made other glyphs of them.
static int64_t distance(const rsti_face *face, const uint32_t characters[2], bool is_kerned)
{
    hb_buffer_t *pair = face->pair;
    hb_buffer_clear_contents(pair);
    hb_buffer_add_codepoints(pair, characters, 2, 0, 2);
    hb_buffer_set_direction(pair, HB_DIRECTION_LTR);
    // Or else the locale's language would be taken.
    hb_buffer_set_language(pair, hb_language_from_string("und", -1));
    hb_buffer_guess_segment_properties(pair);
    const hb_feature_t kern = {HB_TAG('k', 'e', 'r', 'n'), is_kerned, HB_FEATURE_GLOBAL_START,
                               HB_FEATURE_GLOBAL_END};
    if (!hb_shape_full(face->font, pair, &kern, 1, (const char *const[]){"ot", NULL}) ||
        hb_buffer_get_length(pair) != 2)
        return 0;
    const hb_glyph_position_t *places = hb_buffer_get_glyph_positions(pair, NULL);
    return (int64_t)places[0].x_advance + places[1].x_offset - places[0].x_offset;
}

// The difference leaves out all else that moves glyphs, such as the placing of accents.
int32_t rsti_face_kerning(const rsti_face *face, uint32_t first, uint32_t second)
{
    if (!first || !second) return 0;
    rsti_kerned_pair *slot = &face->kerned[(first * 97 + second) % RSTI_KERNING_SLOTS];
    if (slot->first != first || slot->second != second) {
        const uint32_t characters[] = {first, second};
        const int64_t amount = distance(face, characters, true) - distance(face, characters, false);
        *slot = (rsti_kerned_pair){first, second, (int32_t)amount};
    }
    return slot->amount;
}
