// Tricks with planes. One matrix mirrors the scene in a pond and another flattens it into shadows,
// while the stencil keeps each in its place. The trees and clouds are pictures that face the
// camera.
#include "sample.h"

#include <math.h>

enum { ON_NOTHING, ON_WATER, ON_GRASS, IN_SHADOW };
static const rst_plane ground = {{0, 1, 0}, 0};

typedef struct planar {
    rst_texture *pine, *cloud;
} planar;

static rst_vec4 paint_pine(rst_vec2 uv)
{
    const float x = fabsf(uv.x - 0.5f), tiers = uv.y * 4.6f, tier = floorf(tiers);
    if (tier >= 4) return (rst_vec4){0.42f, 0.3f, 0.24f, x < 0.05f ? 1.0f : 0.0f};
    const float edge = 0.07f * tier + 0.26f * (tiers - tier);
    const float light = (uv.x > 0.5f ? 1 : 0.78f) * (0.7f + 0.3f * (tiers - tier));
    return (rst_vec4){0.2f * light, 0.62f * light, 0.46f * light, 0.5f + 64 * (edge - x)};
}

static rst_vec4 paint_cloud(rst_vec2 uv)
{
    const rst_vec3 puffs[] = {
        {0.2f, 0.6f, 0.14f}, {0.42f, 0.5f, 0.22f}, {0.66f, 0.56f, 0.17f}, {0.84f, 0.64f, 0.1f}};
    float inside = -1;
    for (int32_t i = 0; i < LENGTH(puffs); i++)
        inside =
            rst_max(inside, puffs[i].z - rst_vec2_distance(uv, (rst_vec2){puffs[i].x, puffs[i].y}));
    const float light = 1.2f - 0.5f * uv.y;
    return (rst_vec4){light, light, light + 0.1f, 0.5f + 96 * rst_min(inside, 0.7f - uv.y)};
}

static bool create(sample_host *host, void *state)
{
    planar *self = state;
    self->pine = sample_paint(host, 128, paint_pine);
    self->cloud = sample_paint(host, 128, paint_cloud);
    return self->pine && self->cloud;
}

// A billboard's front faces -Z, so its right is toward -X.
static void draw_billboard(const sample_panel *panel, rst_texture *picture, rst_vec2 size,
                           rst_mat4 facing)
{
    const rst_vertex_pt corners[] = {{{size.x / 2, 0, 0}, {0, 1}},
                                     {{size.x / 2, size.y, 0}, {0, 0}},
                                     {{-size.x / 2, 0, 0}, {1, 1}},
                                     {{-size.x / 2, size.y, 0}, {1, 0}}};
    rst_alpha_test_effect effect = rst_alpha_test_effect_default();
    effect.world = rst_mat4_multiply(facing, panel->effect.world);
    effect.view = panel->effect.view;
    effect.projection = panel->effect.projection;
    effect.diffuse_color = panel->effect.diffuse_color;
    effect.texture = picture;
    effect.sampler = RST_LINEAR_CLAMP;
    effect.reference_alpha = 127;
    rst_state state = panel->state;
    state.keep_channels = RST_CHANNEL_ALPHA; // Texels that pass the test need not be opaque.
    rst_draw_alpha_test(panel->host->context, &effect,
                        &(rst_geometry){.layout = &rst_layout_pt,
                                        RST_BYTES(corners),
                                        .primitive = RST_TRIANGLE_STRIP},
                        &state);
}

static void draw_scene(const sample_panel *panel, const planar *self)
{
    const float time = panel->host->time;
    const rst_vec3 eye = rst_orbit_eye(panel->host->orbit);
    const rst_vec3 camera_up = rst_mat4_up(rst_mat4_inverse(rst_orbit_view(panel->host->orbit)));

    const rst_mat4 banking = rst_mat4_multiply(rst_mat4_rotation_z(0.3f),
                                               rst_mat4_translation((rst_vec3){0.9f, 0.85f, 0}));
    sample_draw_aeroplane(panel, rst_mat4_multiply(banking, rst_mat4_rotation_y(0.7f * time)));
    for (int32_t i = 0; i < 4; i++) {
        const float angle = 0.55f * (float)i + (i < 2 ? -1.3f : -0.35f),
                    bounce = fabsf(rst_sin(2 * time + (float)i));
        const rst_vec3 place = {3.5f * rst_sin(angle), 0.35f + 0.5f * bounce,
                                3.5f * rst_cos(angle)};
        sample_draw_ball(panel, place, 0.7f, sample_palette(3 * i + 1));
    }

    // Trees turn about their trunks alone; clouds face the camera squarely.
    for (int32_t i = 0; i < 11; i++) {
        const float angle = 0.36f * (float)i + 1.3f, height = 1.4f + sample_hash(i, 2);
        const rst_vec3 root = {4.1f * rst_sin(angle), 0, 4.1f * rst_cos(angle)};
        draw_billboard(panel, self->pine, (rst_vec2){0.65f * height, height},
                       rst_mat4_constrained_billboard(root, eye, RST_VEC3_UP, NULL, NULL));
    }
    const rst_vec3 clouds[] = {{-5.2f, 1.5f, -1}, {5.3f, 1.3f, -1.5f}};
    for (int32_t i = 0; i < LENGTH(clouds); i++)
        draw_billboard(panel, self->cloud, (rst_vec2){1.7f, 1.7f},
                       rst_mat4_billboard(clouds[i], eye, camera_up, NULL));
}

