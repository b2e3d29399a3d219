#include "importing.h"

#include <rastrum/image_file.h>

#include <stdlib.h>

const char *importer_folder;

static opened_model latest;

int reset_importer(void **state)
{
    rst_scene_destroy(latest.scene);
    latest.scene = NULL;
    return forget_scene(state) || setenv("PATH", importer_folder, 1) ||
           unsetenv("RASTRUM_IMPORT_SECONDS");
}

static bool try_import(const char *path, import_limits limits, rst_error *error)
{
    rst_model_options options = collecting();
    options.root = NULL;
    rst_scene_destroy(latest.scene);
    return open_model(path, &options, limits, &latest, error);
}

rst_scene *import(const char *path)
{
    rst_error error;
    if (!try_import(path, (import_limits){0}, &error)) fail_msg("%s: %s", path, error.message);
    return latest.scene;
}

rst_error_code refuse_import(const char *path, import_limits limits, const char *cause)
{
    rst_error error;
    assert_false(try_import(path, limits, &error));
    assert_contains(error.message, cause);
    return error.code;
}

void write_variant(const char *from, const char *to, ...)
{
    const rst_bytes file = rst_file_read(from, NULL);
    text_buffer text = {0};
    append_bytes(&text, file.data, file.size);
    rst_bytes_free(file);
    va_list pairs;
    va_start(pairs, to);
    for (const char *old; (old = va_arg(pairs, const char *));) {
        assert_contains(text.text, old);
        const char *place = strstr(text.text, old);
        text_buffer changed = {0};
        append_text(&changed, "%.*s%s%s", (int)(place - text.text), text.text,
                    va_arg(pairs, const char *), place + strlen(old));
        free(text.text);
        text = changed;
    }
    va_end(pairs);
    write_text(to, text.text);
    free(text.text);
}

void pose_at(rst_scene *scene, float seconds)
{
    assert_true(scene->clip_count > 0);
    rst_scene_animate(scene, 0, seconds);
    assert_true(rst_scene_update(scene, NULL, NULL));
}

void assert_box(rst_box box, rst_vec3 min, rst_vec3 max, float tolerance)
{
    assert_xyz(box.min, min.x, min.y, min.z, tolerance);
    assert_xyz(box.max, max.x, max.y, max.z, tolerance);
}
