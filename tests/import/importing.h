// Ways to make a model for the importer, and to open it.
#ifndef TESTS_IMPORTING_H
#define TESTS_IMPORTING_H

#include "stage/open_model.h"
#include "tests/model/loading.h"

#include <rastrum/math.h>

#define IMPORT_FILES SOURCE_DIR "/tests/import/files/"
#define REPORTED SOURCE_DIR "/tests/reported/"

/// Where the rastrum-import under test lies.
extern const char *importer_folder;

/// A fixture for before each test, and after: the real importer, and no scene.
int reset_importer(void **state);
#define IMPORT_TEST(name) cmocka_unit_test_setup_teardown(name, reset_importer, reset_importer)

/// Fails the test unless the model opens. The scene lasts until the next call.
rst_scene *import(const char *path);

/// Fails the test unless the message contains `cause`. Returns the error's code.
rst_error_code refuse_import(const char *path, import_limits limits, const char *cause);

/// Copies a text file. After `to` come pairs of a text in it and what replaces that, then NULL.
void write_variant(const char *from, const char *to, ...);

void pose_at(rst_scene *scene, float seconds);
void assert_box(rst_box box, rst_vec3 min, rst_vec3 max, float tolerance);

int run_child_tests(void);
int run_collada_tests(void);
int run_fbx_tests(void);

#endif
