// STL, binary and ASCII. Stored normals are so often zero or wrong that the corners alone count.
#include "io/model/draft.h"
#include "io/model/far_out.h"
#include "io/model/readers.h"
#include "io/model/text.h"

#include <inttypes.h>
#include <math.h>

enum {
    COUNT_OFFSET = 80,
    HEADER_SIZE = 84,
    FACET_SIZE = 50,
    CORNERS_OFFSET = 12,
    CORNERS_SIZE = 36,
    SPARE_WORD_OFFSET = 48,
    FACETS_PER_READ = 512, // They stay in the first-level cache until they are copied.
    FACETS_PER_JOB = 128 * FACETS_PER_READ,
    TEXT_PER_JOB = 1 << 19,
};

typedef struct text_piece {
    rsti_text text;
    rsti_array corners;
} text_piece;

typedef struct stl_reader {
    rsti_loader *loader;
    const rsti_source *source;
    rsti_draft draft;
    const uint8_t *object_color; // In the header, if the file has colours.
    uint16_t *facet_colors;
    rsti_text text;
    text_piece *pieces;
    size_t piece_count;
} stl_reader;

bool rsti_fits_binary_stl(rst_bytes start, size_t file_size)
{
    return start.size > HEADER_SIZE &&
           HEADER_SIZE +
                   (uint64_t)rsti_load32((const uint8_t *)start.data + COUNT_OFFSET) * FACET_SIZE ==
               file_size;
}

// Text has no bytes below a tab, while a facet count and the floats after it always do.
static bool is_text(rst_bytes start, size_t file_size)
{
    if (rsti_fits_binary_stl(start, file_size)) return false;
    if (rsti_is_utf16(start)) return true;
    const uint8_t *bytes = start.data;
    for (size_t i = COUNT_OFFSET; i < start.size; i++)
        if (bytes[i] < '\t') return false;
    rsti_text text = rsti_text_of(start);
    rsti_skip_blanks(&text);
    return start.size >= HEADER_SIZE || rsti_starts_with(text, "solid");
}

static bool claim_facets(stl_reader *r, uint64_t count)
{
    rsti_draft_add_floats(&r->draft, RST_POSITION, 3);
    return rsti_claim_primitives(r->loader, count, 1) &&
           rsti_claim_geometry(r->loader, count, CORNERS_SIZE) &&
           rsti_draft_allocate_vertices(r->loader->allocator, &r->draft, (size_t)count * 3,
                                        r->loader->error);
}

// Adding one to an exponent of all ones carries into the sign bit. Returns whether all are finite.
static bool copy_corners(float *coordinates, const uint8_t *facets, size_t count)
{
    typedef uint32_t words __attribute__((vector_size(16)));
    words carries = {0};
    for (size_t i = 0; i < count; i++) {
        const uint8_t *corners = facets + i * FACET_SIZE + CORNERS_OFFSET;
        memcpy(&coordinates[9 * i], corners, CORNERS_SIZE);
        // The last four of the nine overlap the middle four.
        words bits[3];
        memcpy(&bits[0], corners, sizeof *bits);
        memcpy(&bits[1], corners + sizeof *bits, sizeof *bits);
        memcpy(&bits[2], corners + CORNERS_SIZE - sizeof *bits, sizeof *bits);
        carries |= ((bits[0] & 0x7F800000) + 0x00800000) | ((bits[1] & 0x7F800000) + 0x00800000) |
                   ((bits[2] & 0x7F800000) + 0x00800000);
    }
    return !((carries[0] | carries[1] | carries[2] | carries[3]) >> 31);
}

