// Reads the positions, colours, texture coordinates and normals of an OBJ file.
#include "statement.h"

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
static inline void store_color(const obj_file *file, obj_piece *piece, size_t index,
                               const double *color, int count)
{
    file->colors[index] = (rst_color){255, 255, 255, 255};
    if (count < 3) return;
    const double scale = file->has_levels ? 1 : 255;
    file->colors[index] =
        (rst_color){rsti_to_level(color[0] * scale), rsti_to_level(color[1] * scale),
                    rsti_to_level(color[2] * scale), 255};
    piece->has_colors = true;
    piece->has_levels |= color[0] >= 2 || color[1] >= 2 || color[2] >= 2;
}

static inline void store_normal(const obj_file *file, obj_piece *piece, size_t index,
                                const double *numbers)
{
    const float normal[] = {(float)numbers[0], (float)numbers[1], (float)numbers[2]};
    file->normals[index] = (rst_vec3){normal[0], normal[1], normal[2]};
    if (!rsti_is_direction(normal)) piece->has_bad_normals = true;
}

static bool read_position(const obj_file *file, obj_piece *piece, rsti_text statement, size_t index,
                          rst_error *error)
{
    if (take_hole(file, piece, statement, index)) return true;
    if (!rsti_next_position(&statement, file->text.at, file->loader->scene->origin,
                            &file->positions[index], error))
        return false;
    double color[3];
    const int count = take_numbers(file, statement, color, 0, 3, error);
    store_color(file, piece, index, color, count);
    return count >= 0;
}

static bool read_vertex(const obj_file *file, obj_piece *piece, statement_type type,
                        rsti_text statement, size_t index, rst_error *error)
{
    if (type == POSITION) return read_position(file, piece, statement, index, error);
    double n[3] = {0};
    if (take_numbers(file, statement, n, type == UV ? 1 : 3, type == UV ? 2 : 3, error) < 0)
        return false;
    if (type == UV)
        file->uvs[index] = rsti_to_uv(n[0], n[1]);
    else
        store_normal(file, piece, index, n);
    return true;
}

// As rsti_next_number, for a few digits with a point. Returns their end, or NULL.
static inline const char *take_tidy_number(const char *at, double *number)
{
    static const double signs[] = {1, -1};
    const bool negative = *at == '-';
    const char *first = at + negative;
    uint64_t digits = 0;
    const char *point = add_tidy_digits(first, &digits);
    const char *fraction = point + (*point == '.');
    at = add_tidy_digits(fraction, &digits);
    if (point == first || at - first > RSTI_MAX_DIGITS) return NULL;
    *number = (double)(int64_t)digits / rsti_powers_of_ten[at - fraction] * signs[negative];
    return at;
}

static inline bool read_tidy_vertex(const obj_file *file, obj_piece *piece, statement_walk *walk,
                                    statement_type type, const char *at, size_t index)
{
    enum { MOST = 7 };
    double n[MOST];
    int count = 0;
    while (count < MOST && take_tidy_gap(&at))
        if (!(at = take_tidy_number(at, &n[count++]))) return false;
    if (count < (type == UV ? 2 : 3) || !finish_tidy(walk, at)) return false;
    if (type == POSITION) {
        const double *origin = file->loader->scene->origin;
        file->positions[index] = (rst_vec3){(float)(n[0] - origin[0]), (float)(n[1] - origin[1]),
                                            (float)(n[2] - origin[2])};
        store_color(file, piece, index, n + 3, count - 3);
    } else if (type == UV) {
        file->uvs[index] = rsti_to_uv(n[0], n[1]);
    } else {
        store_normal(file, piece, index, n);
    }
    return true;
}

bool rsti_obj_read_vertices(void *data, size_t index, rst_error *error)
{
    const obj_file *file = data;
    obj_piece *piece = &file->pieces[index];
    size_t left = piece->counts[POSITION] + piece->counts[UV] + piece->counts[NORMAL];
    size_t next[FACE + 1] = {0};
    memcpy(next, piece->before, sizeof piece->before);
    for (statement_walk walk = rsti_obj_walk(file, piece->text); left;) {
        const char *rest = NULL;
        statement_type type = peek_tidy(&walk, &rest);
        if (type >= FACE || !read_tidy_vertex(file, piece, &walk, type, rest, next[type])) {
            rsti_text statement = rsti_obj_next_statement(&walk.text);
            type = classify(&statement);
            if (type == FACE) rsti_obj_skip_lines(&walk, ~(1u << FACE), next);
            if (type >= FACE) continue;
            if (!read_vertex(file, piece, type, statement, next[type], error)) return false;
        }
        next[type]++;
        left--;
    }
    return true;
}
