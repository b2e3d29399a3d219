// Environments, tone curves, edges, normals, and the model's lights and variants.
#include "shell.h"

#include <rastrum/image_file.h>
#include <stdio.h>
#include <string.h>

// A triangle around the middle of the front view. `more` adds to the top level, `primitive` to the
// primitive, and `node` to a second node.
static void write_model(const char *path, const char *more, const char *primitive, const char *node)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(
        file,
        "{\"asset\":{\"version\":\"2.0\",\"copyright\":\"Nobody\"},%s,"
        "\"buffers\":[{\"byteLength\":36,\"uri\":\"data:application/octet-stream;base64,"
        "AACAvwAAgL8AAAAAAACAPwAAgL8AAAAAAAAAAAAAgD8AAAAA\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":3}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}%s}]}],"
        "\"nodes\":[{\"mesh\":0},{%s}],\"scenes\":[{\"nodes\":[0,1]}]}",
        more, primitive, node);
    fclose(file);
}

#define UNLIT(color)                                                 \
    "{\"pbrMetallicRoughness\":{\"baseColorFactor\":[" color ",1]}," \
    "\"extensions\":{\"KHR_materials_unlit\":{}}}"

// White, with a red and a blue variant.
static void write_variants(const char *path, const char *red, const char *blue)
{
    char more[1024];
    snprintf(more, sizeof more,
             "\"materials\":[" UNLIT("1,1,1") "," UNLIT("1,0,0") "," UNLIT(
                 "0,0,1") "],"
                          "\"extensions\":{\"KHR_materials_variants\":{\"variants\":"
                          "[{\"name\":\"%s\"},{\"name\":\"%s\"}]}}",
             red, blue);
    write_model(path, more,
                ",\"material\":0,\"extensions\":{\"KHR_materials_variants\":{\"mappings\":"
                "[{\"material\":1,\"variants\":[0]},{\"material\":2,\"variants\":[1]}]}}",
                "");
}

static rst_color middle_of(const char *path)
{
    return pixel_at(load_picture(path), 16, 16);
}

static void variants_are_chosen_listed_and_named(void **state)
{
    (void)state;
    write_variants("a.gltf", "Red", "../blue");
    expect(0,
           "rastrum render a.gltf -s 32 -o {variant}.png && mkdir in &&"
           "rastrum render a.gltf -s 32 --variant 0 -o one-{variant}.png &&"
           "rastrum render a.gltf cube.gltf -s 32 --variant all -o in/{variant}/{name}.png --json");
    assert_string_equal(json_text(json_line(1), "variant"), "../blue");
    assert_color(middle_of("default.png"), (rst_color){255, 255, 255, 255});
    assert_color(middle_of("one-Red.png"), (rst_color){255, 0, 0, 255});
    assert_color(middle_of("in/Red/a.png"), (rst_color){255, 0, 0, 255});
    assert_color(middle_of("in/_._blue/a.png"), (rst_color){0, 0, 255, 255});
    assert_true(exists("in/default/cube.png"));

    expect_error(1, "no variant \"green\"; choose Red or ../blue",
                 "rastrum render a.gltf -o out.png --variant green");
    expect(0, "rastrum info a.gltf");
    assert_contains(printed, "variants   2\n    0    Red\n");
    assert_contains(printed, "copyright: Nobody\n");
    expect(0, "rastrum info a.gltf --json");
    assert_non_null(json_line(0));
    assert_contains(printed, "\"variants\":[{\"index\":0,\"name\":\"Red\"},");
}

static void variants_never_share_a_file(void **state)
{
    (void)state;
    char euros[3 * 34 + 1] = "";
    for (size_t i = 0; i < sizeof euros - 1; i++)
        euros[i] = "\xE2\x82\xAC"[i % 3];
    write_variants("long.gltf", euros, "blue");
    expect(0, "rastrum render long.gltf -s 8 --variant 0 -o {variant}.png && ls %.99s.png", euros);

    write_variants("a.gltf", "x", "X");
    expect(0, "rastrum render a.gltf -s 32 --variant all -o {variant}.png");
    assert_true(middle_of("0-x.png").r == 255 && middle_of("1-X.png").b == 255);

    write_variants("a.gltf", "b-c", "d");
    write_variants("a-b.gltf", "e", "c");
    expect_error(2, "two images would go to",
                 "rastrum render a.gltf a-b.gltf -s 32 --variant all -o {name}-{variant}.png");
}

// The half around +Z is red, and that around -Z green, both at a radiance of 4.
static void write_panorama(void)
{
    static rst_vec4 texels[8][16];
    for (int i = 0; i < 8 * 16; i++)
        texels[i / 16][i % 16] = i % 16 < 8 ? (rst_vec4){0, 4, 0, 1} : (rst_vec4){4, 0, 0, 1};
    assert_true(
        rst_image_write("sky.hdr", (rst_image){texels, 16, 8, .format = RST_RGBA32F}, NULL));
}

static rst_color sky_with(const char *options)
{
    expect(0,
           "rastrum render cube.gltf -s 32 --zoom 0.5 --environment sky.hdr -b environment "
           "-o out.png %s",
           options);
    return pixel_at(load_picture("out.png"), 1, 16);
}

