// files/README.md says where the checksums come from. Other files are built from the specification.
#include "samples.h"

#include <libdeflate.h>
#include <string.h>

enum { FORMAT = 12, WIDTH = 20, HEIGHT = 24, DEPTH = 28, LAYERS = 32, FACES = 36, LEVELS = 40 };
enum { SCHEME = 44, DESCRIPTOR = 48, METADATA = 56, GLOBAL_DATA = 64, LEVEL = 80 };
enum { VK_R8G8 = 16, VK_R8G8B8A8_SRGB = 43, VK_R32G32B32_SFLOAT = 106, VK_BC1_RGB = 131 };

static sample file;

static uint32_t word_at(size_t offset)
{
    uint32_t word;
    memcpy(&word, file.bytes + offset, sizeof word);
    return word;
}

static void end_with(size_t entry, size_t field_size, const void *data, size_t size)
{
    set_word(&file, entry, (uint32_t)file.size);
    set_word(&file, entry + field_size, (uint32_t)size);
    add_bytes(&file, data, size);
}

static void build(uint32_t format, uint32_t width, uint32_t height, const void *texels, size_t size)
{
    file = (sample){"\xABKTX 20\xBB\r\n\x1A\n", LEVEL + 24};
    set_word(&file, FORMAT, format);
    set_word(&file, WIDTH, width);
    set_word(&file, HEIGHT, height);
    set_word(&file, FACES, 1);
    end_with(DESCRIPTOR, 4, (uint8_t[44]){44, [8] = 2, [10] = 40, [12] = 1}, 44);
    end_with(LEVEL, 8, texels, size);
    set_word(&file, LEVEL + 16, (uint32_t)size);
}

static void etc1s_and_uastc_equal_the_official_transcoder(void **state)
{
    (void)state;
    assert_int_equal(checksum_of_texture(SAMPLE("etc1s-array.ktx2")), 0x3DCC3D83);
    assert_int_equal(checksum_of_texture(SAMPLE("etc1s-cube.ktx2")), 0x9343AE16);
    assert_int_equal(checksum_of_texture(SAMPLE("etc1s-grey.ktx2")), 0x911B76C7);
    assert_int_equal(checksum_of_texture(SAMPLE("uastc-modes.ktx2")), 0x7D158202);
    const rst_image image = rst_image_read(SAMPLE("etc1s-grey.ktx2"), NULL);
    assert_true(image.width == 19 && image.height == 10 && image.format == RST_RGBA8_STRAIGHT);
    assert_int_equal(libdeflate_crc32(0, image.pixels, 19 * 10 * 4), 0x911B76C7);
    rst_image_destroy(image);
}

static void zstandard_is_read_if_built_in(void **state)
{
    (void)state;
    load_sample(&file, SAMPLE("uastc-array.ktx2"));
#ifdef RSTI_HAS_ZSTD
    assert_int_equal(checksum_of_texture(SAMPLE("uastc-array.ktx2")), 0x28C82E81);
    file.bytes[word_at(LEVEL)] ^= 1;
    assert_refused(&file, RST_ERROR_FORMAT, "damaged KTX2: a packed level is corrupt");
#else
    assert_refused(&file, RST_ERROR_UNSUPPORTED, "libzstd");
#endif
}

static void plain_formats_are_read_and_may_be_deflated(void **state)
{
    (void)state;
    const rst_color colors[] = {{10, 20, 30, 51}, {5, 6, 7, 255}};
    build(VK_R8G8B8A8_SRGB, 2, 0, colors, sizeof colors);
    assert_reads_as(&file, colors, sizeof colors);
    file.bytes[word_at(DESCRIPTOR) + 15] = 1; // Premultiplied.
    ASSERT_COLORS(&file, {50, 100, 150, 51}, {5, 6, 7, 255});

    uint8_t packed[64];
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    build(VK_R8G8B8A8_SRGB, 2, 1, packed,
          libdeflate_zlib_compress(compressor, colors, sizeof colors, packed, sizeof packed));
    libdeflate_free_compressor(compressor);
    set_word(&file, SCHEME, 3);
    set_word(&file, LEVEL + 16, sizeof colors);
    assert_reads_as(&file, colors, sizeof colors);

    // What would be a hole is black without alpha.
    build(VK_BC1_RGB, 1, 1, (uint8_t[8]){0, 0, 1, 0, 3}, 8);
    ASSERT_COLORS(&file, {0, 0, 0, 255});

    build(VK_R32G32B32_SFLOAT, 1, 1, (float[]){1, 200, -3}, 12);
    assert_reads_as(&file, (float[]){1, 200, -3, 1}, 16);
    set_word(&file, file.size - 4, 0xFF800000);
    assert_refused(&file, RST_ERROR_FORMAT, "damaged KTX2: it holds a value that is not finite");
}

