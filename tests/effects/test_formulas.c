// Each effect draws seeded random triangles under a perspective camera, on every instruction set,
// and is compared with its formula.
#include "formulas.h"
#include "random_vec3.h"

#include <math.h>

// Half a level is the final rounding. The rest is for 8-bit filter weights and faint highlights.
static const double tolerance_in_levels = 1.25;

static rst_color random_color(random_state *random, int32_t low, int32_t high)
{
    uint8_t bytes[4];
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)random_int(random, low, high);
    return (rst_color){bytes[0], bytes[1], bytes[2], bytes[3]};
}

// Scales unevenly before and after a turn, so it shears too.
static rst_mat4 random_placement(random_state *random, float strength, bool may_mirror)
{
    rst_vec3 scale = random_vec3(random, 1 - strength, 1 + strength);
    if (may_mirror && one_in(random, 3)) scale.x = -scale.x;
    const rst_vec3 angles = random_vec3(random, -strength, strength);
    rst_mat4 matrix = rst_mat4_multiply(
        rst_mat4_scale(scale), rst_mat4_from_yaw_pitch_roll(angles.x, angles.y, 3 * angles.z));
    matrix = rst_mat4_multiply(matrix, rst_mat4_scale(random_vec3(random, 1 - strength / 2, 1)));
    return rst_mat4_multiply(matrix,
                             rst_mat4_translation(random_vec3(random, -strength, strength)));
}

static full_vertex random_vertex(random_state *random, rst_vec3 near_to, uint32_t weights)
{
    full_vertex vertex = {rst_vec3_add(near_to, random_vec3(random, -0.3f, 0.3f))};
    vertex.normal = rst_vec3_add(random_vec3(random, -1, 1), (rst_vec3){0, 0, 1.2f});
    vertex.color = random_color(random, 60, 255);
    for (int i = 0; i < 2; i++) {
        const rst_vec3 uv = random_vec3(random, -1, 2);
        vertex.uv[i] = (rst_vec2){uv.x, uv.y};
    }
    for (int i = 0; i < 4; i++) {
        vertex.bones[i] = (uint8_t)random_int(random, 0, BONE_COUNT - 1);
        vertex.weights[i] = random_float(random, 0.7f, 1.2f) / (float)weights;
    }
    return vertex;
}

static rst_lighting random_lighting(random_state *random)
{
    rst_lighting lighting = {random_vec3(random, 0, 0.3f)};
    for (int i = 0; i < RST_DIRECTIONAL_LIGHTS; i++) {
        rst_directional_light *light = &lighting.lights[i];
        light->enabled = !one_in(random, 4);
        light->direction = rst_vec3_add(random_vec3(random, -0.8f, 0.8f), (rst_vec3){0, 0, -0.6f});
        light->diffuse_color = random_vec3(random, 0, 0.7f);
        if (!one_in(random, 3)) light->specular_color = random_vec3(random, 0, 1);
    }
    return lighting;
}

static void randomize_material(random_state *random, rst_basic_effect *effect)
{
    if (!one_in(random, 3)) {
        effect->diffuse_color = random_vec3(random, 0.1f, 1.1f);
        effect->emissive_color = random_vec3(random, 0, 0.3f);
    }
    if (one_in(random, 2)) effect->alpha = random_float(random, 0.3f, 1);
    effect->specular_color = one_in(random, 5) ? RST_VEC3_ZERO : random_vec3(random, 0, 1.2f);
    effect->specular_power = rst_exp2(random_float(random, 0, 7));
    effect->lighting = random_lighting(random);
    effect->fog.color = random_vec3(random, 0, 1);
    effect->fog.start = random_float(random, 2, 4);
    effect->fog.end = one_in(random, 12) ? effect->fog.start : random_float(random, 4.5f, 8);
}

