// The stock effects' defaults, instancing and errors.
#include "painting.h"

#include <math.h>
#include <string.h>

typedef struct rich_vertex {
    rst_vec3 position, normal;
    rst_vec2 uv;
    uint8_t bones[4];
    float weights[4];
} rich_vertex;

static const rst_vertex_layout rich_layout = {
    sizeof(rich_vertex),
    {[RST_POSITION] = {RST_FLOAT3, offsetof(rich_vertex, position)},
     [RST_NORMAL] = {RST_FLOAT3, offsetof(rich_vertex, normal)},
     [RST_TEXCOORD] = {RST_FLOAT2, offsetof(rich_vertex, uv)},
     [RST_TEXCOORD1] = {RST_FLOAT2, offsetof(rich_vertex, uv)},
     [RST_BONE_INDICES] = {RST_UINT8X4, offsetof(rich_vertex, bones)},
     [RST_BONE_WEIGHTS] = {RST_FLOAT4, offsetof(rich_vertex, weights)}}};

// It covers the target, and its normals point up at the default light.
static const rich_vertex cover_vertices[] = {{{-1, -1, 0.5f}, {0, 1, 0}, {0, 0}, {0, 0, 9}, {1}},
                                             {{-1, 3, 0.5f}, {0, 1, 0}, {0, 0}, {0, 0, 9}, {1}},
                                             {{3, -1, 0.5f}, {0, 1, 0}, {0, 0}, {0, 0, 9}, {1}}};
static const rst_geometry cover = {.layout = &rich_layout, .vertices = RST_BYTES(cover_vertices)};

static const rst_color orange = {200, 100, 50, 255};

static rst_texture *cube_of(rst_color color)
{
    return rst_texture_create(&(rst_texture_desc){.image = {&color, 1, 1}, .cube = true}, NULL);
}

static void assert_pass_gives(canvas *target, rst_color color)
{
    assert_true(rst_end(target->context, NULL));
    assert_pixel(target, 40, 24, color, 0);
}

static void defaults_show_the_texture_as_it_is(void **state)
{
    canvas *target = *state;
    rst_texture *texture = texture_of(1, 1, &orange), *cube = cube_of(RST_BLUE);
    rst_texture *grey = texture_of(1, 1, &(rst_color){51, 51, 51, 255});

    const rst_basic_effect basic = rst_basic_effect_default();
    rst_draw_basic(canvas_begin(target), &basic, &cover, NULL);
    assert_pass_gives(target, RST_WHITE);

    rst_alpha_test_effect cutout = rst_alpha_test_effect_default();
    cutout.texture = texture;
    rst_draw_alpha_test(canvas_begin(target), &cutout, &cover, NULL);
    assert_pass_gives(target, orange);

    rst_dual_texture_effect dual = rst_dual_texture_effect_default();
    dual.texture = texture;
    dual.texture2 = grey;
    rst_draw_dual_texture(canvas_begin(target), &dual, &cover, NULL);
    assert_pass_gives(target, (rst_color){80, 40, 20, 255});

    rst_skinned_effect skinned = rst_skinned_effect_default();
    skinned.texture = texture;
    rst_draw_skinned(canvas_begin(target), &skinned, &cover, NULL);
    assert_pass_gives(target, orange);

    rst_environment_map_effect mirror = rst_environment_map_effect_default();
    assert_near(mirror.fresnel_factor, 1, 0);
    mirror.texture = texture;
    mirror.environment_map = cube;
    mirror.fresnel_factor = 0;
    rst_draw_environment_map(canvas_begin(target), &mirror, &cover, NULL);
    assert_pass_gives(target, RST_BLUE);

    rst_texture_release(texture);
    rst_texture_release(grey);
    rst_texture_release(cube);
}

