// rastrum-bench: times one scene or case by the same rules as the peer's program.
#include "options/options.h"
#include "picture.h"
#include "probes.h"
#include "usage.h"
#include "variants.h"
#include "workload.h"

enum { WARM_UP_FRAMES = 3, MAX_FRAMES = 1000000, MAX_SCALE = 64 };

typedef struct settings {
    uint32_t seed, frames;
    double scale;
    const char *png, *reference;
    bool list, usage, allocations, model;
} settings;

/// What the hooks write to.
typedef struct probes {
    atomic_size_t allocations;
    core_model model;
} probes;

typedef struct frame_time {
    double ms;
    core_model model;
} frame_time;

static const char USAGE[] =
    "usage: rastrum-bench SCENE [options]\n"
    "       rastrum-bench --list\n"
    "\n"
    "Prints the scene, its minimum and median frame time in ms, and the renderer, with tabs\n"
    "between. Further figures follow, one to a line. SCENE" SMALL_SUFFIX " has a sixteenth of the\n"
    "pixels and primitives.\n";

static settings read_settings(command_line *line, int count, char **arguments)
{
    settings chosen = {.seed = 1, .frames = 20, .scale = 1};
    const option timing[] = {
        {"seed", 0, "N", parse_unsigned, &chosen.seed, "Varies the scene (default 1)"},
        {"scale", 0, "F", parse_positive, &chosen.scale, "Multiplies the primitives (default 1)"},
        {"frames", 0, "N", parse_unsigned, &chosen.frames,
         "Frames to time after three to warm up (default 20); 0 times only the very first"},
        {"png", 0, "FILE", parse_text, &chosen.png, "Write frame 0, still premultiplied"},
        {"list", 0, NULL, NULL, &chosen.list,
         "List every scene and case, with what it is measured beside"},
        {0}};
    const option figures[] = {
        {"psnr", 0, "FILE", parse_text, &chosen.reference,
         "How closely frame 0 matches a picture from --png, in dB"},
        {"usage", 0, NULL, NULL, &chosen.usage,
         "Peak memory, and the time from creating the context to the end of the last frame"},
        {"allocations", 0, NULL, NULL, &chosen.allocations,
         "The context's allocations while the timed frames are drawn a second time"},
        {"model", 0, NULL, NULL, &chosen.model,
         "Imitate as many cores as --threads: the time outside the jobs, and the busiest core's "
         "share of the rest. It spoils the frame time"},
        {0}};
    command_line_add(line, "Options", timing);
    command_line_add(line, "Further figures", figures);
    command_line_parse(line, count, arguments);
    if (line->operand_count != (chosen.list ? 0 : 1))
        command_line_fail(line, "give either one scene or --list");
    if (chosen.scale > MAX_SCALE || (float)chosen.scale == 0)
        command_line_fail(line, "--scale must be above 0 and at most %d", MAX_SCALE);
    if (chosen.frames > MAX_FRAMES)
        command_line_fail(line, "--frames must be at most %d", MAX_FRAMES);
    return chosen;
}

static frame_time time_frame(workload *work, probes *probe, uint32_t frame)
{
    scn_set_frame(&work->scene, (int)frame);
    probe->model = (core_model){.cores = probe->model.cores};
    const double start_ms = clock_ms();
    workload_frame(work);
    return (frame_time){clock_ms() - start_ms, probe->model};
}

static int compare_times(const void *a, const void *b)
{
    const double x = ((const frame_time *)a)->ms, y = ((const frame_time *)b)->ms;
    return (x > y) - (x < y);
}

/// The best frame for each figure, as for the time itself.
static void print_model(const frame_time *times, uint32_t count)
{
    double serial_ms = INFINITY, busiest_share = 1;
    for (uint32_t i = 0; i < count; i++) {
        const core_model *model = &times[i].model;
        serial_ms = fmin(serial_ms, times[i].ms - model->inside_ms);
        busiest_share = fmin(busiest_share, model->busiest_ms / model->work_ms);
    }
    printf("serial_ms\t%.4f\nbusiest_share\t%.4f\n", serial_ms, busiest_share);
}

static void run(workload *work, const char *name, const settings *chosen, rst_context_desc desc)
{
    probes probe = {.model.cores = desc.threads};
    if (chosen->allocations) desc.allocator = counting_allocator(&probe.allocations);
    if (chosen->model) desc.jobs = modelling_jobs(&probe.model);
    frame_time *times = rst_allocate(NULL, chosen->frames + 1, sizeof *times, &work->error);
    workload_require(work, times);

    const double start_ms = clock_ms();
    workload_prepare(work, &desc);
    times[0] = time_frame(work, &probe, 0);
    if (chosen->png || chosen->reference) workload_fetch_picture(work);
    if (chosen->png) workload_require(work, picture_save(chosen->png, work->image, &work->error));
    double psnr = 0;
    if (chosen->reference)
        workload_require(work, picture_match(chosen->reference, work->image, &psnr, &work->error));
    for (uint32_t frame = 1; chosen->frames > 0 && frame < WARM_UP_FRAMES; frame++)
        time_frame(work, &probe, frame);
    for (uint32_t i = 0; i < chosen->frames; i++)
        times[i] = time_frame(work, &probe, WARM_UP_FRAMES + i);

    qsort(times, chosen->frames, sizeof *times, compare_times);
    const rst_context_desc *used = rst_context_describe(work->context);
    printf("%s\t%.3f\t%.3f\trastrum %s (%s, threads: %d)\n", name, times[0].ms,
           times[chosen->frames / 2].ms, RST_VERSION, rst_isa_name(used->isa), used->threads);
    if (chosen->usage) print_usage(stdout, start_ms);
    if (chosen->reference) printf("psnr_db\t%.2f\n", psnr);
    if (chosen->model) print_model(times, chosen->frames ? chosen->frames : 1);
    if (chosen->allocations) {
        probe.allocations = 0;
        for (uint32_t i = 0; i < chosen->frames; i++)
            time_frame(work, &probe, WARM_UP_FRAMES + i);
        printf("allocations\t%zu\n", (size_t)probe.allocations);
    }
    rst_free(NULL, times);
    workload_destroy(work);
}

int main(int argc, char **argv)
{
    command_line line = {.program = "rastrum-bench", .usage = USAGE, .takes_operands = true};
    const settings chosen = read_settings(&line, argc - 1, argv + 1);
    if (chosen.list) {
        workload_list();
        return EXIT_SUCCESS;
    }
    workload work;
    const char *name = line.operands[0];
    if (!workload_generate(&work, name, chosen.seed, (float)chosen.scale))
        command_line_fail(&line, "there is no scene '%s'; --list shows them", name);
    run(&work, name, &chosen, line.context);
    return EXIT_SUCCESS;
}
