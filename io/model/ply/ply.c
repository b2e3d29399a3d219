// Builds a scene from a PLY file's vertices, and its faces, strips or edges if it has any.
#include "ply.h"
#include "io/model/draft.h"
#include "io/model/far_out.h"
#include "io/model/readers.h"
#include "io/model/textures.h"

#include <math.h>

// A corner is a vertex's index alone, unless its face has attributes of its own.
typedef struct wide_corner {
    uint32_t vertex;
    uint32_t texture;
    rst_color color;
    rst_vec2 uv;
} wide_corner;

typedef struct block_result {
    rsti_array corners;
    bool wide_range; // A colour shows that floats run to 255, or 16-bit integers to 65535.
    bool has_holes;  // Positions that are not finite.
} block_result;

typedef struct ply_reader {
    rsti_loader *loader;
    ply_file file;
    const ply_element *vertices, *shapes;
    rst_primitive primitive;
    bool strips;
    bool face_colors, corner_uvs, wide_range, has_holes;
    bool corners_are_lent; // The blocks' arrays are stretches of the draft's indices.
    size_t corner_words;
    block_result *blocks;
    size_t block_count;
    rsti_draft draft;
} ply_reader;

static const ply_element *find_element(const ply_file *file, const char *name)
{
    for (size_t i = 0; i < file->element_count; i++)
        if (file->elements[i].count && rsti_is(file->elements[i].name, name))
            return &file->elements[i];
    return NULL;
}

static bool has_roles(const ply_element *element, ply_role first, ply_role last)
{
    for (ply_role role = first; role <= last; role++)
        if (!element->role_types[role]) return false;
    return true;
}

// `type` is that of red, and without one the values are spherical harmonics.
static inline rst_color to_color(const ply_reader *r, ply_type type, const double values[3],
                                 bool *wide_range)
{
    const bool is_float = type == PLY_FLOAT32 || type == PLY_FLOAT64;
    uint8_t levels[3];
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        double value = values[i];
        if (is_float && value >= 2) *wide_range = true;
        if (!type) // The zeroth spherical harmonic is 1 / (2 sqrt(pi)).
            value = 255 * (0.5 + 0.28209479177387814 * value);
        else if (type == PLY_UINT16 && r->wide_range)
            value /= 257;
        else if (is_float && !r->wide_range)
            value *= 255;
        if (type == PLY_UINT16 && value > 255) *wide_range = true;
        levels[i] = rsti_to_level(type == PLY_INT8 && value < 0 ? value + 256 : value);
    }
    return (rst_color){levels[0], levels[1], levels[2], 255};
}

static void store_colors(const ply_reader *r, const ply_batch *batch, block_result *result)
{
    const rsti_draft draft = r->draft;
    const ply_type *types = &r->vertices->role_types[PLY_RED];
    const bool are_bytes = types[0] == PLY_UINT8 && types[1] == PLY_UINT8 && types[2] == PLY_UINT8;
    const double(*channels)[PLY_RECORDS_PER_BATCH] =
        &batch->values[types[0] ? PLY_RED : PLY_HARMONIC_RED];
    for (size_t i = 0; i < batch->count; i++) {
        const double values[] = {channels[0][i], channels[1][i], channels[2][i]};
        *(rst_color *)rsti_draft_at(&draft, batch->first + i, RST_COLOR) =
            are_bytes ? (rst_color){(uint8_t)values[0], (uint8_t)values[1], (uint8_t)values[2], 255}
                      : to_color(r, types[0], values, &result->wide_range);
    }
}

