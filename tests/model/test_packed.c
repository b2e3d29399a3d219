// Telling formats apart, and unpacking gzip and ZIP files.
#include "loading.h"
#include "package.h"

#include <rastrum/image_file.h>

#include <libdeflate.h>
#include <stdlib.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

static void append_gzipped(text_buffer *file, rst_bytes contents)
{
    static uint8_t member[4096];
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(6);
    const size_t size =
        libdeflate_gzip_compress(compressor, contents.data, contents.size, member, sizeof member);
    libdeflate_free_compressor(compressor);
    assert_int_not_equal(size, 0);
    append_bytes(file, member, size);
}

static rst_bytes bytes_of(text_buffer buffer)
{
    return (rst_bytes){buffer.text, buffer.size};
}

static rst_bytes zipped(const char *name, const char *text, package_style style)
{
    return package_of(&(package_entry){name, text_bytes(text)}, 1, style);
}

static void a_signature_outweighs_the_name_and_the_name_a_guess(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"a.dae", "<?xml version='1.0'?><!--\n" TRIANGLE "--><COLLADA>", "dae"},
        {"a.obj", "; FBX 7.4.0 project file\nFBXVersion: 7400\n" TRIANGLE, "fbx"},
        {"a.off", TRIANGLE, "off"},
        {"a.obj", "ply\nformat ascii 1.0\n", "ply"},
        {"a.bin", "<amf unit='millimeter'>", "amf"},
        {"a.blend", "BLENDER-v279", "blend"},
        {"a.txt", TRIANGLE, "obj"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        write_text(rows[i][0], rows[i][1]);
        rst_model_contents contents;
        assert_true(rst_model_unpack(rows[i][0], NULL, &contents, NULL));
        assert_string_equal(contents.extension, rows[i][2]);
        assert_null(contents.unpacked.data);
    }
}

static void a_format_that_is_not_read_is_named_with_a_remedy(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"#usda 1.0\n", "USD is not supported; export"},
        {"ISO-10303-21;\nHEADER;", "STEP is not supported; export"},
        {"#VRML V2.0 utf8\n", "VRML is not supported; export"},
        {"; FBX 6.1.0 project file\nFBXVersion: 6100\n", "FBX 6 or older is not supported; export"},
        {"BLENDER-v304", "new a Blender is not supported; export"},
        {"\xFD\x37zXZ", "XZ compression is not supported; unpack"}};
    rst_model_format format;
    const rst_model_options options = {.found_format = &format};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_int_equal(refuse_bytes(text_bytes(rows[i][0]), options, rows[i][1]),
                         RST_ERROR_UNSUPPORTED);
        assert_int_equal(format, RST_MODEL_UNSUPPORTED);
    }
    refuse_bytes(zipped("a.usdc", "PXR-USDC", PACKAGE_STORED), options, "USD is not supported");
    const package_entry two[] = {{"a.obj", text_bytes(TRIANGLE)}, {"b.obj", text_bytes(TRIANGLE)}};
    refuse_bytes(package_of(two, 2, PACKAGE_STORED), options, "several files");
}

static void every_member_of_a_gzip_file_is_read(void **state)
{
    (void)state;
    text_buffer file = {0};
    append_gzipped(&file, text_bytes(TRIANGLE));
    for (size_t size = 4; size < file.size; size++)
        refuse_bytes((rst_bytes){file.text, size}, collecting(), "truncated or damaged");
    append_gzipped(&file, text_bytes("f 3 2 1\n"));
    assert_int_equal(rst_scene_count(load_bytes(bytes_of(file), collecting())).triangles, 2);
    free(file.text);
}

static void a_zipped_model_is_read_in_each_style_and_its_damage_is_seen(void **state)
{
    (void)state;
    for (package_style style = PACKAGE_STORED; style <= PACKAGE_ZIP64; style++) {
        const rst_bytes file = zipped("a.obj", TRIANGLE, style);
        assert_int_equal(rst_scene_count(load_bytes(file, collecting())).triangles, 1);
        for (size_t size = 4; size < file.size; size++)
            refuse_bytes((rst_bytes){file.data, size}, collecting(), "truncated");
        ((uint8_t *)file.data)[45] ^= 1;
        refuse_bytes(file, collecting(), "\"a.obj\" in the ZIP archive is damaged");
    }
}

static void another_reader_is_given_the_unpacked_bytes(void **state)
{
    (void)state;
    write_bytes("part.amf", zipped("part.amf", "<amf/>", PACKAGE_DEFLATED));
    rst_model_contents contents;
    assert_true(rst_model_unpack("part.amf", NULL, &contents, NULL));
    assert_string_equal(contents.extension, "amf");
    assert_int_equal(contents.unpacked.size, 6);
    assert_memory_equal(contents.unpacked.data, "<amf/>", 6);
    rst_bytes_free(contents.unpacked);
}

static void unpacking_stops_at_the_limit(void **state)
{
    (void)state;
    text_buffer layers[3] = {0};
    append_gzipped(&layers[0], text_bytes(TRIANGLE));
    const rst_bytes files[] = {bytes_of(layers[0]), zipped("a.obj", TRIANGLE, PACKAGE_ZIP64)};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        rst_model_options options = {.limits.unpacked_bytes = strlen(TRIANGLE)};
        load_bytes(files[i], options);
        options.limits.unpacked_bytes--;
        assert_int_equal(refuse_bytes(files[i], options, "unpacks to more"), RST_ERROR_LIMIT);
    }
    // The size in the wide record, which the two end records and the locator follow, gains 4 GiB.
    ((uint8_t *)files[1].data)[files[1].size - (22 + 20 + 56) - 24 + 4] = 1;
    assert_int_equal(refuse_bytes(files[1], collecting(), "unpacks to more"), RST_ERROR_LIMIT);

    append_gzipped(&layers[1], bytes_of(layers[0]));
    append_gzipped(&layers[2], bytes_of(layers[1]));
    load_bytes(bytes_of(layers[1]), collecting());
    assert_int_equal(refuse_bytes(bytes_of(layers[2]), collecting(), "2 times"), RST_ERROR_LIMIT);
    for (size_t i = 0; i < COUNT_OF(layers); i++)
        free(layers[i].text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_signature_outweighs_the_name_and_the_name_a_guess),
        cmocka_unit_test(a_format_that_is_not_read_is_named_with_a_remedy),
        cmocka_unit_test(every_member_of_a_gzip_file_is_read),
        cmocka_unit_test(a_zipped_model_is_read_in_each_style_and_its_damage_is_seen),
        cmocka_unit_test(another_reader_is_given_the_unpacked_bytes),
        cmocka_unit_test(unpacking_stops_at_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, forget_scene);
}