static rst_stencil marking(uint8_t value)
{
    return (rst_stencil){.front = {.pass = RST_STENCIL_REPLACE}, .reference = value};
}

static rst_stencil only(uint8_t value, rst_stencil_operation then)
{
    return (rst_stencil){.front = {RST_COMPARE_EQUAL, then}, .reference = value};
}

static bool draw(sample_host *host, void *state)
{
    host->orbit.elevation = rst_max(host->orbit.elevation, 0.05f);
    sample_panel panel = sample_panel_at(host, 0, 0, 1, 1);
    const rst_vec3 toward_light = rst_vec3_normalize((rst_vec3){-0.6f, 0.75f, 0.25f});
    panel.effect.lighting.lights[0].direction = rst_vec3_negate(toward_light);
    sample_begin(&panel);

    // The ground writes no depth, since reflections lie below it.
    sample_panel land = panel;
    land.state = (rst_state){.depth = RST_DEPTH_NONE};
    sample_draw_rod(&land, (rst_vec3){0, -0.4f, 0}, RST_VEC3_ZERO, 9.6f, RST_ROSY_BROWN);
    land.state.stencil = marking(ON_GRASS);
    sample_draw_rod(&land, (rst_vec3){0, -0.01f, 0}, RST_VEC3_ZERO, 9.6f, RST_DARK_SEA_GREEN);
    sample_draw_rod(&land, (rst_vec3){0, -0.01f, 0}, RST_VEC3_ZERO, 5.7f, RST_WHEAT);
    land.state.stencil = marking(ON_WATER);
    sample_draw_rod(&land, (rst_vec3){0, -0.01f, 0}, RST_VEC3_ZERO, 5.3f, RST_STEEL_BLUE);

    // A mirror reverses the winding, and turns the light over too.
    sample_panel mirrored = panel;
    mirrored.effect.world = rst_mat4_reflection(ground);
    mirrored.effect.diffuse_color = (rst_vec3){0.7f, 0.85f, 1};
    mirrored.effect.emissive_color = (rst_vec3){0.06f, 0.14f, 0.24f};
    for (int i = 0; i < RST_DIRECTIONAL_LIGHTS; i++)
        mirrored.effect.lighting.lights[i].direction.y *= -1;
    mirrored.state = (rst_state){.stencil = only(ON_WATER, RST_STENCIL_KEEP), RST_CULL_CLOCKWISE};
    draw_scene(&mirrored, state);

    // Shadows darken what is there. Each pixel's mark moves on, so overlaps are no darker.
    sample_panel flattened = panel;
    flattened.effect.lighting_enabled = false;
    flattened.effect.world = rst_mat4_shadow(toward_light, ground);
    flattened.state = (rst_state){.blend = RST_BLEND_CUSTOM,
                                  .color_blend = {RST_FACTOR_ZERO, RST_FACTOR_CONSTANT},
                                  .keep_channels = RST_CHANNEL_ALPHA,
                                  .blend_constant = {140, 156, 190, 255},
                                  .depth = RST_DEPTH_NONE,
                                  .stencil = only(ON_GRASS, RST_STENCIL_INCREMENT),
                                  .cull = RST_CULL_NONE};
    draw_scene(&flattened, state);

    draw_scene(&panel, state);
    return sample_end(&panel, NULL);
}

static void destroy(void *state)
{
    planar *self = state;
    rst_texture_release(self->pine);
    rst_texture_release(self->cloud);
}

const sample sample_planar = {
    .name = "planar",
    .keys = "Drag: orbit     Wheel: zoom",
    .time = 3,
    .orbit = {.target = {0, 0.05f, 0}, .elevation = 0.4f, .distance = 14, .field_of_view = 0.5f},
    .state_size = sizeof(planar),
    .create = create,
    .draw = draw,
    .destroy = destroy,
};