static void store_vertices(const ply_reader *r, const ply_batch *batch, block_result *result)
{
    const rsti_draft draft = r->draft;
    const double(*values)[PLY_RECORDS_PER_BATCH] = batch->values;
    const double *origin = r->loader->scene->origin;
    float zero_if_finite = 0;
    for (size_t i = 0; i < batch->count; i++) {
        // Text for a float is rounded only now, so its digits survive a move of the origin.
        const rst_vec3 position = {(float)(values[PLY_X][i] - origin[0]),
                                   (float)(values[PLY_Y][i] - origin[1]),
                                   (float)(values[PLY_Z][i] - origin[2])};
        *(rst_vec3 *)rsti_draft_at(&draft, batch->first + i, RST_POSITION) = position;
        zero_if_finite += position.x * 0 + position.y * 0 + position.z * 0;
    }
    result->has_holes |= zero_if_finite != 0;
    for (size_t i = 0; rsti_draft_has(&draft, RST_NORMAL) && i < batch->count; i++)
        *(rst_vec3 *)rsti_draft_at(&draft, batch->first + i, RST_NORMAL) = (rst_vec3){
            (float)values[PLY_NX][i], (float)values[PLY_NY][i], (float)values[PLY_NZ][i]};
    for (size_t i = 0; rsti_draft_has(&draft, RST_TEXCOORD) && i < batch->count; i++)
        *(rst_vec2 *)rsti_draft_at(&draft, batch->first + i, RST_TEXCOORD) =
            rsti_to_uv(values[PLY_U][i], values[PLY_V][i]);
    if (rsti_draft_has(&draft, RST_COLOR)) store_colors(r, batch, result);
}

static bool read_vertex_block(void *data, size_t block, rst_error *error)
{
    const ply_reader *r = data;
    ply_cursor cursor = rsti_ply_cursor(r->loader, &r->file, r->vertices, block, error);
    ply_batch batch = {0};
    bool ok = true;
    // A copy, since neighbouring results share a cache line.
    block_result result = r->blocks[block];
    while (cursor.next < cursor.end && (ok = rsti_ply_next_batch(&cursor, &batch)))
        store_vertices(r, &batch, &result);
    r->blocks[block] = result;
    rsti_ply_free_cursor(&cursor);
    return ok;
}

static void forget_range(ply_reader *r)
{
    r->wide_range = false;
    for (size_t i = 0; i < r->block_count; i++)
        r->blocks[i].wide_range = false;
}

// Whether the blocks just read showed colours to have the larger range, and must be read again.
static bool discovered_wide_range(ply_reader *r)
{
    if (r->wide_range) return false;
    for (size_t i = 0; i < r->block_count; i++)
        r->wide_range |= r->blocks[i].wide_range;
    return r->wide_range;
}

static bool allocate_vertices(ply_reader *r)
{
    rsti_loader *loader = r->loader;
    const ply_element *element = r->vertices;
    if (element->role_types[PLY_PACKED_POSITION])
        return rst_fail(loader->error, RST_ERROR_UNSUPPORTED,
                        "a compressed PLY of Gaussian splats is not supported; export the splats "
                        "as uncompressed PLY");
    if (!has_roles(element, PLY_X, PLY_Y))
        return rsti_refuse(loader->error, "the vertex element lacks the properties x, y and z");
    rsti_draft_add_floats(&r->draft, RST_POSITION, 3);
    if (has_roles(element, PLY_NX, PLY_NZ)) rsti_draft_add_floats(&r->draft, RST_NORMAL, 3);
    if (has_roles(element, PLY_U, PLY_V)) rsti_draft_add_floats(&r->draft, RST_TEXCOORD, 2);
    if (has_roles(element, PLY_RED, PLY_BLUE) ||
        has_roles(element, PLY_HARMONIC_RED, PLY_HARMONIC_BLUE))
        rsti_draft_add_color(&r->draft);
    return rsti_claim_geometry(loader, element->count, r->draft.layout.stride) &&
           rsti_draft_allocate_vertices(loader->allocator, &r->draft, element->count,
                                        loader->error);
}

static bool read_vertices(ply_reader *r)
{
    rsti_loader *loader = r->loader;
    forget_range(r);
    if (!rsti_run_jobs(loader, r->vertices->block_count, read_vertex_block, r)) return false;
    for (size_t i = 0; i < r->block_count; i++)
        r->has_holes |= r->blocks[i].has_holes;
    const bool moved = rsti_move_origin(loader->scene, rsti_draft_positions(&r->draft), !r->shapes);
    return !(discovered_wide_range(r) || moved) ||
           rsti_run_jobs(loader, r->vertices->block_count, read_vertex_block, r);
}

