// Reads the faces, lines and points of an OBJ file, and the labels that they have.
#include "statement.h"

#include <inttypes.h>

// A tidy corner is cleared as three words, however few it has.
enum { SPARE_CORNERS = 2 };

static const char *const list_names[] = {"vertex", "texture coordinate", "normal"};

typedef struct element_reader {
    const obj_file *file;
    obj_piece *piece;
    size_t seen[FACE + 1];
    bool relabelled;
    rsti_array work;
    rst_error *error;
} element_reader;

static bool refuse_index(const element_reader *r, const char *place, obj_list list, int64_t index)
{
    const char *start = r->file->text.at;
    if (index == 0)
        return rsti_refuse_at(r->error, start, place, "%s index 0: indices start at 1",
                              list_names[list]);
    return rsti_refuse_at(r->error, start, place, "%s index %" PRId64 " is out of range: %s %zu",
                          list_names[list], index, index < 0 ? "so far there are" : "the file has",
                          index < 0 ? r->seen[list] : r->file->counts[list]);
}

static inline bool read_corner(const element_reader *r, rsti_text *statement, uint32_t *corner)
{
    const obj_file *file = r->file;
    rsti_text text = *statement;
    for (size_t word = 1; word < file->corner_words; word++)
        corner[word] = OBJ_ABSENT;
    for (obj_list list = OBJ_POSITIONS;; list++) {
        int64_t written;
        if (!rsti_take_integer(&text, &written)) {
            if (list == OBJ_POSITIONS) break;
        } else if (list == OBJ_POSITIONS || file->counts[list]) {
            // Exporters that are told to leave a list out may still write its indices.
            const uint64_t index =
                (uint64_t)(written < 0 ? (int64_t)r->seen[list] + written : written - 1);
            if (index >= file->counts[list]) return refuse_index(r, text.at, list, written);
            corner[file->word_of[list]] = (uint32_t)index;
        }
        if (list == OBJ_NORMALS || text.at == text.end || *text.at != '/') break;
        text.at++;
    }
    if (text.at == statement->at || !rsti_at_boundary(text))
        return rsti_refuse_word(r->error, file->text.at, *statement, "an index");
    *statement = text;
    return true;
}

static inline bool has_normals(const obj_file *file, const uint32_t *corners, size_t count)
{
    if (!file->counts[OBJ_NORMALS]) return false;
    for (size_t i = 0; i < count; i++) {
        const uint32_t normal = corners[i * file->corner_words + file->word_of[OBJ_NORMALS]];
        if (normal == OBJ_ABSENT ||
            (file->has_bad_normals && !rsti_is_direction((const float *)&file->normals[normal])))
            return false;
    }
    return true;
}

// Turns the corners of a path, from `first` on, into pairs.
static bool pair_corners(const element_reader *r, size_t first)
{
    rsti_array *corners = &r->piece->corners;
    const size_t count = corners->count - first, size = r->file->corner_words * sizeof(uint32_t);
    if (!rsti_array_extend(r->file->loader->allocator, corners, count - 2, size, r->error))
        return false;
    uint8_t *path = (uint8_t *)corners->items + first * size;
    for (size_t i = 2 * count - 3; i > 1; i--)
        memcpy(path + i * size, path + (i + 1) / 2 * size, size);
    return true;
}

static inline bool extend_run(element_reader *r, obj_kind kind, size_t first)
{
    obj_piece *piece = r->piece;
    obj_run *run = piece->runs.count ? (obj_run *)piece->runs.items + piece->runs.count - 1 : NULL;
    // Smoothing groups may change from face to face, but matter only where there are no normals.
    if (!run || run->kind != kind || r->relabelled ||
        (kind == OBJ_FLAT_FACES &&
         run->labels[OBJ_SMOOTHING].at != piece->labels[OBJ_SMOOTHING].at)) {
        run = rsti_array_extend(r->file->loader->allocator, &piece->runs, 1, sizeof *run, r->error);
        if (!run) return false;
        *run = (obj_run){.kind = kind, .piece = (size_t)(piece - r->file->pieces), .first = first};
        memcpy(run->labels, piece->labels, sizeof run->labels);
        r->relabelled = false;
    }
    run->count = piece->corners.count - run->first;
    return true;
}

// Its corners are the last ones, from `first` on.
static inline bool finish_face(element_reader *r, size_t first)
{
    const obj_file *file = r->file;
    rsti_array *corners = &r->piece->corners;
    const size_t count = corners->count - first, words = file->corner_words;
    const uint32_t *face = (uint32_t *)corners->items + first * words;
    const bool flat = !has_normals(file, face, count);
    const rsti_positions positions = rsti_obj_positions(file);
    if (file->material_count > 1)
        r->piece->winding_sum += rsti_winding_mark(positions, face, count, words);
    return (count == 3 || rsti_triangulate(file->loader->options.context, file->loader->allocator,
                                           &r->work, positions, corners, count, words, r->error)) &&
           extend_run(r, flat ? OBJ_FLAT_FACES : OBJ_FACES_WITH_NORMALS, first);
}

