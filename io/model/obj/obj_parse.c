// Reads an OBJ file's statements in three parallel passes. Counting tells each piece where its
// vertices go and what its negative indices mean; faces come last, since splitting them needs the
// positions.
#include "io/model/far_out.h"
#include "statement.h"

enum { TEXT_PER_JOB = 1 << 18 };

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
    for (statement_walk walk = rsti_obj_walk(file, piece->text); rsti_length(walk.text);) {
        rsti_text statement = rsti_obj_next_statement(&walk.text);
        const statement_type type = classify(&statement);
        counts[type]++;
        if (type == OTHER && !survey_other(file, piece, statement, error)) return false;
        if (type <= FACE) rsti_obj_skip_lines(&walk, 0, counts);
    }
    memcpy(piece->counts, counts, sizeof piece->counts);
    piece->element_count = counts[FACE] + counts[LINE] + counts[POINT];
    piece->other_count = counts[OTHER];
    return true;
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
    if (!allocate_lists(file) || !run_pass(file, rsti_obj_read_vertices)) return false;
    for (size_t i = 0; i < file->piece_count; i++) {
        file->has_colors |= file->pieces[i].has_colors;
        file->has_bad_normals |= file->pieces[i].has_bad_normals;
        file->has_levels |= file->pieces[i].has_levels;
        file->has_holes |= file->pieces[i].has_holes;
    }
    const bool moved =
        rsti_move_origin(file->loader->scene, rsti_obj_positions(file), !file->element_count);
    if ((moved || file->has_levels) && !run_pass(file, rsti_obj_read_vertices)) return false;
    return run_pass(file, rsti_obj_read_elements) &&
           (!move_origin_to_elements(file) ||
            (run_pass(file, rsti_obj_read_vertices) && run_pass(file, rsti_obj_read_elements)));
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
