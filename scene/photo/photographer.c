// Posing, framing and drawing a scene's shots.
#include "photographer.h"

#include <math.h>

rst_shot rst_shot_default(void)
{
    rst_shot shot = {.azimuth = 35,
                     .elevation = 25,
                     .field_of_view = 30,
                     .zoom = 1,
                     .clip = RST_NONE,
                     .render = rst_render_settings_default()};
    shot.render.quality = RST_QUALITY_NORMAL;
    return shot;
}

rst_photographer *rst_photographer_create(rst_context *context, rst_scene *scene, rst_error *error)
{
    if (!context || !scene) {
        rst_fail(error, RST_ERROR_ARGUMENT, "a photographer needs a context and a scene");
        return NULL;
    }
    rst_photographer *self =
        rst_allocate(&rst_context_describe(context)->allocator, 1, sizeof *self, error);
    if (!self) return NULL;
    *self = (rst_photographer){context, scene, rst_renderer_create(context, error), RST_NONE};
    if (self->renderer) return self;
    rst_photographer_destroy(self);
    return NULL;
}

void rst_photographer_destroy(rst_photographer *photographer)
{
    if (!photographer) return;
    rst_renderer_destroy(photographer->renderer);
    rst_free(&rst_context_describe(photographer->context)->allocator, photographer);
}

// ---- Posing -----------------------------------------------------------------------------------

static double duration_of(const rst_scene *scene, int32_t clip)
{
    return rsti_is_index(clip, scene->clip_count) ? scene->clips[clip].duration : 0;
}

rst_shot rst_series_shot(rst_series series, const rst_scene *scene, const rst_shot *shot,
                         int32_t index)
{
    const rst_float_mode mode = rst_float_mode_enter();
    rst_shot step = *shot;
    if (series.frames > 0) step.time = duration_of(scene, shot->clip) * index / series.frames;
    if (series.turns > 0) step.azimuth += 360.0 * index / series.turns;
    rst_float_mode_leave(mode);
    return step;
}

static bool pose(rst_photographer *self, const rst_shot *shot, rst_error *error)
{
    const char *fault = rsti_shot_fault(shot, self->scene);
    if (fault) return rst_fail(error, RST_ERROR_ARGUMENT, "the shot's %s", fault);
    const float time = (float)fmin(fmax(shot->time, 0), duration_of(self->scene, shot->clip));
    if (shot->clip == self->posed_clip && time == self->posed_time)
        return rsti_is_up_to_date(rsti_store_of(self->scene)) ||
               rst_fail(error, RST_ERROR_ARGUMENT, "the scene needs a successful rst_scene_update");
    rst_scene_animate(self->scene, shot->clip, time);
    const bool posed = rst_scene_update(self->scene, self->context, error);
    self->posed_clip = shot->clip;
    self->posed_time = posed ? time : NAN;
    return posed;
}

bool rst_photographer_pose(rst_photographer *photographer, const rst_shot *shot, rst_error *error)
{
    const rst_float_mode mode = rst_float_mode_enter();
    const bool posed = pose(photographer, shot, error);
    rst_float_mode_leave(mode);
    return posed;
}

// ---- Framing ----------------------------------------------------------------------------------

// The search goes through every primitive, so its answer is kept for other views of the same pose.
static bool find_subject(rst_photographer *self, const rst_shot *shot, rsti_subject *subject,
                         rst_error *error)
{
    if (!pose(self, shot, error)) return false;
    const rsti_store *store = rsti_store_of(self->scene);
    if (self->subject_update != store->updates) {
        if (!rsti_subject_find(subject, store, self->context, error)) return false;
        self->subject = *subject;
        self->subject_update = store->updates;
    }
    *subject = self->subject;
    return true;
}

// Leaves `subject` as that of the last pose.
static bool bound_poses(rst_photographer *self, const rst_shot *shot, rst_series series,
                        rsti_subject *subject, rst_error *error)
{
    rst_framing all = {RST_BOX_EMPTY, 0, true};
    self->partial = false;
    for (int32_t i = 0; i == 0 || i < series.frames; i++) {
        const rst_shot step = rst_series_shot(series, self->scene, shot, i);
        const float done = series.frames > 0 ? (float)i / (float)series.frames / 2 : 0;
        if (!rst_report_progress(self->context, "framing", done, error) ||
            !find_subject(self, &step, subject, error))
            return false;
        all.bounds = rst_box_merge(all.bounds, subject->bounds);
        if (subject->outliers > all.outliers) all.outliers = subject->outliers;
        all.scattered &= subject->scattered;
        self->partial |= subject->partial;
    }
    if (rst_box_is_empty(all.bounds)) {
        all.bounds = (rst_box){0};
        self->partial = false;
    }
    self->framing = all;
    return true;
}

