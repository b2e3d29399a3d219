// Loading only the texture levels that some pictures sample.
#include "square.h"

#include <rastrum/image_file.h>

#include <stdlib.h>

enum { SIDE = 32, TEXELS = 256 };

static rst_context *context;

static int write_noise(void **state)
{
    (void)state;
    static rst_color texels[TEXELS * TEXELS];
    random_state random = {1};
    for (size_t i = 0; i < COUNT_OF(texels); i++) {
        const uint32_t bits = (uint32_t)random_int(&random, 0, INT32_MAX - 1);
        memcpy(&texels[i], &bits, sizeof bits);
    }
    write_png("noise.png", texels, TEXELS, TEXELS);
    context = rst_context_create(NULL, NULL);
    return context == NULL;
}

static int close_context(void **state)
{
    rst_context_destroy(context);
    return forget_scene(state);
}

// A triangle whose maps all show one file. `material` adds members.
static rst_scene *load_triangle(const char *file, const char *material, rst_model_pictures pictures)
{
    text_buffer members = {0};
    append_text(
        &members,
        MESH("'attributes':{'POSITION':4,'TEXCOORD_0':5},'material':0") NODE
        ",'images':[{'uri':'%s'}],'textures':[{'source':0}],'materials':[{%s"
        "'doubleSided':true,'emissiveFactor':[0.1,0.1,0.1],'emissiveTexture':{'index':0},"
        "'normalTexture':{'index':0},'pbrMetallicRoughness':{'baseColorTexture':{'index':0},"
        "'metallicRoughnessTexture':{'index':0}}}]",
        file, material);
    rst_model_options options = collecting();
    options.context = context;
    options.pictures = pictures;
    rst_scene *scene = load_bytes(
        document("{'bufferView':0,'componentType':5126,'type':'VEC3','count':3},"
                 "{'bufferView':1,'componentType':5122,'normalized':true,'type':'VEC2','count':3}",
                 members.text),
        options);
    free(members.text);
    return scene;
}

static int32_t first_level(const rst_scene *scene, rst_map_kind map)
{
    assert_non_null(scene->materials[0].maps[map].texture);
    return rst_texture_describe(scene->materials[0].maps[map].texture).first_level;
}

enum { MOST_TURNS = 5 };

typedef struct album {
    rst_color colors[MOST_TURNS][SIDE * SIDE], normals[MOST_TURNS][SIDE * SIDE];
} album;

static void take(rst_scene *scene, const rst_shot *shot, rst_series series, album *taken)
{
    memset(taken, 0, sizeof *taken);
    rst_photographer *photographer = rst_photographer_create(context, scene, NULL);
    assert_true(rst_photographer_frame(photographer, shot, series, SIDE, SIDE, NULL));
    for (int32_t i = 0; i == 0 || i < series.turns; i++) {
        const rst_shot step = rst_series_shot(series, scene, shot, i);
        const rst_render_target target = {.color = {taken->colors[i], SIDE, SIDE},
                                          .normals = {taken->normals[i], SIDE, SIDE}};
        assert_true(rst_photographer_take(photographer, &step, &target, NULL));
    }
    rst_photographer_destroy(photographer);
}

static void the_wanted_pictures_are_those_of_the_whole_textures(void **state)
{
    (void)state;
    static const char *const materials[] = {"", "'alphaMode':'MASK',", "'alphaMode':'BLEND',"};
    static album expected, found;
    random_state random = {7};
    uint32_t levels_seen = 0;
    for (int trial = 0; trial < 18; trial++) {
        rst_shot shot = rst_shot_default();
        shot.azimuth = random_float(&random, -60, 60);
        shot.zoom = random_float(&random, 0.5f, 4.5f);
        shot.orthographic = trial % 4 == 0;
        shot.render.shadows = trial % 5 == 0;
        shot.render.quality = trial == 1 ? RST_QUALITY_BEST : (rst_quality)(trial % 2);
        const rst_series series = {.turns = trial % 4 == 1 ? MOST_TURNS : 0};
        const char *material = materials[trial % 3];
        take(load_triangle("noise.png", material, (rst_model_pictures){0}), &shot, series,
             &expected);
        rst_scene *scene = load_triangle("noise.png", material,
                                         (rst_model_pictures){&shot, 1, series, SIDE, SIDE});
        levels_seen |= 1u << first_level(scene, RST_MAP_NORMAL);
        take(scene, &shot, series, &found);
        assert_memory_equal(&found, &expected, sizeof found);
    }
    assert_int_equal(levels_seen, 7);
}

static void a_texture_keeps_what_its_closest_shot_and_neediest_map_sample(void **state)
{
    (void)state;
    rst_shot shots[2] = {rst_shot_default(), rst_shot_default()};
    shots[1].zoom = 20;
    const rst_model_pictures far = {shots, 1, {0}, SIDE, SIDE}, both = {shots, 2, {0}, SIDE, SIDE};
    assert_int_equal(first_level(load_triangle("noise.png", "", far), RST_MAP_EMISSIVE), 2);
    assert_int_equal(first_level(load_triangle("noise.png", "", both), RST_MAP_EMISSIVE), 0);
    const rst_scene *cut = load_triangle("noise.png", "'alphaMode':'MASK',", far);
    assert_int_equal(first_level(cut, RST_MAP_EMISSIVE), 0);
    assert_int_equal(first_level(cut, RST_MAP_NORMAL), 2);
}

static void a_shot_that_cannot_be_taken_keeps_every_level(void **state)
{
    (void)state;
    rst_shot shot = rst_shot_default();
    shot.zoom = -1;
    const rst_model_pictures pictures = {&shot, 1, {0}, SIDE, SIDE};
    assert_int_equal(first_level(load_triangle("noise.png", "", pictures), RST_MAP_NORMAL), 0);
}

static void a_damaged_texture_is_a_warning_as_ever(void **state)
{
    (void)state;
    const rst_bytes file = rst_file_read("noise.png", NULL);
    write_bytes("cut.png", (rst_bytes){file.data, file.size / 2});
    rst_bytes_free(file);
    const rst_shot shot = rst_shot_default();
    const rst_scene *scene =
        load_triangle("cut.png", "", (rst_model_pictures){&shot, 1, {0}, SIDE, SIDE});
    assert_non_null(strstr(warnings, "cannot read texture \"cut.png\""));
    assert_null(scene->materials[0].maps[RST_MAP_EMISSIVE].texture);
    assert_xyz(scene->materials[0].emissive, 0, 0, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_wanted_pictures_are_those_of_the_whole_textures),
        cmocka_unit_test(a_texture_keeps_what_its_closest_shot_and_neediest_map_sample),
        cmocka_unit_test(a_shot_that_cannot_be_taken_keeps_every_level),
        cmocka_unit_test(a_damaged_texture_is_a_warning_as_ever),
    };
    return cmocka_run_group_tests(tests, write_noise, close_context);
}
