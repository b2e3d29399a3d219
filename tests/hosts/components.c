// Links the two components with the most dependencies, from a project that knows only C.
#include <rastrum/model.h>
#include <rastrum/window.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 2) return 2;
    rst_window_destroy(NULL);
    rst_error error;
    rst_scene *scene = rst_model_load(argv[1], NULL, &error);
    if (!scene) fprintf(stderr, "%s\n", error.message);
    const bool ok = scene && scene->part_count > 0;
    rst_scene_destroy(scene);
    return !ok;
}