// Facing up, the key light gives 0.5735765 of its colour and the back light 0.7660444 of its own.
static void default_lighting_is_xnas(void **state)
{
    canvas *target = *state;
    rst_basic_effect effect = rst_basic_effect_default();
    rst_basic_effect_enable_default_lighting(&effect);
    effect.specular_color = RST_VEC3_ZERO;
    effect.diffuse_color = (rst_vec3){0.5f, 0.5f, 0.5f};
    rst_draw_basic(canvas_begin(target), &effect, &cover, NULL);
    assert_pass_gives(target, (rst_color){111, 118, 121, 255});
}

static void alpha_is_compared_as_a_byte(void **state)
{
    canvas *target = *state;
    static const struct {
        rst_compare function;
        const char *kept; // For references far below, just below, at, just above and far above.
    } rows[] = {{RST_COMPARE_ALWAYS, "yyyyy"},        {RST_COMPARE_NEVER, "-----"},
                {RST_COMPARE_LESS, "---yy"},          {RST_COMPARE_LESS_EQUAL, "--yyy"},
                {RST_COMPARE_EQUAL, "--y--"},         {RST_COMPARE_NOT_EQUAL, "yy-yy"},
                {RST_COMPARE_GREATER_EQUAL, "yyy--"}, {RST_COMPARE_GREATER, "yy---"}};
    for (int32_t alpha = 0; alpha <= 255; alpha += 85) {
        const rst_color texel = {9, 9, 9, (uint8_t)alpha};
        const int32_t references[] = {INT32_MIN, alpha - 1, alpha, alpha + 1, INT32_MAX};
        rst_alpha_test_effect effect = rst_alpha_test_effect_default();
        effect.texture = texture_of(1, 1, &texel);
        for (size_t i = 0; i < 5 * COUNT_OF(rows); i++) {
            effect.alpha_function = rows[i / 5].function;
            effect.reference_alpha = references[i % 5];
            rst_draw_alpha_test(canvas_begin(target), &effect, &cover, NULL);
            assert_pass_gives(target, rows[i / 5].kept[i % 5] == 'y' ? texel : (rst_color){0});
        }
        rst_texture_release(effect.texture);
    }
}

static void draw_two_instances(rst_context *context, const void *unused)
{
    (void)unused;
    typedef struct instance {
        rst_vec4 columns[3];
        rst_color color;
    } instance;
    static const rst_vertex_layout layout = {sizeof(instance),
                                             {[RST_TRANSFORM0] = {RST_FLOAT4, 0},
                                              [RST_TRANSFORM1] = {RST_FLOAT4, 16},
                                              [RST_TRANSFORM2] = {RST_FLOAT4, 32},
                                              [RST_COLOR] = {RST_UNORM8X4, 48}}};
    const instance instances[] = {{{{4, 0, 0, 2}, {0, 3, 0, 1}, {0, 0, 1, 0}}, RST_RED},
                                  {{{5, 0, 0, 20}, {0, 5, 0, 10}, {0, 0, 1, 0}}, RST_LIME}};
    const rst_vec3 square[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};
    rst_basic_effect effect = rst_basic_effect_default();
    effect.vertex_color_enabled = true;
    effect.world = rst_mat4_scale_uniform(2);
    effect.projection = rst_mat4_orthographic_off_center(0, CANVAS_WIDTH, CANVAS_HEIGHT, 0, -1, 1);
    rst_draw_basic(context, &effect,
                   &(rst_geometry){.layout = &rst_layout_p,
                                   .vertices = RST_BYTES(square),
                                   .primitive = RST_TRIANGLE_STRIP,
                                   .instance_layout = &layout,
                                   .instances = RST_BYTES(instances)},
                   NULL);
}

static void instances_bring_a_transform_and_a_colour(void **state)
{
    paint(*state, draw_two_instances, NULL);
    assert_painted_bounds(*state, (rst_rect){4, 2, 46, 28});
    assert_pixel(*state, 11, 7, RST_RED, 0);
    assert_pixel(*state, 12, 7, (rst_color){0}, 0);
    assert_pixel(*state, 40, 20, RST_LIME, 0);
}

