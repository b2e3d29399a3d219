#include "sitting.h"

#include <math.h>

enum { SECONDS_PER_TURN = 4, MAX_IMAGES = 1 << 24 };

static bool passes_strict(const sitting *self, rst_error *error)
{
    const text_list *warnings = &self->task->notices[SEVERITY_WARNING];
    return !self->job->strict || warnings->count == 0 ||
           rst_fail(error, RST_ERROR_FORMAT, "--strict refuses a warning: %s", warnings->items[0]);
}

// Gives the image's shot, with the camera fitted for it.
static bool set_up(sitting *self, int32_t image, rst_shot *photo, rst_error *error)
{
    const int32_t frame = image % self->plan.frames;
    if (self->framed != image - frame) {
        const named_view *view = view_of_image(&self->plan, image);
        self->settings.photo.azimuth = view->azimuth;
        self->settings.photo.elevation = view->elevation;
        const int32_t variant = self->first_variant + variant_of_image(&self->plan, image);
        if (!stage_select_variant(&self->stage, variant, error) ||
            !stage_frame(&self->stage, &self->settings, self->job->series, error) ||
            !passes_strict(self, error))
            return false;
        self->framed = image - frame;
    }
    *photo = rst_series_shot(self->job->series, self->stage.scene, &self->settings.photo, frame);
    return true;
}

static bool plan_variants(sitting *self, rst_error *error)
{
    const rst_scene *scene = self->stage.scene;
    const bool all = shot_wants_all_variants(&self->settings) && scene->variant_count > 0;
    self->first_variant = all ? 0 : self->stage.variant;
    if (self->first_variant == RST_NONE) return true;
    if (all && scene->variant_count > MAX_IMAGES / image_count(&self->plan))
        return rst_fail(error, RST_ERROR_LIMIT, "its %d variants make more than %d images",
                        scene->variant_count, MAX_IMAGES);
    self->plan.variant_count = all ? scene->variant_count : 1;
    self->variant_labels = label_variants(scene, self->first_variant, self->plan.variant_count);
    self->plan.variant_labels = self->variant_labels.items;
    return true;
}

const char *sitting_variant(const sitting *self, int32_t image)
{
    if (self->first_variant == RST_NONE) return NULL;
    const int32_t variant = self->first_variant + variant_of_image(&self->plan, image);
    return self->stage.scene->variants[variant].name;
}

// None, unless they are of the scene as it is loaded.
static rst_model_pictures plan_pictures(const render_job *job, rst_shot shots[VIEW_COUNT])
{
    const shot *settings = &job->settings;
    if (settings->up != UP_OF_FORMAT || settings->animation || settings->variant ||
        settings->photo.viewpoint == RST_VIEWPOINT_CAMERA)
        return (rst_model_pictures){0};
    const view_list *views = &job->plan.views;
    for (int32_t i = 0; i < views->count; i++) {
        shots[i] = settings->photo;
        shots[i].azimuth = views->views[i].azimuth;
        shots[i].elevation = views->views[i].elevation;
    }
    return (rst_model_pictures){shots, views->count, job->series, settings->size.width,
                                settings->size.height};
}

bool sitting_open(sitting *self, const render_job *job, batch_task *task, rst_error *error)
{
    *self = (sitting){job, task, .settings = job->settings, .plan = job->plan, .framed = RST_NONE};
    model_request request = task_request(task, job->settings.root, job->limits);
    rst_shot first, shots[VIEW_COUNT];
    request.pictures = plan_pictures(job, shots);
    return stage_open(&self->stage, &request, &self->settings, error) &&
           plan_variants(self, error) && set_up(self, 0, &first, error);
}

void sitting_close(sitting *self)
{
    stage_close(&self->stage);
    text_list_free(&self->variant_labels);
}

// Anything on a plain background is the model, unless it may be the model's shadow.
static bool surely_shows_model(const rst_shot *photo, rst_image color)
{
    return !photo->render.shadows && !photo->render.show_environment && !is_plain(color);
}

// A failure gives the cause of the first image's being blank.
static bool shows_in_any_image(sitting *self, rst_error *error)
{
    for (int32_t image = 0; image < image_count(&self->plan); image++) {
        rst_shot photo;
        rst_error failure;
        if (set_up(self, image, &photo, &failure) &&
            rst_photographer_sees(self->stage.photographer, &photo, &failure))
            return true;
        if (image == 0 || failure.code != RST_ERROR_BLANK) *error = failure;
        if (failure.code != RST_ERROR_BLANK) break;
    }
    return false;
}

bool sitting_draw(sitting *self, int32_t image, const rst_image images[OUTPUT_KINDS],
                  rst_error *error)
{
    rst_render_target target = shot_target(&self->settings, images[OUTPUT_COLOR]);
    target.depth = images[OUTPUT_DEPTH];
    target.ids = images[OUTPUT_IDS];
    target.normals = images[OUTPUT_NORMALS];
    rst_shot photo;
    return set_up(self, image, &photo, error) &&
           rst_photographer_take(self->stage.photographer, &photo, &target, error) &&
           (image > 0 || surely_shows_model(&photo, target.color) ||
            shows_in_any_image(self, error));
}

double sitting_frame_rate(const sitting *self)
{
    if (self->job->frame_rate > 0) return self->job->frame_rate;
    const double seconds = self->job->series.frames > 0
                               ? stage_duration(&self->stage, &self->settings)
                               : SECONDS_PER_TURN;
    return fmin(fmax(self->plan.frames / seconds, MIN_FRAME_RATE), MAX_FRAME_RATE);
}