static bool read_element(element_reader *r, statement_type type, rsti_text statement)
{
    const obj_file *file = r->file;
    const rst_allocator *allocator = file->loader->allocator;
    rsti_array *corners = &r->piece->corners;
    const size_t first = corners->count, words = file->corner_words;
    while (has_more(&statement)) {
        uint32_t *corner = rsti_array_extend(allocator, corners, 1, words * 4, r->error);
        if (!corner || !read_corner(r, &statement, corner)) return false;
    }
    const size_t count = corners->count - first;
    if (count < (type == FACE ? 3u : type == LINE ? 2u : 1u)) {
        if (statement.end == file->text.end)
            return rsti_refuse_word(r->error, file->text.at, statement, "an index");
        corners->count = first;
        r->piece->has_short_faces = true;
        return true;
    }
    if (type == POINT) return extend_run(r, OBJ_POINTS, first);
    if (type == LINE) return pair_corners(r, first) && extend_run(r, OBJ_LINES, first);
    return finish_face(r, first);
}

// Returns its end, or NULL.
static inline const char *take_tidy_index(const element_reader *r, const char *at, obj_list list,
                                          uint32_t *corner)
{
    uint64_t written = 0, index;
    const char *end;
    if (*at == '-') {
        end = add_tidy_digits(at + 1, &written);
        index = written ? r->seen[list] - written : UINT64_MAX;
    } else {
        end = add_tidy_digits(at, &written);
        index = written - 1;
    }
    if (index >= r->file->counts[list] || end - at > RSTI_MAX_DIGITS) return NULL;
    corner[r->file->word_of[list]] = (uint32_t)index;
    return end;
}

static inline const char *take_tidy_corner(const element_reader *r, const char *at,
                                           uint32_t *corner)
{
    corner[OBJ_UVS] = corner[OBJ_NORMALS] = OBJ_ABSENT;
    at = take_tidy_index(r, at, OBJ_POSITIONS, corner);
    if (!at || *at != '/') return at;
    if (*++at != '/') at = take_tidy_index(r, at, OBJ_UVS, corner);
    return at && *at == '/' ? take_tidy_index(r, at + 1, OBJ_NORMALS, corner) : at;
}

// Appends its corners, if the array has room.
static inline bool take_tidy_face(const element_reader *r, statement_walk *walk, const char *at)
{
    rsti_array *corners = &r->piece->corners;
    const size_t words = r->file->corner_words, room = corners->capacity - corners->count;
    uint32_t *corner = (uint32_t *)corners->items + corners->count * words;
    size_t count = 0;
    for (; take_tidy_gap(&at); count++, corner += words)
        if (count + SPARE_CORNERS >= room || !(at = take_tidy_corner(r, at, corner))) return false;
    if (count < 3 || !finish_tidy(walk, at)) return false;
    corners->count += count;
    return true;
}

static void read_other(element_reader *r, rsti_text statement)
{
    static const char *const label_keywords[] = {"o", "g", "usemtl", "s"};
    const rsti_text keyword = rsti_next_word(&statement);
    for (size_t label = 0; label < OBJ_LABEL_COUNT; label++) {
        if (!rsti_is(keyword, label_keywords[label])) continue;
        r->piece->labels[label] = rsti_trim(statement);
        r->relabelled |= label != OBJ_SMOOTHING;
    }
    r->piece->has_curves |= rsti_is(keyword, "curv") || rsti_is(keyword, "surf");
}

bool rsti_obj_read_elements(void *data, size_t index, rst_error *error)
{
    const obj_file *file = data;
    obj_piece *piece = &file->pieces[index];
    element_reader r = {.file = file, .piece = piece, .error = error};
    memcpy(r.seen, piece->before, sizeof piece->before);
    // The piece may have been read before.
    memset(piece->labels, 0, sizeof piece->labels);
    piece->corners.count = piece->runs.count = 0;
    piece->winding_sum = 0;
    bool ok = rsti_array_extend(file->loader->allocator, &piece->corners,
                                3 * piece->element_count + SPARE_CORNERS,
                                file->corner_words * sizeof(uint32_t), error) != NULL;
    piece->corners.count = 0;
    size_t left = piece->element_count + piece->other_count;
    for (statement_walk walk = rsti_obj_walk(file, piece->text); ok && left;) {
        const size_t first = piece->corners.count;
        const char *rest = NULL;
        if (peek_tidy(&walk, &rest) == FACE && take_tidy_face(&r, &walk, rest)) {
            ok = finish_face(&r, first);
            left--;
            continue;
        }
        rsti_text statement = rsti_obj_next_statement(&walk.text);
        const statement_type type = classify(&statement);
        if (type < FACE) {
            r.seen[type]++;
            rsti_obj_skip_lines(&walk, 1u << FACE, r.seen);
        } else if (type != NOTHING) {
            if (type == OTHER) read_other(&r, statement);
            ok = type == OTHER || read_element(&r, type, statement);
            left--;
        }
    }
    rst_free(file->loader->allocator, r.work.items);
    return ok;
}