static void a_draw_keeps_its_own_copy_of_the_effect_and_bones(void **state)
{
    canvas *target = *state;
    rst_mat4 bone = RST_MAT4_IDENTITY;
    rst_skinned_effect effect = rst_skinned_effect_default();
    effect.texture = texture_of(1, 1, &orange);
    effect.bones = &bone;
    effect.bone_count = 1;
    effect.weights_per_vertex = 2;
    rst_draw_skinned(canvas_begin(target), &effect, &cover, NULL);
    rst_texture_release(effect.texture);
    bone = rst_mat4_scale_uniform(0);
    effect = (rst_skinned_effect){0};
    assert_pass_gives(target, orange);
}

typedef union any_effect {
    rst_basic_effect basic;
    rst_alpha_test_effect cutout;
    rst_dual_texture_effect dual;
    rst_environment_map_effect shiny;
} any_effect;

// Returns the number of bytes before the effect's textures.
static size_t make_effect(any_effect *effect, int kind, rst_texture *texture, rst_texture *cube)
{
    const rst_fog fog = {true, {0.2f, 0.4f, 0.6f}, -3, 2};
    const rst_vec3 glow = {0.1f, 0.1f, 0.1f};
#define START(name, make) \
    effect->name = make(), effect->name.fog = fog, effect->name.texture = texture
    if (kind == 0) {
        START(basic, rst_basic_effect_default);
        rst_basic_effect_enable_default_lighting(&effect->basic);
        effect->basic.emissive_color = effect->basic.specular_color = glow;
        effect->basic.diffuse_color = (rst_vec3){0.2f, 0.3f, 0.4f};
        effect->basic.specular_power = 2;
        return offsetof(rst_basic_effect, texture);
    }
    if (kind == 1) {
        START(cutout, rst_alpha_test_effect_default);
        return offsetof(rst_alpha_test_effect, texture);
    }
    if (kind == 2) {
        START(dual, rst_dual_texture_effect_default);
        effect->dual.texture2 = texture;
        return offsetof(rst_dual_texture_effect, texture);
    }
    START(shiny, rst_environment_map_effect_default);
#undef START
    effect->shiny.environment_map = cube, effect->shiny.lighting = rst_lighting_three_point();
    effect->shiny.emissive_color = effect->shiny.environment_map_specular = glow;
    return offsetof(rst_environment_map_effect, texture);
}

static void draw_effect(rst_context *context, const any_effect *effect, int kind,
                        const rst_geometry *geometry, const rst_state *state)
{
    if (kind == 0) rst_draw_basic(context, &effect->basic, geometry, state);
    if (kind == 1) rst_draw_alpha_test(context, &effect->cutout, geometry, state);
    if (kind == 2) rst_draw_dual_texture(context, &effect->dual, geometry, state);
    if (kind == 3) rst_draw_environment_map(context, &effect->shiny, geometry, state);
}

// A byte's lowest bit flips a switch, or changes a number.
static void a_change_to_any_byte_of_an_effect_reaches_the_next_draw(void **state)
{
    canvas *target = *state;
    static rst_color expected[CANVAS_WIDTH * CANVAS_HEIGHT];
    rst_texture *texture = texture_of(1, 1, &orange), *cube = cube_of(RST_BLUE);
    rst_mesh *mesh = rst_mesh_create(&(rst_mesh_desc){&rich_layout, cover.vertices}, NULL);
    const rst_state adding = {RST_BLEND_ADDITIVE, .depth = RST_DEPTH_NONE, .cull = RST_CULL_NONE};
    for (int kind = 0; kind < 4; kind++) {
        any_effect first;
        const size_t size = make_effect(&first, kind, texture, cube);
        for (size_t at = 0; at < size; at++) {
            any_effect second = first;
            ((uint8_t *)&second)[at] ^= 1;
            bool drawn[2];
            for (int repeats = 0; repeats < 2; repeats++) {
                const rst_geometry geometry = repeats ? (rst_geometry){.mesh = mesh} : cover;
                memcpy(expected, target->colors, sizeof expected);
                rst_context *context = canvas_begin(target);
                draw_effect(context, &first, kind, &geometry, &adding);
                draw_effect(context, &second, kind, &geometry, &adding);
                drawn[repeats] = rst_end(context, NULL);
            }
            if (drawn[0] != drawn[1] || memcmp(target->colors, expected, sizeof expected) != 0)
                fail_msg("effect %d ignores byte %zu", kind, at);
        }
    }
    rst_mesh_release(mesh);
    rst_texture_release(texture);
    rst_texture_release(cube);
}

