#include "stage.h"

#include <inttypes.h>
#include <rastrum/animation.h>
#include <string.h>

typedef const char *name_getter(const rst_scene *scene, int32_t index);

static const char *clip_name(const rst_scene *scene, int32_t index)
{
    return scene->clips[index].name;
}

static const char *camera_name(const rst_scene *scene, int32_t index)
{
    return scene->cameras[index].name;
}

static const char *variant_name(const rst_scene *scene, int32_t index)
{
    return scene->variants[index].name;
}

// Leaves `index` alone if nothing is `wanted`.
static bool find_item(const rst_scene *scene, const char *kind, int32_t count, name_getter *name_of,
                      const char *wanted, int32_t *index, rst_error *error)
{
    if (!wanted) return true;
    int64_t found;
    if (!parse_integer(wanted, 0, count - 1, &found, NULL))
        for (found = 0; found < count && strcmp(name_of(scene, (int32_t)found), wanted) != 0;)
            found++;
    if (found < count) {
        *index = (int32_t)found;
        return true;
    }
    rst_fail(error, RST_ERROR_ARGUMENT, "no %s \"%.100s\"; %s", kind, wanted,
             count > 0 ? "choose" : "the model has none");
    for (int32_t i = 0; i < count; i++) {
        char digits[12];
        snprintf(digits, sizeof digits, "%d", i);
        const char *name = name_of(scene, i);
        append_choice(error, *name ? name : digits, (size_t)i, (size_t)count);
    }
    return false;
}

bool stage_open(stage *self, const model_request *request, shot *settings, rst_error *error)
{
    return stage_load(self, request, error) && stage_arrange(self, settings, error);
}

bool stage_load(stage *self, const model_request *request, rst_error *error)
{
    *self = (stage){.context = request->context, .variant = RST_NONE};
    if (!model_source_open(&self->source, request, error)) return false;
    self->scene = self->source.model.scene;
    self->own_up = self->scene->up;
    return true;
}

bool stage_arrange(stage *self, shot *settings, rst_error *error)
{
    static const rst_vec3 ups[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                   {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    rst_scene *scene = self->scene;
    scene->up = settings->up == UP_OF_FORMAT ? self->own_up : ups[settings->up - UP_POSITIVE_X];
    rst_shot *photo = &settings->photo;
    const char *camera = photo->viewpoint == RST_VIEWPOINT_CAMERA ? settings->camera : NULL;
    const char *variant = shot_wants_all_variants(settings) ? NULL : settings->variant;
    int32_t variant_index = RST_NONE;
    photo->clip = RST_NONE;
    if (!self->photographer)
        self->photographer = rst_photographer_create(self->context, scene, error);
    return self->photographer &&
           find_item(scene, "animation", scene->clip_count, clip_name, settings->animation,
                     &photo->clip, error) &&
           find_item(scene, "camera", scene->camera_count, camera_name, camera, &photo->camera,
                     error) &&
           find_item(scene, "variant", scene->variant_count, variant_name, variant, &variant_index,
                     error) &&
           stage_select_variant(self, variant_index, error);
}

bool stage_select_variant(stage *self, int32_t variant, rst_error *error)
{
    if (variant == self->variant) return true;
    self->variant = variant;
    rst_scene_select_variant(self->scene, variant);
    return rst_scene_update(self->scene, self->context, error);
}

void stage_close(stage *self)
{
    rst_photographer_destroy(self->photographer);
    model_source_close(&self->source);
    *self = (stage){0};
}

bool stage_frame(stage *self, const shot *settings, rst_series series, rst_error *error)
{
    if (!rst_photographer_frame(self->photographer, &settings->photo, series, settings->size.width,
                                settings->size.height, error))
        return false;
    if (settings->photo.viewpoint != RST_VIEWPOINT_FITTED) return true;
    const rst_framing framing = rst_photographer_framing(self->photographer);
    char message[160];
    if (framing.scattered && !self->told_scatter) {
        snprintf(message, sizeof message,
                 "the model's parts lie so far apart that each is a speck; %s and %s can show one",
                 spell_option(self->source.style, "camera-position").text,
                 spell_option(self->source.style, "camera-focal-point").text);
        self->source.notices.tell(self->source.notices.user, SEVERITY_WARNING, message);
    }
    self->told_scatter |= framing.scattered;
    const uint64_t outliers = framing.outliers;
    if (outliers == 0 || self->told_outliers) return true;
    self->told_outliers = true;
    snprintf(message, sizeof message,
             "framed without %" PRIu64 " stray %s far from the rest of the model", outliers,
             outliers == 1 ? "triangle, line or point, which lies"
                           : "triangles, lines or points, which lie");
    self->source.notices.tell(self->source.notices.user, SEVERITY_WARNING, message);
    return true;
}

bool is_plain(rst_image image)
{
    const size_t pixel = rst_pixel_size(image.format);
    const size_t size = pixel * (size_t)image.width * (size_t)image.height;
    return memcmp(image.pixels, (const char *)image.pixels + pixel, size - pixel) == 0;
}

double stage_duration(const stage *self, const shot *settings)
{
    const int32_t clip = settings->photo.clip == RST_NONE ? 0 : settings->photo.clip;
    return clip < self->scene->clip_count ? self->scene->clips[clip].duration : 0;
}
