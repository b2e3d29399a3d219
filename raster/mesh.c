#include "attribute.h"
#include "mesh_storage.h"

#include <rastrum/cpu.h>

static uint32_t piece_length(const rst_mesh *mesh, uint32_t first)
{
    const uint32_t left = mesh->index_count - first;
    return left < RSTI_PIECE_INDICES ? left : RSTI_PIECE_INDICES;
}

// Sets the mesh's span, and returns how many vertices its pieces would shade without slots.
static uint64_t measure_pieces(rst_mesh *mesh)
{
    uint64_t shaded = 0;
    mesh->span = (rsti_span){UINT32_MAX, 0};
    for (uint32_t first = 0; first < mesh->index_count; first += RSTI_PIECE_INDICES) {
        const uint32_t length = piece_length(mesh, first);
        const rsti_span span = rsti_index_span(mesh->indices + first, length);
        shaded += span.high - span.low < length ? span.high - span.low + 1 : length;
        if (span.low < mesh->span.low) mesh->span.low = span.low;
        if (span.high > mesh->span.high) mesh->span.high = span.high;
    }
    return shaded;
}

static bool assign_slots(rst_mesh *mesh, rst_error *error)
{
    // For each vertex, one more than its latest slot.
    uint32_t *latest = rst_allocate(&mesh->allocator, mesh->vertex_count, sizeof *latest, error);
    // Only the part in use is ever touched.
    mesh->slots = rst_allocate(&mesh->allocator, (size_t)mesh->index_count + RSTI_INDEX_PADDING,
                               sizeof *mesh->slots, error);
    const bool allocated = latest && mesh->slots;
    if (allocated) {
        memset(latest, 0, mesh->vertex_count * sizeof *latest);
        uint32_t count = 0;
        for (uint32_t first = 0; first < mesh->index_count; first += RSTI_PIECE_INDICES) {
            const uint32_t piece_start = count, end = first + piece_length(mesh, first);
            for (uint32_t i = first; i < end; i++) {
                const uint32_t vertex = mesh->indices[i];
                const bool fresh = latest[vertex] <= piece_start;
                mesh->slots[count] = vertex;
                count += fresh;
                latest[vertex] = fresh ? count : latest[vertex];
                mesh->indices[i] = latest[vertex] - 1;
            }
        }
        memset(mesh->slots + count, 0, RSTI_INDEX_PADDING * sizeof *mesh->slots);
        mesh->slot_count = count;
    }
    rst_free(&mesh->allocator, latest);
    return allocated;
}

_Static_assert(RST_MESH_SLACK >= RSTI_INDEX_PADDING * sizeof(uint32_t),
               "adopted arrays are padded");

static bool store_indices(rst_mesh *mesh, rsti_index_array indices, rst_error *error)
{
    if (!mesh->indices)
        mesh->indices = rst_allocate(&mesh->allocator, (size_t)indices.count + RSTI_INDEX_PADDING,
                                     sizeof *mesh->indices, error);
    if (!mesh->indices) return false;
    mesh->index_count = indices.count;
    rsti_index_array_copy(mesh->indices, indices, 0, indices.count);
    const bool scattered = measure_pieces(mesh) > (uint64_t)mesh->vertex_count * 5 / 4;
    return !scattered || mesh->span.high >= mesh->vertex_count || assign_slots(mesh, error);
}

static bool store_vertices(rst_mesh *mesh, rst_bytes vertices, rst_error *error)
{
    if (!mesh->vertices) {
        mesh->vertices =
            rst_allocate(&mesh->allocator, vertices.size + RSTI_VERTEX_PADDING, 1, error);
        if (!mesh->vertices) return false;
        if (vertices.size) memcpy(mesh->vertices, vertices.data, vertices.size);
    }
    memset(mesh->vertices + vertices.size, 0, RSTI_VERTEX_PADDING);
    mesh->highest_bones = rsti_highest_bones(&mesh->layout, mesh->vertices, mesh->vertex_count);
    return true;
}

