// XNA's five stock effects, and glTF's metallic-roughness.
#include "sample.h"

#include <math.h>

typedef struct effects {
    rst_texture *stripes, *lattice, *bricks, *lamplight, *sky;
    rst_mesh *block;
} effects;

// ---- Content ----------------------------------------------------------------------------------

static float fraction(float x)
{
    return x - floorf(x);
}

static rst_vec4 paint_stripes(rst_vec2 uv)
{
    return rst_color_to_vec4(fraction(6 * uv.x + 2 * uv.y) < 0.6f ? SAMPLE_CORAL : SAMPLE_CHALK);
}

static rst_vec4 paint_lattice(rst_vec2 uv)
{
    const float a = fabsf(fraction(12 * uv.x + 6 * uv.y) - 0.5f);
    const float b = fabsf(fraction(12 * uv.x - 6 * uv.y) - 0.5f);
    return (rst_vec4){1, 1, 1, 0.5f + 6 * (0.12f - rst_min(a, b))};
}

static rst_vec4 paint_bricks(rst_vec2 uv)
{
    const float y = 6 * uv.y, x = 3 * uv.x + floorf(y) / 2;
    const float shade = 0.8f + 0.2f * sample_hash((int32_t)x, (int32_t)y);
    if (fraction(x) < 0.05f || fraction(y) < 0.1f) return (rst_vec4){0.7f, 0.66f, 0.62f, 1};
    return (rst_vec4){0.7f * shade, 0.38f * shade, 0.28f * shade, 1};
}

static rst_vec4 paint_lamplight(rst_vec2 uv)
{
    const float glow =
        rst_smooth_step(1, 0, 1.5f * rst_vec2_distance(uv, (rst_vec2){0.42f, 0.38f}));
    return (rst_vec4){0.16f + 0.7f * glow, 0.18f + 0.62f * glow, 0.32f + 0.26f * glow, 1};
}

// A sunset over a chequered plain.
static rst_color sky_toward(rst_vec3 direction)
{
    const rst_vec3 d = rst_vec3_normalize(direction);
    if (d.y >= 0)
        return rst_color_lerp(rst_color_lerp(SAMPLE_AMBER, SAMPLE_CHALK, 5 * d.y), SAMPLE_SKY,
                              1.6f * d.y);
    const bool dark = (fraction(d.x / d.y) < 0.5f) == (fraction(d.z / d.y) < 0.5f);
    return rst_color_lerp(SAMPLE_CORAL, dark ? SAMPLE_NIGHT : SAMPLE_SLATE, -4 * d.y);
}

