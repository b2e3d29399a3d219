#include "cli/commands.h"
#include "cli/common/environment.h"
#include "guard.h"
#include "pictures.h"

enum { MAX_FRAMES = 100000 };

static const char usage[] =
    "usage: rastrum render MODEL... -o OUT.png [options]\n"
    "\n"
    "Draws glTF, GLB, OBJ, STL, PLY and 3MF models, and through rastrum-import FBX,\n"
    "DAE and more. Output names may hold {name}, {variant}, {view} and {frame}.\n";

static const char examples[] =
    "Examples:\n"
    "  rastrum render fox.glb -o fox.png --size 1280x720 --background white --shadows\n"
    "  rastrum render parts/*.stl -o 'thumbs/{name}.png' --size 256\n"
    "  rastrum render part.stl --view front,top,iso --ortho -o 'part-{view}.png'\n"
    "  rastrum render fox.glb --animation Run --frames 24 -o 'run/{frame}.png'\n"
    "  rastrum render chair.glb --turntable 60 -o chair.webp\n";

typedef struct render_batch {
    render_job job;
    input_guard guard;
} render_batch;

static void render_model(void *user, batch_task *task)
{
    render_batch *batch = user;
    const render_job *job = &batch->job;
    sitting model;
    rst_error error;
    if (!sitting_open(&model, job, task, &error)) {
        task_blame_limits(task, &error);
        task_fail_model(task, EXIT_FAILED, error.message, job->json);
    } else if (!input_guard_allows(&batch->guard, &model, &error)) {
        task_fail_model(task, EXIT_TROUBLE, error.message, job->json);
    } else {
        write_pictures(&model);
    }
    sitting_close(&model);
}

static bool parse_frames(const char *text, void *value, rst_error *error)
{
    return parse_int32(text, 1, MAX_FRAMES, value, error);
}

static bool parse_frame_rate(const char *text, void *value, rst_error *error)
{
    return parse_between(text, MIN_FRAME_RATE, MAX_FRAME_RATE, value, error);
}

static void add_output_options(render_job *job, command_line *line)
{
    const char **patterns = job->plan.patterns;
    const option options[] = {
        {"output", 'o', "FILE", parse_text, &patterns[OUTPUT_COLOR],
         "The picture: .png, .jpg, .webp or linear .hdr; - is a PNG on standard output"},
        {"depth", 0, "FILE", parse_text, &patterns[OUTPUT_DEPTH],
         "Also write distances: floats (.pfm) or grey (.png)"},
        {"ids", 0, "FILE", parse_text, &patterns[OUTPUT_IDS],
         "Also write a PNG of each pixel's node, plus 1"},
        {"normals", 0, "FILE", parse_text, &patterns[OUTPUT_NORMALS],
         "Also write normals in the camera's axes: floats (.pfm) or colours (.png)"},
        {"frames", 0, "N", parse_frames, &job->series.frames, "Draw N even steps through the clip"},
        {"turntable", 0, "N", parse_frames, &job->series.turns,
         "Draw N even steps around the model"},
        {"fps", 0, "RATE", parse_frame_rate, &job->frame_rate,
         "Of an animation, which is those steps in one .webp (default: the clip's own pace, or a "
         "turn in 4 seconds)"},
        {"strict", 0, NULL, NULL, &job->strict, "Fail a model whose picture may lack something"},
        {"json", 0, NULL, NULL, &job->json, "Print a line of JSON for each image"},
        {0}};
    command_line_add(line, "Output", options);
}

static void finish_options(render_job *job, const command_line *line)
{
    rst_error error;
    if (!shot_finish_options(&job->settings, line, &error))
        command_line_fail(line, "%s", error.message);
    command_line_exclude(line, "frames", (const char *const[]){"time", "turntable", NULL});
    command_line_exclude(line, "camera", (const char *const[]){"turntable", NULL});
    command_line_exclude(line, "camera-position", (const char *const[]){"turntable", NULL});
    if (line->operand_count == 0) command_line_fail(line, "no model; see rastrum render --help");
    if (!job->plan.patterns[OUTPUT_COLOR]) command_line_fail(line, "no output; add -o OUT.png");
    if (job->series.frames > 0 && !job->settings.animation) job->settings.animation = "0";
    const int32_t steps = job->series.frames + job->series.turns;
    job->plan.variant = job->settings.variant;
    job->plan.variant_count = 1;
    job->plan.views = job->settings.views;
    job->plan.frames = steps > 0 ? steps : 1;
}

int render_command(int count, char **arguments)
{
    render_batch batch = {.guard.lock = PTHREAD_MUTEX_INITIALIZER};
    render_job *job = &batch.job;
    command_line line = {
        .program = PROGRAM, .usage = usage, .examples = examples, .takes_operands = true};
    add_output_options(job, &line);
    shot_add_options(&job->settings, &line);
    limits_add_options(&job->limits, &line);
    command_line_parse(&line, count, arguments);
    finish_options(job, &line);
    const bool may_replace_files = check_output_names(&job->plan, &line);
    if (job->frame_rate > 0 && !job->plan.animated)
        command_line_fail(&line,
                          "--fps needs --frames or --turntable, and one .webp as the output");
    rst_environment *environment = load_environment(&job->settings, &line, job->limits.memory);
    if (may_replace_files) input_guard_fill(&batch.guard, &line, &job->settings, job->limits);

    // A small picture of a huge model is as quick in several rounds, and takes far less memory.
    const size_t pixels = (size_t)job->settings.size.width * (size_t)job->settings.size.height;
    if (pixels <= (size_t)2048 * 2048) line.context.pass_memory = ((size_t)128 << 20) + 64 * pixels;

    const int status = run_batch(&line, &(batch_desc){.names = line.operands,
                                                      .count = (size_t)line.operand_count,
                                                      .steps = (size_t)image_count(&job->plan),
                                                      .limits = job->limits,
                                                      .run = render_model,
                                                      .user = &batch});
    input_guard_destroy(&batch.guard);
    rst_environment_destroy(environment);
    return status;
}
