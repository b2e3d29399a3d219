// Geometry that changes, and depth clamp. Each has a twin.
#include "workload.h"

enum { QUADS_PER_RUN = 100 };

/// All the positions, and then all the normals.
static void split_vertices(workload *work)
{
    const scn_mesh *mesh = &work->scene.meshes[0];
    scn_vec3 *values = workload_allocate(work, mesh->vertex_count, 2 * sizeof *values);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        values[i] = mesh->vertices[i].position;
        values[mesh->vertex_count + i] = mesh->vertices[i].normal;
    }
}

static void draw_with_arrays(workload *work, const drawing_material *material, const scn_draw *draw)
{
    const uint32_t count = work->scene.meshes[0].vertex_count;
    const scn_vec3 *values = work->data;
    const rst_attribute_array arrays[] = {
        {RST_POSITION, RST_FLOAT3, {values, count * sizeof *values}},
        {RST_NORMAL, RST_FLOAT3, {values + count, count * sizeof *values}}};
    rst_geometry geometry = scene_drawing_geometry(&work->drawing, draw);
    geometry.arrays = arrays;
    geometry.array_count = 2;
    rst_draw_basic(work->context, &material->effect, &geometry, &material->state);
}

static void update_vertices(workload *work, uint32_t first, uint32_t count)
{
    const scn_vertex *vertices = work->scene.meshes[0].vertices + first;
    const rst_mesh_change change = {first, {vertices, count * sizeof *vertices}};
    workload_require(work, rst_mesh_update(work->drawing.meshes[0], &change, &work->error));
}

static void update_and_record(workload *work)
{
    update_vertices(work, 0, work->scene.meshes[0].vertex_count);
    scene_drawing_record(&work->drawing, work->context);
}

static void draw_in_runs(workload *work, const drawing_material *material, const scn_draw *draw)
{
    rst_geometry geometry = scene_drawing_geometry(&work->drawing, draw);
    for (uint32_t first = 0, quads = draw->vertex_count / 4; first < quads;
         first += QUADS_PER_RUN) {
        const uint32_t count = quads - first < QUADS_PER_RUN ? quads - first : QUADS_PER_RUN;
        update_vertices(work, 4 * first, 4 * count);
        geometry.first = 6 * first;
        geometry.count = 6 * count;
        rst_draw_basic(work->context, &material->effect, &geometry, &material->state);
    }
}

static const rst_state clamped = {.depth_clamp = true};
static const rst_state clamped_both_faces = {.cull = RST_CULL_NONE, .depth_clamp = true};

const feature_case geometry_cases[] = {
    {"arrays", "dense", "`dense` with new arrays of positions and normals in each frame",
     .prepare = split_vertices, .draw = draw_with_arrays, .has_twin = true},
    {"mesh_update", "dense", "`dense` with all vertices updated in each frame",
     .record = update_and_record, .has_twin = true},
    {"mesh_ring", "sprites", "`sprites`, updating and drawing 100 at a time", .draw = draw_in_runs,
     .has_twin = true},
    {"depth_clamp", "interior", "`interior` with depth clamp", &clamped, .has_twin = true},
    {"clamped_slab", "clipping", "`clipping` with depth clamp", &clamped_both_faces,
     .has_twin = true},
    {0}};
