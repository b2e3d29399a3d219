#include "pictures.h"
#include "scene_drawing.h"
#include "variants.h"

const char *bench_scene_name(int index)
{
    // Upright textures have a sampler of their own, which none of the ten scenes reaches.
    static const char *const layers[] = {"layers" SMALL_SUFFIX, "layers_stretched" SMALL_SUFFIX,
                                         NULL};
    return index < SCN_SCENE_COUNT ? scn_name(index) : layers[index - SCN_SCENE_COUNT];
}

bool draw_bench_scene(rst_context *context, const char *name, float scale, rst_image image,
                      rst_error *error)
{
    scn_scene scene;
    if (!variant_create(&scene, name, 1, scale))
        return rst_fail(error, RST_ERROR_ARGUMENT, "no such scene or scale");
    scn_set_frame(&scene, 3);
    // A variant keeps its own size, on which its texels to a pixel depend.
    if (strstr(name, SMALL_SUFFIX))
        image = rst_image_crop(image, (rst_rect){0, 0, scene.width, scene.height});
    scene_drawing drawing;
    const bool ok = scene_drawing_create(&drawing, &scene, error) &&
                    scene_drawing_frame(&drawing, context, image, error);
    scene_drawing_destroy(&drawing);
    scn_destroy(&scene);
    return ok;
}
