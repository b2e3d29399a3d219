// Builds a scene from an OBJ file: a node for each object, and a part for each of its materials.
#include "obj.h"
#include "io/model/readers.h"

#include <stdlib.h>

// How many earlier vertices at one position are tried for reuse. Without a bound, the tip of a
// cone, which has a normal for each face, would take quadratic time.
enum { MAX_REUSE_STEPS = 8 };

typedef struct vertex {
    uint32_t indices[OBJ_LIST_COUNT];
    uint32_t earlier; // Another at the same position, or OBJ_ABSENT.
} vertex;

typedef struct builder {
    const obj_file *file;
    obj_run *runs;
    size_t run_count;
    obj_material *materials;
    size_t material_count;
    uint32_t *latest;    // For each position, its latest vertex in the part, or OBJ_ABSENT.
    rsti_array vertices; // Of the part being built.
    rsti_array made_normals;
    rsti_draft draft;
} builder;

static int by_material(const void *a, const void *b)
{
    return rsti_compare(((const obj_material *)a)->name, ((const obj_material *)b)->name);
}

static int by_object(const void *first, const void *second)
{
    const obj_run *a = first, *b = second;
    const int order = rsti_compare(a->labels[OBJ_OBJECT], b->labels[OBJ_OBJECT]);
    return order ? order : rsti_obj_compare_places(a, b);
}

static int compare_parts(const obj_run *a, const obj_run *b)
{
    if (a->object_start != b->object_start) return a->object_start < b->object_start ? -1 : 1;
    const int order = rsti_compare(a->labels[OBJ_MATERIAL], b->labels[OBJ_MATERIAL]);
    return order ? order : (int)a->kind - (int)b->kind;
}

static int by_part(const void *a, const void *b)
{
    const int order = compare_parts(a, b);
    return order ? order : rsti_obj_compare_places(a, b);
}

obj_material *rsti_obj_find_material(obj_material *materials, size_t count, rsti_text name)
{
    return bsearch(&(obj_material){.name = name}, materials, count, sizeof *materials, by_material);
}

// Gives every run the labels in force. Groups stand in for objects in a file that has none.
static bool collect_runs(builder *b)
{
    const obj_file *file = b->file;
    size_t count = 0;
    bool has_objects = false;
    for (size_t i = 0; i < file->piece_count; i++) {
        count += file->pieces[i].runs.count;
        has_objects |= file->pieces[i].labels[OBJ_OBJECT].at != NULL;
    }
    b->runs = rsti_scratch(file->loader, count, sizeof *b->runs);
    if (!b->runs) return false;

    const rsti_text unnamed = {file->text.at, file->text.at};
    rsti_text inherited[OBJ_LABEL_COUNT] = {unnamed, unnamed, unnamed, unnamed};
    for (size_t i = 0; i < file->piece_count; i++) {
        const obj_piece *piece = &file->pieces[i];
        for (size_t j = 0; j < piece->runs.count; j++) {
            obj_run run = ((const obj_run *)piece->runs.items)[j];
            for (size_t label = 0; label < OBJ_LABEL_COUNT; label++)
                if (!run.labels[label].at) run.labels[label] = inherited[label];
            if (!has_objects) run.labels[OBJ_OBJECT] = run.labels[OBJ_GROUP];
            b->runs[b->run_count++] = run;
        }
        for (size_t label = 0; label < OBJ_LABEL_COUNT; label++)
            if (piece->labels[label].at) inherited[label] = piece->labels[label];
    }
    return true;
}

// Runs of one part become neighbours, and objects keep the order in which they first appear.
static void sort_runs(builder *b)
{
    qsort(b->runs, b->run_count, sizeof *b->runs, by_object);
    for (size_t i = 0; i < b->run_count; i++) {
        obj_run *run = &b->runs[i];
        const bool same = i && !rsti_compare(run[-1].labels[OBJ_OBJECT], run->labels[OBJ_OBJECT]);
        run->object_start =
            same ? run[-1].object_start : (size_t)(run->labels[OBJ_OBJECT].at - b->file->text.at);
    }
    qsort(b->runs, b->run_count, sizeof *b->runs, by_part);
}

