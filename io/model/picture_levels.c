// Finds the texture levels that the caller's pictures of a model will sample.
#include "textures.h"

#include <string.h>

bool rsti_may_leave_out_levels(const rsti_loader *loader, rst_image size)
{
    const rst_model_pictures *pictures = &loader->options.pictures;
    if (!loader->options.context || !pictures->shots || pictures->shot_count < 1) return false;
    for (int32_t i = 0; i < pictures->shot_count; i++)
        if (pictures->shots[i].clip != RST_NONE ||
            pictures->shots[i].render.quality == RST_QUALITY_BEST)
            return false;
    const int32_t longer = size.width > size.height ? size.width : size.height;
    const int32_t kept = longer / (2 * RST_KEPT_SIDES);
    return (size.width | size.height) % 2 == 0 && kept >= pictures->width &&
           kept >= pictures->height;
}

static bool serve_shot(const rsti_loader *loader, rst_photographer *photographer,
                       rst_renderer *renderer, const rst_shot *shot,
                       uint8_t (*levels)[RST_MAP_COUNT])
{
    const rst_model_pictures *pictures = &loader->options.pictures;
    bool ok = rst_photographer_frame(photographer, shot, pictures->series, pictures->width,
                                     pictures->height, NULL);
    for (int32_t i = 0; ok && (i == 0 || i < pictures->series.turns); i++) {
        const rst_shot step = rst_series_shot(pictures->series, loader->scene, shot, i);
        rst_render_settings settings;
        ok = rst_photographer_prepare(photographer, &step, &settings, NULL) &&
             rst_renderer_finest_levels(renderer, loader->scene, &settings, pictures->width,
                                        pictures->height, levels, NULL);
    }
    return ok;
}

// Whatever fails here fails again for the caller, who is told then.
void rsti_find_picture_levels(const rsti_loader *loader, uint8_t (*levels)[RST_MAP_COUNT])
{
    rst_context *context = loader->options.context;
    const rst_model_pictures *pictures = &loader->options.pictures;
    const size_t size = (size_t)loader->scene->material_count * sizeof *levels;
    memset(levels, UINT8_MAX, size);
    rst_photographer *photographer = rst_photographer_create(context, loader->scene, NULL);
    rst_renderer *renderer = rst_renderer_create(context, NULL);
    bool ok = photographer && renderer && rst_scene_update(loader->scene, context, NULL);
    for (int32_t i = 0; ok && i < pictures->shot_count; i++)
        ok = serve_shot(loader, photographer, renderer, &pictures->shots[i], levels);
    if (!ok) memset(levels, 0, size);
    rst_renderer_destroy(renderer);
    rst_photographer_destroy(photographer);
}
