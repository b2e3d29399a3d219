#include "pictures.h"

#include "cli/common/escape.h"
#include "cli/common/text.h"
#include "formats.h"
#include "io/file/file_system.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { GROUP_PIXELS = 1 << 25 };

/// One image in all of its kinds.
typedef struct picture {
    rst_image images[OUTPUT_KINDS];
    struct encoding {
        rst_bytes file;
        bool failed;
        rst_error error;
    } encodings[OUTPUT_KINDS];
} picture;

/// Encoding a picture takes longer than drawing it and uses one thread, so a group of images is
/// drawn first and then encoded side by side. They are written in order, so that a failure leaves
/// the same files on any number of threads.
typedef struct picture_group {
    sitting *model;
    const output_plan *plan;
    const rst_allocator *allocator;
    picture *pictures;
    int32_t capacity;
    int32_t first, count;     ///< Of the model's images.
    rst_animation *animation; ///< The one that they are frames of, if any.
    int32_t files_written;    ///< By this group and the earlier ones.
    char *last_written;
} picture_group;

static bool allocate_images(const picture_group *group, picture *wanted, rst_error *error)
{
    const image_size size = group->model->settings.size;
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
        rst_image *image = &wanted->images[kind];
        if (!group->plan->patterns[kind] || image->pixels) continue;
        *image = (rst_image){.width = size.width,
                             .height = size.height,
                             .format = pixel_format_of(group->plan, kind)};
        image->pixels = rst_allocate(group->allocator, (size_t)size.width * (size_t)size.height,
                                     rst_pixel_size(image->format), error);
        if (!image->pixels) return false;
    }
    return true;
}

static bool start_animation(picture_group *group, rst_error *error)
{
    if (!group->plan->animated || group->first % group->plan->frames > 0) return true;
    rst_animation_destroy(group->animation);
    const rst_animation_desc desc = {.frames = group->plan->frames,
                                     .frames_per_second = (float)sitting_frame_rate(group->model)};
    group->animation = rst_animation_create(&desc, error);
    return group->animation != NULL;
}

// Stops at the first that fails.
static bool draw_group(picture_group *group, rst_error *error)
{
    const output_plan *plan = group->plan;
    const int32_t left = plan->animated ? plan->frames - group->first % plan->frames
                                        : image_count(plan) - group->first;
    group->count = 0;
    if (!start_animation(group, error)) return false;
    for (; group->count < left && group->count < group->capacity; group->count++) {
        picture *next = &group->pictures[group->count];
        if (!allocate_images(group, next, error) ||
            !sitting_draw(group->model, group->first + group->count, next->images, error))
            return false;
    }
    return true;
}

static void encode_job(void *data, int32_t index)
{
    const picture_group *group = data;
    const output_kind kind = (output_kind)(index / group->count);
    const int32_t place = index % group->count;
    const rst_image image = group->pictures[place].images[kind];
    struct encoding *result = &group->pictures[place].encodings[kind];
    if (!image.pixels) return;
    rst_bytes_free(result->file);
    result->file = (rst_bytes){0};
    if (kind == OUTPUT_COLOR && group->animation) {
        const int32_t frame = (group->first + place) % group->plan->frames;
        result->failed = !rst_animation_set_frame(group->animation, frame, image, &result->error);
    } else {
        result->file = encode_output(group->plan, kind, image, &result->error);
        result->failed = !result->file.data;
    }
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

static bool write_file(picture_group *group, int32_t place, output_kind kind, rst_error *error)
{
    struct encoding *encoded = &group->pictures[place].encodings[kind];
    if (encoded->failed) *error = encoded->error;
    if (encoded->failed) return false;
    if (!completes_file(group->plan, kind, group->first + place)) return true;
    if (!encoded->file.data) encoded->file = rst_animation_encode(group->animation, error);

    char *path = output_name(group->plan, kind, group->model->task->name, group->first + place);
    if (!encoded->file.data || !write_output(path, encoded->file, error)) {
        free(path);
        return false;
    }
    group->files_written++;
    free(group->last_written);
    group->last_written = path;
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

static bool write_group(picture_group *group, rst_error *error)
{
    for (int32_t place = 0; place < group->count; place++) {
        const int32_t earlier_files = group->files_written;
        for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++)
            if (!write_file(group, place, kind, error)) return false;
        // The batch counted on one variant for each model.
        if ((group->first + place + 1) % group->plan->variant_count == 0)
            task_step(group->model->task);
        if (group->model->job->json && group->files_written > earlier_files)
            print_json(group->model, group->first + place);
    }
    return true;
}

// Says how far the model got. Its files before the one that failed stay, each of them whole.
static bool stop_early(const picture_group *group, int status, rst_error *cause)
{
    batch_task *task = group->model->task;
    task_blame_limits(task, cause);
    char *message =
        group->files_written == 0
            ? format_text("%s", cause->message)
            : format_text("%s; wrote %d of %d files, up to %s", cause->message,
                          group->files_written, file_count(group->plan), group->last_written);
    task_fail_model(task, status, message, group->model->job->json);
    free(message);
    return false;
}

static bool finish_group(picture_group *group)
{
    rst_error drawing, writing;
    const bool drawn = draw_group(group, &drawing);
    rst_parallel_for(group->model->task->context, group->count * OUTPUT_KINDS, encode_job, group);
    if (!write_group(group, &writing)) return stop_early(group, EXIT_TROUBLE, &writing);
    return drawn || stop_early(group, EXIT_FAILED, &drawing);
}

// No more than an eighth of the model's memory goes to pictures that wait for each other.
static int32_t group_capacity(const sitting *model)
{
    const uint64_t affordable = model->job->limits.memory / 8 / sizeof(rst_vec4);
    const uint64_t pixels = affordable < GROUP_PIXELS ? affordable : GROUP_PIXELS;
    const int32_t fitting =
        (int32_t)pixels / model->settings.size.width / model->settings.size.height;
    const int32_t threads = rst_context_describe(model->task->context)->threads;
    return fitting < 1 ? 1 : fitting < threads ? fitting : threads;
}

void write_pictures(sitting *model)
{
    picture_group group = {.model = model,
                           .plan = &model->plan,
                           .allocator = &rst_context_describe(model->task->context)->allocator,
                           .capacity = group_capacity(model)};
    group.pictures = must(calloc((size_t)group.capacity, sizeof *group.pictures));
    while (group.first < image_count(group.plan) && finish_group(&group))
        group.first += group.count;

    for (int32_t i = 0; i < group.capacity; i++) {
        for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
            rst_free(group.allocator, group.pictures[i].images[kind].pixels);
            rst_bytes_free(group.pictures[i].encodings[kind].file);
        }
    }
    rst_animation_destroy(group.animation);
    free(group.pictures);
    free(group.last_written);
}