static bool load_materials(builder *b)
{
    b->materials = rsti_scratch(b->file->loader, b->run_count, sizeof *b->materials);
    if (!b->materials) return false;
    for (size_t i = 0; i < b->run_count; i++)
        b->materials[i] = (obj_material){b->runs[i].labels[OBJ_MATERIAL], RST_NONE};
    qsort(b->materials, b->run_count, sizeof *b->materials, by_material);
    for (size_t i = 0; i < b->run_count; i++)
        if (!i || by_material(&b->materials[b->material_count - 1], &b->materials[i]) != 0)
            b->materials[b->material_count++] = b->materials[i];
    return rsti_obj_read_materials(b->file, b->materials, b->material_count);
}

static bool copy_label(rsti_loader *loader, rsti_text *label)
{
    const char *copy = rsti_copy_text(loader, *label);
    if (copy) *label = (rsti_text){copy, copy + rsti_length(*label)};
    return copy != NULL;
}

// The text is larger than the meshes, which can have its memory once the labels are copied.
static bool release_text(builder *b, rsti_source *source)
{
    rsti_loader *loader = b->file->loader;
    for (size_t i = 0; i < b->material_count; i++)
        if (!copy_label(loader, &b->materials[i].name)) return false;
    for (size_t i = 0; i < b->run_count; i++) {
        obj_run *run = &b->runs[i];
        run->labels[OBJ_MATERIAL] =
            rsti_obj_find_material(b->materials, b->material_count, run->labels[OBJ_MATERIAL])
                ->name;
        if (i && run[-1].object_start == run->object_start)
            run->labels[OBJ_OBJECT] = run[-1].labels[OBJ_OBJECT];
        else if (!copy_label(loader, &run->labels[OBJ_OBJECT]))
            return false;
    }
    rsti_source_close(loader->allocator, source);
    return true;
}

// Makes each distinct corner of a run a vertex, and writes the run's indices.
static bool index_run(builder *b, const obj_run *run, uint32_t *indices)
{
    const obj_file *file = b->file;
    const size_t words = file->corner_words;
    const size_t uv_word = file->word_of[OBJ_UVS];
    const size_t normal_word = run->kind == OBJ_FACES_WITH_NORMALS ? file->word_of[OBJ_NORMALS] : 0;
    const uint32_t *corner = rsti_obj_corner(file, run, 0);
    const uint32_t *made = run->made_normals;
    for (size_t i = 0; i < run->count; i++, corner += words) {
        const uint32_t normal = normal_word ? corner[normal_word] : made ? made[i] : OBJ_ABSENT;
        const vertex wanted = {{corner[0], uv_word ? corner[uv_word] : OBJ_ABSENT, normal},
                               b->latest[corner[0]]};
        const vertex *known = b->vertices.items;
        uint32_t found = wanted.earlier;
        for (int step = 1; found != OBJ_ABSENT && (uv_word || normal_word || made); step++) {
            if (known[found].indices[OBJ_UVS] == wanted.indices[OBJ_UVS] &&
                known[found].indices[OBJ_NORMALS] == wanted.indices[OBJ_NORMALS])
                break;
            found = step < MAX_REUSE_STEPS ? known[found].earlier : OBJ_ABSENT;
        }
        if (found == OBJ_ABSENT) {
            b->latest[corner[0]] = found = (uint32_t)b->vertices.count;
            vertex *added = rsti_array_extend(file->loader->allocator, &b->vertices, 1,
                                              sizeof *added, file->loader->error);
            if (!added) return false;
            *added = wanted;
        }
        indices[i] = found;
    }
    return true;
}