// The seed's low bits run through every combination of the switches.
static trial random_trial(effect_kind kind, uint32_t seed)
{
    random_state *random = &(random_state){1000 * seed + kind};
    trial subject = {kind, .basic = rst_basic_effect_default(),
                     .weights_per_vertex = 1u << seed % 3};
    rst_basic_effect *effect = &subject.basic;
    effect->fog.enabled = seed & 1;
    effect->prefer_per_pixel_lighting = seed & 2;
    effect->vertex_color_enabled = seed & 4;
    effect->texture_enabled = seed & 8;
    effect->lighting_enabled = seed & 16;
    randomize_material(random, effect);
    effect->world = random_placement(random, 0.35f, true);
    const rst_vec3 eye = rst_vec3_add(random_vec3(random, -0.5f, 0.5f), (rst_vec3){0, 0, 4.5f});
    effect->view = rst_mat4_multiply(rst_mat4_look_at(eye, RST_VEC3_ZERO, RST_VEC3_UP),
                                     rst_mat4_scale(random_vec3(random, 0.9f, 1.1f)));
    effect->projection = rst_mat4_perspective_field_of_view(0.8f, 1.5f, 0.1f, 30);
    subject.instanced = one_in(random, 3);
    subject.instance = random_placement(random, 0.25f, true);

    const rst_vec3 corners[3] = {{-1.6f, -1.3f, 1}, {0, 2.2f, -2}, {1.9f, -1.3f, 0}};
    for (int i = 0; i < 3; i++)
        subject.vertices[i] = random_vertex(random, corners[i], subject.weights_per_vertex);
    for (int i = 0; i < 2 * TEXTURE_SIZE * TEXTURE_SIZE; i++)
        subject.texels[i % 2][i / 2 % TEXTURE_SIZE][i / 2 / TEXTURE_SIZE] =
            random_color(random, 150, 210);
    for (int i = 0; i < 6 * CUBE_SIZE * CUBE_SIZE; i++)
        subject.cube[i % 6][i / 6 % CUBE_SIZE][i / 6 / CUBE_SIZE] = random_color(random, 0, 255);
    for (int i = 0; i < BONE_COUNT; i++)
        subject.bones[i] = random_placement(random, 0.2f, false);

    subject.alpha_function = (rst_compare)(seed / 8 % (RST_COMPARE_NOT_EQUAL + 1));
    subject.reference_alpha =
        (int32_t)(effect->alpha * (effect->vertex_color_enabled ? 110.0f : 180.0f));
    subject.amount = random_float(random, 0.2f, 1.5f);
    subject.fresnel_factor = one_in(random, 3) ? 0 : random_float(random, 0.3f, 3);
    subject.map_specular = random_vec3(random, 0, 0.4f);
    return subject;
}

typedef struct drawn_trial {
    trial subject;
    rst_texture *textures[2], *cube;
} drawn_trial;

#define COPY_COMMON(to, from)                                                                     \
    ((to).world = (from).world, (to).view = (from).view, (to).projection = (from).projection,     \
     (to).diffuse_color = (from).diffuse_color, (to).alpha = (from).alpha, (to).fog = (from).fog, \
     (to).texture = (from).texture)

