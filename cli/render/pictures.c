#include "pictures.h"

#include "cli/common/escape.h"
#include "cli/common/text.h"
#include "formats.h"
#include "io/file/file_system.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { GROUP_PIXELS = 1 << 24 };

/// One image in all of its kinds.
typedef struct picture {
    rst_image images[OUTPUT_KINDS];
    struct encoding {
        rst_bytes file;
        bool failed;
        rst_error error;
    } encodings[OUTPUT_KINDS];
} picture;

/// Consecutive images of the model. An encoder uses one thread, so they are encoded side by side.
typedef struct picture_group {
    picture *pictures;
    int32_t first, count;
    bool failed; ///< The image after these could not be drawn.
    rst_error error;
} picture_group;

/// One group is drawn while the one before it is encoded. Files are written in order, so that a
/// failure leaves the same ones on any number of threads.
typedef struct conveyor {
    sitting *model;
    const output_plan *plan;
    const rst_allocator *allocator;
    int32_t capacity; ///< Of a group.
    picture_group next, drawn;
    rst_context *both, *encoders; ///< NULL: the two steps take turns on the task's threads.
    rst_animation *animation;     ///< The one that `drawn` holds frames of, if any.
    int32_t files_written;
    char *last_written;
} conveyor;

static bool allocate_images(const conveyor *self, picture *wanted, rst_error *error)
{
    const image_size size = self->model->settings.size;
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
        rst_image *image = &wanted->images[kind];
        if (!self->plan->patterns[kind] || image->pixels) continue;
        *image = (rst_image){.width = size.width,
                             .height = size.height,
                             .format = pixel_format_of(self->plan, kind)};
        image->pixels = rst_allocate(self->allocator, (size_t)size.width * (size_t)size.height,
                                     rst_pixel_size(image->format), error);
        if (!image->pixels) return false;
    }
    return true;
}

// Stops at the first that fails. No group holds frames of two animations.
static void draw_next(conveyor *self)
{
    const output_plan *plan = self->plan;
    picture_group *group = &self->next;
    const int32_t left = plan->animated ? plan->frames - group->first % plan->frames
                                        : image_count(plan) - group->first;
    for (; group->count < left && group->count < self->capacity; group->count++) {
        picture *next = &group->pictures[group->count];
        group->failed =
            !allocate_images(self, next, &group->error) ||
            !sitting_draw(self->model, group->first + group->count, next->images, &group->error);
        if (group->failed) return;
    }
}

static void start_animation(conveyor *self)
{
    picture_group *group = &self->drawn;
    if (!self->plan->animated || group->count == 0 || group->first % self->plan->frames > 0) return;
    rst_animation_destroy(self->animation);
    const rst_animation_desc desc = {.frames = self->plan->frames,
                                     .frames_per_second = (float)sitting_frame_rate(self->model)};
    self->animation = rst_animation_create(&desc, &group->error);
    if (!self->animation) group->count = 0, group->failed = true;
}

static void encode_job(void *data, int32_t index)
{
    const conveyor *self = data;
    const picture_group *group = &self->drawn;
    const output_kind kind = (output_kind)(index / group->count);
    const int32_t place = index % group->count;
    const rst_image image = group->pictures[place].images[kind];
    struct encoding *result = &group->pictures[place].encodings[kind];
    if (!image.pixels) return;
    rst_bytes_free(result->file);
    result->file = (rst_bytes){0};
    if (kind == OUTPUT_COLOR && self->animation) {
        const int32_t frame = (group->first + place) % self->plan->frames;
        result->failed = !rst_animation_set_frame(self->animation, frame, image, &result->error);
    } else {
        result->file = encode_output(self->plan, kind, image, &result->error);
        result->failed = !result->file.data;
    }
}

static void draw_or_encode(void *data, int32_t step)
{
    conveyor *self = data;
    if (step == 1)
        rst_parallel_for(self->encoders ? self->encoders : self->model->task->context,
                         self->drawn.count * OUTPUT_KINDS, encode_job, self);
    else if (!self->drawn.failed && self->next.first < image_count(self->plan))
        draw_next(self);
}

// "-" is standard output.
static bool write_output(const char *path, rst_bytes contents, rst_error *error)
{
    if (strcmp(path, "-") != 0)
        return rsti_make_parent_folders(path, error) && rst_file_write(path, contents, error);
    if (fwrite(contents.data, 1, contents.size, stdout) == contents.size && fflush(stdout) == 0)
        return true;
    rst_fail(error, RST_ERROR_IO, "cannot write to standard output: %s", strerror(errno));
    clearerr(stdout);
    return false;
}

