// The layouts are those of the OpenType specification.
#include "truetype_check.h"

#include <string.h>

enum { MAX_KERNING_TABLES = 4096, MAX_GLYPH_PARTS = 64, MAX_GLYPH_POINTS = 16384 };

static uint32_t read16(const rsti_font_file *file, uint32_t offset)
{
    return (uint32_t)file->data[offset] << 8 | file->data[offset + 1];
}

static uint32_t read32(const rsti_font_file *file, uint32_t offset)
{
    return read16(file, offset) << 16 | read16(file, offset + 2);
}

static bool has_tag(const rsti_font_file *file, uint32_t offset, const char tag[4])
{
    return memcmp(file->data + offset, tag, 4) == 0;
}

static bool holds(const rsti_font_file *file, uint64_t offset, uint64_t size)
{
    return offset + size <= file->size;
}

static bool damaged(rst_error *error, const char *part)
{
    return rst_fail(error, RST_ERROR_FORMAT, "the font's %s is damaged or cut short", part);
}

// Zero if there is none.
static uint32_t find_table(const rsti_font_file *file, const char tag[4])
{
    for (uint32_t i = 0; i < read16(file, file->face + 4); i++)
        if (has_tag(file, file->face + 12 + 16 * i, tag))
            return read32(file, file->face + 12 + 16 * i + 8);
    return 0;
}

static bool check_directory(rsti_font_file *file, rst_error *error)
{
    file->face = has_tag(file, 0, "ttcf") ? read32(file, 12) : 0;
    if (!holds(file, file->face, 0)) return damaged(error, "list of faces");
    if (has_tag(file, file->face, "OTTO"))
        return rst_fail(error, RST_ERROR_UNSUPPORTED,
                        "the font has PostScript outlines; only TrueType ones are read");
    if (has_tag(file, 0, "wOFF") || has_tag(file, 0, "wOF2"))
        return rst_fail(error, RST_ERROR_UNSUPPORTED, "WOFF fonts are not read; use the .ttf");
    if (read32(file, file->face) != 0x10000 && !has_tag(file, file->face, "true"))
        return rst_fail(error, RST_ERROR_FORMAT, "not a TrueType font");

    const uint32_t count = read16(file, file->face + 4), first = file->face + 12;
    if (!holds(file, first, 16 * count)) return damaged(error, "table directory");
    for (uint32_t record = first; record < first + 16 * count; record += 16)
        if (!holds(file, read32(file, record + 8), read32(file, record + 12)))
            return damaged(error, "data");

    static const char *const required[] = {"cmap", "glyf", "head", "hhea", "hmtx", "loca", "maxp"};
    for (size_t i = 0; i < sizeof(required) / sizeof(required[0]); i++)
        if (!find_table(file, required[i]))
            return rst_fail(error, RST_ERROR_FORMAT, "the font has no %s table", required[i]);
    return true;
}

// A matrix of class pairs is the one part of GPOS that can outreach the padding.
static bool check_kerning(const rsti_font_file *file, uint32_t gpos)
{
    const uint32_t list = gpos + read16(file, gpos + 8), pair_adjustment = 2, by_class = 2;
    uint32_t visited = 0;
    for (uint32_t i = 0; i < read16(file, list); i++) {
        const uint32_t lookup = list + read16(file, list + 2 + 2 * i);
        const uint32_t count =
            read16(file, lookup) == pair_adjustment ? read16(file, lookup + 4) : 0;
        visited += count;
        if (visited > MAX_KERNING_TABLES) return false;
        for (uint32_t j = 0; j < count; j++) {
            const uint32_t table = lookup + read16(file, lookup + 6 + 2 * j);
            const uint64_t pairs = (uint64_t)read16(file, table + 12) * read16(file, table + 14);
            if (read16(file, table) == by_class && read16(file, table + 4) != 0 &&
                !holds(file, table, 2 * pairs))
                return false;
        }
    }
    return true;
}

