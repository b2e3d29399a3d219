// A tree of nodes: teeth ride on gears, and beads on small wheels that ride on the gears. A golden
// ball changes parents where the gears meet, without a jump. Beside them, what uneven scale does to
// normals.
#include "sample.h"

enum { TEETH = 16, SECONDS_PER_LAP = 6 };

typedef struct hierarchy {
    rst_scene *scene;
    rst_renderer *renderer;
    int32_t gears[2], wheels[2], ball;
} hierarchy;

static int32_t add(hierarchy *self, int32_t parent, rst_mesh *mesh, rst_color color, rst_vec3 size,
                   rst_vec3 position, float turns)
{
    const rst_material material = rst_material_from_color(color, 0.1f, 0.35f);
    const rst_mat4 around = rst_mat4_rotation_y(turns * RST_TWO_PI);
    return rst_scene_add_object(self->scene, parent, mesh, &material,
                                rst_mat4_multiply(sample_place(size, position), around));
}

static int32_t add_pivot(hierarchy *self, int32_t parent, rst_vec3 position)
{
    return rst_scene_add_object(self->scene, parent, NULL, NULL, rst_mat4_translation(position));
}

static void add_gear(hierarchy *self, const sample_host *host, int32_t side)
{
    rst_mesh *cube = host->shapes[RST_SHAPE_CUBE], *sphere = host->shapes[RST_SHAPE_SPHERE];
    rst_mesh *cylinder = host->shapes[RST_SHAPE_CYLINDER];
    const rst_color color = side ? SAMPLE_TEAL : SAMPLE_CORAL;

    const int32_t gear = add_pivot(self, RST_NONE, (rst_vec3){side ? 1.1f : -1.1f, 0, 0});
    add(self, gear, cylinder, color, (rst_vec3){1.96f, 0.24f, 1.96f}, RST_VEC3_ZERO, 0);
    add(self, gear, cylinder, SAMPLE_SLATE, (rst_vec3){0.3f, 1, 0.3f}, (rst_vec3){0, -0.3f, 0}, 0);
    for (int32_t tooth = 0; tooth < TEETH; tooth++)
        add(self, gear, cube, color, (rst_vec3){0.28f, 0.22f, 0.17f}, (rst_vec3){1.06f, 0, 0},
            ((float)tooth + (float)side / 2) / TEETH);

    const int32_t wheel = add_pivot(self, gear, (rst_vec3){side ? 0.5f : -0.5f, 0.6f, 0});
    add(self, wheel, cylinder, SAMPLE_CHALK, (rst_vec3){0.07f, 0.6f, 0.07f},
        (rst_vec3){0, -0.3f, 0}, 0);
    add(self, wheel, cylinder, SAMPLE_CHALK, (rst_vec3){0.8f, 0.05f, 0.8f}, RST_VEC3_ZERO, 0);
    for (int32_t bead = 0; bead < 5; bead++)
        add(self, wheel, sphere, sample_palette(bead), (rst_vec3){0.2f, 0.2f, 0.2f},
            (rst_vec3){0.28f, 0.12f, 0}, (float)bead / 5);
    self->gears[side] = gear;
    self->wheels[side] = wheel;
}

static bool create(sample_host *host, void *state)
{
    hierarchy *self = state;
    self->scene = rst_scene_create(NULL, &host->error);
    self->renderer = rst_renderer_create(host->context, &host->error);
    if (!self->scene || !self->renderer) return false;

    add_gear(self, host, 0);
    add_gear(self, host, 1);
    const rst_material gold = rst_material_from_color(SAMPLE_AMBER, 1, 0.25f);
    self->ball = rst_scene_add_object(
        self->scene, self->gears[0], host->shapes[RST_SHAPE_SPHERE], &gold,
        sample_place((rst_vec3){0.5f, 0.5f, 0.5f}, (rst_vec3){1.1f, 0.37f, 0}));
    return rst_scene_update(self->scene, host->context, &host->error);
}

static void turn_gears(hierarchy *self, float laps)
{
    for (int side = 0; side < 2; side++) {
        const float angle = (side ? laps : -laps) * RST_TWO_PI;
        rst_node *nodes = self->scene->nodes;
        nodes[self->gears[side]].rotation = rst_quat_from_axis_angle(RST_VEC3_UP, angle);
        nodes[self->wheels[side]].rotation = rst_quat_from_axis_angle(RST_VEC3_UP, -4 * angle);
    }
}

static bool draw_gears(sample_host *host, hierarchy *self)
{
    const float laps = host->time / SECONDS_PER_LAP;
    const int32_t carrier = (int32_t)laps % 2;
    if (self->scene->nodes[self->ball].parent != self->gears[carrier]) {
        // The ball is handed over at the start of a lap, which fell between two frames.
        turn_gears(self, 0);
        if (!rst_scene_reparent(self->scene, self->ball, self->gears[carrier], &host->error))
            return false;
    }
    turn_gears(self, laps);

    const sample_panel panel = sample_panel_at(host, 0, 0, 0.7f, 1);
    rst_render_settings settings = rst_render_settings_default();
    settings.view = panel.effect.view;
    settings.shadows = true;
    if (!rst_scene_update(self->scene, host->context, &host->error) ||
        !rst_renderer_prepare(self->renderer, self->scene, &settings, panel.image.width,
                              panel.image.height, &host->error))
        return false;
    sample_begin(&panel);
    rst_renderer_draw(self->renderer);
    return sample_end(&panel, carrier ? "The ball's parent is the green gear"
                                      : "The ball's parent is the red gear");
}

static bool draw_normals(sample_host *host, float y, rst_vec3 (*transform)(rst_vec3, rst_mat4),
                         rst_color color, const char *caption)
{
    sample_panel panel = sample_panel_at(host, 0.7f, y, 0.3f, 0.5f);
    panel.effect.view = rst_mat4_translation((rst_vec3){0, 0.1f, -5.6f});
    const rst_mat4 world = rst_mat4_scale((rst_vec3){2, 1.1f - 0.45f * rst_cos(host->time), 1});
    sample_begin(&panel);
    sample_draw_shape(&panel, RST_SHAPE_SPHERE, world, SAMPLE_CHALK);
    for (int i = 0; i < 28; i++) {
        const float angle = (float)i * RST_TWO_PI / 28;
        const rst_vec3 normal = {rst_cos(angle), rst_sin(angle), 0};
        const rst_ray ray = {rst_vec3_transform(rst_vec3_multiply_scalar(normal, 0.5f), world),
                             rst_vec3_normalize(transform(normal, world))};
        sample_draw_rod(&panel, ray.position, rst_ray_at(ray, 0.4f), 0.028f, color);
    }
    return sample_end(&panel, caption);
}

static bool draw(sample_host *host, void *state)
{
    return draw_gears(host, state) &&
           draw_normals(host, 0, rst_vec3_transform_normal, SAMPLE_CORAL,
                        "Scaled like positions: wrong") &&
           draw_normals(host, 0.5f, rst_vec3_transform_surface_normal, SAMPLE_TEAL,
                        "By the normal matrix");
}

static void destroy(void *state)
{
    hierarchy *self = state;
    rst_renderer_destroy(self->renderer);
    rst_scene_destroy(self->scene);
}

const sample sample_hierarchy = {
    .name = "hierarchy",
    .keys = "Drag: orbit     Wheel: zoom",
    .time = 7.1f,
    .orbit = {{0.1f, -0.1f, 0}, .azimuth = 0.3f, .elevation = 0.6f, .distance = 8, RST_PI / 6},
    .state_size = sizeof(hierarchy),
    .create = create,
    .draw = draw,
    .destroy = destroy,
};
