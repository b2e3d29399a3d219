// rastrum-bench-tools: times work of the kinds that real tools bring, on rastrum or on its peer.
#include "bench/picture.h"
#include "bench/usage.h"
#include "flat.h"
#include "options/options.h"
#include "script.h"

#include <stdlib.h>

enum { MAX_FRAMES = 1000 };

static const char PROGRAM[] = "rastrum-bench-tools";
static const char USAGE[] =
    "usage: rastrum-bench-tools WORKLOAD [options]\n"
    "       rastrum-bench-tools --list\n"
    "\n"
    "Prints the workload, its minimum and median frame time in ms, and the renderer, with tabs\n"
    "between. The peer is the system's OpenGL ES, or pixman for the flat workloads.\n";

typedef struct settings {
    uint32_t seed, frames;
    const char *png, *reference;
    bool peer, list;
} settings;

void require(bool succeeded, const char *message)
{
    if (succeeded) return;
    print_diagnostic(PROGRAM, NULL, "error", message);
    exit(EXIT_TROUBLE);
}

static void list_workloads(void)
{
    for (const script_author *const *table = script_authors; *table; table++)
        for (const script_author *entry = *table; entry->name; entry++)
            printf("%s\ttools\t%s\n", entry->name, entry->description);
    for (const flat_job *job = flat_jobs; job->name; job++)
        printf("%s\tflat\t%s\n", job->name, job->description);
}

static int compare_times(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

// Depths become greys, which repeat sixteen times so that small errors show.
static rst_image as_colors(rst_image drawn)
{
    static rst_color colors[WIDTH * HEIGHT];
    const rst_image picture = {colors, WIDTH, HEIGHT};
    if (drawn.format != RST_FLOAT32) {
        rst_image_copy(picture, drawn, NULL);
        return picture;
    }
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
        const float turns = ((const float *)drawn.pixels)[i] * 8;
        const uint8_t grey = (uint8_t)(510 * fabsf(turns - floorf(turns) - 0.5f));
        colors[i] = (rst_color){grey, grey, grey, 255};
    }
    return picture;
}

static void check_picture(const contestant *renderer, const settings *chosen)
{
    if (!chosen->png && !chosen->reference) return;
    const rst_image picture = as_colors(renderer->picture());
    rst_error error;
    double psnr;
    if (chosen->png) require(picture_save(chosen->png, picture, &error), error.message);
    if (!chosen->reference) return;
    require(picture_match(chosen->reference, picture, &psnr, &error), error.message);
    printf("psnr_db\t%.2f\n", psnr);
}

static void run(const char *name, const settings *chosen, rst_context *context)
{
    const bool flat = flat_find(name) != NULL;
    const contestant *renderer = chosen->peer ? flat ? &flat_on_pixman : &script_on_gl
                                 : flat       ? &flat_on_rastrum
                                              : &script_on_rastrum;
    renderer->prepare(name, chosen->seed, context);
    renderer->frame();
    static double times[MAX_FRAMES];
    for (uint32_t i = 0; i < chosen->frames; i++) {
        const double start_ms = clock_ms();
        renderer->frame();
        times[i] = clock_ms() - start_ms;
    }
    qsort(times, chosen->frames, sizeof *times, compare_times);
    printf("%s\t%.3f\t%.3f\t%s\n", name, times[0], times[chosen->frames / 2],
           !chosen->peer ? rst_isa_name(rst_context_describe(context)->isa)
           : flat        ? "pixman"
                         : "OpenGL ES");
    check_picture(renderer, chosen);
}

int main(int argc, char **argv)
{
    settings chosen = {.seed = 1, .frames = 10};
    const option options[] = {
        {"peer", 0, NULL, NULL, &chosen.peer, "Time the peer in place of rastrum"},
        {"seed", 0, "N", parse_unsigned, &chosen.seed, "Varies the workload (default 1)"},
        {"frames", 0, "N", parse_unsigned, &chosen.frames,
         "Frames to time after one to warm up (default 10)"},
        {"png", 0, "FILE", parse_text, &chosen.png, "Write the picture, still premultiplied"},
        {"psnr", 0, "FILE", parse_text, &chosen.reference,
         "Print how closely it matches a picture from --png, in dB"},
        {"list", 0, NULL, NULL, &chosen.list, "List the workloads"},
        {0}};
    command_line line = {.program = PROGRAM, .usage = USAGE, .takes_operands = true};
    command_line_add(&line, "Options", options);
    command_line_parse(&line, argc - 1, argv + 1);
    if (line.operand_count != (chosen.list ? 0 : 1))
        command_line_fail(&line, "give either one workload or --list");
    if (chosen.list) {
        list_workloads();
        return EXIT_SUCCESS;
    }
    const char *name = line.operands[0];
    if (!flat_find(name) && !script_find(name))
        command_line_fail(&line, "there is no workload '%s'; --list shows them", name);
    if (chosen.frames < 1 || chosen.frames > MAX_FRAMES)
        command_line_fail(&line, "--frames must be from 1 to %d", MAX_FRAMES);
    rst_context *context = command_line_context(&line);
    run(name, &chosen, context);
    rst_context_destroy(context);
    return EXIT_SUCCESS;
}
