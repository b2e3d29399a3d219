#include "geometry.h"

#include "mesh_data.h"

typedef struct recorder {
    rsti_geometry *geometry;
    const rst_geometry *given;
    rsti_loans *loans;
    rsti_arena *arena;
    rsti_stretch *stretch;
    rst_error *error;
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

// `base_vertex` is 0 without indices.
static void keep_span(recorder *r, rsti_span span, int32_t base_vertex)
{
    r->geometry->lowest = span.low;
    r->geometry->vertex_count = span.high - span.low + 1;
    r->geometry->first_vertex = span.low + (uint32_t)base_vertex;
}

static void keep_range(recorder *r)
{
    r->geometry->first = r->given->first;
    keep_span(r, (rsti_span){r->given->first, r->given->first + r->used - 1}, 0);
}

static bool copy_indices(const recorder *r, rsti_index_array indices)
{
    uint32_t *copy = take(r, ((size_t)r->used + RSTI_INDEX_PADDING) * sizeof *copy);
    if (!copy) return false;
    rsti_index_array_copy(copy, indices, r->given->first, r->used);
    rsti_indices_pad(copy, r->used);
    r->geometry->indices = copy;
    r->geometry->first = 0;
    return true;
}

static bool copy_kept_vertices(const recorder *r, const rst_vertex_layout *layout,
                               const void *vertices)
{
    rsti_geometry *geometry = r->geometry;
    geometry->layout =
        copy_vertices(r, layout, vertices, r->geometry->first_vertex, geometry->vertex_count);
    if (geometry->layout) geometry->vertices = (const uint8_t *)(geometry->layout + 1);
    return geometry->layout != NULL;
}

static rsti_span span_in_mesh(const rsti_mesh_data *data, uint32_t first, uint32_t count)
{
    if (!data->roster) return rsti_index_span(data->indices + first, count);
    rsti_span span = RSTI_EMPTY_SPAN;
    for (uint32_t i = first; i < first + count; i++) {
        const uint32_t index = rsti_mesh_data_index(data, i);
        span = rsti_span_union(span, (rsti_span){index, index});
    }
    return span;
}

static bool use_mesh_indices(recorder *r, const rsti_mesh_data *data)
{
    const rst_geometry *given = r->given;
    rsti_geometry *geometry = r->geometry;
    geometry->indices = data->indices;
    geometry->roster = data->roster;
    geometry->first = given->first;
    const uint64_t shaded = data->roster ? data->roster_length : data->vertex_count;
    if (shaded < data->index_count)
        geometry->vertex_estimate = (uint32_t)(shaded * r->used / data->index_count);

    // Reading the indices pays only where it spares a copy of vertices, or decides an error.
    const bool may_copy = given->array_count || given->mesh->streams;
    const bool exact = (may_copy && r->used < data->index_count) ||
                       !span_fits(data->span, given->base_vertex, data->vertex_count);
    const rsti_span span = exact ? span_in_mesh(data, given->first, r->used) : data->span;
    keep_span(r, span, given->base_vertex);
    return check_span(r, span, data->vertex_count);
}

// To borrow a mesh that changes between draws makes its next update copy all of it. So a draw of a
// small part copies that part instead, and a ring of short runs costs what the runs do.
static bool is_cheaper_to_copy(const recorder *r, const rsti_mesh_data *data)
{
    const uint64_t size = (uint64_t)r->geometry->vertex_count * data->layout.stride +
                          (data->indices ? (uint64_t)r->used * sizeof(uint32_t) : 0);
    return r->given->mesh->streams && !data->roster && size <= data->contents.size / 4;
}

static bool record_mesh(recorder *r, uint32_t *vertex_count)
{
    const rst_geometry *given = r->given;
    rsti_mesh_data *data = given->mesh->data;
    if (given->vertices.data || given->indices.data || given->indices16.data)
        return rst_fail(r->error, RST_ERROR_ARGUMENT,
                        "geometry has both a mesh and loose vertices or indices");
    rsti_geometry *geometry = r->geometry;
    *vertex_count = data->vertex_count;
    geometry->semantics = given->mesh->semantics;
    geometry->highest_bones = data->highest_bones;
    if (!choose_range(r, data->indices ? data->index_count : data->vertex_count, data->indices))
        return false;
    if (!r->used) return true;
    if (!data->indices)
        keep_range(r);
    else if (!use_mesh_indices(r, data))
        return false;

    if (is_cheaper_to_copy(r, data)) {
        const rsti_index_array indices = {(const uint8_t *)data->indices, data->index_count,
                                          sizeof(uint32_t)};
        return (!indices.data || copy_indices(r, indices)) &&
               copy_kept_vertices(r, &data->layout, data->vertices);
    }
    geometry->mesh_data = data;
    geometry->layout = &data->layout;
    geometry->vertices = data->vertices + (size_t)r->geometry->first_vertex * data->layout.stride;
    return rsti_loans_add(r->loans, &data->contents, r->arena, r->stretch) ||
           rst_fail(r->error, RST_ERROR_MEMORY, "out of memory");
}

// `vertex_count` comes as the length of the arrays, which may stand alone.
static bool record_loose(recorder *r, uint32_t *vertex_count)
{
    const rst_geometry *given = r->given;
    const bool interleaved = !given->array_count || given->layout || given->vertices.data;
    rsti_index_array indices;
    if ((interleaved && !rsti_vertices_check(given->layout, "layout", given->vertices, "vertices",
                                             vertex_count, r->error)) ||
        !rsti_index_array_check(given->indices, given->indices16, &indices, r->error) ||
        !choose_range(r, indices.data ? indices.count : *vertex_count, indices.data))
        return false;
    if (interleaved) r->geometry->semantics = rsti_layout_semantics(given->layout);
    if (!r->used) return true;

    if (indices.data) {
        if (!copy_indices(r, indices)) return false;
        const rsti_span span = rsti_index_span(r->geometry->indices, r->used);
        if (!check_span(r, span, *vertex_count)) return false;
        keep_span(r, span, given->base_vertex);
    } else {
        keep_range(r);
    }
    return !interleaved || copy_kept_vertices(r, given->layout, given->vertices.data);
}

static bool copy_arrays(const recorder *r)
{
    const rst_geometry *given = r->given;
    rsti_geometry *geometry = r->geometry;
    rst_attribute_array *arrays = take(r, given->array_count * sizeof *arrays);
    if (!arrays) return false;
    geometry->arrays = arrays;
    for (uint32_t i = 0; i < given->array_count; i++) {
        const rst_attribute_array *array = &given->arrays[i];
        const uint32_t stride = rsti_attribute_size(array->format);
        const size_t size = (size_t)geometry->vertex_count * stride;
        uint8_t *values = take(r, size + RSTI_VERTEX_PADDING);
        if (!values) return false;
        rsti_array_copy(values, stride, array, r->geometry->first_vertex, geometry->vertex_count);
        memset(values + size, 0, RSTI_VERTEX_PADDING);
        arrays[i] = (rst_attribute_array){array->semantic, array->format, {values, size}, stride};
        geometry->array_semantics |= 1u << array->semantic;
    }
    return true;
}

static bool is_count_alone(const rst_geometry *given)
{
    return given->count && !given->mesh && !given->layout && !given->vertices.data &&
           !given->indices.data && !given->indices16.data && !given->array_count;
}

static bool record_vertices(recorder *r)
{
    const rst_geometry *given = r->given;
    if (is_count_alone(given)) {
        if (!choose_range(r, INT32_MAX, false)) return false;
        keep_range(r);
        return true;
    }
    uint32_t length = 0;
    if (given->array_count &&
        !rsti_arrays_check(given->arrays, given->array_count, &length, r->error))
        return false;
    uint32_t vertex_count = length;
    if (!(given->mesh ? record_mesh : record_loose)(r, &vertex_count)) return false;
    if (!given->array_count) return true;
    if (length != vertex_count)
        return rst_fail(r->error, RST_ERROR_ARGUMENT, "arrays have %u values for %u vertices",
                        length, vertex_count);
    return copy_arrays(r);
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
    return true;
}

// A mesh knows its own already.
static void find_highest_bones(rsti_geometry *geometry, bool is_mesh)
{
    const uint32_t bit = 1u << RST_BONE_INDICES;
    const bool per_instance = geometry->instance_semantics & bit;
    const uint32_t count = per_instance ? geometry->instance_count : geometry->vertex_count;
    const uint32_t copied =
        is_mesh ? geometry->array_semantics | geometry->instance_semantics : geometry->semantics;
    if (count && copied & bit)
        geometry->highest_bones =
            rsti_highest_bones(rsti_geometry_array(geometry, RST_BONE_INDICES), count);
}

bool rsti_geometry_record(rsti_geometry *geometry, const rst_geometry *given, bool skinned,
                          rsti_loans *loans, rsti_arena *arena, rsti_stretch *stretch,
                          rst_error *error)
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
    recorder r = {geometry, given, loans, arena, stretch, error};
    if (!record_vertices(&r) || !record_instances(&r)) return false;
    geometry->semantics |= geometry->array_semantics | geometry->instance_semantics;
    if (skinned) find_highest_bones(geometry, given->mesh != NULL);
    const uint64_t total = (uint64_t)geometry->primitive_count * geometry->instance_count;
    if (total > INT32_MAX)
        return rst_fail(error, RST_ERROR_LIMIT,
                        "instance_count %u of %u primitives exceeds the limit of %d in a draw",
                        geometry->instance_count, geometry->primitive_count, INT32_MAX);
    return true;
}

