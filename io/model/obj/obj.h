// What the parts of the OBJ reader share.
#ifndef MODEL_OBJ_H
#define MODEL_OBJ_H

#include "io/model/draft.h"
#include "io/model/text.h"

/// The lists that a corner indexes, in the order that it names them.
typedef enum obj_list { OBJ_POSITIONS, OBJ_UVS, OBJ_NORMALS, OBJ_LIST_COUNT } obj_list;

/// In place of an index that a corner leaves out.
#define OBJ_ABSENT UINT32_MAX

/// What cannot share a part.
typedef enum obj_kind {
    OBJ_FLAT_FACES,
    OBJ_FACES_WITH_NORMALS,
    OBJ_SMOOTHED_FACES, ///< Flat ones, once their smoothing group has given them normals.
    OBJ_LINES,
    OBJ_POINTS,
} obj_kind;

typedef enum obj_label {
    OBJ_OBJECT,
    OBJ_GROUP,
    OBJ_MATERIAL,
    OBJ_SMOOTHING,
    OBJ_LABEL_COUNT
} obj_label;

/// Consecutive corners that have everything in common.
typedef struct obj_run {
    rsti_text labels[OBJ_LABEL_COUNT]; ///< NULL where an earlier piece has the say.
    obj_kind kind;
    size_t piece, first, count;
    size_t object_start;    ///< Where in the text its object first appears.
    uint32_t *made_normals; ///< Of smoothed faces: an index for each corner.
} obj_run;

/// Whole statements, which one job reads.
typedef struct obj_piece {
    _Alignas(64) rsti_text text; ///< Pieces share no cache line.
    size_t counts[OBJ_LIST_COUNT], before[OBJ_LIST_COUNT];
    size_t element_count, other_count, material_count; ///< Of statements.
    uint64_t winding_sum; ///< Of the faces' rsti_winding_mark, in a file of several materials.
    bool has_colors, has_levels; ///< Levels are colours that run to 255 rather than to 1.
    bool has_bad_normals, has_holes, has_curves, has_short_faces;
    rsti_array corners; ///< Of `corner_words` indices each; three to a triangle, two to a line.
    rsti_array runs;
    rsti_array references;             ///< Of rsti_text: the statements that name files.
    rsti_text labels[OBJ_LABEL_COUNT]; ///< As of the statement being read.
} obj_piece;

typedef struct obj_file {
    rsti_loader *loader;
    rsti_text text;
    obj_piece *pieces;
    size_t piece_count;
    size_t counts[OBJ_LIST_COUNT];
    size_t element_count, material_count; ///< Of statements.
    rst_vec3 *positions, *normals;
    rst_vec2 *uvs;
    rst_color *colors;
    rsti_array libraries; ///< Of obj_library.
    bool has_colors, has_levels, has_bad_normals, has_holes;
    /// A corner has a word for each list that is not empty; this is where.
    size_t corner_words, word_of[OBJ_LIST_COUNT];
} obj_file;

/// These fill `file` from its text, in turn: the counts and libraries, and then the rest. Free it
/// whatever the result.
bool rsti_obj_survey(obj_file *file);
bool rsti_obj_parse(obj_file *file);
void rsti_obj_free(obj_file *file);

static inline rsti_positions rsti_obj_positions(const obj_file *file)
{
    return (rsti_positions){file->positions, sizeof(rst_vec3), file->counts[OBJ_POSITIONS]};
}

/// The words of one of a run's corners.
static inline const uint32_t *rsti_obj_corner(const obj_file *file, const obj_run *run,
                                              size_t index)
{
    const uint32_t *corners = file->pieces[run->piece].corners.items;
    return corners + (run->first + index) * file->corner_words;
}

/// Orders runs as they are in the file.
static inline int rsti_obj_compare_places(const obj_run *a, const obj_run *b)
{
    if (a->piece != b->piece) return a->piece < b->piece ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

/// Turns the runs of flat faces in smoothing groups into smoothed ones, and adds their normals to
/// an array of rst_vec3. The runs have all their labels, and may change order.
bool rsti_obj_smooth(const obj_file *file, obj_run *runs, size_t count, rsti_array *normals);

/// Takes a line and those that continue it.
rsti_text rsti_obj_next_statement(rsti_text *text);

/// A material that faces name.
typedef struct obj_material {
    rsti_text name;
    int32_t index; ///< In the scene, or RST_NONE if no library defines it.
    bool has_color_map;
} obj_material;

bool rsti_obj_names_files(rsti_text keyword);

/// Reads the libraries that the pieces name. Those that are lost are reported with the materials.
bool rsti_obj_read_libraries(obj_file *file);

/// Adds to the scene what the libraries define of `materials`, which are in the
/// order of rsti_compare.
bool rsti_obj_read_materials(const obj_file *file, obj_material *materials, size_t count);

/// The material of that name, or NULL.
obj_material *rsti_obj_find_material(obj_material *materials, size_t count, rsti_text name);

#endif
