#include "geometry.h"

#include "attribute.h"
#include "mesh_storage.h"

typedef struct recorder {
    rsti_geometry *geometry;
    const rst_geometry *given;
    rsti_arena *arena;
    rsti_stretch *stretch;
    rst_error *error;
    bool skinned;
    uint32_t used; // Indices that make whole primitives.
} recorder;

static void *take(const recorder *r, size_t size)
{
    void *memory = rsti_arena_take(r->arena, r->stretch, size);
    if (!memory)
        rst_fail(r->error, RST_ERROR_MEMORY, "out of memory for %zu bytes of geometry", size);
    return memory;
}

// Copies a layout and some of its vertices, and returns the layout's copy, which they follow.
static const rst_vertex_layout *copy_vertices(const recorder *r, const rst_vertex_layout *layout,
                                              const void *vertices, uint32_t first, uint32_t count)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): rsti_vertices_check refused NULL.
    const size_t size = (size_t)count * layout->stride;
    rst_vertex_layout *copy = take(r, sizeof *copy + size + RSTI_VERTEX_PADDING);
    if (!copy) return NULL;
    *copy = *layout;
    memcpy(copy + 1, (const uint8_t *)vertices + (size_t)first * layout->stride, size);
    memset((uint8_t *)(copy + 1) + size, 0, RSTI_VERTEX_PADDING);
    return copy;
}

static bool choose_range(recorder *r, uint32_t available, bool indexed)
{
    const uint32_t first = r->given->first, count = r->given->count;
    if ((uint64_t)first + count > available)
        return rst_fail(r->error, RST_ERROR_ARGUMENT, "first %u and count %u exceed %u %s", first,
                        count, available, indexed ? "indices" : "vertices");
    rsti_geometry *geometry = r->geometry;
    const uint32_t length = count ? count : available - first;
    if (length < geometry->corner_count) return true;
    geometry->primitive_count = (length - geometry->corner_count) / geometry->step + 1;
    geometry->vertex_estimate = r->used = rsti_indices_used(geometry, geometry->primitive_count);
    return true;
}

static bool span_fits(rsti_span span, int32_t base_vertex, uint32_t vertex_count)
{
    return (int64_t)span.low + base_vertex >= 0 && (int64_t)span.high + base_vertex < vertex_count;
}

static bool check_span(const recorder *r, rsti_span span, uint32_t vertex_count)
{
    const int32_t base = r->given->base_vertex;
    if (span_fits(span, base, vertex_count)) return true;
    if (base == 0)
        return rst_fail(r->error, RST_ERROR_ARGUMENT, "index %u exceeds %u vertices", span.high,
                        vertex_count);
    return rst_fail(r->error, RST_ERROR_ARGUMENT,
                    "index %u with base_vertex %d lies outside %u vertices",
                    (int64_t)span.low + base < 0 ? span.low : span.high, base, vertex_count);
}

static rsti_span span_in_mesh(const rst_mesh *mesh, uint32_t first, uint32_t count)
{
    if (!mesh->slots) return rsti_index_span(mesh->indices + first, count);
    rsti_span span = {UINT32_MAX, 0};
    for (uint32_t i = first; i < first + count; i++) {
        const uint32_t index = mesh->slots[mesh->indices[i]];
        if (index < span.low) span.low = index;
        if (index > span.high) span.high = index;
    }
    return span;
}

static bool record_mesh(recorder *r)
{
    const rst_geometry *given = r->given;
    const rst_mesh *mesh = given->mesh;
    if (given->vertices.data || given->indices.data || given->indices16.data)
        return rst_fail(r->error, RST_ERROR_ARGUMENT,
                        "geometry has both a mesh and loose vertices or indices");
    rsti_geometry *geometry = r->geometry;
    geometry->layout = &mesh->layout;
    geometry->semantics = rsti_layout_semantics(&mesh->layout);
    geometry->vertices = mesh->vertices;
    geometry->highest_bones = mesh->highest_bones;
    geometry->first = given->first;
    if (!choose_range(r, mesh->indices ? mesh->index_count : mesh->vertex_count, mesh->indices))
        return false;
    if (!mesh->indices || !r->used) return true;

    geometry->indices = mesh->indices;
    geometry->slots = mesh->slots;
    geometry->base_vertex = (uint32_t)given->base_vertex;
    const uint64_t shaded = mesh->slots ? mesh->slot_count : mesh->vertex_count;
    if (shaded < mesh->index_count)
        geometry->vertex_estimate = (uint32_t)(shaded * r->used / mesh->index_count);
    return span_fits(mesh->span, given->base_vertex, mesh->vertex_count) ||
           check_span(r, span_in_mesh(mesh, given->first, r->used), mesh->vertex_count);
}