static bool fill_vertices(builder *b, obj_kind kind, const obj_material *material)
{
    const obj_file *file = b->file;
    rsti_draft *draft = &b->draft;
    const bool has_normals = kind == OBJ_FACES_WITH_NORMALS || kind == OBJ_SMOOTHED_FACES;
    const bool has_uvs = file->counts[OBJ_UVS] > 0;
    // Scanners store the photograph's colours at the vertices too, which would darken it.
    const bool has_colors = file->has_colors && !(has_uvs && material->has_color_map);
    const rst_vec3 *normals = kind == OBJ_SMOOTHED_FACES ? b->made_normals.items : file->normals;
    rsti_draft_add_floats(draft, RST_POSITION, 3);
    if (has_normals) rsti_draft_add_floats(draft, RST_NORMAL, 3);
    if (has_uvs) rsti_draft_add_floats(draft, RST_TEXCOORD, 2);
    if (has_colors) rsti_draft_add_color(draft);
    if (!rsti_claim_geometry(file->loader, b->vertices.count, draft->layout.stride) ||
        !rsti_draft_allocate_vertices(file->loader->allocator, draft, b->vertices.count,
                                      file->loader->error))
        return false;
    for (size_t i = 0; i < b->vertices.count; i++) {
        const uint32_t *from = ((const vertex *)b->vertices.items)[i].indices;
        *(rst_vec3 *)rsti_draft_at(draft, i, RST_POSITION) = file->positions[from[OBJ_POSITIONS]];
        if (has_normals)
            *(rst_vec3 *)rsti_draft_at(draft, i, RST_NORMAL) = normals[from[OBJ_NORMALS]];
        if (has_uvs)
            *(rst_vec2 *)rsti_draft_at(draft, i, RST_TEXCOORD) =
                from[OBJ_UVS] == OBJ_ABSENT ? (rst_vec2){0, 1} : file->uvs[from[OBJ_UVS]];
        if (has_colors)
            *(rst_color *)rsti_draft_at(draft, i, RST_COLOR) = file->colors[from[OBJ_POSITIONS]];
        b->latest[from[OBJ_POSITIONS]] = OBJ_ABSENT;
    }
    b->vertices.count = 0;
    return true;
}

static bool add_part(builder *b, const obj_run *runs, size_t run_count)
{
    rsti_loader *loader = b->file->loader;
    const obj_kind kind = runs->kind;
    const rst_primitive primitive = kind == OBJ_POINTS  ? RST_POINTS
                                    : kind == OBJ_LINES ? RST_LINES
                                                        : RST_TRIANGLES;
    size_t count = 0;
    for (size_t i = 0; i < run_count; i++)
        count += runs[i].count;
    if (!rsti_claim_primitives(loader, count / rsti_corners_each(primitive), 1) ||
        !rsti_claim_geometry(loader, count, sizeof(uint32_t)) ||
        !rsti_draft_allocate_indices(loader->allocator, &b->draft, count, loader->error))
        return false;
    for (size_t i = 0, done = 0; i < run_count; done += runs[i++].count)
        if (!index_run(b, &runs[i], b->draft.indices + done) ||
            (i % 16 == 15 && !rsti_poll_loader(loader)))
            return false;
    const obj_material *material =
        rsti_obj_find_material(b->materials, b->material_count, runs->labels[OBJ_MATERIAL]);
    return fill_vertices(b, kind, material) &&
           rsti_draft_add_part(loader, &b->draft, primitive, material->index);
}

static bool add_objects(builder *b)
{
    rsti_loader *loader = b->file->loader;
    const size_t position_count = b->file->counts[OBJ_POSITIONS];
    b->latest = rsti_scratch(loader, position_count, sizeof *b->latest);
    if (!b->latest || !rsti_array_extend(loader->allocator, &b->vertices, position_count,
                                         sizeof(vertex), loader->error))
        return false;
    b->vertices.count = 0;
    memset(b->latest, 0xFF, position_count * sizeof *b->latest);

    int32_t first_part = 0;
    for (size_t first = 0, end = 0; first < b->run_count; first = end) {
        const obj_run *run = &b->runs[first];
        while (end < b->run_count && !compare_parts(run, &b->runs[end]))
            end++;
        if (!rsti_check_nodes(loader, (uint64_t)loader->scene->part_count + 1) ||
            !add_part(b, run, end - first))
            return false;
        if (end < b->run_count && b->runs[end].object_start == run->object_start) continue;
        rsti_add_node(loader, run->labels[OBJ_OBJECT].at, first_part);
        first_part = loader->scene->part_count;
    }
    return true;
}

