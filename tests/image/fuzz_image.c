#include <rastrum/image_file.h>

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PIXELS = 1 << 18 };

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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *copy = size > 0 ? malloc(size) : NULL;
    if (!copy) return 0;
    memcpy(copy, data, size);
    if (copy[0] == 0x89) mend_checksums(copy, size);
    const rst_bytes file = {copy, size};
    const rst_image header = rst_image_describe(file, NULL);
    if (header.width * header.height <= MAX_PIXELS) {
        const rst_image image = rst_image_decode(file, NULL);
        if (image.pixels && (image.width != header.width || image.height != header.height)) abort();
        rst_image_destroy(image);
    }
    free(copy);
    return 0;
}
