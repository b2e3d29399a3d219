// What the readers' libFuzzer targets share. Seed them from tests/inputs and tests/model/files.
#ifndef TESTS_FUZZING_H
#define TESTS_FUZZING_H

#include <rastrum/animation.h>
#include <rastrum/model.h>

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void check_message(void *user, const char *message)
{
    (void)user;
    if (!*message || strchr(message, '\n')) abort();
}

/// Loads, and then reads every vertex and key that the scene holds.
static inline void fuzz_model(rst_bytes file, rst_model_format format, const char *root)
{
    const rst_model_options options = {.root = root,
                                       .format = format,
                                       .warn = check_message,
                                       .limits = {.primitives = 1 << 18,
                                                  .geometry_bytes = 1 << 24,
                                                  .texels = 1 << 18,
                                                  .nodes = 1 << 16,
                                                  .unpacked_bytes = 1 << 22}};
    rst_error error = {0};
    rst_scene *scene = rst_model_load_memory(file, &options, &error);
    if (!scene) {
        check_message(NULL, error.message);
        return;
    }
    if (!scene->part_count) abort();
    rst_scene_select_variant(scene, scene->variant_count - 1);
    if (scene->clip_count) rst_scene_animate(scene, 0, 0.25f);
    rst_box bounds;
    if (rst_scene_update(scene, NULL, NULL)) rst_scene_bounds(scene, NULL, &bounds);
    rst_scene_destroy(scene);
}

#endif