bool rsti_check_font(rsti_font_file *file, rst_error *error)
{
    if (!check_directory(file, error)) return false;
    const uint32_t head = find_table(file, "head"), gpos = find_table(file, "GPOS");
    const uint32_t units_per_em = read16(file, head + 18), offset_format = read16(file, head + 50);
    if (units_per_em < 16 || offset_format > 1) return damaged(error, "head table");
    if (read16(file, find_table(file, "hhea") + 34) == 0) return damaged(error, "hhea table");
    if (gpos && !check_kerning(file, gpos)) return damaged(error, "GPOS table");
    file->loca = find_table(file, "loca");
    file->glyf = find_table(file, "glyf");
    file->glyph_count = read16(file, find_table(file, "maxp") + 4);
    file->long_offsets = offset_format == 1;
    return file->glyph_count > 0 || damaged(error, "maxp table");
}

bool rsti_check_character_map(const rsti_font_file *file, uint32_t offset, rst_error *error)
{
    if (!holds(file, offset, 4)) return damaged(error, "cmap table");
    const uint32_t format = read16(file, offset);
    switch (format) {
    case 0:
    case 6: return true;
    case 4: return read16(file, offset + 10) < 16 || damaged(error, "cmap table");
    case 12:
    case 13:
        return holds(file, offset + 16, 12 * (uint64_t)read32(file, offset + 12)) ||
               damaged(error, "cmap table");
    default:
        return rst_fail(error, RST_ERROR_UNSUPPORTED, "the font's cmap has format %u",
                        (unsigned)format);
    }
}

static uint64_t glyph_offset(const rsti_font_file *file, uint32_t glyph)
{
    return (uint64_t)file->glyf + (file->long_offsets ? read32(file, file->loca + 4 * glyph)
                                                      : 2 * read16(file, file->loca + 2 * glyph));
}

static uint32_t component_size(uint32_t flags)
{
    enum { WORDS = 1, OFFSETS = 2, ONE_SCALE = 8, TWO_SCALES = 0x40, MATRIX = 0x80 };
    // stb_truetype does not step over the arguments of a component that is placed by points.
    const uint32_t arguments = !(flags & OFFSETS) ? 0 : flags & WORDS ? 4 : 2;
    return 4 + arguments +
           (flags & ONE_SCALE    ? 2
            : flags & TWO_SCALES ? 4
            : flags & MATRIX     ? 8
                                 : 0);
}

// Counting the parts of a compound glyph also ends any cycle among them.
static bool outline_is_sound(const rsti_font_file *file, uint32_t glyph)
{
    enum { MORE_COMPONENTS = 0x20 };
    uint32_t parts[MAX_GLYPH_PARTS] = {glyph}, part_count = 1, points = 0;
    for (uint32_t i = 0; i < part_count; i++) {
        if (parts[i] >= file->glyph_count) return false;
        const uint64_t start = glyph_offset(file, parts[i]);
        if (start == glyph_offset(file, parts[i] + 1)) continue;
        if (!holds(file, start, 10)) return false;
        const uint32_t contours = read16(file, (uint32_t)start);
        uint32_t at = (uint32_t)start + 10;
        if (contours > 0 && contours <= INT16_MAX)
            points += 1 + read16(file, at + 2 * (contours - 1)) + contours;
        for (bool more = contours > INT16_MAX; more; at += component_size(read16(file, at))) {
            if (part_count == MAX_GLYPH_PARTS) return false;
            parts[part_count++] = read16(file, at + 2);
            more = read16(file, at) & MORE_COMPONENTS;
        }
    }
    return points <= MAX_GLYPH_POINTS;
}

bool rsti_check_glyph(const rsti_font_file *file, uint32_t glyph, rst_error *error)
{
    return outline_is_sound(file, glyph) ||
           rst_fail(error, RST_ERROR_FORMAT,
                    "the font's glyph %u is damaged, or has over %d parts or %d points",
                    (unsigned)glyph, MAX_GLYPH_PARTS, MAX_GLYPH_POINTS);
}