static bool read_facets(void *data, size_t job, rst_error *error)
{
    const stl_reader *r = data;
    const size_t end = rsti_min((job + 1) * FACETS_PER_JOB, r->draft.vertex_count / 3);
    uint8_t facets[FACETS_PER_READ * FACET_SIZE];
    for (size_t first = job * FACETS_PER_JOB; first < end; first += FACETS_PER_READ) {
        const size_t count = rsti_min(end - first, FACETS_PER_READ);
        float *coordinates = rsti_draft_at(&r->draft, first * 3, RST_POSITION);
        if (!rsti_source_read(r->source, HEADER_SIZE + first * FACET_SIZE, count * FACET_SIZE,
                              facets, error))
            return false;
        for (size_t i = 0; r->facet_colors && i < count; i++) {
            const uint8_t *word = facets + i * FACET_SIZE + SPARE_WORD_OFFSET;
            r->facet_colors[first + i] = (uint16_t)(word[0] | word[1] << 8);
        }
        if (copy_corners(coordinates, facets, count)) continue;
        size_t bad = 0;
        while (isfinite(coordinates[bad]))
            bad++;
        return rsti_refuse(error, "facet %zu: a coordinate is not finite", first + bad / 9 + 1);
    }
    return true;
}

// Programs keep a colour in each facet's spare word in opposite orders, or other data altogether.
// Only Materialise's convention announces itself, by this mark and an RGBA colour in the header.
static const uint8_t *find_object_color(const uint8_t *header)
{
    static const char mark[] = "COLOR=";
    for (size_t at = 0; at + strlen(mark) + sizeof(rst_color) <= COUNT_OFFSET; at++)
        if (memcmp(header + at, mark, strlen(mark)) == 0) return header + at + strlen(mark);
    return NULL;
}

// Five bits each, from red upward; the top bit asks for the object's colour instead.
static rst_color facet_color(const stl_reader *r, size_t facet)
{
    const uint32_t word = r->facet_colors[facet];
    uint8_t levels[3];
    for (uint32_t i = 0; i < 3; i++)
        levels[i] =
            word >> 15 ? r->object_color[i] : (uint8_t)(((word >> 5 * i & 31) * 255 + 15) / 31);
    return (rst_color){levels[0], levels[1], levels[2], 255};
}

// Exporters write the mark even for a model without colours, and leave all its facets black or
// grey.
static bool has_varied_colors(const stl_reader *r)
{
    for (size_t i = 1; r->facet_colors && i < r->draft.vertex_count / 3; i++)
        if (r->facet_colors[i] != r->facet_colors[0] &&
            !(r->facet_colors[i] & r->facet_colors[0] & 0x8000))
            return true;
    return false;
}

static bool add_colors(stl_reader *r)
{
    rsti_loader *loader = r->loader;
    const size_t count = r->draft.vertex_count;
    rsti_draft colored = {.layout = r->draft.layout};
    rsti_draft_add_color(&colored);
    if (!rsti_claim_geometry(loader, count, sizeof(rst_color)) ||
        !rsti_draft_allocate_vertices(loader->allocator, &colored, count, loader->error))
        return false;
    for (size_t i = 0; i < count; i++) {
        memcpy(rsti_draft_at(&colored, i, RST_POSITION), rsti_draft_at(&r->draft, i, RST_POSITION),
               sizeof(rst_vec3));
        *(rst_color *)rsti_draft_at(&colored, i, RST_COLOR) = facet_color(r, i / 3);
    }
    rsti_draft_free(loader->allocator, &r->draft);
    r->draft = colored;
    return true;
}

// Text, or most anything else, makes floats of absurd sizes.
static bool looks_like_facet(const uint8_t facet[FACET_SIZE])
{
    enum { EXPONENT_OF_ONE = 127 };
    bool has_size = false;
    for (size_t at = CORNERS_OFFSET; at < SPARE_WORD_OFFSET; at += 4) {
        const uint32_t exponent = rsti_load32(facet + at) >> 23 & 0xFF;
        if (exponent > EXPONENT_OF_ONE + 40) return false;
        has_size |= exponent > EXPONENT_OF_ONE - 40;
    }
    return has_size && memcmp(facet + CORNERS_OFFSET, facet + CORNERS_OFFSET + 12, 24) != 0;
}

