#include "cli/commands.h"
#include "cli/common/batch.h"
#include "cli/common/paths.h"
#include "cli/common/stage.h"
#include "cli/common/text.h"
#include "formats.h"
#include "inputs.h"
#include "outputs.h"

#include <inttypes.h>
#include <rastrum/image_file.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FRAMES = 100000, GROUP_PIXELS = 1 << 25 };

static const char usage[] =
    "usage: rastrum render MODEL... -o OUT.png [options]\n"
    "\n"
    "Draws glTF, GLB, OBJ, STL and PLY models, and through rastrum-import FBX, DAE,\n"
    "3MF and more. Output names may hold {name}, {view} and {frame}.\n";

static const char examples[] =
    "Examples:\n"
    "  rastrum render fox.glb -o fox.png --size 1280x720 --background white --shadows\n"
    "  rastrum render parts/*.stl -o 'thumbs/{name}.png' --size 256\n"
    "  rastrum render part.stl --view front,top,iso --ortho -o 'part-{view}.png'\n"
    "  rastrum render fox.glb --animation Run --frames 24 -o 'run/{frame}.png'\n";

typedef struct render_job {
    shot settings;
    output_plan plan;
    input_guard inputs;
    int32_t frames, turns;
    bool strict, json;
} render_job;

typedef struct picture {
    char *path;
    rst_image image;
    rst_bytes file;
    rst_error error;
} picture;

/// Encoding a picture takes longer than drawing it and uses one thread, so a group of images is
/// drawn first and then encoded side by side. They are written in order, so that a failure leaves
/// the same files on any number of threads.
typedef struct picture_group {
    picture (*pictures)[OUTPUT_KINDS];
    int32_t capacity;
    int32_t first, count;  ///< Of the model's images.
    int32_t files_written; ///< By this group and the earlier ones.
    char *last_written;
} picture_group;

static int32_t image_count(const render_job *job)
{
    return job->plan.views.count * job->plan.frames;
}

static picture_group create_group(const render_job *job, const rst_context *context)
{
    const int32_t fitting = GROUP_PIXELS / job->settings.size.width / job->settings.size.height;
    int32_t capacity = rst_context_describe(context)->threads;
    if (capacity > fitting) capacity = fitting > 0 ? fitting : 1;
    picture_group group = {.capacity = capacity};
    group.pictures = must(calloc((size_t)capacity, sizeof *group.pictures));
    return group;
}

static void destroy_group(const picture_group *group)
{
    for (int32_t i = 0; i < group->capacity; i++) {
        for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
            free(group->pictures[i][kind].path);
            rst_image_destroy(group->pictures[i][kind].image);
            rst_bytes_free(group->pictures[i][kind].file);
        }
    }
    free(group->pictures);
    free(group->last_written);
}

static bool prepare_pictures(const render_job *job, const char *model, int32_t index,
                             picture *pictures, rst_error *error)
{
    static const rst_pixel_format formats[OUTPUT_KINDS] = {RST_RGBA8, RST_FLOAT32, RST_UINT32};
    const image_size size = job->settings.size;
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
        if (!job->plan.patterns[kind]) continue;
        picture *wanted = &pictures[kind];
        free(wanted->path);
        wanted->path = output_name(&job->plan, kind, model, index);
        if (!wanted->image.pixels)
            wanted->image = rst_image_create(size.width, size.height, formats[kind], error);
        if (!wanted->image.pixels) return false;
    }
    return true;
}

static bool draw_image(const render_job *job, const batch_task *task, stage *model, int32_t index,
                       picture *pictures, rst_error *error)
{
    shot view = job->settings;
    view.views.views[0] = job->plan.views.views[index / job->plan.frames];
    const int32_t frame = index % job->plan.frames;
    const bool fitted =
        frame > 0 || (index == 0 && job->plan.frames == 1); // The latter on opening.
    if (!fitted && !stage_fit(model, &view, job->frames, job->turns, error)) return false;
    if (!prepare_pictures(job, task->name, index, pictures, error)) return false;

    const shot step = stage_step(model, &view, job->frames, job->turns, frame);
    const rst_image depth = pictures[OUTPUT_DEPTH].image, ids = pictures[OUTPUT_IDS].image;
    return stage_begin(model, task->context, &step, pictures[OUTPUT_COLOR].image, error) &&
           rst_end(task->context, error) &&
           (!(depth.pixels || ids.pixels) || stage_measure(model, &step, depth, ids, error));
}