static void an_environment_lights_and_surrounds_the_model(void **state)
{
    (void)state;
    write_panorama();
    assert_color(sky_with("--view front --tone-curve none"), (rst_color){0, 255, 0, 255});
    assert_true(middle_of("out.png").r > middle_of("out.png").g + 80);
    // A sixteenth of 4 is 0.25, which sRGB stores as 137.
    const rst_color dimmed = sky_with("--view back --tone-curve none --exposure -4");
    assert_near(dimmed.r, 137, 1);
    // A quarter turn counter-clockwise takes -Z to -X, which is behind the model from the right.
    assert_color(sky_with("--view right --tone-curve none --environment-rotation 90"),
                 (rst_color){0, 255, 0, 255});
    // ACES mixes a pure colour into the other channels.
    assert_true(sky_with("--view front --tone-curve aces").r > 50);

    expect(0, "rm out.png; cp sky.hdr kept");
    expect_error(2, "sky.hdr is one of the inputs",
                 "rastrum render cube.gltf -s 8 --environment sky.hdr -o sky.hdr");
    expect(0, "cmp sky.hdr kept");
    expect_error(1, "faces away",
                 "rastrum render cube.gltf -s 32 --environment sky.hdr -b environment -o out.png "
                 "--camera-position 0,0,5 --camera-focal-point 0,0,9");
}

static void an_hdr_file_holds_linear_light(void **state)
{
    (void)state;
    write_panorama();
    expect(0, "rastrum render cube.gltf -s 32 --view front --zoom 0.5 --environment sky.hdr "
              "-b environment --exposure 1 --tone-curve aces -o out.hdr");
    const rst_vec4 sky = ((const rst_vec4 *)rst_image_row(load_picture("out.hdr"), 16))[1];
    assert_near(sky.x, 0, 0.1);
    assert_near(sky.y, 8, 0.1);
}

static void normals_are_in_the_cameras_axes(void **state)
{
    (void)state;
    // From 60 degrees up, the top face's normal is (0, cos 60, sin 60).
    expect(0, "for to in n.png n.pfm; do rastrum render cube.gltf -s 32 --ortho --azimuth 0 "
              "--elevation 60 -o out.png --normals $to || exit; done");
    const rst_color color = pixel_at(load_picture("n.png"), 16, 10);
    assert_near(color.r, 127.5, 1);
    assert_near(color.g, 191, 1);
    assert_near(color.b, 238, 1);
    assert_color(pixel_at(load_picture("n.png"), 0, 0), (rst_color){0});

    static const char header[] = "PF\n32 32\n-1.0\n";
    static rst_vec3 normals[32][32];
    const rst_bytes file = rst_file_read("n.pfm", NULL);
    assert_int_equal(file.size, sizeof header - 1 + sizeof normals);
    assert_memory_equal(file.data, header, sizeof header - 1);
    memcpy(normals, (const char *)file.data + sizeof header - 1, sizeof normals);
    rst_bytes_free(file);
    assert_near(normals[31 - 10][16].x, 0, 1e-3);
    assert_near(normals[31 - 10][16].y, 0.5, 1e-3);
    assert_near(normals[31 - 10][16].z, 0.866, 1e-3);
    assert_near(normals[0][0].z, 0, 0);
}

static int darkest_across_the_corner(const char *options)
{
    expect(0, "rastrum render cube.gltf -s 64 --view iso --ortho -o out.png %s", options);
    const rst_image image = load_picture("out.png");
    int darkest = 255;
    for (int32_t x = 28; x < 36; x++)
        if (pixel_at(image, x, 45).g < darkest) darkest = pixel_at(image, x, 45).g;
    return darkest;
}

static void edges_mark_a_crease(void **state)
{
    (void)state;
    assert_true(darkest_across_the_corner("--edges") + 30 < darkest_across_the_corner(""));
}

static int brightness_with(const char *mode)
{
    expect(0,
           "rastrum render lit.gltf -s 32 --view front --exposure -3 --file-lights %s -o out.png",
           mode);
    return middle_of("out.png").g;
}

static void the_models_lights_are_full_limited_or_off(void **state)
{
    (void)state;
    write_model("lit.gltf",
                "\"extensions\":{\"KHR_lights_punctual\":{\"lights\":"
                "[{\"type\":\"directional\",\"intensity\":500}]}}",
                "", "\"extensions\":{\"KHR_lights_punctual\":{\"light\":0}}");
    const int limited = brightness_with("limited");
    assert_true(brightness_with("off") + 10 < limited);
    assert_true(limited + 10 < brightness_with("full"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(variants_are_chosen_listed_and_named),
        SHELL_TEST(variants_never_share_a_file),
        SHELL_TEST(an_environment_lights_and_surrounds_the_model),
        SHELL_TEST(an_hdr_file_holds_linear_light),
        SHELL_TEST(normals_are_in_the_cameras_axes),
        SHELL_TEST(edges_mark_a_crease),
        SHELL_TEST(the_models_lights_are_full_limited_or_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
