// Glass, cloth and metal in a scene, drawn by the renderer at its best quality.
#include "sample.h"

#include <math.h>

enum { STEPS = 120 };

typedef struct still_life {
    rst_scene *scene;
    rst_renderer *renderer;
} still_life;

/// Seen from its front, u runs to the right and v runs down, both from 0 to 1.
typedef rst_vec3 surface(float u, float v);

static rst_vertex_pnt vertex_on(surface *shape, float u, float v)
{
    const float step = 0.5f / STEPS;
    const rst_vec3 right = rst_vec3_subtract(shape(u + step, v), shape(u - step, v));
    const rst_vec3 down = rst_vec3_subtract(shape(u, v + step), shape(u, v - step));
    return (rst_vertex_pnt){shape(u, v), rst_vec3_normalize(rst_vec3_cross(down, right)), {u, v}};
}

static void add_surface(sample_host *host, rst_scene *scene, surface *shape, rst_material material,
                        rst_vec3 position)
{
    enum { SIDE = STEPS + 1 };
    static rst_vertex_pnt vertices[SIDE * SIDE];
    static uint32_t indices[STEPS * STEPS][6];
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        const int32_t row = i / SIDE;
        vertices[i] = vertex_on(shape, (float)(i % SIDE) / STEPS, (float)row / STEPS);
    }
    for (uint32_t i = 0; i < STEPS * STEPS; i++) {
        const uint32_t corners[] = {0, 1, SIDE + 1, 0, SIDE + 1, SIDE};
        for (int k = 0; k < 6; k++)
            indices[i][k] = i + i / STEPS + corners[k];
    }
    rst_mesh *mesh = rst_mesh_create(
        &(rst_mesh_desc){&rst_layout_pnt, RST_BYTES(vertices), RST_BYTES(indices)}, &host->error);
    if (mesh)
        rst_scene_add_object(scene, RST_NONE, mesh, &material, rst_mat4_translation(position));
    rst_mesh_release(mesh);
}

// It hangs down the back, and its folds die away as it spreads over the table.
static rst_vec3 drape(float u, float v)
{
    const float x = 16 * u - 8, along = 13 * v - 6;
    const float bend = sqrtf(along * along + 0.5f);
    const float sway = 1.3f * rst_sin(0.7f * x + 0.45f * along) + 0.5f * along;
    const float folds = rst_sin(3.1f * x + sway) + 0.45f * rst_sin(5.3f * x - 1.4f * sway);
    const float depth = 0.025f + 0.24f * rst_smooth_step(0, 1, 0.55f - 0.35f * along);
    const float hanging = 0.5f - 0.5f * along / bend;
    return (rst_vec3){x, (bend - along) / 2 - 0.42f + depth * folds * (1 - hanging),
                      (bend + along) / 2 - 2.6f + depth * folds * hanging};
}

static rst_vec3 turned(float u, float radius, float height)
{
    return (rst_vec3){radius * rst_sin(RST_TWO_PI * u), height, radius * rst_cos(RST_TWO_PI * u)};
}

static float bump(float x, float middle, float width)
{
    return rst_exp2(-(x - middle) * (x - middle) / (width * width));
}

static rst_vec3 vase(float u, float v)
{
    const float belly = bump(v, 0.62f, 0.24f);
    const float flutes = 0.022f * belly * rst_sin(RST_TWO_PI * (10 * u + 1.5f * v));
    return turned(u,
                  0.17f + 0.62f * belly + 0.25f * bump(v, -0.03f, 0.08f) +
                      0.16f * bump(v, 1.02f, 0.06f) + flutes,
                  2.7f * (1 - v));
}

static rst_vec3 drop(float u, float v)
{
    const float angle = RST_PI * (0.004f + 0.992f * v), height = 0.5f + 0.5f * rst_cos(angle);
    return turned(u, 0.8f * rst_sin(angle) * (1 - 0.9f * rst_smooth_step(0, 1, height * 1.1f)),
                  2 * height);
}

static rst_vec4 paint_tiles(rst_vec2 uv)
{
    const bool dark = ((int32_t)(uv.x * 14) + (int32_t)(uv.y * 8)) % 2;
    return dark ? (rst_vec4){0.45f, 0.3f, 0.2f, 1} : (rst_vec4){0.84f, 0.76f, 0.62f, 1};
}

