// Stores a mesh's vertices and indices in the form that the kernels read.
#include "mesh_data.h"

#include "attribute.h"

_Static_assert(RST_MESH_SLACK >= RSTI_INDEX_PADDING * sizeof(uint32_t),
               "adopted arrays are padded");

// ---- Indices ----------------------------------------------------------------------------------

static uint32_t *allocate_indices(const rsti_mesh_data *data, uint32_t count, rst_error *error)
{
    return rst_allocate(&data->allocator, (size_t)count + RSTI_INDEX_PADDING, sizeof(uint32_t),
                        error);
}

static uint32_t piece_length(const rsti_mesh_data *data, uint32_t first)
{
    const uint32_t left = data->index_count - first;
    return left < RSTI_PIECE_INDICES ? left : RSTI_PIECE_INDICES;
}

// Sets the span, and returns how many vertices the pieces would shade without a roster.
static uint64_t measure_pieces(rsti_mesh_data *data)
{
    uint64_t shaded = 0;
    data->span = RSTI_EMPTY_SPAN;
    for (uint32_t first = 0; first < data->index_count; first += RSTI_PIECE_INDICES) {
        const uint32_t length = piece_length(data, first);
        const rsti_span span = rsti_index_span(data->indices + first, length);
        shaded += span.high - span.low < length ? span.high - span.low + 1 : length;
        data->span = rsti_span_union(data->span, span);
    }
    return shaded;
}

static bool make_roster(rsti_mesh_data *data, rst_error *error)
{
    // For each vertex, one more than its latest position in the roster.
    uint32_t *latest = rst_allocate(&data->allocator, data->vertex_count, sizeof *latest, error);
    // Only the part in use is ever touched.
    data->roster = allocate_indices(data, data->index_count, error);
    const bool allocated = latest && data->roster;
    if (allocated) {
        memset(latest, 0, data->vertex_count * sizeof *latest);
        uint32_t count = 0;
        for (uint32_t first = 0; first < data->index_count; first += RSTI_PIECE_INDICES) {
            const uint32_t piece_start = count, end = first + piece_length(data, first);
            for (uint32_t i = first; i < end; i++) {
                const uint32_t vertex = data->indices[i];
                const bool fresh = latest[vertex] <= piece_start;
                data->roster[count] = vertex;
                count += fresh;
                latest[vertex] = fresh ? count : latest[vertex];
                data->indices[i] = latest[vertex] - 1;
            }
        }
        rsti_indices_pad(data->roster, count);
        data->roster_length = count;
    }
    rst_free(&data->allocator, latest);
    return allocated;
}

static void drop_roster(rsti_mesh_data *data)
{
    for (uint32_t i = 0; i < data->index_count; i++)
        data->indices[i] = data->roster[data->indices[i]];
    rst_free(&data->allocator, data->roster);
    data->roster = NULL;
    data->roster_length = 0;
}

static bool store_indices(rsti_mesh_data *data, rsti_index_array indices, rst_error *error)
{
    if (!data->indices) data->indices = allocate_indices(data, indices.count, error);
    if (!data->indices) return false;
    data->index_count = indices.count;
    rsti_index_array_copy(data->indices, indices, 0, indices.count);
    rsti_indices_pad(data->indices, indices.count);
    const bool scattered = measure_pieces(data) > (uint64_t)data->vertex_count * 5 / 4;
    return !scattered || data->span.high >= data->vertex_count || make_roster(data, error);
}

// A roster would have to be made again, on this thread, for every change.
void rsti_mesh_data_write_indices(rsti_mesh_data *data, uint32_t first, rsti_index_array indices)
{
    if (data->roster) drop_roster(data);
    rsti_index_array_copy(data->indices + first, indices, 0, indices.count);
    data->span = rsti_span_union(indices.count < data->index_count ? data->span : RSTI_EMPTY_SPAN,
                                 rsti_index_span(data->indices + first, indices.count));
}

// ---- Vertices ---------------------------------------------------------------------------------

static size_t vertices_size(const rsti_mesh_data *data)
{
    return (size_t)data->vertex_count * data->layout.stride;
}

static void find_highest_bones(rsti_mesh_data *data)
{
    data->highest_bones = rsti_highest_bones(
        rsti_array_within(&data->layout, data->vertices, RST_BONE_INDICES), data->vertex_count);
}

void rsti_mesh_data_write_vertices(rsti_mesh_data *data, const rst_mesh_change *change,
                                   uint32_t array_length)
{
    const uint32_t stride = data->layout.stride;
    uint8_t *first = data->vertices + (size_t)change->first_vertex * stride;
    if (change->vertices.data && change->vertices.data != first)
        memmove(first, change->vertices.data, change->vertices.size);
    for (uint32_t i = 0; i < change->array_count; i++) {
        const rst_attribute_array *array = &change->arrays[i];
        rsti_array_copy(first + data->layout.attributes[array->semantic].offset, stride, array, 0,
                        array_length);
    }
    find_highest_bones(data);
}

static bool lay_out_arrays(rsti_mesh_data *data, const rst_mesh_desc *desc, rst_error *error)
{
    if (desc->layout || desc->vertices.data)
        return rst_fail(error, RST_ERROR_ARGUMENT, "a mesh takes arrays or vertices, not both");
    if (!rsti_arrays_check(desc->arrays, desc->array_count, &data->vertex_count, error))
        return false;
    for (uint32_t i = 0; i < desc->array_count; i++) {
        const rst_attribute_array *array = &desc->arrays[i];
        data->layout.attributes[array->semantic] =
            (rst_attribute){array->format, data->layout.stride};
        data->layout.stride += rsti_attribute_size(array->format);
    }
    return rsti_vertex_bytes_check((uint64_t)data->vertex_count * data->layout.stride, "arrays",
                                   error);
}