static void encode_picture(void *data, int32_t index)
{
    const picture_group *group = data;
    picture *wanted = &group->pictures[index % group->count][index / group->count];
    rst_bytes_free(wanted->file);
    if (wanted->path) wanted->file = encode_image(wanted->path, wanted->image, &wanted->error);
}

static void report_image(const render_job *job, batch_task *task, const stage *model, int32_t index,
                         const picture *pictures)
{
    task_step(task);
    if (!job->json) return;
    task_start_json(task, "ok");
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++)
        if (pictures[kind].path)
            print_json_field(task->results, output_options[kind], pictures[kind].path);
    print_json_field(task->results, "view", job->plan.views.views[index / job->plan.frames]->name);
    fprintf(task->results, ",\"frame\":%d,\"triangles\":%" PRIu64, index % job->plan.frames,
            stage_triangles(model));
    task_end_json(task, NULL);
}

// Says how far the model got. Its files before the one that failed stay, each of them whole.
static bool stop_early(const render_job *job, batch_task *task, const picture_group *group,
                       int status, const char *cause)
{
    int32_t total = 0;
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++)
        if (job->plan.patterns[kind]) total += image_count(job);
    char *message = format_text("%s; wrote %d of %d files, up to %s", cause, group->files_written,
                                total, group->last_written ? group->last_written : "");
    task_fail_model(task, status, group->files_written > 0 ? message : cause, job->json);
    free(message);
    return false;
}

static bool write_pictures(const render_job *job, batch_task *task, picture_group *group,
                           picture *pictures)
{
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
        picture *wanted = &pictures[kind];
        if (!wanted->path) continue;
        if (!wanted->file.data || !write_output(wanted->path, wanted->file, &wanted->error))
            return stop_early(job, task, group, EXIT_TROUBLE, wanted->error.message);
        group->files_written++;
        free(group->last_written);
        group->last_written = must(strdup(wanted->path));
    }
    return true;
}

static bool render_group(const render_job *job, batch_task *task, stage *model,
                         picture_group *group)
{
    const int32_t left = image_count(job) - group->first;
    const int32_t wanted = left < group->capacity ? left : group->capacity;
    rst_error error;
    for (group->count = 0; group->count < wanted; group->count++)
        if (!draw_image(job, task, model, group->first + group->count,
                        group->pictures[group->count], &error))
            break;
    rst_parallel_for(task->context, group->count * OUTPUT_KINDS, encode_picture, group);
    for (int32_t i = 0; i < group->count; i++) {
        if (!write_pictures(job, task, group, group->pictures[i])) return false;
        report_image(job, task, model, group->first + i, group->pictures[i]);
    }
    return group->count == wanted || stop_early(job, task, group, EXIT_FAILED, error.message);
}

// `-o {name}.png` beside spot.obj would otherwise replace its texture, spot.png.
static bool spares_sources(const render_job *job, const batch_task *task, const stage *model,
                           rst_error *error)
{
    bool spared = true;
    for (int32_t i = 0; spared && i < image_count(job) * OUTPUT_KINDS; i++) {
        const output_kind kind = (output_kind)(i % OUTPUT_KINDS);
        if (!job->plan.patterns[kind]) continue;
        char *path = output_name(&job->plan, kind, task->name, i / OUTPUT_KINDS);
        const char *reader = input_guard_reader(&job->inputs, path);
        if (stage_uses_file(model, path))
            spared =
                rst_fail(error, RST_ERROR_ARGUMENT,
                         "%.400s is one of the model's own files; choose another output", path);
        else if (reader)
            spared = rst_fail(error, RST_ERROR_ARGUMENT,
                              "%.200s is one of the files of %.200s; choose another output", path,
                              reader);
        free(path);
    }
    return spared;
}

