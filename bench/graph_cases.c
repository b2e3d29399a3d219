// Scenes of many nodes, through the renderer with its defaults.
#include "workload.h"

#include <rastrum/rastrum.h>

enum { ROWS = 250, COLUMNS = 400, NODES = ROWS * COLUMNS, SPACING = 3 };

// A prime stride keeps neighbours in the array far apart on the ground.
static void build_grid(workload *work)
{
    work->graph = rst_scene_create(NULL, &work->error);
    work->renderer = rst_renderer_create(work->context, &work->error);
    rst_mesh *cube = rst_shape_create(RST_SHAPE_CUBE, NULL, &work->error);
    workload_require(work, work->graph && work->renderer && cube);
    const rst_material paint = rst_material_from_color(RST_TEAL, 0, 0.5f);
    rst_node node = rst_node_default();
    node.first_part = rst_scene_add_part(
        work->graph, &(rst_part){cube, rst_scene_add_material(work->graph, &paint)});
    node.part_count = 1;
    for (int32_t i = 0; i < NODES; i++) {
        const int32_t cell = (i * 7919 + NODES / 2 + COLUMNS / 2) % NODES;
        const int32_t column = cell % COLUMNS - COLUMNS / 2, row = cell / COLUMNS - ROWS / 2;
        node.translation = (rst_vec3){(float)(SPACING * column), 0, (float)(SPACING * row)};
        rst_scene_add_node(work->graph, &node);
    }
    rst_mesh_release(cube);
}

static void move_one_and_render(workload *work)
{
    rst_vec3 *moved = &work->graph->nodes[0].translation;
    moved->y = 1 - moved->y;
    rst_render_settings settings = rst_render_settings_default();
    settings.view = rst_mat4_look_at((rst_vec3){0, 25, 10}, RST_VEC3_ZERO, RST_VEC3_UP);
    const rst_render_target target = {.color = work->image};
    workload_require(work, rst_scene_update(work->graph, work->context, &work->error) &&
                               rst_renderer_render(work->renderer, work->graph, &settings, &target,
                                                   &work->error));
}

const feature_case graph_cases[] = {
    {"many_nodes", "cubes", "Update and render 100,000 nodes, with one moved and few in view",
     .prepare = build_grid, .frame = move_one_and_render},
    {0}};