typedef struct parade {
    rst_geometry geometry;
    int effect;
} parade;

// Mostly only the world matrix changes. A mesh is then drawn as repeats, but loose vertices are
// not.
static void draw_parade(rst_context *context, const void *subject)
{
    const parade *p = subject;
    rst_texture *texture = texture_of(1, 1, &orange), *cube = cube_of(RST_BLUE);
    any_effect effect;
    make_effect(&effect, p->effect, texture, cube);
    if (p->effect == 0) effect.basic.texture_enabled = true;
    rst_state state = {0};
    for (int i = 0; i < 20; i++) {
        const rst_vec3 place = {(float)(i % 5) * 0.4f - 0.8f, (float)(i - i % 5) * 0.1f - 0.8f, 0};
        // Every effect starts with its world matrix.
        effect.basic.world = rst_mat4_multiply(
            rst_mat4_multiply(rst_mat4_scale_uniform(0.08f), rst_mat4_rotation_z((float)i * 0.07f)),
            rst_mat4_translation(place));
        if (i == 8) rst_texture_update(texture, NULL, (rst_image){&RST_GREEN, 1, 1}, NULL);
        if (i == 12) state.keep_channels = RST_CHANNEL_ALPHA;
        draw_effect(context, &effect, p->effect, &p->geometry, &state);
    }
    rst_texture_release(texture);
    rst_texture_release(cube);
}

static void a_run_of_draws_of_one_mesh_follows_every_change(void **state)
{
    canvas *target = *state;
    static rst_color expected[CANVAS_WIDTH * CANVAS_HEIGHT];
    rst_mesh *mesh = rst_mesh_create(&(rst_mesh_desc){&rich_layout, cover.vertices}, NULL);
    for (int effect = 0; effect < 4; effect++) {
        paint(target, draw_parade, &(parade){cover, effect});
        memcpy(expected, target->colors, sizeof expected);
        assert_true(painted_bounds(target).width > CANVAS_WIDTH / 2);
        paint(target, draw_parade, &(parade){{.mesh = mesh}, effect});
        assert_memory_equal(target->colors, expected, sizeof expected);
    }

    rst_basic_effect effect = rst_basic_effect_default();
    rst_context *context = canvas_begin(target);
    rst_draw_basic(context, &effect, &(rst_geometry){.mesh = mesh}, NULL);
    rst_draw_basic(context, &effect, &(rst_geometry){.mesh = mesh}, NULL);
    effect.world = (rst_mat4){0};
    rst_draw_basic(context, &effect, &(rst_geometry){.mesh = mesh}, NULL);
    assert_rejected(target, RST_ERROR_ARGUMENT, "draw 2: BasicEffect: world is all zeros");
    rst_mesh_release(mesh);
}

static void weights_end_with_their_format(void **state)
{
    rst_skinned_effect effect = rst_skinned_effect_default();
    effect.texture = texture_of(1, 1, &orange);
    for (rst_attribute_format format = RST_FLOAT1; format <= RST_FLOAT4; format++) {
        rst_vertex_layout layout = rich_layout;
        layout.attributes[RST_BONE_WEIGHTS].format = format;
        rst_draw_skinned(canvas_begin(*state), &effect,
                         &(rst_geometry){.layout = &layout, .vertices = cover.vertices}, NULL);
        assert_pass_gives(*state, orange);
        assert_near(depth_at(*state, 5, 5), 0.5, 0);
    }
    rst_texture_release(effect.texture);
}