static void render_model(void *user, batch_task *task)
{
    const render_job *job = user;
    rst_error error;
    stage *model =
        stage_open(task->context, task->name, &job->settings, task_warnings(task), &error);
    if (!model) {
        task_fail_model(task, EXIT_FAILED, error.message, job->json);
    } else if (job->strict && task->warnings.count > 0) {
        rst_fail(&error, RST_ERROR_FORMAT, "--strict refuses a warning: %s",
                 task->warnings.items[0]);
        task_fail_model(task, EXIT_FAILED, error.message, job->json);
    } else if (!spares_sources(job, task, model, &error)) {
        task_fail_model(task, EXIT_TROUBLE, error.message, job->json);
    } else {
        picture_group group = create_group(job, task->context);
        while (group.first < image_count(job) && render_group(job, task, model, &group))
            group.first += group.count;
        destroy_group(&group);
    }
    stage_close(model);
}

static bool parse_frames(const char *text, void *value, rst_error *error)
{
    return parse_int32(text, 1, MAX_FRAMES, value, error);
}

int render_command(int count, char **arguments)
{
    render_job job = {0};
    const char **patterns = job.plan.patterns;
    const option options[] = {
        {"output", 'o', "FILE", parse_text, &patterns[OUTPUT_COLOR],
         "The PNG to write; - is standard output"},
        {"depth", 0, "FILE", parse_text, &patterns[OUTPUT_DEPTH],
         "Also write distances: floats (.pfm) or grey (.png)"},
        {"ids", 0, "FILE", parse_text, &patterns[OUTPUT_IDS],
         "Also write a PNG of each pixel's node, plus 1"},
        {"frames", 0, "N", parse_frames, &job.frames, "Draw N even steps through the clip"},
        {"turntable", 0, "N", parse_frames, &job.turns, "Draw N even steps around the model"},
        {"strict", 0, NULL, NULL, &job.strict, "Fail a model on a warning"},
        {"json", 0, NULL, NULL, &job.json, "Print a line of JSON for each image"},
        {0}};
    command_line line = {
        .program = PROGRAM, .usage = usage, .examples = examples, .takes_operands = true};
    command_line_add(&line, "Output", options);
    shot_add_options(&job.settings, &line);
    command_line_parse(&line, count, arguments);

    shot_finish_options(&job.settings, &line);
    command_line_exclude(&line, "frames", (const char *const[]){"time", "turntable", NULL});
    command_line_exclude(&line, "camera", (const char *const[]){"turntable", NULL});
    command_line_exclude(&line, "camera-position", (const char *const[]){"turntable", NULL});
    if (line.operand_count == 0) command_line_fail(&line, "no model; see rastrum render --help");
    if (!patterns[OUTPUT_COLOR]) command_line_fail(&line, "no output; add -o OUT.png");
    if (job.frames > 0 && !job.settings.animation) job.settings.animation = "0";
    job.plan.views = job.settings.views;
    job.plan.frames = job.frames + job.turns > 0 ? job.frames + job.turns : 1;
    text_list places = check_output_names(&job.plan, &line);
    job.inputs = input_guard_create(&places, &line, job.settings.root);
    text_list_free(&places);

    // A small picture of a huge model is as quick in several rounds, and takes far less memory.
    const size_t pixels = (size_t)job.settings.size.width * (size_t)job.settings.size.height;
    if (pixels <= (size_t)2048 * 2048) line.context.pass_memory = ((size_t)128 << 20) + 64 * pixels;

    const int status = run_batch(&line, &(batch_desc){.names = line.operands,
                                                      .count = (size_t)line.operand_count,
                                                      .steps = (size_t)image_count(&job),
                                                      .run = render_model,
                                                      .user = &job});
    input_guard_destroy(&job.inputs);
    return status;
}
