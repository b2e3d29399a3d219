// A ray through the pointer finds the nearest triangle. Its object's bounds and its normal are
// drawn.
#include "sample.h"

#include <stdio.h>

enum { COLUMNS = 5, ROWS = 3 };

typedef struct picking {
    rst_scene *scene;
    rst_renderer *renderer;
} picking;

static rst_shape shape_of(int32_t node)
{
    return (rst_shape)((node + 3) % 4);
}

static bool create(sample_host *host, void *state)
{
    picking *self = state;
    self->scene = rst_scene_create(NULL, &host->error);
    self->renderer = rst_renderer_create(host->context, &host->error);
    if (!self->scene || !self->renderer) return false;

    for (int32_t i = 0; i < COLUMNS * ROWS; i++) {
        const rst_point cell = {i % COLUMNS - COLUMNS / 2, i / COLUMNS - ROWS / 2};
        const float size = shape_of(i) == RST_SHAPE_TORUS    ? 1.3f
                           : shape_of(i) == RST_SHAPE_SPHERE ? 1.15f
                                                             : 0.8f;
        const rst_mat4 matrix =
            sample_place((rst_vec3){size, size, size},
                         (rst_vec3){1.6f * (float)cell.x, 0, 1.7f * (float)cell.y});
        const rst_material material =
            rst_material_from_color(sample_palette(i + 2 * cell.y + 3), 0, 0.3f);
        rst_scene_add_object(self->scene, RST_NONE, host->shapes[shape_of(i)], &material, matrix);
    }
    return rst_scene_update(self->scene, host->context, &host->error);
}

static rst_box bounds_of(const rst_scene *scene, rst_hit hit)
{
    const rst_mesh *mesh = scene->parts[hit.part].mesh;
    rst_box box = RST_BOX_EMPTY;
    for (uint32_t i = 0; i < rst_mesh_vertex_count(mesh); i++) {
        const rst_vec3 position = rst_vec4_xyz(rst_mesh_attribute(mesh, i, RST_POSITION));
        box = rst_box_merge_point(box, rst_vec3_transform(position, scene->nodes[hit.node].world));
    }
    return box;
}

static void draw_hit(const sample_panel *panel, rst_hit hit, rst_box bounds)
{
    const rst_debug debug = {panel->host->context,
                             rst_mat4_multiply(panel->effect.view, panel->effect.projection)};
    rst_debug_box(&debug, bounds, SAMPLE_CHALK);

    const rst_ray normal = {hit.position, hit.normal};
    sample_draw_rod(panel, hit.position, rst_ray_at(normal, 0.02f), 0.3f, SAMPLE_CHALK);
    sample_draw_rod(panel, hit.position, rst_ray_at(normal, 0.8f), 0.04f, SAMPLE_CHALK);
    sample_draw_ball(panel, rst_ray_at(normal, 0.8f), 0.12f, SAMPLE_CHALK);
}

static bool draw(sample_host *host, void *state)
{
    picking *self = state;
    for (int32_t i = 0; i < self->scene->node_count; i++)
        self->scene->nodes[i].rotation = rst_quat_from_yaw_pitch_roll(
            host->time * (sample_hash(i, 0) - 0.5f), 0.4f + sample_hash(i, 1), 0);

    sample_panel panel = sample_panel_at(host, 0, 0, 1, 1);
    const rst_viewport viewport = {0, 0, panel.image.width, panel.image.height, 0, 1};
    const float floor_height = -0.8f;
    rst_render_settings settings = rst_render_settings_default();
    settings.view = panel.effect.view;
    settings.lens = (rst_lens){host->orbit.field_of_view, .near_plane = 0.1f, .far_plane = 500};
    settings.shadows = true;
    settings.floor_height = &floor_height;
    if (!rst_scene_update(self->scene, host->context, &host->error) ||
        !rst_renderer_prepare(self->renderer, self->scene, &settings, viewport.width,
                              viewport.height, &host->error))
        return false;
    panel.effect.projection = rst_renderer_projection(self->renderer, false);

    const rst_vec2 pointer = host->input.has_pointer
                                 ? host->input.pointer
                                 : rst_vec2_multiply(panel.size, (rst_vec2){0.545f, 0.42f});
    const rst_ray ray = rst_camera_ray(viewport, pointer, panel.effect.projection, settings.view);

    sample_begin(&panel);
    rst_renderer_draw(self->renderer);
    char caption[64] = "Nothing is under the pointer";
    rst_hit hit;
    if (rst_scene_pick(self->scene, ray, &hit)) {
        draw_hit(&panel, hit, bounds_of(self->scene, hit));
        snprintf(caption, sizeof caption, "Node %d, triangle %u", (int)hit.node,
                 (unsigned)hit.triangle);
    }
    return sample_end(&panel, caption);
}

static void destroy(void *state)
{
    picking *self = state;
    rst_renderer_destroy(self->renderer);
    rst_scene_destroy(self->scene);
}

const sample sample_picking = {
    .name = "picking",
    .keys = "Point at an object     Drag: orbit     Wheel: zoom",
    .time = 2,
    .orbit = {{0, -0.4f, 0}, .azimuth = 0.25f, .elevation = 0.65f, .distance = 11.5f, 0.5f},
    .state_size = sizeof(picking),
    .create = create,
    .draw = draw,
    .destroy = destroy,
};