static bool paint_sky(sample_host *host, effects *self)
{
    enum { SIZE = 96 };
    rst_color texels[SIZE][SIZE];
    const rst_texture_desc desc = {{.width = SIZE, .height = SIZE}, .mipmaps = true, .cube = true};
    self->sky = rst_texture_create(&desc, &host->error);
    bool ok = self->sky != NULL;
    for (int face = 0; ok && face < 6; face++) {
        for (int y = 0; y < SIZE; y++)
            for (int x = 0; x < SIZE; x++) {
                const float s = (float)(2 * x + 1) / SIZE - 1, t = (float)(2 * y + 1) / SIZE - 1;
                const rst_vec3 directions[] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                                               {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
                texels[y][x] = sky_toward(directions[face]);
            }
        ok = rst_texture_update(self->sky, &(rst_texture_region){.face = (rst_cube_face)face},
                                (rst_image){texels, SIZE, SIZE}, &host->error);
    }
    return ok;
}

// A finely divided cube whose bottom follows bone 0, and whose top follows bone 1.
static rst_mesh *create_block(rst_error *error)
{
    typedef struct vertex {
        rst_vertex_pnt base;
        rst_vec2 bones, weights;
    } vertex;
    rst_vertex_layout layout = rst_layout_pnt;
    layout.stride = sizeof(vertex);
    layout.attributes[RST_TEXCOORD1] = layout.attributes[RST_TEXCOORD];
    layout.attributes[RST_BONE_INDICES] = (rst_attribute){RST_FLOAT2, offsetof(vertex, bones)};
    layout.attributes[RST_BONE_WEIGHTS] = (rst_attribute){RST_FLOAT2, offsetof(vertex, weights)};

    rst_mesh *cube = rst_shape_create(RST_SHAPE_CUBE, &(rst_shape_desc){.segments = 16}, error);
    if (!cube) return NULL;
    const rst_vertex_pnt *source = rst_mesh_vertices(cube).data;
    const uint32_t count = rst_mesh_index_count(cube);
    vertex *vertices = rst_allocate(NULL, count, sizeof *vertices, error);
    rst_mesh *block = NULL;
    if (vertices) {
        for (uint32_t i = 0; i < count; i++) {
            const rst_vertex_pnt base = source[rst_mesh_index(cube, i)];
            vertices[i] = (vertex){base, {0, 1}, {0.5f - base.position.y, 0.5f + base.position.y}};
        }
        block =
            rst_mesh_create(&(rst_mesh_desc){&layout, {vertices, count * sizeof *vertices}}, error);
    }
    rst_free(NULL, vertices);
    rst_mesh_release(cube);
    return block;
}

static bool create(sample_host *host, void *state)
{
    effects *self = state;
    self->stripes = sample_paint(host, 256, paint_stripes);
    self->lattice = sample_paint(host, 256, paint_lattice);
    self->bricks = sample_paint(host, 120, paint_bricks);
    self->lamplight = sample_paint(host, 32, paint_lamplight);
    self->block = create_block(&host->error);
    return host->error.code == RST_OK && paint_sky(host, self);
}

// ---- The effects ------------------------------------------------------------------------------
// Each takes its matrices and lights from `stage`.

static void draw_basic(sample_host *host, const effects *self, const rst_basic_effect *stage)
{
    rst_basic_effect effect = *stage;
    effect.world = rst_mat4_multiply(rst_mat4_scale((rst_vec3){1.7f, 1.9f, 1.7f}), stage->world);
    effect.texture_enabled = true;
    effect.texture = self->stripes;
    rst_draw_basic(host->context, &effect, &(rst_geometry){host->shapes[RST_SHAPE_TORUS]}, NULL);
}

static void draw_alpha_test(sample_host *host, const effects *self, const rst_basic_effect *stage)
{
    rst_alpha_test_effect effect = rst_alpha_test_effect_default();
    effect.world = rst_mat4_multiply(rst_mat4_scale_uniform(1.45f), stage->world);
    effect.view = stage->view;
    effect.projection = stage->projection;
    effect.texture = self->lattice;
    effect.reference_alpha = 128;
    effect.diffuse_color = rst_color_to_vec3(SAMPLE_TEAL);
    const float distance = host->orbit.distance;
    effect.fog = (rst_fog){true, {0.13f, 0.17f, 0.27f}, distance - 0.6f, distance + 0.9f};
    // Texels that pass the test need not be opaque, so the backdrop keeps its own alpha.
    rst_draw_alpha_test(host->context, &effect, &(rst_geometry){host->shapes[RST_SHAPE_SPHERE]},
                        &(rst_state){.keep_channels = RST_CHANNEL_ALPHA, .cull = RST_CULL_NONE});
}

static void draw_dual_texture(sample_host *host, const effects *self, const rst_basic_effect *stage)
{
    rst_dual_texture_effect effect = rst_dual_texture_effect_default();
    effect.world = stage->world;
    effect.view = stage->view;
    effect.projection = stage->projection;
    effect.texture = self->bricks;
    effect.texture2 = self->lamplight;
    effect.sampler2 = RST_LINEAR_CLAMP;
    rst_draw_dual_texture(host->context, &effect, &(rst_geometry){self->block}, NULL);
}

static void draw_environment(sample_host *host, const effects *self, const rst_basic_effect *stage)
{
    rst_environment_map_effect effect = rst_environment_map_effect_default();
    effect.world = rst_mat4_multiply(rst_mat4_scale_uniform(1.45f), stage->world);
    effect.view = stage->view;
    effect.projection = stage->projection;
    effect.lighting = stage->lighting;
    effect.texture = host->white;
    effect.environment_map = self->sky;
    effect.environment_map_amount = 0.9f;
    effect.fresnel_factor = 0;
    rst_draw_environment_map(host->context, &effect,
                             &(rst_geometry){host->shapes[RST_SHAPE_SPHERE]}, NULL);
}

static void draw_skinned(sample_host *host, const effects *self, const rst_basic_effect *stage)
{
    const float twist = 0.6f * rst_sin(1.5f * host->time);
    const rst_mat4 bones[] = {rst_mat4_rotation_y(-twist), rst_mat4_rotation_y(twist)};
    rst_skinned_effect effect = rst_skinned_effect_default();
    effect.world = rst_mat4_multiply(rst_mat4_scale((rst_vec3){0.8f, 1.15f, 0.8f}), stage->world);
    effect.view = stage->view;
    effect.projection = stage->projection;
    effect.lighting = stage->lighting;
    effect.bones = bones;
    effect.bone_count = effect.weights_per_vertex = 2;
    effect.texture = host->checker;
    effect.diffuse_color = rst_color_to_vec3(SAMPLE_VIOLET);
    effect.emissive_color = (rst_vec3){0.12f, 0.1f, 0.16f};
    effect.specular_color = stage->specular_color;
    rst_draw_skinned(host->context, &effect, &(rst_geometry){self->block}, NULL);
}

static void draw_pbr(sample_host *host, const effects *self, const rst_basic_effect *stage)
{
    (void)self;
    rst_light key = rst_light_default(RST_LIGHT_DIRECTIONAL);
    key.direction = stage->lighting.lights[0].direction;
    rst_pbr_effect effect = rst_pbr_effect_default();
    effect.world = rst_mat4_multiply(rst_mat4_scale((rst_vec3){1.7f, 1.9f, 1.7f}), stage->world);
    effect.view = stage->view;
    effect.projection = stage->projection;
    effect.material = rst_material_from_color(RST_NAVAJO_WHITE, 1, 0.2f);
    effect.lights = &key;
    effect.light_count = 1;
    effect.clockwise = true;
    rst_draw_pbr(host->context, &effect, &(rst_geometry){host->shapes[RST_SHAPE_TORUS]}, NULL);
}

static bool draw(sample_host *host, void *state)
{
    static const struct {
        const char *name;
        void (*draw)(sample_host *host, const effects *self, const rst_basic_effect *stage);
    } cells[2][3] = {{{"Basic", draw_basic},
                      {"Alpha test", draw_alpha_test},
                      {"Dual texture", draw_dual_texture}},
                     {{"Environment map", draw_environment},
                      {"Skinned", draw_skinned},
                      {"Metallic-roughness", draw_pbr}}};

    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 3; column++) {
            sample_panel panel =
                sample_panel_at(host, (float)column / 3, (float)row / 2, 1.0f / 3, 0.5f);
            panel.effect.world = rst_mat4_from_yaw_pitch_roll(0.6f * host->time, 0.35f, 0);
            sample_begin(&panel);
            cells[row][column].draw(host, state, &panel.effect);
            if (!sample_end(&panel, cells[row][column].name)) return false;
        }
    return true;
}

static void destroy(void *state)
{
    effects *self = state;
    rst_texture_release(self->stripes);
    rst_texture_release(self->lattice);
    rst_texture_release(self->bricks);
    rst_texture_release(self->lamplight);
    rst_texture_release(self->sky);
    rst_mesh_release(self->block);
}

const sample sample_effects = {
    .name = "effects",
    .keys = "Drag: orbit     Wheel: zoom",
    .time = 1,
    .orbit = {.target = {0, -0.1f, 0}, .elevation = 0.35f, .distance = 4, .field_of_view = 0.5f},
    .state_size = sizeof(effects),
    .create = create,
    .draw = draw,
    .destroy = destroy,
};