static bool write_file(conveyor *self, int32_t place, output_kind kind, rst_error *error)
{
    const int32_t image = self->drawn.first + place;
    struct encoding *encoded = &self->drawn.pictures[place].encodings[kind];
    if (encoded->failed) *error = encoded->error;
    if (encoded->failed) return false;
    if (!completes_file(self->plan, kind, image)) return true;
    if (!encoded->file.data) encoded->file = rst_animation_encode(self->animation, error);

    char *path = output_name(self->plan, kind, self->model->task->name, image);
    if (!encoded->file.data || !write_output(path, encoded->file, error)) {
        free(path);
        return false;
    }
    self->files_written++;
    free(self->last_written);
    self->last_written = path;
    return true;
}

static void print_json(const sitting *model, int32_t image)
{
    const output_plan *plan = &model->plan;
    FILE *out = model->task->results;
    task_start_json(model->task, "ok");
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
        if (!completes_file(plan, kind, image)) continue;
        char *path = output_name(plan, kind, model->task->name, image);
        print_json_field(out, output_options[kind], path);
        free(path);
    }
    const char *variant = sitting_variant(model, image);
    if (variant) print_json_field(out, "variant", variant);
    print_json_field(out, "view", view_of_image(plan, image)->name);
    fprintf(out, ",\"frame\":%d,\"triangles\":%" PRIu64, image % plan->frames,
            rst_scene_count(model->stage.scene).triangles);
    task_end_json(model->task, NULL);
}

static bool write_drawn(conveyor *self, rst_error *error)
{
    for (int32_t place = 0; place < self->drawn.count; place++) {
        const int32_t earlier_files = self->files_written, image = self->drawn.first + place;
        for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++)
            if (!write_file(self, place, kind, error)) return false;
        // The batch counted on one variant for each model.
        if ((image + 1) % self->plan->variant_count == 0) task_step(self->model->task);
        if (self->model->job->json && self->files_written > earlier_files)
            print_json(self->model, image);
    }
    return true;
}

// Says how far the model got. Its files before the one that failed stay, each of them whole.
static bool stop_early(const conveyor *self, int status, rst_error *cause)
{
    batch_task *task = self->model->task;
    task_blame_limits(task, cause);
    char *message =
        self->files_written == 0
            ? format_text("%s", cause->message)
            : format_text("%s; wrote %d of %d files, up to %s", cause->message, self->files_written,
                          file_count(self->plan), self->last_written);
    task_fail_model(task, status, message, self->model->job->json);
    free(message);
    return false;
}

// False at the end, or after a failure.
static bool advance(conveyor *self)
{
    start_animation(self);
    rst_parallel_for(self->both, 2, draw_or_encode, self);
    rst_error error;
    if (!write_drawn(self, &error)) return stop_early(self, EXIT_TROUBLE, &error);
    if (self->drawn.failed) return stop_early(self, EXIT_FAILED, &self->drawn.error);

    picture *spare = self->drawn.pictures;
    self->drawn = self->next;
    self->next = (picture_group){spare, .first = self->drawn.first + self->drawn.count};
    return self->drawn.first < image_count(self->plan);
}

// No more than an eighth of the model's memory goes to pictures that wait for each other.
static int32_t group_capacity(const sitting *model)
{
    const uint64_t affordable = model->job->limits.memory / 16 / sizeof(rst_vec4);
    const uint64_t pixels = affordable < GROUP_PIXELS ? affordable : GROUP_PIXELS;
    const int32_t fitting =
        (int32_t)pixels / model->settings.size.width / model->settings.size.height;
    const int32_t threads = rst_context_describe(model->task->context)->threads;
    return fitting < 1 ? 1 : fitting < threads ? fitting : threads;
}

// Two steps at once take more threads than the task's, which is fair only if it has all the cores.
static void hire_encoders(conveyor *self)
{
    const batch_task *task = self->model->task;
    const int32_t threads = rst_context_describe(task->context)->threads;
    if (threads == 1 || threads != rst_available_cores() || task->line->operand_count > 1 ||
        image_count(self->plan) <= self->capacity)
        return;
    self->both = rst_context_create(&(rst_context_desc){.threads = 2}, NULL);
    if (self->both) self->encoders = must(rst_context_create(NULL, NULL));
}

void write_pictures(sitting *model)
{
    conveyor self = {.model = model,
                     .plan = &model->plan,
                     .allocator = &rst_context_describe(model->task->context)->allocator,
                     .capacity = group_capacity(model)};
    picture *pictures = must(calloc(2 * (size_t)self.capacity, sizeof *pictures));
    self.next.pictures = pictures;
    self.drawn.pictures = pictures + self.capacity;
    hire_encoders(&self);
    while (advance(&self))
        continue;

    for (int32_t i = 0; i < 2 * self.capacity; i++) {
        for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
            rst_free(self.allocator, pictures[i].images[kind].pixels);
            rst_bytes_free(pictures[i].encodings[kind].file);
        }
    }
    rst_context_destroy(self.both);
    rst_context_destroy(self.encoders);
    rst_animation_destroy(self.animation);
    free(pictures);
    free(self.last_written);
}