// Only the indices in the range, and the vertices that they span, are copied.
static bool record_loose(recorder *r)
{
    const rst_geometry *given = r->given;
    uint32_t vertex_count;
    rsti_index_array indices;
    if (!rsti_vertices_check(given->layout, "layout", given->vertices, "vertices", &vertex_count,
                             r->error) ||
        !rsti_index_array_check(given->indices, given->indices16, &indices, r->error) ||
        !choose_range(r, indices.data ? indices.count : vertex_count, indices.data))
        return false;
    rsti_geometry *geometry = r->geometry;
    geometry->semantics = rsti_layout_semantics(given->layout);
    if (!r->used) return true;

    uint32_t first_vertex = given->first, count = r->used;
    if (indices.data) {
        uint32_t *copy = take(r, ((size_t)r->used + RSTI_INDEX_PADDING) * sizeof *copy);
        if (!copy) return false;
        rsti_index_array_copy(copy, indices, given->first, r->used);
        const rsti_span span = rsti_index_span(copy, r->used);
        if (!check_span(r, span, vertex_count)) return false;
        geometry->indices = copy;
        geometry->base_vertex = 0 - span.low;
        first_vertex = span.low + (uint32_t)given->base_vertex;
        count = span.high - span.low + 1;
    }
    geometry->layout = copy_vertices(r, given->layout, given->vertices.data, first_vertex, count);
    if (!geometry->layout) return false;
    geometry->vertices = (const uint8_t *)(geometry->layout + 1);
    if (r->skinned)
        geometry->highest_bones = rsti_highest_bones(geometry->layout, geometry->vertices, count);
    return true;
}

static bool record_instances(const recorder *r)
{
    const rst_geometry *given = r->given;
    rsti_geometry *geometry = r->geometry;
    geometry->instance_count = given->instance_count ? given->instance_count : 1;
    if (!given->instance_layout && !given->instances.data) return true;

    uint32_t held;
    if (!rsti_vertices_check(given->instance_layout, "instance_layout", given->instances,
                             "instances", &held, r->error))
        return false;
    if (given->instance_count > held)
        return rst_fail(r->error, RST_ERROR_ARGUMENT, "instance_count %u exceeds %u instances",
                        given->instance_count, held);
    if (!given->instance_count) geometry->instance_count = held;
    geometry->instance_semantics = rsti_layout_semantics(given->instance_layout);
    if (!held) return true;

    const rst_vertex_layout *layout = copy_vertices(
        r, given->instance_layout, given->instances.data, 0, geometry->instance_count);
    if (!layout) return false;
    geometry->instance_layout = layout;
    geometry->instances = (const uint8_t *)(layout + 1);
    if (r->skinned && layout->attributes[RST_BONE_INDICES].format != RST_ABSENT)
        geometry->highest_bones =
            rsti_highest_bones(layout, geometry->instances, geometry->instance_count);
    return true;
}

bool rsti_geometry_record(rsti_geometry *geometry, const rst_geometry *given, bool skinned,
                          rsti_arena *arena, rsti_stretch *stretch, rst_error *error)
{
    static const struct {
        uint8_t corner_count, step;
    } kinds[] = {[RST_TRIANGLES] = {3, 3},
                 [RST_TRIANGLE_STRIP] = {3, 1},
                 [RST_LINES] = {2, 2},
                 [RST_LINE_STRIP] = {2, 1},
                 [RST_POINTS] = {1, 1}};
    if ((uint32_t)given->primitive > RST_POINTS)
        return rst_fail(error, RST_ERROR_ARGUMENT, "geometry.primitive has unknown value %d",
                        (int)given->primitive);
    *geometry = (rsti_geometry){.corner_count = kinds[given->primitive].corner_count,
                                .step = kinds[given->primitive].step};
    recorder r = {geometry, given, arena, stretch, error, skinned, 0};
    if (!(given->mesh ? record_mesh(&r) : record_loose(&r)) || !record_instances(&r)) return false;
    const uint64_t total = (uint64_t)geometry->primitive_count * geometry->instance_count;
    if (total > INT32_MAX)
        return rst_fail(error, RST_ERROR_LIMIT,
                        "instance_count %u of %u primitives exceeds the limit of %d in a draw",
                        geometry->instance_count, geometry->primitive_count, INT32_MAX);
    return true;
}
