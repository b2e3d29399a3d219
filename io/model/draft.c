#include "draft.h"

#include <math.h>
#include <string.h>

void rsti_draft_add_floats(rsti_draft *draft, rst_semantic semantic, uint32_t components)
{
    const rst_attribute_format formats[] = {RST_FLOAT1, RST_FLOAT2, RST_FLOAT3, RST_FLOAT4};
    draft->layout.attributes[semantic] =
        (rst_attribute){formats[components - 1], draft->layout.stride};
    draft->layout.stride += components * (uint32_t)sizeof(float);
}

void rsti_draft_add_color(rsti_draft *draft)
{
    draft->layout.attributes[RST_COLOR] = (rst_attribute){RST_UNORM8X4, draft->layout.stride};
    draft->layout.stride += (uint32_t)sizeof(rst_color);
}

static void *allocate_items(const rst_allocator *allocator, size_t count, size_t size,
                            rst_error *error)
{
    if (count <= INT32_MAX)
        return rst_allocate(allocator, count + (RST_MESH_SLACK + size - 1) / size, size, error);
    rst_fail(error, RST_ERROR_LIMIT, "a mesh has more than the limit of %d corners", INT32_MAX);
    return NULL;
}

bool rsti_draft_allocate_vertices(const rst_allocator *allocator, rsti_draft *draft, size_t count,
                                  rst_error *error)
{
    draft->vertex_count = count;
    draft->vertices = allocate_items(allocator, count, draft->layout.stride, error);
    return draft->vertices != NULL;
}

bool rsti_draft_allocate_indices(const rst_allocator *allocator, rsti_draft *draft, size_t count,
                                 rst_error *error)
{
    draft->index_count = count;
    draft->indices = allocate_items(allocator, count, sizeof *draft->indices, error);
    return draft->indices != NULL;
}

static void lend_normal(const rsti_draft *draft, size_t first_corner)
{
    size_t vertices[3];
    for (size_t i = 0; i < 3; i++)
        vertices[i] = draft->indices ? draft->indices[first_corner + i] : first_corner + i;
    double face[3];
    rsti_triangle_normal(rsti_draft_at(draft, vertices[0], RST_POSITION),
                         rsti_draft_at(draft, vertices[1], RST_POSITION),
                         rsti_draft_at(draft, vertices[2], RST_POSITION), face);
    const double length = sqrt(face[0] * face[0] + face[1] * face[1] + face[2] * face[2]);
    for (size_t i = 0; i < 3 && length > 0; i++) {
        float *normal = rsti_draft_at(draft, vertices[i], RST_NORMAL);
        if (rsti_is_direction(normal)) continue;
        for (int axis = 0; axis < 3; axis++)
            normal[axis] = (float)(face[axis] / length);
    }
}

void rsti_draft_repair_normals(rsti_draft *draft, rst_primitive primitive)
{
    if (!rsti_draft_has(draft, RST_NORMAL)) return;
    size_t bad = 0;
    for (size_t i = 0; i < draft->vertex_count; i++)
        bad += !rsti_is_direction(rsti_draft_at(draft, i, RST_NORMAL));
    if (!bad) return;
    if (bad == draft->vertex_count || primitive != RST_TRIANGLES) {
        draft->layout.attributes[RST_NORMAL].format = RST_ABSENT;
        draft->layout.attributes[RST_TANGENT].format = RST_ABSENT;
        return;
    }
    const size_t corners = draft->indices ? draft->index_count : draft->vertex_count;
    for (size_t corner = 0; corner + 3 <= corners; corner += 3)
        lend_normal(draft, corner);
}

void rsti_draft_drop_holes(rsti_loader *loader, rsti_draft *draft)
{
    size_t kept = 0;
    for (size_t i = 0; i < draft->vertex_count; i++) {
        const float *position = rsti_draft_at(draft, i, RST_POSITION);
        if (!rsti_is_finite_position(position)) continue;
        memmove(rsti_draft_at(draft, kept++, RST_POSITION), position, draft->layout.stride);
    }
    rsti_remark(loader, "%zu points are not finite, and are left out", draft->vertex_count - kept);
    draft->vertex_count = kept;
}

rst_mesh *rsti_draft_finish(const rst_allocator *allocator, rsti_draft *draft, rst_error *error)
{
    const rst_mesh_desc desc = {
        .layout = &draft->layout,
        .vertices = {draft->vertices, draft->vertex_count * draft->layout.stride},
        .indices = {draft->indices, draft->index_count * sizeof *draft->indices},
        .allocator = *allocator,
        .adopt = true};
    rst_mesh *mesh = rst_mesh_create(&desc, error);
    *draft = (rsti_draft){0};
    return mesh;
}

bool rsti_draft_add_part(rsti_loader *loader, rsti_draft *draft, rst_primitive primitive,
                         int32_t material)
{
    rst_mesh *mesh = rsti_draft_finish(loader->allocator, draft, loader->error);
    if (!mesh) return false;
    const rst_part part = {
        .mesh = mesh, .material = material, .primitive = primitive, .srgb_colors = true};
    rst_scene_add_part(loader->scene, &part);
    rst_mesh_release(mesh);
    return true;
}

void rsti_draft_free(const rst_allocator *allocator, rsti_draft *draft)
{
    rst_free(allocator, draft->vertices);
    rst_free(allocator, draft->indices);
    *draft = (rsti_draft){0};
}