// A writer that streams cannot go back to fill in the count, and one that appends may forget to.
// Others put padding or data of their own after the facets.
static bool correct_count(const stl_reader *r, uint64_t *count)
{
    const size_t room = r->source->size - HEADER_SIZE, present = room / FACET_SIZE;
    const bool is_whole = room % FACET_SIZE == 0;
    if (*count == 0 && is_whole) *count = present;
    if (*count >= present) return true;
    uint8_t ends[2][FACET_SIZE];
    for (size_t i = 0; i < 2; i++)
        if (!rsti_source_read(r->source,
                              HEADER_SIZE + (i ? present - 1 : (size_t)*count) * FACET_SIZE,
                              FACET_SIZE, ends[i], r->loader->error))
            return false;
    if (!looks_like_facet(ends[0]) && !looks_like_facet(ends[1])) return true;
    if (!is_whole) {
        rsti_warn(r->loader,
                  "the file may have more facets than its header counts; they are left out");
        return true;
    }
    rsti_remark(r->loader, "the header counts %" PRIu64 " facets, but all %zu are read", *count,
                present);
    *count = present;
    return true;
}

static bool read_binary(stl_reader *r, const uint8_t *header)
{
    rsti_loader *loader = r->loader;
    if (r->source->size < HEADER_SIZE)
        return rsti_refuse(loader->error, "truncated: too short for the header of a binary STL");
    const size_t present = (r->source->size - HEADER_SIZE) / FACET_SIZE;
    uint64_t count = rsti_load32(header + COUNT_OFFSET);
    if (!correct_count(r, &count)) return false;
    if (count > present)
        return rsti_refuse(loader->error, "truncated: the file ends inside facet %zu of %" PRIu64,
                           present + 1, count);
    if (!claim_facets(r, count)) return false;
    r->object_color = find_object_color(header);
    if (r->object_color) {
        r->facet_colors = rsti_scratch(loader, (size_t)count, sizeof *r->facet_colors);
        if (!r->facet_colors) return false;
    }
    if (!rsti_run_jobs(loader, (size_t)(count + FACETS_PER_JOB - 1) / FACETS_PER_JOB, read_facets,
                       r))
        return false;
    if (rsti_move_origin(loader->scene, rsti_draft_positions(&r->draft), 3)) {
        float *coordinates = rsti_draft_at(&r->draft, 0, RST_POSITION);
        for (size_t i = 0; i < r->draft.vertex_count * 3; i++)
            coordinates[i] = (float)(coordinates[i] - loader->scene->origin[i % 3]);
    }
    return !has_varied_colors(r) || add_colors(r);
}

static inline bool take_keyword(rsti_text *text, const char *keyword)
{
    rsti_skip_blanks(text);
    if (!rsti_starts_with(*text, keyword)) return false;
    const rsti_text rest = {text->at + strlen(keyword), text->end};
    if (!rsti_at_boundary(rest)) return false;
    *text = rest;
    return true;
}

// Writers differ on which keywords are one word, and which two.
static inline bool take_keywords(rsti_text *text, const char *first, const char *second)
{
    rsti_skip_blanks(text);
    if (!rsti_starts_with(*text, first)) return false;
    rsti_text rest = {text->at + strlen(first), text->end};
    if (!take_keyword(&rest, second)) return false;
    *text = rest;
    return true;
}

static bool read_text_facet(const stl_reader *r, rsti_text *text, rst_vec3 corners[3],
                            rst_error *error)
{
    const char *start = r->text.at;
    if (take_keyword(text, "normal"))
        for (int i = 0; i < 3 && rsti_skip_blanks(text) && !rsti_starts_with(*text, "outer"); i++)
            rsti_next_word(text);
    if (!take_keywords(text, "outer", "loop"))
        return rsti_refuse_word(error, start, *text, "\"outer loop\"");
    for (int i = 0; i < 3; i++) {
        if (!take_keyword(text, "vertex"))
            return rsti_refuse_word(error, start, *text, "\"vertex\"");
        if (!rsti_next_position(text, start, r->loader->scene->origin, &corners[i], error))
            return false;
    }
    if (!take_keywords(text, "end", "loop"))
        return rsti_refuse_word(error, start, *text, "\"endloop\"");
    return take_keywords(text, "end", "facet") ||
           rsti_refuse_word(error, start, *text, "\"endfacet\"");
}

// A name runs to the end of its line, unless the whole file is one line.
static void skip_name(rsti_text *text)
{
    while (text->at < text->end && *text->at != '\n' && *text->at != '\r') {
        rsti_text ahead = *text;
        if (rsti_starts_with(ahead, "facet") && take_keyword(&ahead, "facet") &&
            take_keyword(&ahead, "normal"))
            return;
        text->at++;
    }
}

