#include "primitive.h"
#include "draco.h"

#include <inttypes.h>
#include <math.h>

size_t rsti_gltf_shape_count(const gltf_primitive *primitive)
{
    const size_t count =
        (primitive->indices ? primitive->indices : primitive->attributes[RST_POSITION])->count;
    const size_t each = rsti_gltf_corners_each(primitive->mode);
    if (count < each) return 0;
    switch (primitive->mode) {
    case GLTF_LINE_LOOP: return count;
    case GLTF_LINE_STRIP:
    case GLTF_TRIANGLE_STRIP:
    case GLTF_TRIANGLE_FAN: return count - each + 1;
    default: return count / each;
    }
}

static bool is_list(gltf_mode mode)
{
    return mode == GLTF_POINTS || mode == GLTF_LINES || mode == GLTF_TRIANGLES;
}

// Which of a strip's, fan's or loop's vertices a corner of the list is, by the specification.
static size_t unrolled(gltf_mode mode, size_t corner, size_t shape_count)
{
    const size_t triangle = corner / 3, within = corner % 3;
    switch (mode) {
    case GLTF_LINE_LOOP: return (corner + 1) / 2 % shape_count;
    case GLTF_LINE_STRIP: return (corner + 1) / 2;
    case GLTF_TRIANGLE_STRIP: return triangle + (within && triangle % 2 ? 3 - within : within);
    default: return within == 2 ? 0 : triangle + 1 + within;
    }
}

// Primitives may share accessors far longer than they need. Each takes only the run that it
// indexes or, if that is still longer than its indices, a vertex for each of those.
static bool select_vertices(const rst_allocator *allocator, gltf_primitive *primitive,
                            rsti_draft *draft, rst_error *error)
{
    const gltf_mode mode = primitive->mode;
    const size_t shapes = rsti_gltf_shape_count(primitive);
    const size_t count = shapes * rsti_gltf_corners_each(mode);
    primitive->selection = (gltf_selection){.count = count};
    if (!primitive->indices && is_list(mode)) return true;
    if (!rsti_draft_allocate_indices(allocator, draft, count, error)) return false;

    uint32_t *indices = draft->indices, low = UINT32_MAX, high = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t position = is_list(mode) ? i : unrolled(mode, i, shapes);
        const uint32_t index = primitive->indices ? rsti_gltf_integer(primitive->indices, position)
                                                  : (uint32_t)position;
        indices[i] = index;
        low = index < low ? index : low;
        high = index > high ? index : high;
    }
    const size_t vertex_count = primitive->attributes[RST_POSITION]->count;
    if (high >= vertex_count)
        return rsti_refuse(error, "index %" PRIu32 " is out of range for %zu vertices", high,
                           vertex_count);
    if (high - low >= count) {
        primitive->selection.list = indices;
        draft->indices = NULL;
        draft->index_count = 0;
        return true;
    }
    for (size_t i = 0; low && i < count; i++)
        indices[i] -= low;
    primitive->selection = (gltf_selection){.first = low, .count = (size_t)(high - low) + 1};
    return true;
}

static bool check_positions(const gltf_primitive *primitive, const rsti_draft *draft,
                            rst_error *error)
{
    for (size_t i = 0; i < draft->vertex_count; i++) {
        const float *position = rsti_draft_at(draft, i, RST_POSITION);
        if (rsti_is_finite_position(position)) continue;
        const gltf_selection selection = primitive->selection;
        return rsti_refuse(error, "position %zu of accessor %d is not finite",
                           selection.list ? selection.list[i] : selection.first + i,
                           primitive->attributes[RST_POSITION]->index);
    }
    return true;
}

static bool fill_draft(const rst_allocator *allocator, gltf_primitive *primitive, rsti_draft *draft,
                       rst_error *error)
{
    if (!select_vertices(allocator, primitive, draft, error)) return false;
    const gltf_accessor *const *attributes = primitive->attributes;
    for (rst_semantic semantic = RST_POSITION; semantic < RST_SEMANTIC_COUNT; semantic++)
        if (attributes[semantic])
            rsti_draft_add_floats(draft, semantic, attributes[semantic]->components);
    if (!rsti_draft_allocate_vertices(allocator, draft, primitive->selection.count, error))
        return false;
    for (rst_semantic semantic = RST_POSITION; semantic < RST_SEMANTIC_COUNT; semantic++)
        if (attributes[semantic])
            rsti_gltf_read(attributes[semantic], primitive->selection,
                           rsti_draft_at(draft, 0, semantic), draft->layout.stride);
    if (!check_positions(primitive, draft, error)) return false;
    rsti_draft_repair_normals(draft, rsti_gltf_list_of(primitive->mode));
    return true;
}