// Appends corners for `count` of a record's indices, taken in `order` if it is not NULL.
static inline bool add_corners(const ply_reader *r, const ply_cursor *cursor, const double *indices,
                               const size_t *order, size_t count, block_result *result)
{
    uint32_t *corners = rsti_array_extend(r->loader->allocator, &result->corners, count,
                                          r->corner_words * sizeof *corners, cursor->error);
    if (!corners) return false;
    const double vertex_count = (double)(int64_t)r->draft.vertex_count;
    for (size_t i = 0; i < count; i++) {
        const double index = indices[order ? order[i] : i];
        if (!(index >= 0 && index < vertex_count && (uint32_t)index == index)) {
            rst_fail(cursor->error, RST_ERROR_FORMAT,
                     "vertex index %.0f is out of range: the file has %zu vertices", index,
                     r->draft.vertex_count);
            return rsti_ply_locate_error(cursor);
        }
        corners[i * r->corner_words] = (uint32_t)index;
        if (r->has_holes &&
            !rsti_is_finite_position(rsti_draft_at(&r->draft, (uint32_t)index, RST_POSITION))) {
            rst_fail(cursor->error, RST_ERROR_FORMAT,
                     "vertex %.0f has a coordinate that is not finite", index);
            return rsti_ply_locate_error(cursor);
        }
    }
    if (r->corner_words == 1) return true;

    const double number = cursor->values[PLY_TEXTURE_NUMBER], *uvs = cursor->corner_uvs.items;
    const bool textured = number >= 0 && number < (double)r->file.texture_count;
    wide_corner corner = {.texture = (uint32_t)(textured ? number : (double)r->file.texture_count)};
    if (r->face_colors)
        corner.color = to_color(r, cursor->element->role_types[PLY_RED], &cursor->values[PLY_RED],
                                &result->wide_range);
    for (size_t i = 0; i < count; i++) {
        corner.vertex = corners[i * r->corner_words];
        if (2 * count <= cursor->corner_uvs.count)
            corner.uv = rsti_to_uv(uvs[2 * i], uvs[2 * i + 1]);
        memcpy(&corners[i * r->corner_words], &corner, sizeof corner);
    }
    return true;
}

// An index of -1 starts a new strip.
static bool add_strips(const ply_reader *r, const ply_cursor *cursor, block_result *result)
{
    const double *indices = cursor->indices.items;
    for (size_t i = 0, length = 0; i < cursor->indices.count; i++) {
        length = indices[i] == -1 ? 0 : length + 1;
        if (length < 3) continue;
        const size_t order[] = {i - 1 - length % 2, i - 2 + length % 2, i};
        if (!add_corners(r, cursor, indices, order, 3, result)) return false;
    }
    return true;
}

static bool add_shape(const ply_reader *r, const ply_cursor *cursor, rsti_array *work,
                      block_result *result)
{
    if (r->primitive == RST_LINES)
        return add_corners(r, cursor, &cursor->values[PLY_EDGE_START], NULL, 2, result);
    if (r->strips) return add_strips(r, cursor, result);
    const size_t count = cursor->indices.count;
    if (count < 3) return true;
    return add_corners(r, cursor, cursor->indices.items, NULL, count, result) &&
           (count == 3 || rsti_triangulate(r->loader->options.context, r->loader->allocator, work,
                                           rsti_draft_positions(&r->draft), &result->corners, count,
                                           r->corner_words, cursor->error));
}

static bool are_plain_triangles(const ply_reader *r, const ply_cursor *cursor)
{
    return r->primitive == RST_TRIANGLES && !r->strips && r->corner_words == 1 &&
           rsti_ply_has_plain_triangles(cursor);
}

