// Creates, updates and reads meshes.
#include "attribute.h"
#include "mesh_data.h"

#include <rastrum/cpu.h>

rst_mesh *rst_mesh_create(const rst_mesh_desc *desc, rst_error *error)
{
    if (!desc) {
        rst_fail(error, RST_ERROR_ARGUMENT, "the mesh's description is NULL");
        return NULL;
    }
    rsti_mesh_data *data = rsti_mesh_data_create(desc, error);
    if (!data) return NULL;
    rst_mesh *mesh = rst_allocate(&desc->allocator, 1, sizeof *mesh, error);
    if (!mesh) {
        rsti_contents_abandon(&data->contents);
        return NULL;
    }
    *mesh = (rst_mesh){.data = data,
                       .semantics = rsti_layout_semantics(&data->layout),
                       .clockwise = desc->clockwise,
                       .layout = data->layout};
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
    const rst_allocator allocator = mesh->data->allocator;
    rsti_contents_abandon(&mesh->data->contents);
    rst_free(&allocator, mesh);
}

static bool check_range(const char *name, uint32_t first, uint32_t count, uint32_t held,
                        rst_error *error)
{
    return (uint64_t)first + count <= held ||
           rst_fail(error, RST_ERROR_ARGUMENT, "%s %u and %u from there on exceed the mesh's %u",
                    name, first, count, held);
}

static bool check_arrays(const rst_mesh *mesh, const rst_mesh_change *change, uint32_t *length,
                         rst_error *error)
{
    if (!rsti_arrays_check(change->arrays, change->array_count, length, error)) return false;
    for (uint32_t i = 0; i < change->array_count; i++) {
        const rst_attribute_array *array = &change->arrays[i];
        if (array->format != mesh->layout.attributes[array->semantic].format)
            return rst_fail(error, RST_ERROR_ARGUMENT,
                            "arrays[%u]: the mesh has no %s of that format", i,
                            rsti_semantic_name(array->semantic));
    }
    return check_range("first_vertex", change->first_vertex, *length, mesh->data->vertex_count,
                       error);
}

static bool unshare(rst_mesh *mesh, rst_error *error)
{
    if (!rsti_contents_are_shared(&mesh->data->contents)) return true;
    rsti_mesh_data *copy = rsti_mesh_data_copy(mesh->data, error);
    if (!copy) return false;
    rsti_contents_abandon(&mesh->data->contents);
    mesh->data = copy;
    mesh->streams = true;
    return true;
}

bool rst_mesh_update(rst_mesh *mesh, const rst_mesh_change *change, rst_error *error)
{
    if (!mesh || !change)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s is NULL", mesh ? "the change" : "mesh");
    uint32_t vertex_count, array_length;
    rsti_index_array indices;
    if (!rsti_vertices_check(&mesh->layout, "layout", change->vertices, "vertices", &vertex_count,
                             error) ||
        !check_range("first_vertex", change->first_vertex, vertex_count, mesh->data->vertex_count,
                     error) ||
        !check_arrays(mesh, change, &array_length, error) ||
        !rsti_index_array_check(change->indices, change->indices16, &indices, error) ||
        !check_range("first_index", change->first_index, indices.count, mesh->data->index_count,
                     error))
        return false;
    if (!vertex_count && !array_length && !indices.count) return true;
    if (!unshare(mesh, error)) return false;
    if (vertex_count || array_length)
        rsti_mesh_data_write_vertices(mesh->data, change, array_length);
    if (indices.count) rsti_mesh_data_write_indices(mesh->data, change->first_index, indices);
    rsti_mesh_data_forget_bounds(mesh->data);
    mesh->revision++;
    return true;
}

uint64_t rst_mesh_revision(const rst_mesh *mesh)
{
    return mesh ? mesh->revision : 0;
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
    return mesh->data->vertex_count;
}

uint32_t rst_mesh_index_count(const rst_mesh *mesh)
{
    return mesh->data->index_count;
}

rst_bytes rst_mesh_vertices(const rst_mesh *mesh)
{
    return (rst_bytes){mesh->data->vertices,
                       (size_t)mesh->data->vertex_count * mesh->layout.stride};
}

uint32_t rst_mesh_index(const rst_mesh *mesh, uint32_t position)
{
    if (!mesh->data->indices) return position < mesh->data->vertex_count ? position : UINT32_MAX;
    if (position >= mesh->data->index_count) return UINT32_MAX;
    return rsti_mesh_data_index(mesh->data, position);
}

void rst_mesh_read_indices(const rst_mesh *mesh, uint32_t first, uint32_t count, uint32_t *indices)
{
    const rsti_mesh_data *data = mesh->data;
    if (data->indices && first <= data->index_count && count <= data->index_count - first) {
        const uint32_t *stored = data->indices + first, *roster = data->roster;
        if (!roster && count) memcpy(indices, stored, count * sizeof *indices);
        for (uint32_t i = 0; roster && i < count; i++)
            indices[i] = roster[stored[i]];
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        indices[i] = first + i < first ? UINT32_MAX : rst_mesh_index(mesh, first + i);
}

rst_vec4 rst_mesh_attribute(const rst_mesh *mesh, uint32_t vertex, rst_semantic semantic)
{
    if (vertex >= mesh->data->vertex_count || (uint32_t)semantic >= RST_SEMANTIC_COUNT)
        return (rst_vec4){0, 0, 0, 1};
    const uint8_t *bytes = mesh->data->vertices + (size_t)vertex * mesh->layout.stride;
    const rst_attribute attribute = mesh->layout.attributes[semantic];
    // Floats are only copied, so the host's floating-point mode cannot touch them.
    if (attribute.format <= RST_FLOAT4) {
        rst_vec4 copy = {0, 0, 0, 1};
        const size_t size = rsti_encodings[attribute.format].components * sizeof(float);
        if (size) memcpy(&copy, bytes + attribute.offset, size);
        return copy;
    }
    const rst_float_mode mode = rst_float_mode_enter();
    const volatile rst_vec4 value = rsti_attribute_read(bytes, attribute);
    rst_float_mode_leave(mode);
    return value;
}
