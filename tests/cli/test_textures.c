// A model's texture draws the same in whichever format it comes.
#include "shell.h"

#include <rastrum/image_file.h>

static void draw(int status, const char *statement, const char *texture, const char *options)
{
    expect(status,
           "printf 'mtllib m.mtl\\nv 0 0 0\\nv 1 0 0\\nv 0 1 0\\nvt 0 0\\nvt 1 0\\nvt 0 1\\n"
           "usemtl a\\nf 1/1 2/2 3/3\\n' >m.obj && printf 'newmtl a\\n%s %s\\n' >m.mtl &&"
           "rastrum render m.obj -s 64 %s",
           statement, texture, options);
}

static void assert_draws_as(const char *statement, const char *texture, rst_image twin)
{
    assert_true(rst_png_write("twin.png", twin, NULL));
    draw(0, statement, texture, "--strict -o found.png");
    draw(0, statement, "twin.png", "--strict -o expected.png");
    draw(0, "#", "", "-o plain.png");
    expect(0, "rastrum compare expected.png found.png && ! rastrum compare plain.png found.png");
}

static void dds_and_ktx2_are_colour_maps(void **state)
{
    (void)state;
    expect(0, "cp \"$PROJECT\"/tests/image/files/* .");
    assert_draws_as("map_Kd", "bc7-modes.dds", load_picture("bc7-modes.dds"));
    assert_draws_as("map_Kd", "etc1s-array.ktx2", load_picture("etc1s-array.ktx2"));
    expect(0, "head -c 999 bc7-modes.dds >cut.dds");
    draw(1, "map_Kd", "cut.dds", "--strict -o out.png");
    assert_contains(complained, "\"cut.dds\": truncated DDS");
}

static void a_normal_map_of_two_channels_gets_its_third(void **state)
{
    (void)state;
    // One block of BC5 with x = 0.6 and y = 0, so that z = 0.8.
    static const uint8_t dds[144] = {'D',      'D',        'S', ' ', 124, [12] = 1,    [16] = 1,
                                     [80] = 4, [84] = 'A', 'T', 'I', '2', [128] = 204, [136] = 128};
    assert_true(rst_file_write("normals.dds", (rst_bytes)RST_BYTES(dds), NULL));
    assert_draws_as("norm", "normals.dds", (rst_image){&(rst_color){204, 128, 229, 255}, 1, 1});
}

static void a_cut_jpeg_is_drawn_with_a_warning(void **state)
{
    (void)state;
    assert_true(rst_image_write("whole.jpg", load_picture("inputs/png/clean.png"), NULL));
    const rst_bytes file = rst_file_read("whole.jpg", NULL);
    const bool reads_jpeg = rst_image_describe(file, NULL).width > 0;
    assert_true(rst_file_write("cut.jpg", (rst_bytes){file.data, file.size - 6}, NULL));
    rst_bytes_free(file);
    if (!reads_jpeg) skip();
    draw(1, "map_Kd", "cut.jpg", "--strict -o out.png");
    draw(0, "map_Kd", "cut.jpg", "-o found.png");
    assert_contains(complained, "\"cut.jpg\" is drawn with a flaw");
    draw(0, "map_Kd", "whole.jpg", "-o expected.png");
    expect(0, "rastrum compare expected.png found.png --max-pixels 2%%");
}

// The command learns from its options which levels to keep, except when --up is among them.
static void a_large_texture_draws_alike_whichever_levels_are_kept(void **state)
{
    (void)state;
    enum { SIDE = 256 };
    static uint32_t texels[SIDE * SIDE];
    random_state random = {3};
    for (size_t i = 0; i < COUNT_OF(texels); i++)
        texels[i] = random_bits(&random) | 0xFF000000;
    assert_true(rst_png_write("noise.png", (rst_image){texels, SIDE, SIDE}, NULL));
    static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    static const char model[] =
        "{'asset':{'version':'2.0'},'buffers':[{'uri':'m.bin','byteLength':36}],"
        "'bufferViews':[{'buffer':0,'byteLength':36,'byteStride':12}],'accessors':["
        "{'bufferView':0,'componentType':5126,'type':'VEC3','count':3},"
        "{'bufferView':0,'componentType':5126,'type':'VEC2','count':3}],"
        "'images':[{'uri':'noise.png'}],'textures':[{'source':0}],'materials':[{'doubleSided':true,"
        "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}],'nodes':[{'mesh':0}],'meshes':"
        "[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0}]}]}";
    assert_true(rst_file_write("m.bin", (rst_bytes)RST_BYTES(corners), NULL));
    expect(0, "echo \"%s\" | tr \"'\" '\"' >m.gltf && mkdir few all", model);
    static const char *const options[] = {"--view iso,front,back", "--zoom 3 --ortho",
                                          "--turntable 5 --zoom 2"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const char *name = i == 0 ? "{view}.png" : i == 1 ? "near.png" : "{frame}.png";
        expect(0,
               "rastrum render m.gltf -s 32 %s -o 'few/%s' &&"
               "rastrum render m.gltf -s 32 %s -o 'all/%s' --up +Y && diff -r few all",
               options[i], name, options[i], name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(dds_and_ktx2_are_colour_maps),
        SHELL_TEST(a_normal_map_of_two_channels_gets_its_third),
        SHELL_TEST(a_cut_jpeg_is_drawn_with_a_warning),
        SHELL_TEST(a_large_texture_draws_alike_whichever_levels_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