static bool fill(rst_mesh *mesh, const rst_mesh_desc *desc, rst_error *error)
{
    rsti_index_array indices;
    if (!rsti_vertices_check(desc->layout, "layout", desc->vertices, "vertices",
                             &mesh->vertex_count, error) ||
        !rsti_index_array_check(desc->indices, desc->indices16, &indices, error))
        return false;
    mesh->layout = *desc->layout;
    return store_vertices(mesh, desc->vertices, error) &&
           (!indices.data || store_indices(mesh, indices, error));
}

static void free_arrays(const rst_mesh *mesh)
{
    rst_free(&mesh->allocator, mesh->vertices);
    rst_free(&mesh->allocator, mesh->indices);
    rst_free(&mesh->allocator, mesh->slots);
}

rst_mesh *rst_mesh_create(const rst_mesh_desc *desc, rst_error *error)
{
    if (!desc) {
        rst_fail(error, RST_ERROR_ARGUMENT, "the mesh's description is NULL");
        return NULL;
    }
    rst_mesh filled = {.allocator = desc->allocator,
                       .clockwise = desc->clockwise,
                       .vertices = desc->adopt ? (uint8_t *)desc->vertices.data : NULL,
                       .indices = desc->adopt ? (uint32_t *)desc->indices.data : NULL};
    rst_mesh *mesh =
        fill(&filled, desc, error) ? rst_allocate(&desc->allocator, 1, sizeof *mesh, error) : NULL;
    if (!mesh) {
        free_arrays(&filled);
        return NULL;
    }
    *mesh = filled;
    atomic_init(&mesh->references, 1);
    return mesh;
}

rst_mesh *rst_mesh_retain(rst_mesh *mesh)
{
    if (mesh) atomic_fetch_add(&mesh->references, 1);
    return mesh;
}

void rst_mesh_release(rst_mesh *mesh)
{
    if (!mesh || atomic_fetch_sub(&mesh->references, 1) > 1) return;
    const rst_allocator allocator = mesh->allocator;
    free_arrays(mesh);
    rst_free(&allocator, mesh);
}

const rst_vertex_layout *rst_mesh_layout(const rst_mesh *mesh)
{
    return &mesh->layout;
}

bool rst_mesh_is_clockwise(const rst_mesh *mesh)
{
    return mesh && mesh->clockwise;
}

uint32_t rst_mesh_vertex_count(const rst_mesh *mesh)
{
    return mesh->vertex_count;
}

uint32_t rst_mesh_index_count(const rst_mesh *mesh)
{
    return mesh->index_count;
}

rst_bytes rst_mesh_vertices(const rst_mesh *mesh)
{
    return (rst_bytes){mesh->vertices, (size_t)mesh->vertex_count * mesh->layout.stride};
}

uint32_t rst_mesh_index(const rst_mesh *mesh, uint32_t position)
{
    if (!mesh->indices) return position < mesh->vertex_count ? position : UINT32_MAX;
    if (position >= mesh->index_count) return UINT32_MAX;
    return mesh->slots ? mesh->slots[mesh->indices[position]] : mesh->indices[position];
}

void rst_mesh_read_indices(const rst_mesh *mesh, uint32_t first, uint32_t count, uint32_t *indices)
{
    for (uint32_t i = 0; i < count; i++)
        indices[i] = first + i < first ? UINT32_MAX : rst_mesh_index(mesh, first + i);
}

rst_vec4 rst_mesh_attribute(const rst_mesh *mesh, uint32_t vertex, rst_semantic semantic)
{
    if (vertex >= mesh->vertex_count || (uint32_t)semantic >= RST_SEMANTIC_COUNT)
        return (rst_vec4){0, 0, 0, 1};
    const uint8_t *bytes = mesh->vertices + (size_t)vertex * mesh->layout.stride;
    const rst_attribute attribute = mesh->layout.attributes[semantic];
    // Floats are only copied, so the host's floating-point mode cannot touch them.
    if (attribute.format <= RST_FLOAT4) {
        rst_vec4 copy = {0, 0, 0, 1};
        const size_t size = rsti_formats[attribute.format].components * sizeof(float);
        if (size) memcpy(&copy, bytes + attribute.offset, size);
        return copy;
    }
    const rst_float_mode mode = rst_float_mode_enter();
    const volatile rst_vec4 value = rsti_attribute_read(bytes, attribute);
    rst_float_mode_leave(mode);
    return value;
}