static void draw_with_effect(rst_context *context, const drawn_trial *drawn,
                             const rst_geometry *geometry)
{
    const trial *subject = &drawn->subject;
    const rst_state *state = &(rst_state){.cull = RST_CULL_NONE};
    rst_basic_effect basic = subject->basic;
    basic.texture = drawn->textures[0];
    if (subject->kind == BASIC) {
        rst_draw_basic(context, &basic, geometry, state);
    } else if (subject->kind == ALPHA_TEST) {
        rst_alpha_test_effect effect = {.alpha_function = subject->alpha_function,
                                        .reference_alpha = subject->reference_alpha,
                                        .vertex_color_enabled = basic.vertex_color_enabled};
        COPY_COMMON(effect, basic);
        rst_draw_alpha_test(context, &effect, geometry, state);
    } else if (subject->kind == DUAL_TEXTURE) {
        rst_dual_texture_effect effect = {.vertex_color_enabled = basic.vertex_color_enabled,
                                          .texture2 = drawn->textures[1]};
        COPY_COMMON(effect, basic);
        rst_draw_dual_texture(context, &effect, geometry, state);
    } else if (subject->kind == ENVIRONMENT_MAP) {
        rst_environment_map_effect effect = {.emissive_color = basic.emissive_color,
                                             .environment_map_amount = subject->amount,
                                             .fresnel_factor = subject->fresnel_factor,
                                             .environment_map_specular = subject->map_specular,
                                             .lighting = basic.lighting,
                                             .environment_map = drawn->cube,
                                             .environment_sampler = RST_POINT_CLAMP};
        COPY_COMMON(effect, basic);
        rst_draw_environment_map(context, &effect, geometry, state);
    } else {
        rst_skinned_effect effect = {.bones = subject->bones,
                                     .bone_count = BONE_COUNT,
                                     .weights_per_vertex = subject->weights_per_vertex,
                                     .emissive_color = basic.emissive_color,
                                     .specular_color = basic.specular_color,
                                     .specular_power = basic.specular_power,
                                     .prefer_per_pixel_lighting = basic.prefer_per_pixel_lighting,
                                     .lighting = basic.lighting};
        COPY_COMMON(effect, basic);
        rst_draw_skinned(context, &effect, geometry, state);
    }
}

static void draw_trial(rst_context *context, const void *user)
{
    static const rst_vertex_layout layout = {
        sizeof(full_vertex),
        {[RST_POSITION] = {RST_FLOAT3, offsetof(full_vertex, position)},
         [RST_NORMAL] = {RST_FLOAT3, offsetof(full_vertex, normal)},
         [RST_COLOR] = {RST_UNORM8X4, offsetof(full_vertex, color)},
         [RST_TEXCOORD] = {RST_FLOAT2, offsetof(full_vertex, uv[0])},
         [RST_TEXCOORD1] = {RST_FLOAT2, offsetof(full_vertex, uv[1])},
         [RST_BONE_INDICES] = {RST_UINT8X4, offsetof(full_vertex, bones)},
         [RST_BONE_WEIGHTS] = {RST_FLOAT4, offsetof(full_vertex, weights)}}};
    static const rst_vertex_layout instance_layout = {48,
                                                      {[RST_TRANSFORM0] = {RST_FLOAT4, 0},
                                                       [RST_TRANSFORM1] = {RST_FLOAT4, 16},
                                                       [RST_TRANSFORM2] = {RST_FLOAT4, 32}}};
    const drawn_trial *drawn = user;
    rst_geometry geometry = {.layout = &layout, .vertices = RST_BYTES(drawn->subject.vertices)};
    rst_vec4 columns[3];
    rst_mat4_pack_3x4(drawn->subject.instance, columns);
    if (drawn->subject.instanced) {
        geometry.instance_layout = &instance_layout;
        geometry.instances = (rst_bytes)RST_BYTES(columns);
    }
    draw_with_effect(context, drawn, &geometry);
}

static void paint_trial(canvas *target, drawn_trial *drawn)
{
    for (int i = 0; i < 2; i++)
        drawn->textures[i] = texture_of(TEXTURE_SIZE, TEXTURE_SIZE, drawn->subject.texels[i][0]);
    rst_image face = {NULL, CUBE_SIZE, CUBE_SIZE};
    drawn->cube = rst_texture_create(&(rst_texture_desc){.image = face, .cube = true}, NULL);
    for (int i = 0; i < 6; i++) {
        face.pixels = drawn->subject.cube[i];
        const rst_texture_region region = {.face = (rst_cube_face)i};
        assert_true(rst_texture_update(drawn->cube, &region, face, NULL));
    }
    paint(target, draw_trial, drawn);
    rst_texture_release(drawn->textures[0]);
    rst_texture_release(drawn->textures[1]);
    rst_texture_release(drawn->cube);
}