uint32_t rst_geometry_attributes(const rst_geometry *geometry)
{
    if (!geometry) return 0;
    uint32_t bits = geometry->mesh     ? geometry->mesh->semantics
                    : geometry->layout ? rsti_layout_semantics(geometry->layout)
                                       : 0;
    if (geometry->instance_layout) bits |= rsti_layout_semantics(geometry->instance_layout);
    for (uint32_t i = 0; geometry->arrays && i < geometry->array_count; i++)
        if ((uint32_t)geometry->arrays[i].semantic < RST_SEMANTIC_COUNT)
            bits |= 1u << geometry->arrays[i].semantic;
    return bits;
}

rst_attribute_format rst_geometry_format(const rst_geometry *geometry, rst_semantic semantic)
{
    if (!geometry || (uint32_t)semantic >= RST_SEMANTIC_COUNT) return RST_ABSENT;
    const rst_vertex_layout *layout = geometry->instance_layout;
    if (layout && layout->attributes[semantic].format != RST_ABSENT)
        return layout->attributes[semantic].format;
    for (uint32_t i = 0; geometry->arrays && i < geometry->array_count; i++)
        if (geometry->arrays[i].semantic == semantic) return geometry->arrays[i].format;
    layout = geometry->mesh ? &geometry->mesh->layout : geometry->layout;
    return layout ? layout->attributes[semantic].format : RST_ABSENT;
}
