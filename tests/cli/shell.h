// Runs commands as a user types them, and looks at what they leave behind.
#ifndef TESTS_SHELL_H
#define TESTS_SHELL_H

#include "check.h"

#include <cjson/cJSON.h>
#include <rastrum/image.h>

/// What the last command printed.
extern const char *printed, *complained;

/// A cmocka setup: empties the folder "work", enters it, and puts cube.gltf, slide.gltf and
/// `inputs` there. `rastrum` is then on PATH.
int enter_empty_folder(void **state);

#define SHELL_TEST(name) cmocka_unit_test_setup(name, enter_empty_folder)

/// Runs a shell command, and fails the test unless it exits with `status`.
void expect(int status, const char *format, ...) RST_PRINTF(2);

/// Expects that status, one line on standard error that contains `cause`, and no out.png.
void expect_error(int status, const char *cause, const char *command);

bool exists(const char *path);

/// Valid until the next call.
rst_image load_picture(const char *path);
rst_color pixel_at(rst_image image, int32_t x, int32_t y);

/// Around the pixels that are not transparent.
rst_rect covered_box(const char *path);

/// Line `index` of what the last command printed, parsed strictly. Valid until the next call.
const cJSON *json_line(int index);
const char *json_text(const cJSON *object, const char *key);
double json_number(const cJSON *object, const char *key);

#endif
