#include <rastrum/image_file.h>

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PIXELS = 1 << 18, MAX_TEXTURE_BYTES = 1 << 23 };

// Without right checksums, a changed PNG would never get past its first chunk.
static void mend_checksums(uint8_t *file, size_t size)
{
    for (size_t at = 8; at + 12 <= size;) {
        uint32_t word;
        memcpy(&word, file + at, sizeof word);
        const size_t length = __builtin_bswap32(word);
        if (length > size - at - 12) return;
        word = __builtin_bswap32(libdeflate_crc32(0, file + at + 4, length + 4));
        memcpy(file + at + 8 + length, &word, sizeof word);
        at += length + 12;
    }
}

// A level of a KTX2 file is unpacked whole, within a limit that is above the fuzzer's.
static bool has_many_layers(rst_bytes file)
{
    uint32_t counts[2];
    if (rst_image_format_of_bytes(file) != RST_IMAGE_KTX2 || file.size < 36) return false;
    memcpy(counts, (const uint8_t *)file.data + 28, sizeof counts);
    return (counts[0] | counts[1]) > 16 && (counts[0] | counts[1]) < 2 * RST_MAX_LAYERS;
}

static void *allocate_little(void *user, size_t size)
{
    (void)user;
    return size <= MAX_TEXTURE_BYTES ? malloc(size) : NULL;
}

static void release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

// Whatever is read strictly is also read leniently, and to the same pixels.
static void decode(rst_bytes file, rst_image header)
{
    const rst_image strict = rst_image_decode(file, NULL);
    const rst_image lenient =
        rst_image_decode_with(file, &(rst_decode_options){.lenient = true}, NULL);
    if (lenient.pixels && (lenient.width != header.width || lenient.height != header.height))
        abort();
    if (strict.pixels && (!lenient.pixels || memcmp(strict.pixels, lenient.pixels,
                                                    (size_t)rst_image_packed_size(header)) != 0))
        abort();
    rst_image_destroy(strict);
    rst_image_destroy(lenient);
    const rst_decode_options normals = {.floats = RST_FLOATS_AS_SRGB, .normal_map = true};
    rst_image_destroy(rst_image_decode_with(file, &normals, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *copy = size > 0 ? malloc(size) : NULL;
    if (!copy) return 0;
    memcpy(copy, data, size);
    if (copy[0] == 0x89) mend_checksums(copy, size);
    const rst_bytes file = {copy, size};
    const rst_image header = rst_image_describe(file, NULL);
    if (header.width * header.height <= MAX_PIXELS && !has_many_layers(file)) {
        decode(file, header);
        const rst_texture_load_options options = {.allocator = {allocate_little, release}};
        rst_texture_release(rst_texture_decode(file, &options, NULL));
    }
    free(copy);
    return 0;
}