static void half_lit_is_128_at_any_scale(void **state)
{
    rst_basic_effect effect = rst_basic_effect_default();
    effect.lighting_enabled = true;
    effect.lighting.lights[0].diffuse_color = (rst_vec3){0.5f, 0.5f, 0.5f};
    effect.texture = texture_of(1, 1, &RST_WHITE);
    for (int i = 0; i < 100; i++) {
        effect.texture_enabled = i & 1;
        effect.prefer_per_pixel_lighting = i & 2;
        effect.world = rst_mat4_scale((rst_vec3){1 + 0.37f * (float)i, 1, 1});
        rst_draw_basic(canvas_begin(*state), &effect, &cover, NULL);
        assert_pass_gives(*state, (rst_color){128, 128, 128, 255});
    }
    rst_texture_release(effect.texture);
}

static void a_bad_draw_is_named_and_spares_the_others(void **state)
{
    canvas *target = *state;
    const rst_basic_effect good = rst_basic_effect_default(), zeros = {0};
    rst_context *context = canvas_begin(target);
    rst_draw_basic(context, &good, &cover, NULL);
    rst_draw_basic(context, &zeros, &cover, NULL);
    assert_rejected(target, RST_ERROR_ARGUMENT, "draw 1: BasicEffect: world is all zeros");
    assert_pixel(target, 0, 0, RST_WHITE, 0);
}

static void basic_effect_names_what_is_missing(void **state)
{
    canvas *target = *state;
    const rst_basic_effect good = rst_basic_effect_default();
    rst_draw_basic(canvas_begin(target), NULL, &cover, NULL);
    assert_rejected(target, RST_ERROR_ARGUMENT, "effect is NULL");
    rst_draw_basic(canvas_begin(target), &good, NULL, NULL);
    assert_rejected(target, RST_ERROR_ARGUMENT, "geometry is NULL");

    rst_basic_effect bad[] = {good, good, good, good, good};
    const char *const messages[] = {"view is all zeros", "projection is all zeros",
                                    "texture is NULL", "texture must not be a cube map",
                                    "RST_COLOR"};
    bad[0].view = bad[1].projection = (rst_mat4){0};
    bad[2].texture_enabled = bad[3].texture_enabled = true;
    bad[3].texture = cube_of(orange);
    bad[4].vertex_color_enabled = true;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        rst_draw_basic(canvas_begin(target), &bad[i], &cover, NULL);
        assert_rejected(target, RST_ERROR_ARGUMENT, messages[i]);
    }
    rst_texture_release(bad[3].texture);

    rst_vertex_layout partial = rich_layout;
    partial.attributes[RST_TRANSFORM0] = partial.attributes[RST_BONE_WEIGHTS];
    rst_draw_basic(canvas_begin(target), &good,
                   &(rst_geometry){.layout = &partial, .vertices = cover.vertices}, NULL);
    assert_rejected(target, RST_ERROR_ARGUMENT, "RST_TRANSFORM1");
}

static void the_other_effects_name_their_faults(void **state)
{
    canvas *target = *state;
    rst_texture *texture = texture_of(1, 1, &orange);
    rst_alpha_test_effect cutout = rst_alpha_test_effect_default();
    rst_draw_alpha_test(canvas_begin(target), &cutout, &cover, NULL);
    assert_rejected(target, RST_ERROR_ARGUMENT, "AlphaTestEffect: texture is NULL");
    cutout.texture = texture;
    cutout.alpha_function = (rst_compare)9;
    rst_draw_alpha_test(canvas_begin(target), &cutout, &cover, NULL);
    assert_rejected(target, RST_ERROR_ARGUMENT, "alpha_function 9");

    rst_dual_texture_effect dual = rst_dual_texture_effect_default();
    dual.texture = texture;
    rst_draw_dual_texture(canvas_begin(target), &dual, &cover, NULL);
    assert_rejected(target, RST_ERROR_ARGUMENT, "DualTextureEffect: texture2 is NULL");

    rst_environment_map_effect mirror = rst_environment_map_effect_default();
    mirror.texture = texture;
    rst_draw_environment_map(canvas_begin(target), &mirror, &cover, NULL);
    assert_rejected(target, RST_ERROR_ARGUMENT, "environment_map is NULL");
    mirror.environment_map = texture;
    rst_draw_environment_map(canvas_begin(target), &mirror, &cover, NULL);
    assert_rejected(target, RST_ERROR_ARGUMENT, "environment_map must be a cube map");
    rst_texture_release(texture);
}