static bool read_shape_block(void *data, size_t block, rst_error *error)
{
    const ply_reader *r = data;
    ply_cursor cursor = rsti_ply_cursor(r->loader, &r->file, r->shapes, block, error);
    block_result result = r->blocks[block];
    rsti_array work = {0};
    result.corners.count = 0;
    bool ok = rsti_array_extend(r->loader->allocator, &result.corners,
                                3 * (cursor.end - cursor.next), r->corner_words * 4, error) != NULL;
    // A fault is left for the long way to describe.
    if (ok && are_plain_triangles(r, &cursor) && !r->has_holes &&
        rsti_ply_read_triangles(&cursor, result.corners.items, r->draft.vertex_count))
        cursor.next = cursor.end;
    else
        result.corners.count = 0;
    while (ok && cursor.next < cursor.end)
        ok = rsti_ply_next(&cursor) && add_shape(r, &cursor, &work, &result);
    r->blocks[block] = result;
    rst_free(r->loader->allocator, work.items);
    rsti_ply_free_cursor(&cursor);
    return ok;
}

static bool has_varied_colors(const rsti_draft *draft)
{
    for (size_t i = 1; i < draft->vertex_count && rsti_draft_has(draft, RST_COLOR); i++)
        if (memcmp(rsti_draft_at(draft, i, RST_COLOR), rsti_draft_at(draft, 0, RST_COLOR),
                   sizeof(rst_color)) != 0)
            return true;
    return false;
}

// If it is known how many corners each block has, they go straight to their places in the draft.
static bool lend_indices(ply_reader *r)
{
    const ply_element *shapes = r->shapes;
    if (shapes->count > INT32_MAX / 3) return true;
    for (size_t i = 0; i < shapes->block_count; i++) {
        const ply_cursor cursor = rsti_ply_cursor(r->loader, &r->file, shapes, i, NULL);
        if (r->blocks[i].corners.items || !are_plain_triangles(r, &cursor)) return true;
    }
    if (!rsti_draft_allocate_indices(r->loader->allocator, &r->draft, 3 * shapes->count,
                                     r->loader->error))
        return false;
    for (size_t i = 0, each = (size_t)3 * PLY_RECORDS_PER_BLOCK; i < shapes->block_count; i++)
        r->blocks[i].corners = (rsti_array){r->draft.indices + i * each, 0,
                                            rsti_min(each, 3 * shapes->count - i * each)};
    r->corners_are_lent = true;
    return true;
}

static bool read_shapes(ply_reader *r)
{
    if (!(r->primitive == RST_LINES ? has_roles(r->shapes, PLY_EDGE_START, PLY_EDGE_END)
                                    : has_roles(r->shapes, PLY_INDICES, PLY_INDICES)))
        return rsti_refuse(r->loader->error, "the %.*s element has no vertex indices",
                           RSTI_QUOTE(r->shapes->name));
    // MeshLab writes both kinds of colour, and leaves the one that is not in use plain.
    r->face_colors = has_roles(r->shapes, PLY_RED, PLY_BLUE) && !has_varied_colors(&r->draft);
    r->corner_uvs = r->shapes->role_types[PLY_CORNER_UVS] && !r->strips;
    r->corner_words = r->face_colors || r->corner_uvs ? sizeof(wide_corner) / 4 : 1;
    forget_range(r);
    return lend_indices(r) &&
           rsti_run_jobs(r->loader, r->shapes->block_count, read_shape_block, r) &&
           (!discovered_wide_range(r) ||
            rsti_run_jobs(r->loader, r->shapes->block_count, read_shape_block, r));
}

// Vertices that nothing uses may have hidden that the rest are far out.
static bool move_origin_to_shapes(const ply_reader *r)
{
    rsti_cluster cluster = {.allows_strays = true};
    for (size_t i = 0; i < r->shapes->block_count; i++)
        rsti_cluster_add_corners(&cluster, rsti_draft_positions(&r->draft),
                                 r->blocks[i].corners.items, r->blocks[i].corners.count,
                                 r->corner_words);
    return rsti_move_origin_to(r->loader->scene, &cluster);
}

