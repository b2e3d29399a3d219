// Reads an OBJ file's statements in three parallel passes. Counting tells each piece where its
// vertices go and what its negative indices mean; faces come last, since splitting them needs the
// positions.
#include "io/model/far_out.h"
#include "obj.h"

#include <inttypes.h>

enum { TEXT_PER_JOB = 1 << 18 };

typedef enum statement_type {
    POSITION = OBJ_POSITIONS,
    UV = OBJ_UVS,
    NORMAL = OBJ_NORMALS,
    FACE,
    LINE,
    POINT,
    OTHER,
    NOTHING,
} statement_type;

static const char *const list_names[] = {"vertex", "texture coordinate", "normal"};

typedef struct element_reader {
    const obj_file *file;
    obj_piece *piece;
    size_t seen[OBJ_LIST_COUNT];
    bool relabelled;
    rsti_array work;
    rst_error *error;
} element_reader;

// A backslash in a comment is usually the end of a Windows path.
static bool is_continued(rsti_text line)
{
    const char *end = line.end;
    while (end > line.at && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return end > line.at && end[-1] == '\\' && !memchr(line.at, '#', rsti_length(line));
}

rsti_text rsti_obj_next_statement(rsti_text *text)
{
    rsti_text line = rsti_next_line(text);
    const char *start = line.at;
    while (is_continued(line))
        line = rsti_next_line(text);
    return (rsti_text){start, line.end};
}

// Takes the keyword, unless the type is OTHER.
static inline statement_type classify(rsti_text *statement)
{
    if (!rsti_skip_blanks(statement) || *statement->at == '#') return NOTHING;
    rsti_text rest = {statement->at + 1, statement->end};
    statement_type type;
    switch (rsti_lower(*statement->at)) {
    case 'v':
        type = rsti_starts_with(rest, "t") ? UV : rsti_starts_with(rest, "n") ? NORMAL : POSITION;
        rest.at += type != POSITION;
        break;
    case 'f': type = FACE; break;
    case 'l': type = LINE; break;
    case 'p': type = POINT; break;
    default: return OTHER;
    }
    if (!rsti_at_boundary(rest)) return OTHER;
    *statement = rest;
    return type;
}

static bool survey_other(const obj_file *file, obj_piece *piece, rsti_text statement,
                         rst_error *error)
{
    rsti_text rest = statement;
    const rsti_text keyword = rsti_next_word(&rest);
    piece->material_count += rsti_is(keyword, "usemtl");
    if (!rsti_obj_names_files(keyword) || !rsti_skip_blanks(&rest)) return true;
    rsti_text *added =
        rsti_array_extend(file->loader->allocator, &piece->references, 1, sizeof *added, error);
    if (added) *added = rsti_trim(statement);
    return added != NULL;
}

static bool count_piece(void *data, size_t index, rst_error *error)
{
    const obj_file *file = data;
    obj_piece *piece = &file->pieces[index];
    size_t counts[NOTHING + 1] = {0};
    for (rsti_text text = piece->text; text.at < text.end;) {
        rsti_text statement = rsti_obj_next_statement(&text);
        const statement_type type = classify(&statement);
        counts[type]++;
        if (type == OTHER && !survey_other(file, piece, statement, error)) return false;
    }
    memcpy(piece->counts, counts, sizeof piece->counts);
    piece->element_count = counts[FACE] + counts[LINE] + counts[POINT];
    piece->other_count = counts[OTHER];
    return true;
}

static inline bool has_more(rsti_text *statement)
{
    return rsti_skip_blanks(statement) && *statement->at != '#';
}

// Takes from `least` to `most` numbers, and returns how many; -1 on failure.
static int take_numbers(const obj_file *file, rsti_text statement, double *numbers, int least,
                        int most, rst_error *error)
{
    int count = 0;
    for (; count < most && (count < least || has_more(&statement)); count++) {
        if (rsti_next_number(&statement, &numbers[count])) continue;
        rsti_refuse_word(error, file->text.at, statement, "a number");
        return -1;
    }
    return count;
}

// Only a point cloud may have a position that is not finite.
static bool take_hole(const obj_file *file, obj_piece *piece, rsti_text statement, size_t index)
{
    if (file->element_count) return false;
    // Each spelling of an infinity or a NaN holds an N or a hash sign, and few other lines do.
    bool is_spelt = false;
    for (const char *at = statement.at; at < statement.end; at++)
        is_spelt |= (rsti_lower(*at) == 'n') | (*at == '#');
    double numbers[3];
    if (!is_spelt) return false;
    for (int axis = 0; axis < 3; axis++)
        if (!rsti_next_number(&statement, &numbers[axis])) return false;
    if (isfinite(numbers[0] + numbers[1] + numbers[2])) return false;
    file->positions[index] = (rst_vec3){NAN, NAN, NAN};
    file->colors[index] = (rst_color){0};
    return piece->has_holes = true;
}

// One number after the coordinates is a weight for curves; three or four are a colour.
static bool read_position(const obj_file *file, obj_piece *piece, rsti_text statement, size_t index,
                          rst_error *error)
{
    if (take_hole(file, piece, statement, index)) return true;
    if (!rsti_next_position(&statement, file->text.at, file->loader->scene->origin,
                            &file->positions[index], error))
        return false;
    double color[3];
    const int count = take_numbers(file, statement, color, 0, 3, error);
    file->colors[index] = (rst_color){255, 255, 255, 255};
    if (count == 3) {
        const double scale = file->has_levels ? 1 : 255;
        file->colors[index] =
            (rst_color){rsti_to_level(color[0] * scale), rsti_to_level(color[1] * scale),
                        rsti_to_level(color[2] * scale), 255};
        piece->has_colors = true;
        piece->has_levels |= color[0] >= 2 || color[1] >= 2 || color[2] >= 2;
    }
    return count >= 0;
}

static bool read_vertices(void *data, size_t index, rst_error *error)
{
    const obj_file *file = data;
    obj_piece *piece = &file->pieces[index];
    size_t left = piece->counts[POSITION] + piece->counts[UV] + piece->counts[NORMAL];
    size_t next[OBJ_LIST_COUNT];
    memcpy(next, piece->before, sizeof next);
    for (rsti_text text = piece->text; left;) {
        rsti_text statement = rsti_obj_next_statement(&text);
        const statement_type type = classify(&statement);
        double n[3] = {0};
        if (type == POSITION) {
            if (!read_position(file, piece, statement, next[type], error)) return false;
        } else if (type == UV) {
            if (take_numbers(file, statement, n, 1, 2, error) < 0) return false;
            file->uvs[next[type]] = rsti_to_uv(n[0], n[1]);
        } else if (type == NORMAL) {
            if (take_numbers(file, statement, n, 3, 3, error) < 0) return false;
            const float normal[] = {(float)n[0], (float)n[1], (float)n[2]};
            memcpy(&file->normals[next[type]], normal, sizeof normal);
            if (!rsti_is_direction(normal)) piece->has_bad_normals = true;
        } else {
            continue;
        }
        next[type]++;
        left--;
    }
    return true;
}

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

static bool has_normals(const obj_file *file, const uint32_t *corners, size_t count)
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

static bool extend_run(element_reader *r, obj_kind kind, size_t first)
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
    const bool flat = !has_normals(file, (uint32_t *)corners->items + first * words, count);
    const rsti_positions positions = rsti_obj_positions(file);
    if (file->material_count > 1)
        r->piece->winding_sum +=
            rsti_winding_mark(positions, (uint32_t *)corners->items + first * words, count, words);
    return (count == 3 || rsti_triangulate(file->loader->options.context, allocator, &r->work,
                                           positions, corners, count, words, r->error)) &&
           extend_run(r, flat ? OBJ_FLAT_FACES : OBJ_FACES_WITH_NORMALS, first);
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

static bool read_elements(void *data, size_t index, rst_error *error)
{
    const obj_file *file = data;
    obj_piece *piece = &file->pieces[index];
    element_reader r = {.file = file, .piece = piece, .error = error};
    memcpy(r.seen, piece->before, sizeof r.seen);
    // The piece may have been read before.
    memset(piece->labels, 0, sizeof piece->labels);
    piece->corners.count = piece->runs.count = 0;
    piece->winding_sum = 0;
    bool ok = rsti_array_extend(file->loader->allocator, &piece->corners, 3 * piece->element_count,
                                file->corner_words * sizeof(uint32_t), error) != NULL;
    piece->corners.count = 0;
    size_t left = piece->element_count + piece->other_count;
    for (rsti_text text = piece->text; ok && left;) {
        rsti_text statement = rsti_obj_next_statement(&text);
        const statement_type type = classify(&statement);
        if (type < FACE) {
            r.seen[type]++;
        } else if (type != NOTHING) {
            if (type == OTHER) read_other(&r, statement);
            ok = type == OTHER || read_element(&r, type, statement);
            left--;
        }
    }
    rst_free(file->loader->allocator, r.work.items);
    return ok;
}

static bool cut_into_pieces(obj_file *file)
{
    file->pieces = rsti_scratch(file->loader, rsti_length(file->text) / TEXT_PER_JOB + 1,
                                sizeof *file->pieces);
    if (!file->pieces) return false;
    for (rsti_text rest = file->text; rsti_length(rest);) {
        const char *start = rest.at;
        rest.at += rsti_min(rsti_length(rest), TEXT_PER_JOB);
        // The first line is only the end of one, so it cannot tell whether it is continued.
        rsti_next_line(&rest);
        rsti_obj_next_statement(&rest);
        file->pieces[file->piece_count++].text = (rsti_text){start, rest.at};
    }
    return true;
}

static bool allocate_lists(obj_file *file)
{
    for (obj_list list = OBJ_POSITIONS; list < OBJ_LIST_COUNT; list++) {
        for (size_t i = 0; i < file->piece_count; i++) {
            file->pieces[i].before[list] = file->counts[list];
            file->counts[list] += file->pieces[i].counts[list];
        }
        if (file->counts[list] > INT32_MAX)
            return rst_fail(file->loader->error, RST_ERROR_LIMIT,
                            "more than the limit of %d vertices", INT32_MAX);
        if (list == OBJ_POSITIONS || file->counts[list]) file->word_of[list] = file->corner_words++;
    }
    rsti_loader *loader = file->loader;
    const size_t *counts = file->counts;
    const uint64_t size = (uint64_t)counts[POSITION] * (sizeof(rst_vec3) + sizeof(rst_color)) +
                          (uint64_t)counts[NORMAL] * sizeof(rst_vec3) +
                          (uint64_t)counts[UV] * sizeof(rst_vec2);
    if (!rsti_claim_geometry(loader, size, 1)) return false;
    file->positions = rst_allocate(loader->allocator, size < SIZE_MAX ? (size_t)size : SIZE_MAX, 1,
                                   loader->error);
    if (!file->positions) return false;
    file->normals = file->positions + counts[POSITION];
    file->uvs = (rst_vec2 *)(file->normals + counts[NORMAL]);
    file->colors = (rst_color *)(file->uvs + counts[UV]);
    return true;
}

// Vertices that nothing uses may have hidden that the rest are far out.
static bool move_origin_to_elements(const obj_file *file)
{
    rsti_cluster cluster = {.allows_strays = true};
    for (size_t i = 0; i < file->piece_count; i++)
        rsti_cluster_add_corners(&cluster, rsti_obj_positions(file), file->pieces[i].corners.items,
                                 file->pieces[i].corners.count, file->corner_words);
    return rsti_move_origin_to(file->loader->scene, &cluster);
}

static bool run_pass(obj_file *file, rsti_job *job)
{
    return rsti_run_jobs(file->loader, file->piece_count, job, file);
}

bool rsti_obj_survey(obj_file *file)
{
    if (!cut_into_pieces(file) || !run_pass(file, count_piece)) return false;
    for (size_t i = 0; i < file->piece_count; i++) {
        file->element_count += file->pieces[i].element_count;
        file->material_count += file->pieces[i].material_count;
    }
    return rsti_obj_read_libraries(file);
}

bool rsti_obj_parse(obj_file *file)
{
    if (!allocate_lists(file) || !run_pass(file, read_vertices)) return false;
    for (size_t i = 0; i < file->piece_count; i++) {
        file->has_colors |= file->pieces[i].has_colors;
        file->has_bad_normals |= file->pieces[i].has_bad_normals;
        file->has_levels |= file->pieces[i].has_levels;
        file->has_holes |= file->pieces[i].has_holes;
    }
    const bool moved =
        rsti_move_origin(file->loader->scene, rsti_obj_positions(file), !file->element_count);
    if ((moved || file->has_levels) && !run_pass(file, read_vertices)) return false;
    return run_pass(file, read_elements) &&
           (!move_origin_to_elements(file) ||
            (run_pass(file, read_vertices) && run_pass(file, read_elements)));
}

void rsti_obj_free(obj_file *file)
{
    const rst_allocator *allocator = file->loader->allocator;
    for (size_t i = 0; i < file->piece_count; i++) {
        rst_free(allocator, file->pieces[i].corners.items);
        rst_free(allocator, file->pieces[i].runs.items);
        rst_free(allocator, file->pieces[i].references.items);
    }
    rst_free(allocator, file->positions);
    rst_free(allocator, file->libraries.items);
}
