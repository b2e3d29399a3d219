#include "samples.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

rst_bytes bytes_of(const sample *file)
{
    return (rst_bytes){file->bytes, file->size};
}

void load_sample(sample *file, const char *path)
{
    const rst_bytes contents = rst_file_read(path, NULL);
    assert_non_null(contents.data);
    *file = (sample){0};
    add_bytes(file, contents.data, contents.size);
    rst_bytes_free(contents);
}

void add_bytes(sample *file, const void *data, size_t size)
{
    assert_true(size <= sizeof file->bytes - file->size);
    memcpy(file->bytes + file->size, data, size);
    file->size += size;
}

void set_word(sample *file, size_t offset, uint32_t word)
{
    memcpy(file->bytes + offset, &word, sizeof word);
    if (file->size < offset + sizeof word) file->size = offset + sizeof word;
}

void assert_reads_as(const sample *file, const void *pixels, size_t size)
{
    rst_error error;
    const rst_image image = rst_image_decode(bytes_of(file), &error);
    if (!image.pixels) fail_msg("%s", error.message);
    const rst_image header = rst_image_describe(bytes_of(file), NULL);
    assert_true(header.width == image.width && header.height == image.height &&
                header.format == image.format);
    assert_int_equal(rst_image_packed_size(image), size);
    assert_memory_equal(image.pixels, pixels, size);
    rst_image_destroy(image);
}

// From a copy of the exact size, so that a sanitizer sees any reading past its end.
static void assert_start_is_refused(const sample *file, size_t size, rst_error_code code,
                                    const char *cause)
{
    void *copy = malloc(size);
    assert_non_null(copy);
    const rst_bytes start = {memcpy(copy, file->bytes, size), size};
    rst_error errors[2];
    assert_null(rst_image_decode(start, &errors[0]).pixels);
    assert_null(rst_texture_decode(start, NULL, &errors[1]));
    free(copy);
    for (int i = 0; i < 2; i++) {
        assert_contains(errors[i].message, cause);
        assert_int_equal(errors[i].code, code);
    }
}

void assert_refused(const sample *file, rst_error_code code, const char *cause)
{
    assert_start_is_refused(file, file->size, code, cause);
}

void assert_each_damage_is_refused(const sample *sound, const damage *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sample file = *sound;
        set_word(&file, cases[i].offset, cases[i].word);
        assert_refused(&file, cases[i].code, cases[i].cause);
    }
}

void assert_every_cut_is_refused(const sample *file, size_t signature_size, const char *cause)
{
    for (size_t size = signature_size; size < file->size; size++)
        assert_start_is_refused(file, size, RST_ERROR_FORMAT, cause);
}

static int32_t halved(int32_t size, int32_t times)
{
    return size >> times ? size >> times : 1;
}

uint32_t checksum_of_texture(const char *path)
{
    rst_error error;
    rst_texture *texture =
        rst_texture_load(path, &(rst_texture_load_options){.keep_straight = true}, &error);
    if (!texture) fail_msg("%s: %s", path, error.message);
    const rst_texture_info info = rst_texture_describe(texture);
    uint32_t checksum = 0;
    for (int32_t level = 0; level < info.levels; level++) {
        const rst_image image = rst_image_create(halved(info.width, level),
                                                 halved(info.height, level), RST_RGBA8, NULL);
        for (int32_t i = 0; i < (info.cube ? 6 : halved(info.layers, 0)); i++) {
            const rst_texture_region place = {.level = level,
                                              .face = (rst_cube_face)(info.cube ? i : 0),
                                              .layer = info.cube ? 0 : i};
            assert_true(rst_texture_read(texture, &place, image, NULL));
            checksum =
                libdeflate_crc32(checksum, image.pixels, (size_t)rst_image_packed_size(image));
        }
        rst_image_destroy(image);
    }
    rst_texture_release(texture);
    return checksum;
}