static bool read_geometry(ply_reader *r)
{
    if (!allocate_vertices(r) || !read_vertices(r)) return false;
    if (r->shapes)
        return read_shapes(r) &&
               (!move_origin_to_shapes(r) || (read_vertices(r) && read_shapes(r)));
    if (r->has_holes) rsti_draft_drop_holes(r->loader, &r->draft);
    return true;
}

// Material i shows texture i.
static bool load_textures(ply_reader *r)
{
    rsti_loader *loader = r->loader;
    if (!r->corner_uvs) r->file.texture_count = rsti_min(r->file.texture_count, 1);
    if (!r->corner_uvs && !rsti_draft_has(&r->draft, RST_TEXCOORD)) r->file.texture_count = 0;
    const size_t count = r->file.texture_count;
    rst_material *materials = rsti_scratch(loader, count, sizeof *materials);
    rsti_textures textures = {0};
    bool ok = materials != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        materials[i] = rst_material_default();
        materials[i].roughness = 1;
        materials[i].two_sided = true;
        rsti_texture_request request = {.material = (int32_t)i, .map = RST_MAP_BASE_COLOR};
        const char *name = rsti_copy_text(loader, r->file.textures[i]);
        ok = name && rsti_textures_find(loader, NULL, name, &request.picture) &&
             rsti_textures_request(loader, &textures, &request);
    }
    ok = ok && rsti_textures_load(loader, &textures, materials, count);
    rsti_textures_free(loader, &textures);
    return ok;
}

static bool add_part(ply_reader *r, rsti_draft *draft, size_t texture)
{
    rsti_loader *loader = r->loader;
    const size_t corners = draft->indices ? draft->index_count : draft->vertex_count;
    const bool textured = texture < r->file.texture_count &&
                          loader->scene->material_count > (int32_t)texture &&
                          loader->scene->materials[texture].maps[RST_MAP_BASE_COLOR].texture;
    // Scanners store the photograph's colours at the vertices too, which would darken it.
    if (textured) draft->layout.attributes[RST_COLOR].format = RST_ABSENT;
    rsti_draft_repair_normals(draft, r->primitive);
    return rsti_claim_primitives(loader, corners / rsti_corners_each(r->primitive), 1) &&
           rsti_draft_add_part(loader, draft, r->primitive, textured ? (int32_t)texture : RST_NONE);
}

static bool add_indexed_part(ply_reader *r, size_t count)
{
    if (!rsti_claim_geometry(r->loader, count, sizeof(uint32_t))) return false;
    if (r->corners_are_lent) return add_part(r, &r->draft, 0);
    if (!rsti_draft_allocate_indices(r->loader->allocator, &r->draft, count, r->loader->error))
        return false;
    for (size_t i = 0, done = 0; i < r->shapes->block_count; i++) {
        rsti_array *corners = &r->blocks[i].corners;
        memcpy(r->draft.indices + done, corners->items, corners->count * sizeof(uint32_t));
        done += corners->count;
        rst_free(r->loader->allocator, corners->items);
        corners->items = NULL;
    }
    return add_part(r, &r->draft, 0);
}