static bool frame(rst_photographer *self, const rst_shot *shot, rst_series series, rst_error *error)
{
    rsti_subject subject;
    if (!bound_poses(self, shot, series, &subject, error)) return false;
    self->upright = rsti_upright_axes(rst_dvec3_from_vec3(self->scene->up),
                                      rst_dvec3_from_vec3(self->scene->front));
    const rsti_affine box = rsti_affine_box(self->framing.bounds, &RSTI_IDENTITY);
    self->center = box.rows[3];
    self->floor_height =
        (float)-rsti_box_reach(&box, rst_dvec3_multiply_scalar(self->upright.up, -1));

    const int32_t count = series.frames > series.turns ? series.frames : series.turns;
    double greatest = 0;
    for (int32_t i = 0; i == 0 || i < count; i++) {
        const rst_shot step = rst_series_shot(series, self->scene, shot, i);
        const float done = count > 0 ? 0.5f + (float)i / (float)count / 2 : 0.5f;
        double needed;
        if (!rst_report_progress(self->context, "framing", done, error) ||
            (series.frames > 1 && !find_subject(self, &step, &subject, error)) ||
            !rsti_fit_shot(self, &step, &subject, &needed, error))
            return false;
        greatest = fmax(greatest, needed);
    }
    rsti_stand_back(self, shot, greatest);
    return true;
}

bool rst_photographer_frame(rst_photographer *photographer, const rst_shot *shot, rst_series series,
                            int32_t width, int32_t height, rst_error *error)
{
    if (width < 1 || height < 1 || width > RST_MAX_IMAGE_SIZE || height > RST_MAX_IMAGE_SIZE)
        return rst_fail(error, RST_ERROR_ARGUMENT, "a picture cannot be %dx%d", width, height);
    if (series.frames < 0 || series.turns < 0 ||
        (series.frames > 0 && series.turns > 0 && series.frames != series.turns))
        return rst_fail(error, RST_ERROR_ARGUMENT, "a series cannot have %d frames and %d turns",
                        series.frames, series.turns);
    const rst_float_mode mode = rst_float_mode_enter();
    rst_photographer framed = *photographer;
    framed.width = width;
    framed.height = height;
    const bool ok = frame(&framed, shot, series, error);
    // A failure keeps the old framing, but may have posed the scene.
    if (ok) *photographer = framed;
    photographer->posed_clip = framed.posed_clip;
    photographer->posed_time = framed.posed_time;
    rst_float_mode_leave(mode);
    return ok;
}

rst_framing rst_photographer_framing(const rst_photographer *photographer)
{
    return photographer->framing;
}

// ---- Drawing ----------------------------------------------------------------------------------

bool rst_photographer_prepare(rst_photographer *photographer, const rst_shot *shot,
                              rst_render_settings *settings, rst_error *error)
{
    if (photographer->width == 0)
        return rst_fail(error, RST_ERROR_ARGUMENT, "the photographer has framed nothing yet");
    const rst_float_mode mode = rst_float_mode_enter();
    const bool posed = pose(photographer, shot, error);
    if (posed) *settings = rsti_shot_settings(photographer, shot);
    rst_float_mode_leave(mode);
    return posed;
}

bool rst_photographer_take(rst_photographer *photographer, const rst_shot *shot,
                           const rst_render_target *target, rst_error *error)
{
    const rst_image *images[] = {&target->color, &target->depth, &target->ids, &target->normals};
    const rst_image *image = images[0];
    for (size_t i = 1; !image->pixels && i < sizeof images / sizeof images[0]; i++)
        image = images[i];
    rst_render_settings settings;
    return (photographer->width > 0 ||
            rst_photographer_frame(photographer, shot, (rst_series){0}, image->width, image->height,
                                   error)) &&
           rst_photographer_prepare(photographer, shot, &settings, error) &&
           rst_renderer_render(photographer->renderer, photographer->scene, &settings, target,
                               error);
}

bool rst_photograph(rst_context *context, rst_scene *scene, const rst_shot *shot, rst_image image,
                    rst_error *error)
{
    const rst_shot usual = rst_shot_default();
    rst_photographer *photographer = rst_photographer_create(context, scene, error);
    const bool ok =
        photographer && rst_photographer_take(photographer, shot ? shot : &usual,
                                              &(rst_render_target){.color = image}, error);
    rst_photographer_destroy(photographer);
    return ok;
}