static bool lay_out(rsti_mesh_data *data, const rst_mesh_desc *desc, rst_error *error)
{
    if (desc->array_count) return lay_out_arrays(data, desc, error);
    if (!rsti_vertices_check(desc->layout, "layout", desc->vertices, "vertices",
                             &data->vertex_count, error))
        return false;
    data->layout = *desc->layout;
    return true;
}

static bool store_vertices(rsti_mesh_data *data, const rst_mesh_change *all, rst_error *error)
{
    const size_t size = vertices_size(data);
    if (!data->vertices)
        data->vertices = rst_allocate(&data->allocator, size + RSTI_VERTEX_PADDING, 1, error);
    if (!data->vertices) return false;
    memset(data->vertices + size, 0, RSTI_VERTEX_PADDING);
    rsti_mesh_data_write_vertices(data, all, data->vertex_count);
    return true;
}

// ---- The whole --------------------------------------------------------------------------------

static void free_arrays(const rsti_mesh_data *data)
{
    rst_free(&data->allocator, data->vertices);
    rst_free(&data->allocator, data->indices);
    rst_free(&data->allocator, data->roster);
}

static void destroy(rsti_contents *contents)
{
    rsti_mesh_data *data = (rsti_mesh_data *)contents;
    const rst_allocator allocator = data->allocator;
    free_arrays(data);
    rst_free(&allocator, data);
}

static size_t piece_count(const rsti_mesh_data *data)
{
    const size_t length = rsti_mesh_data_length(data);
    return length < 3 * RSTI_FEWEST_FORESEEN ? 0 : (length - 1) / RSTI_PIECE_INDICES + 1;
}

void rsti_mesh_data_forget_bounds(rsti_mesh_data *data)
{
    memset((void *)data->piece_stages, 0, piece_count(data) * sizeof *data->piece_stages);
}

// Moves a `complete` draft to the heap, and otherwise frees its arrays.
static rsti_mesh_data *finish(const rsti_mesh_data *draft, bool complete, rst_error *error)
{
    const size_t pieces = piece_count(draft);
    // Kernels read and write whole vectors of them. Until then their pages are not touched.
    const size_t facets = pieces ? rsti_mesh_data_length(draft) / 3 + RSTI_INDEX_PADDING : 0;
    const size_t size = sizeof *draft +
                        pieces * (sizeof(rsti_piece_bounds) + sizeof(atomic_uchar)) +
                        facets * sizeof(int32_t);
    rsti_mesh_data *data = complete ? rst_allocate(&draft->allocator, 1, size, error) : NULL;
    if (!data) {
        free_arrays(draft);
        return NULL;
    }
    *data = *draft;
    data->piece_bounds = (rsti_piece_bounds *)(data + 1);
    data->facets = (int32_t *)(data->piece_bounds + pieces);
    data->piece_stages = (atomic_uchar *)(data->facets + facets);
    rsti_mesh_data_forget_bounds(data);
    const size_t words = (size_t)data->index_count + data->roster_length;
    rsti_contents_init(&data->contents, size + vertices_size(data) + words * sizeof(uint32_t),
                       destroy);
    return data;
}

rsti_mesh_data *rsti_mesh_data_create(const rst_mesh_desc *desc, rst_error *error)
{
    rsti_mesh_data draft = {.allocator = desc->allocator,
                            .vertices = desc->adopt ? (uint8_t *)desc->vertices.data : NULL,
                            .indices = desc->adopt ? (uint32_t *)desc->indices.data : NULL};
    const rst_mesh_change all = {
        .vertices = desc->vertices, .arrays = desc->arrays, .array_count = desc->array_count};
    rsti_index_array indices;
    const bool complete = lay_out(&draft, desc, error) &&
                          rsti_index_array_check(desc->indices, desc->indices16, &indices, error) &&
                          store_vertices(&draft, &all, error) &&
                          (!indices.data || store_indices(&draft, indices, error));
    return finish(&draft, complete, error);
}

static bool copy_indices(const rsti_mesh_data *data, uint32_t **copy, const uint32_t *indices,
                         uint32_t count, rst_error *error)
{
    if (!indices) return true;
    *copy = allocate_indices(data, count, error);
    if (*copy) memcpy(*copy, indices, ((size_t)count + RSTI_INDEX_PADDING) * sizeof *indices);
    return *copy != NULL;
}

rsti_mesh_data *rsti_mesh_data_copy(const rsti_mesh_data *data, rst_error *error)
{
    rsti_mesh_data draft = {.vertex_count = data->vertex_count,
                            .index_count = data->index_count,
                            .roster_length = data->roster_length,
                            .span = data->span,
                            .allocator = data->allocator,
                            .layout = data->layout};
    const rst_mesh_change all = {.vertices = {data->vertices, vertices_size(data)}};
    const bool complete =
        store_vertices(&draft, &all, error) &&
        copy_indices(data, &draft.indices, data->indices, data->index_count, error) &&
        copy_indices(data, &draft.roster, data->roster, data->roster_length, error);
    return finish(&draft, complete, error);
}