static bool read_text_piece(void *data, size_t index, rst_error *error)
{
    const stl_reader *r = data;
    text_piece *piece = &r->pieces[index];
    piece->corners.count = 0;
    for (rsti_text text = piece->text; rsti_skip_blanks(&text);) {
        if (take_keyword(&text, "facet")) {
            rst_vec3 *corners =
                rsti_array_extend(r->loader->allocator, &piece->corners, 3, sizeof *corners, error);
            if (!corners || !read_text_facet(r, &text, corners, error)) return false;
        } else if (rsti_starts_with(text, "solid") || rsti_starts_with(text, "endsolid") ||
                   take_keyword(&text, "end") || take_keyword(&text, "color") || *text.at == '#') {
            skip_name(&text);
        } else {
            return rsti_refuse_word(error, r->text.at, text, "\"facet\"");
        }
    }
    return true;
}

static bool cut_after_facets(stl_reader *r)
{
    r->pieces = rsti_scratch(r->loader, rsti_length(r->text) / TEXT_PER_JOB + 1, sizeof *r->pieces);
    if (!r->pieces) return false;
    for (rsti_text rest = r->text; rsti_length(rest);) {
        const char *start = rest.at;
        rest.at += rsti_min(rsti_length(rest), TEXT_PER_JOB);
        do
            rsti_next_line(&rest);
        while (rsti_length(rest) && !take_keywords(&rest, "end", "facet"));
        r->pieces[r->piece_count++].text = (rsti_text){start, rest.at};
    }
    return true;
}

static bool gather_pieces(stl_reader *r)
{
    if (!rsti_run_jobs(r->loader, r->piece_count, read_text_piece, r)) return false;
    size_t count = 0;
    for (size_t i = 0; i < r->piece_count; i++)
        count += r->pieces[i].corners.count;
    if (!r->draft.vertices && !claim_facets(r, count / 3)) return false;
    count = 0;
    for (size_t i = 0; i < r->piece_count; i++) {
        const rsti_array *corners = &r->pieces[i].corners;
        if (!corners->count) continue;
        memcpy(rsti_draft_at(&r->draft, count, RST_POSITION), corners->items,
               corners->count * sizeof(rst_vec3));
        count += corners->count;
    }
    return true;
}

static bool ends_with_facet(rsti_text text)
{
    while (text.end > text.at && (uint8_t)text.end[-1] <= ' ')
        text.end--;
    text.at = text.end - rsti_min(rsti_length(text), strlen("end facet"));
    return take_keywords(&text, "end", "facet");
}

static bool read_text(stl_reader *r, rsti_source *source)
{
    rsti_loader *loader = r->loader;
    const bool ok =
        rsti_load_text(loader, source, &r->text) && cut_after_facets(r) && gather_pieces(r) &&
        (!rsti_move_origin(loader->scene, rsti_draft_positions(&r->draft), 3) || gather_pieces(r));
    if (ok && ends_with_facet(r->text))
        rsti_warn(loader, "the file ends without \"endsolid\", and may be truncated");
    for (size_t i = 0; i < r->piece_count; i++)
        rst_free(loader->allocator, r->pieces[i].corners.items);
    return ok;
}

bool rsti_read_stl(rsti_loader *loader, rsti_source *source)
{
    stl_reader reader = {.loader = loader, .source = source};
    uint8_t bytes[HEADER_SIZE + 2 * FACET_SIZE];
    const rst_bytes start = {bytes, rsti_min(source->size, sizeof bytes)};
    bool ok =
        rsti_source_read(source, 0, start.size, bytes, loader->error) &&
        (is_text(start, source->size) ? read_text(&reader, source) : read_binary(&reader, bytes));
    rsti_source_close(loader->allocator, source);
    if (ok && reader.draft.vertex_count) {
        ok = rsti_draft_add_part(loader, &reader.draft, RST_TRIANGLES, RST_NONE);
        rsti_add_node(loader, NULL, 0);
        loader->scene->up = (rst_vec3){0, 0, 1};
    }
    rsti_draft_free(loader->allocator, &reader.draft);
    return ok;
}
