#include "pictures.h"
#include "scene_drawing.h"

const char *bench_scene_name(int index)
{
    return index < SCN_SCENE_COUNT ? scn_name(index) : NULL;
}

bool draw_bench_scene(rst_context *context, const char *name, float scale, rst_image image,
                      rst_error *error)
{
    scn_scene scene;
    if (!scn_create(&scene, name, 1, scale))
        return rst_fail(error, RST_ERROR_ARGUMENT, "no such scene or scale");
    scn_set_frame(&scene, 3);
    scene_drawing drawing;
    const bool ok = scene_drawing_create(&drawing, &scene, error) &&
                    scene_drawing_frame(&drawing, context, image, error);
    scene_drawing_destroy(&drawing);
    scn_destroy(&scene);
    return ok;
}