static bool add_point_cloud(builder *b)
{
    const obj_file *file = b->file;
    rsti_loader *loader = file->loader;
    const size_t count = file->counts[OBJ_POSITIONS];
    rsti_draft_add_floats(&b->draft, RST_POSITION, 3);
    if (file->has_colors) rsti_draft_add_color(&b->draft);
    if (!rsti_draft_allocate_vertices(loader->allocator, &b->draft, count, loader->error))
        return false;
    for (size_t i = 0; i < count; i++) {
        *(rst_vec3 *)rsti_draft_at(&b->draft, i, RST_POSITION) = file->positions[i];
        if (file->has_colors)
            *(rst_color *)rsti_draft_at(&b->draft, i, RST_COLOR) = file->colors[i];
    }
    if (file->has_holes) rsti_draft_drop_holes(loader, &b->draft);
    if (!b->draft.vertex_count) return true;
    if (!rsti_claim_primitives(loader, b->draft.vertex_count, 1) ||
        !rsti_draft_add_part(loader, &b->draft, RST_POINTS, RST_NONE))
        return false;
    rsti_add_node(loader, NULL, 0);
    // Texture coordinates are of use only to faces, so those have been cut off.
    rsti_notify(loader, file->counts[OBJ_UVS] ? RST_NOTICE_LOSS : RST_NOTICE_REMARK,
                "the file has no faces; its vertices are drawn as points");
    return true;
}

// SketchUp gives every face a reversed twin, with the material of its back. Seen from both sides,
// the two would fight.
static void separate_twins(const builder *b)
{
    const obj_file *file = b->file;
    uint64_t sum = 0;
    for (size_t i = 0; i < file->piece_count; i++)
        sum += file->pieces[i].winding_sum;
    rst_scene *scene = file->loader->scene;
    for (int32_t i = 0; file->material_count > 1 && !sum && i < scene->material_count; i++)
        scene->materials[i].two_sided = false;
}

static bool build(builder *b, rsti_source *source)
{
    const obj_file *file = b->file;
    if (!collect_runs(b)) return false;
    bool has_curves = false, has_short_faces = false;
    for (size_t i = 0; i < file->piece_count; i++) {
        has_curves |= file->pieces[i].has_curves;
        has_short_faces |= file->pieces[i].has_short_faces;
    }
    if (has_curves && !b->run_count)
        return rst_fail(file->loader->error, RST_ERROR_UNSUPPORTED,
                        "the file has only free-form curves and surfaces; export it as a mesh");
    if (has_curves) rsti_warn(file->loader, "free-form curves and surfaces are left out");
    if (has_short_faces) rsti_remark(file->loader, "faces with too few corners are left out");
    if (!b->run_count) return !file->counts[OBJ_POSITIONS] || add_point_cloud(b);
    if (!rsti_obj_smooth(file, b->runs, b->run_count, &b->made_normals)) return false;
    sort_runs(b);
    if (!load_materials(b)) return false;
    separate_twins(b);
    return release_text(b, source) && add_objects(b);
}

bool rsti_read_obj(rsti_loader *loader, rsti_source *source)
{
    obj_file file = {.loader = loader};
    builder b = {.file = &file};
    const bool ok = rsti_load_text(loader, source, &file.text) && rsti_obj_survey(&file) &&
                    (loader->options.names_only || (rsti_obj_parse(&file) && build(&b, source)));
    rst_free(loader->allocator, b.vertices.items);
    rst_free(loader->allocator, b.made_normals.items);
    rsti_draft_free(loader->allocator, &b.draft);
    rsti_obj_free(&file);
    return ok;
}