static void a_volume_has_layers(void **state)
{
    (void)state;
    build(VK_R8G8, 1, 1, (uint8_t[]){1, 2, 3, 4, 5, 6}, 6);
    set_word(&file, DEPTH, 3);
    rst_texture *texture = rst_texture_decode(bytes_of(&file), NULL, NULL);
    const rst_texture_info info = rst_texture_describe(texture);
    assert_true(info.volume && info.layers == 3 && info.levels == 1);
    rst_color texel;
    assert_true(rst_texture_read(texture, &(rst_texture_region){.layer = 2},
                                 (rst_image){&texel, 1, 1}, NULL));
    assert_memory_equal(&texel, "\5\6\0\xFF", sizeof texel);
    rst_texture_release(texture);
}

static void metadata_moves_channels_and_turns_rows(void **state)
{
    (void)state;
    static const char metadata[] = "\x12\0\0\0KTXorientation\0ru\0\0\0\x10\0\0\0KTXswizzle\0rr1g";
    build(VK_R8G8, 1, 2, (uint8_t[]){1, 2, 3, 4}, 4);
    ASSERT_COLORS(&file, {1, 2, 0, 255}, {3, 4, 0, 255});
    end_with(METADATA, 4, metadata, sizeof metadata);
    ASSERT_COLORS(&file, {3, 3, 255, 4}, {1, 1, 255, 2});
    set_word(&file, word_at(METADATA), 200);
    assert_refused(&file, RST_ERROR_FORMAT, "its metadata is corrupt");
}

static void a_second_slice_may_be_green(void **state)
{
    (void)state;
    load_sample(&file, SAMPLE("etc1s-array.ktx2"));
    const rst_image image = rst_image_decode(bytes_of(&file), NULL);
    rst_color *colors = image.pixels;
    for (int32_t i = 0; i < image.width * image.height; i++)
        colors[i] = (rst_color){colors[i].r, colors[i].a, 0, 255};
    file.bytes[word_at(DESCRIPTOR) + 31] = 3;
    file.bytes[word_at(DESCRIPTOR) + 47] = 4;
    assert_reads_as(&file, colors, (size_t)rst_image_packed_size(image));
    rst_image_destroy(image);
}

static void damage_is_refused_by_name(void **state)
{
    (void)state;
    static const damage cases[] = {
        {8, 0x0A1A0A, RST_ERROR_FORMAT, "line endings"},
        {FORMAT, 157, RST_ERROR_UNSUPPORTED, "KTX2 with ASTC texels"},
        {FORMAT, 37, RST_ERROR_FORMAT, "does not fit its format"},
        {WIDTH, 0, RST_ERROR_FORMAT, "its size is zero"},
        {WIDTH, 16384, RST_ERROR_FORMAT, "ETC1S blocks are corrupt"},
        {WIDTH, 16385, RST_ERROR_LIMIT, "limit of 16384"},
        {LAYERS, 1u << 31, RST_ERROR_LIMIT, "limit of 2048"},
        {LAYERS, 2000, RST_ERROR_FORMAT, "codebooks are cut short"},
        {FACES, 3, RST_ERROR_FORMAT, "neither one face nor six"},
        {LEVELS, 6, RST_ERROR_FORMAT, "more levels"},
        {SCHEME, 9, RST_ERROR_UNSUPPORTED, "supercompression"},
        {DESCRIPTOR + 4, 8, RST_ERROR_FORMAT, "no descriptor"},
        {GLOBAL_DATA + 8, 8, RST_ERROR_FORMAT, "no codebooks"},
        {LEVEL + 4, UINT32_MAX, RST_ERROR_FORMAT, "truncated KTX2"},
        {LEVEL + 8, 1, RST_ERROR_FORMAT, "ETC1S blocks are corrupt"},
    };
    load_sample(&file, SAMPLE("etc1s-grey.ktx2"));
    assert_each_damage_is_refused(&file, cases, COUNT_OF(cases));
    load_sample(&file, SAMPLE("etc1s-cube.ktx2"));
    assert_every_cut_is_refused(&file, 8, "truncated KTX2");
    set_word(&file, word_at(GLOBAL_DATA), UINT32_MAX);
    assert_refused(&file, RST_ERROR_FORMAT, "codebooks are corrupt");

    load_sample(&file, SAMPLE("uastc-modes.ktx2"));
    file.bytes[file.size - 16] = 0x45; // The reserved mode.
    assert_refused(&file, RST_ERROR_FORMAT, "damaged KTX2: it holds an invalid block");
    set_word(&file, HEIGHT, 4);
    assert_refused(&file, RST_ERROR_FORMAT, "does not have the size of its texels");
    file.bytes[word_at(DESCRIPTOR) + 12] = 167;
    assert_refused(&file, RST_ERROR_UNSUPPORTED, "UASTC HDR");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(etc1s_and_uastc_equal_the_official_transcoder),
        cmocka_unit_test(zstandard_is_read_if_built_in),
        cmocka_unit_test(plain_formats_are_read_and_may_be_deflated),
        cmocka_unit_test(a_volume_has_layers),
        cmocka_unit_test(metadata_moves_channels_and_turns_rows),
        cmocka_unit_test(a_second_slice_may_be_green),
        cmocka_unit_test(damage_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