static bool make_mesh(const rst_allocator *allocator, gltf_primitive *primitive, rst_error *error)
{
    rsti_draft draft = {0};
    if (fill_draft(allocator, primitive, &draft, error))
        primitive->mesh = rsti_draft_finish(allocator, &draft, error);
    rsti_draft_free(allocator, &draft);
    return primitive->mesh != NULL;
}

#ifdef RASTRUM_HAS_DRACO
// Several times what it achieves on a flat, regular grid.
enum { MAX_DRACO_ITEMS_PER_BYTE = 4096 };

// Roughly what its decoder holds for each corner and each vertex.
enum { DRACO_BYTES_PER_ITEM = 32 };

// Points a copy of an accessor at decoded data. The stream has the say on the count and the type.
static bool redirect(gltf_accessor *copy, const gltf_accessor **accessor, rsti_draco_array array)
{
    *copy = **accessor;
    *accessor = copy;
    copy->data = array.data;
    copy->count = array.count;
    copy->stride = array.stride;
    copy->type = (gltf_component)array.component_type;
    return array.data && array.components >= copy->components;
}

static bool make_draco_mesh(const rst_allocator *allocator, gltf_primitive *primitive,
                            rsti_draco *draco, rst_error *error)
{
    gltf_primitive decoded = *primitive;
    gltf_accessor copies[RST_SEMANTIC_COUNT], indices;
    size_t vertex_count = 0;
    for (size_t semantic = 0; semantic < RST_SEMANTIC_COUNT; semantic++) {
        const int32_t id = primitive->draco_ids[semantic];
        if (!decoded.attributes[semantic]) continue;
        if (id != RST_NONE && !redirect(&copies[semantic], &decoded.attributes[semantic],
                                        rsti_draco_attribute(draco, (uint32_t)id)))
            return rsti_refuse(error, "the Draco data lacks attribute %d, or it is of another type",
                               id);
        if (semantic == RST_POSITION) vertex_count = decoded.attributes[semantic]->count;
        if (decoded.attributes[semantic]->count < vertex_count)
            return rsti_refuse(error, "the Draco data has more vertices than accessor %d",
                               decoded.attributes[semantic]->index);
    }
    for (size_t i = 0; i < 3 * primitive->target_count; i++) {
        const gltf_accessor *deltas = primitive->targets[i / 3].deltas[i % 3];
        if (deltas && deltas->count < vertex_count)
            return rsti_refuse(error, "the Draco data has more vertices than a morph target");
    }
    if (primitive->mode >= GLTF_TRIANGLES) {
        decoded.mode = GLTF_TRIANGLES;
        decoded.indices = &(const gltf_accessor){.components = 1};
        redirect(&indices, &decoded.indices, rsti_draco_indices(draco));
        // The limits were checked against what the accessors declare.
        if (!indices.count || indices.count / 3 > rsti_gltf_shape_count(primitive))
            return rsti_refuse(error, "the Draco data has %zu triangles, but the accessors %zu",
                               indices.count / 3, rsti_gltf_shape_count(primitive));
    } else {
        decoded.indices = NULL;
        if (primitive->mode != GLTF_POINTS || !rsti_gltf_shape_count(&decoded))
            return rsti_refuse(error, "the Draco data holds neither triangles nor points");
    }
    const bool ok = make_mesh(allocator, &decoded, error);
    primitive->mesh = decoded.mesh;
    primitive->selection = decoded.selection;
    return ok;
}
#endif

bool rsti_gltf_decode_primitive(const rst_allocator *allocator, gltf_primitive *primitive,
                                rst_error *error)
{
#ifdef RASTRUM_HAS_DRACO
    if (primitive->draco.data) {
        const size_t corners = 3 * rsti_gltf_shape_count(primitive);
        const size_t most = rsti_min(corners + primitive->attributes[RST_POSITION]->count,
                                     primitive->draco.size * MAX_DRACO_ITEMS_PER_BYTE);
        void *stand_in = rsti_stand_in(allocator, (uint64_t)most * DRACO_BYTES_PER_ITEM, error);
        rsti_draco *draco = stand_in ? rsti_draco_decode(primitive->draco, most, error) : NULL;
        const bool ok = draco && make_draco_mesh(allocator, primitive, draco, error);
        rsti_draco_free(draco);
        rst_free(allocator, stand_in);
        return ok;
    }
#endif
    return make_mesh(allocator, primitive, error);
}