static void check_trials(canvas *target, effect_kind kind, uint32_t count)
{
    static expected_pixel picture[CANVAS_HEIGHT][CANVAS_WIDTH];
    uint32_t verdicts[TOO_CLOSE + 1] = {0};
    for (uint32_t seed = 0; seed < count; seed++) {
        drawn_trial drawn = {random_trial(kind, seed)};
        paint_trial(target, &drawn);
        evaluate(&drawn.subject, picture);
        for (int i = 0; i < CANVAS_WIDTH * CANVAS_HEIGHT; i++) {
            const int x = i % CANVAS_WIDTH, y = i / CANVAS_WIDTH;
            const expected_pixel *expected = &picture[y][x];
            verdicts[expected->verdict]++;
            if (expected->verdict == TOO_CLOSE) continue;
            if ((depth_at(target, x, y) < 1) != (expected->verdict == SHADED))
                fail_msg("seed %u: (%d, %d) is wrongly drawn or left", seed, x, y);
            const uint8_t *levels = (const uint8_t *)&target->colors[y * CANVAS_WIDTH + x];
            for (int channel = 0; channel < 4; channel++)
                if (!(fabs(levels[channel] - expected->levels[channel]) <= tolerance_in_levels))
                    fail_msg("seed %u: (%d, %d) has %d in channel %d, not %.2f", seed, x, y,
                             levels[channel], channel, expected->levels[channel]);
        }
    }
    assert_true(verdicts[SHADED] > 200 * count);
    assert_true(verdicts[TOO_CLOSE] < verdicts[SHADED] / 5);
    assert_true(kind == ALPHA_TEST ? verdicts[DISCARDED] > 200 * count : verdicts[DISCARDED] == 0);
}

static void basic_effect_follows_its_formula(void **state)
{
    check_trials(*state, BASIC, 384);
}

static void alpha_test_effect_follows_its_formula(void **state)
{
    check_trials(*state, ALPHA_TEST, 144);
}

static void dual_texture_effect_follows_its_formula(void **state)
{
    check_trials(*state, DUAL_TEXTURE, 48);
}

static void environment_map_effect_follows_its_formula(void **state)
{
    check_trials(*state, ENVIRONMENT_MAP, 64);
}

static void skinned_effect_follows_its_formula(void **state)
{
    check_trials(*state, SKINNED, 96);
}

// Scaling by a power of two is exact, so any difference would come from leaving float's range.
static void a_tiny_or_huge_model_is_lit_alike(void **state)
{
    canvas *target = *state;
    drawn_trial drawn = {random_trial(BASIC, 18)};
    paint_trial(target, &drawn);
    assert_true(painted_bounds(target).width > 20);
    static rst_color expected[CANVAS_WIDTH * CANVAS_HEIGHT];
    memcpy(expected, target->colors, sizeof expected);
    for (int exponent = -60; exponent <= 60; exponent += 120) {
        drawn_trial scaled = drawn;
        const float scale = ldexpf(1, exponent);
        for (int i = 0; i < 3; i++)
            scaled.subject.vertices[i].position =
                rst_vec3_multiply_scalar(drawn.subject.vertices[i].position, scale);
        rst_mat4 *first =
            drawn.subject.instanced ? &scaled.subject.instance : &scaled.subject.basic.world;
        *first = rst_mat4_multiply(rst_mat4_scale_uniform(1 / scale), *first);
        paint_trial(target, &scaled);
        assert_memory_equal(target->colors, expected, sizeof(expected));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(basic_effect_follows_its_formula),
        CANVAS_TEST(alpha_test_effect_follows_its_formula),
        CANVAS_TEST(dual_texture_effect_follows_its_formula),
        CANVAS_TEST(environment_map_effect_follows_its_formula),
        CANVAS_TEST(skinned_effect_follows_its_formula),
        CANVAS_TEST(a_tiny_or_huge_model_is_lit_alike),
    };
    return RUN_ON_WIDEST_ISA(tests);
}