// Gives each corner a vertex of its own, in one draft for each texture.
static bool spread_corners(ply_reader *r, rsti_draft *drafts, size_t draft_count)
{
    rsti_draft shape = {.layout = r->draft.layout};
    if (r->face_colors && !rsti_draft_has(&shape, RST_COLOR)) rsti_draft_add_color(&shape);
    if (r->corner_uvs && !rsti_draft_has(&shape, RST_TEXCOORD))
        rsti_draft_add_floats(&shape, RST_TEXCOORD, 2);
    for (size_t i = 0; i < r->shapes->block_count; i++)
        for (size_t j = 0; j < r->blocks[i].corners.count; j++)
            drafts[((wide_corner *)r->blocks[i].corners.items)[j].texture].vertex_count++;
    for (size_t i = 0; i < draft_count; i++) {
        drafts[i].layout = shape.layout;
        if (!rsti_claim_geometry(r->loader, drafts[i].vertex_count, shape.layout.stride) ||
            !rsti_draft_allocate_vertices(r->loader->allocator, &drafts[i], drafts[i].vertex_count,
                                          r->loader->error))
            return false;
        drafts[i].vertex_count = 0;
    }
    for (size_t i = 0; i < r->shapes->block_count; i++) {
        for (size_t j = 0; j < r->blocks[i].corners.count; j++) {
            const wide_corner *corner = (wide_corner *)r->blocks[i].corners.items + j;
            rsti_draft *draft = &drafts[corner->texture];
            const size_t vertex = draft->vertex_count++;
            memcpy(rsti_draft_at(draft, vertex, RST_POSITION),
                   rsti_draft_at(&r->draft, corner->vertex, RST_POSITION), r->draft.layout.stride);
            if (r->face_colors)
                *(rst_color *)rsti_draft_at(draft, vertex, RST_COLOR) = corner->color;
            if (r->corner_uvs) *(rst_vec2 *)rsti_draft_at(draft, vertex, RST_TEXCOORD) = corner->uv;
        }
    }
    return true;
}

static bool add_spread_parts(ply_reader *r, size_t draft_count)
{
    rsti_draft *drafts = rsti_scratch(r->loader, draft_count, sizeof *drafts);
    if (!drafts) return false;
    bool ok = spread_corners(r, drafts, draft_count);
    for (size_t i = 0; i < draft_count; i++) {
        ok = ok && (!drafts[i].vertex_count || add_part(r, &drafts[i], i));
        rsti_draft_free(r->loader->allocator, &drafts[i]);
    }
    return ok;
}

static bool build(ply_reader *r, rsti_source *source)
{
    r->vertices = find_element(&r->file, "vertex");
    if (!r->vertices) return true;
    r->primitive = RST_TRIANGLES;
    r->shapes = find_element(&r->file, "face");
    if (!r->shapes) r->strips = (r->shapes = find_element(&r->file, "tristrips")) != NULL;
    if (!r->shapes) {
        r->shapes = find_element(&r->file, "edge");
        r->primitive = r->shapes ? RST_LINES : RST_POINTS;
    }
    const size_t shape_blocks = r->shapes ? r->shapes->block_count : 0;
    const size_t block_count =
        shape_blocks > r->vertices->block_count ? shape_blocks : r->vertices->block_count;
    r->blocks = rsti_scratch(r->loader, block_count, sizeof *r->blocks);
    if (!r->blocks) return false;
    r->block_count = block_count;
    const size_t draft_count = r->file.texture_count + 1;
    if (!read_geometry(r) || !load_textures(r)) return false;
    rsti_source_close(r->loader->allocator, source);

    size_t corner_count = 0;
    for (size_t i = 0; i < shape_blocks; i++)
        corner_count += r->blocks[i].corners.count;
    if (r->shapes ? !corner_count : !r->draft.vertex_count) return true;
    const bool ok = !r->shapes             ? add_part(r, &r->draft, 0)
                    : r->corner_words == 1 ? add_indexed_part(r, corner_count)
                                           : add_spread_parts(r, draft_count);
    rsti_add_node(r->loader, NULL, 0);
    return ok;
}

bool rsti_read_ply(rsti_loader *loader, rsti_source *source)
{
    ply_reader r = {.loader = loader};
    const bool ok = rsti_load_text(loader, source, &r.file.text) &&
                    rsti_ply_open(loader, &r.file) &&
                    (loader->options.names_only || build(&r, source));
    for (size_t i = 0; !r.corners_are_lent && i < r.block_count; i++)
        rst_free(loader->allocator, r.blocks[i].corners.items);
    rsti_draft_free(loader->allocator, &r.draft);
    return ok;
}
