// Building image files byte by byte, and looking at what is read from them.
#ifndef TESTS_IMAGE_SAMPLES_H
#define TESTS_IMAGE_SAMPLES_H

#include "check.h"

#include <rastrum/image_file.h>

#define SAMPLE(name) SOURCE_DIR "/tests/image/files/" name

typedef struct sample {
    uint8_t bytes[1 << 14];
    size_t size;
} sample;

rst_bytes bytes_of(const sample *file);
void load_sample(sample *file, const char *path);
void add_bytes(sample *file, const void *data, size_t size);
#define ADD(file, ...) \
    add_bytes(file, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

/// Little-endian. It lengthens the file if need be.
void set_word(sample *file, size_t offset, uint32_t word);

/// The file's image is exactly these bytes.
void assert_reads_as(const sample *file, const void *pixels, size_t size);
#define ASSERT_COLORS(file, ...)                            \
    assert_reads_as(file, (const rst_color[]){__VA_ARGS__}, \
                    sizeof((const rst_color[]){__VA_ARGS__}))

/// Both as an image and as a texture.
void assert_refused(const sample *file, rst_error_code code, const char *cause);

/// A word to set, and how the file is then refused.
typedef struct damage {
    size_t offset;
    uint32_t word;
    rst_error_code code;
    const char *cause;
} damage;

/// Each is done to a fresh copy of `sound`.
void assert_each_damage_is_refused(const sample *sound, const damage *cases, size_t count);

/// From the length of its signature on.
void assert_every_cut_is_refused(const sample *file, size_t signature_size, const char *cause);

/// Of the stored texels of every surface, level by level, in a file with a whole chain or one
/// level.
uint32_t checksum_of_texture(const char *path);

#endif
