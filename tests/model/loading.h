// Ways to load a model in a test, and to look at the result.
#ifndef TESTS_LOADING_H
#define TESTS_LOADING_H

#include "check.h"

#include <rastrum/animation.h>
#include <rastrum/model.h>

#include <string.h>

#define INPUTS SOURCE_DIR "/tests/inputs/"
#define FILES SOURCE_DIR "/tests/model/files/"

/// Of the latest load, each followed by a line ending.
extern char warnings[], remarks[], noted_files[], named_files[];

/// Options that collect the above, with the working folder as the root.
rst_model_options collecting(void);

rst_bytes text_bytes(const char *text);

/// These fail the test unless the model loads. The scene lasts until the next of these calls.
rst_scene *load_bytes(rst_bytes file, rst_model_options options);
rst_scene *load_text(const char *text);
rst_scene *load_path(const char *path);
int forget_scene(void **state);

/// Fails the test unless the message contains `cause`. Returns the error's code.
rst_error_code refuse_bytes(rst_bytes file, rst_model_options options, const char *cause);
rst_error_code refuse_text(const char *text, const char *cause);

/// A growing text, which starts as all zeros and is freed with free.
typedef struct text_buffer {
    char *text;
    size_t size, capacity;
} text_buffer;

void append_text(text_buffer *buffer, const char *format, ...) RST_PRINTF(2);
void append_bytes(text_buffer *buffer, const void *bytes, size_t size);

/// Makes the folders too.
void write_bytes(const char *path, rst_bytes contents);
void write_text(const char *path, const char *text);
void write_png(const char *path, const rst_color *pixels, int32_t width, int32_t height);

uint32_t corner_count(const rst_part *part);
rst_vec4 corner_attribute(const rst_part *part, uint32_t corner, rst_semantic semantic);
bool has_attribute(const rst_part *part, rst_semantic semantic);
rst_color texel(const rst_texture *texture, int32_t x, int32_t y);
rst_box bounds_of(const rst_scene *scene);

/// A hash of every corner, world matrix and material factor.
uint64_t digest(const rst_scene *scene);

#define assert_xyz(vector, expected_x, expected_y, expected_z, tolerance) \
    do {                                                                  \
        assert_near((vector).x, expected_x, tolerance);                   \
        assert_near((vector).y, expected_y, tolerance);                   \
        assert_near((vector).z, expected_z, tolerance);                   \
    } while (0)

#endif