static void add_board(sample_host *host, rst_scene *scene)
{
    rst_material wood = rst_material_from_color((rst_color){96, 56, 34, 255}, 0, 0.35f);
    rst_material inlay = rst_material_from_color((rst_color){200, 190, 176, 255}, 0, 0.3f);
    inlay.maps[RST_MAP_BASE_COLOR].texture = sample_paint(host, 896, paint_tiles);
    rst_scene_add_object(
        scene, RST_NONE, host->shapes[RST_SHAPE_CUBE], &wood,
        sample_place((rst_vec3){5.9f, 0.4f, 3.5f}, (rst_vec3){0.1f, -0.205f, 0.5f}));
    rst_scene_add_object(scene, RST_NONE, host->shapes[RST_SHAPE_PLANE], &inlay,
                         sample_place((rst_vec3){5.6f, 1, 3.2f}, (rst_vec3){0.1f, 0, 0.5f}));
    rst_texture_release(inlay.maps[RST_MAP_BASE_COLOR].texture);
}

static rst_material glass(rst_vec3 tint, float thickness)
{
    rst_material material = rst_material_from_color(RST_WHITE, 0, 0.02f);
    material.transmission = 1;
    material.volume = (rst_volume){thickness, 1, tint};
    return material;
}

static void add_ball(sample_host *host, rst_scene *scene, rst_material material, float diameter,
                     float x, float z)
{
    const rst_mat4 place =
        sample_place((rst_vec3){diameter, diameter, diameter}, (rst_vec3){x, diameter / 2, z});
    rst_scene_add_object(scene, RST_NONE, host->shapes[RST_SHAPE_SPHERE], &material, place);
}

static bool create(sample_host *host, void *state)
{
    still_life *self = state;
    rst_scene *scene = self->scene = rst_scene_create(NULL, &host->error);
    self->renderer = rst_renderer_create(host->context, &host->error);
    if (!scene || !self->renderer) return false;

    rst_material velvet = rst_material_from_color((rst_color){22, 36, 104, 255}, 0, 0.9f);
    velvet.sheen = (rst_sheen){{0.25f, 0.4f, 0.9f}, 0.4f};
    add_surface(host, scene, drape, velvet, RST_VEC3_ZERO);
    add_board(host, scene);
    add_surface(host, scene, vase,
                rst_material_from_color((rst_color){255, 214, 130, 255}, 1, 0.15f),
                (rst_vec3){-0.75f, 0, -0.2f});
    add_surface(host, scene, drop, glass((rst_vec3){0.6f, 0.92f, 0.8f}, 0.8f),
                (rst_vec3){1.05f, 0, 0.1f});

    rst_material steel = rst_material_from_color((rst_color){225, 228, 232, 255}, 1, 0.12f);
    rst_material lacquer = rst_material_from_color((rst_color){176, 24, 32, 255}, 0.3f, 0.45f);
    rst_material pearl = rst_material_from_color((rst_color){240, 232, 224, 255}, 0.35f, 0.25f);
    lacquer.clearcoat = (rst_clearcoat){1, 0.03f};
    pearl.iridescence = (rst_iridescence){1, 1.6f, 0, 420};
    add_ball(host, scene, glass(RST_VEC3_ONE, 0.5f), 1.05f, -0.15f, 1.35f);
    add_ball(host, scene, steel, 1.1f, 2.2f, 0.6f);
    add_ball(host, scene, lacquer, 0.9f, -1.95f, 0.75f);
    for (int32_t i = 0; i < 9; i++)
        add_ball(host, scene, pearl, 0.2f, 0.65f + 0.19f * (float)i,
                 1.7f + 0.12f * rst_sin(0.7f * (float)i));
    return host->error.code == RST_OK && rst_scene_update(scene, host->context, &host->error);
}

static bool draw(sample_host *host, void *state)
{
    const still_life *self = state;
    rst_render_settings settings = rst_render_settings_default();
    settings.view = rst_orbit_view(host->orbit);
    settings.lens.field_of_view = host->orbit.field_of_view;
    settings.exposure = 0.4f;
    settings.quality = !host->live || host->input.held['b'] ? RST_QUALITY_BEST : RST_QUALITY_NORMAL;
    const rst_render_target target = {host->target, .background = SAMPLE_NIGHT};
    return rst_renderer_render(self->renderer, self->scene, &settings, &target, &host->error);
}

static void destroy(void *state)
{
    still_life *self = state;
    rst_renderer_destroy(self->renderer);
    rst_scene_destroy(self->scene);
}

const sample sample_still_life = {
    .name = "still_life",
    .keys = "Drag: orbit     Wheel: zoom     Hold B: the best quality",
    .size = {320, 180},
    .orbit = {{0.1f, 0.75f, 0},
              .azimuth = -0.12f,
              .elevation = 0.3f,
              .distance = 9.8f,
              .field_of_view = 0.45f},
    .state_size = sizeof(still_life),
    .create = create,
    .draw = draw,
    .destroy = destroy,
};