static void skinned_effect_checks_its_bones(void **state)
{
    static const rst_mat4 bones[RST_SKINNED_MAX_BONES + 1];
    static const struct {
        const rst_mat4 *bones;
        uint32_t count, weights;
        rst_error_code code;
        const char *message;
    } rows[] = {{bones, 10, 3, RST_ERROR_ARGUMENT, "weights_per_vertex 3"},
                {bones, 73, 4, RST_ERROR_LIMIT, "bone_count 73"},
                {NULL, 10, 4, RST_ERROR_ARGUMENT, "bones is NULL"},
                {bones, 0, 4, RST_ERROR_ARGUMENT, "bone_count is 0"},
                {bones, 9, 4, RST_ERROR_ARGUMENT, "bone index 9"}};
    rst_skinned_effect effect = rst_skinned_effect_default();
    effect.texture = texture_of(1, 1, &orange);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        effect.bones = rows[i].bones;
        effect.bone_count = rows[i].count;
        effect.weights_per_vertex = rows[i].weights;
        rst_draw_skinned(canvas_begin(*state), &effect, &cover, NULL);
        assert_rejected(*state, rows[i].code, rows[i].message);
    }
    rst_texture_release(effect.texture);
}

static void draw_basic(rst_context *context, const void *effect)
{
    rst_draw_basic(context, effect, &cover, NULL);
}

// paint() fails if instruction sets disagree.
static void wild_parameters_give_one_picture_everywhere(void **state)
{
    const float wild[] = {NAN, INFINITY, -INFINITY, 0, -3, 1e30f, 1e-42f};
    for (size_t i = 0; i < 12 * COUNT_OF(wild); i++) {
        rst_basic_effect effect = rst_basic_effect_default();
        rst_basic_effect_enable_default_lighting(&effect);
        effect.prefer_per_pixel_lighting = i % 2;
        effect.fog = (rst_fog){true, {0.5f, 0.5f, 0.5f}, 0, -2};
        float *const fields[] = {&effect.specular_power, &effect.specular_color.x,
                                 &effect.alpha,          &effect.lighting.lights[0].direction.y,
                                 &effect.fog.start,      &effect.diffuse_color.z};
        *fields[i / 2 % 6] = wild[i / 12];
        paint(*state, draw_basic, &effect);
        assert_near(depth_at(*state, 5, 5), 0.5, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(defaults_show_the_texture_as_it_is),
        CANVAS_TEST(default_lighting_is_xnas),
        CANVAS_TEST(alpha_is_compared_as_a_byte),
        CANVAS_TEST(instances_bring_a_transform_and_a_colour),
        CANVAS_TEST(a_draw_keeps_its_own_copy_of_the_effect_and_bones),
        CANVAS_TEST(a_run_of_draws_of_one_mesh_follows_every_change),
        CANVAS_TEST(a_change_to_any_byte_of_an_effect_reaches_the_next_draw),
        CANVAS_TEST(weights_end_with_their_format),
        CANVAS_TEST(half_lit_is_128_at_any_scale),
        CANVAS_TEST(a_bad_draw_is_named_and_spares_the_others),
        CANVAS_TEST(basic_effect_names_what_is_missing),
        CANVAS_TEST(the_other_effects_name_their_faults),
        CANVAS_TEST(skinned_effect_checks_its_bones),
        CANVAS_TEST(wild_parameters_give_one_picture_everywhere),
    };
    return RUN_ON_WIDEST_ISA(tests);
}
