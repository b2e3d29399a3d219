#include "cli/commands.h"
#include "cli/common/batch.h"
#include "cli/common/paths.h"
#include "cli/common/text.h"
#include "pair.h"
#include "report.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: rastrum compare EXPECTED ACTUAL [DIFF] [options]\n"
    "\n"
    "Compares two PNG files, or the PNG files of two folders, exactly unless told\n"
    "otherwise. DIFF receives the differing pixels in red. The exit status is 0 if\n"
    "all match, 1 if any differs, is new or is missing, and 2 if one is unreadable.\n";

static const char examples[] =
    "Examples:\n"
    "  rastrum compare old.png new.png diff.png\n"
    "  rastrum compare baselines shots --report report.html\n"
    "  rastrum compare baselines shots --update\n"
    "  rastrum compare gpu.png cpu.png --tolerance 2 --max-pixels 0.1%\n";

typedef struct compare_job {
    const char *expected, *actual, *diff, *report;
    bool folders, json, silent;
    pair_rules rules;
    char **sections; ///< Of the report, one for each pair.
    atomic_size_t counts[VERDICT_COUNT];
} compare_job;

static char *path_of(const compare_job *job, const char *argument, const char *name)
{
    return join_path(argument, job->folders ? name : "");
}

static void write_diff(const compare_job *job, const char *name, image_pair *pair)
{
    char *path = path_of(job, job->diff, name);
    rst_error error;
    if (!write_output(path, pair->picture, &error)) pair_fail(pair, NULL, &error);
    free(path);
}

static void print_json(FILE *out, const image_pair *pair)
{
    fputs("{\"expected\":", out);
    print_json_string(out, pair->expected.path);
    print_json_field(out, "actual", pair->actual.path);
    print_json_field(out, "status", verdict_names[pair->verdict]);
    const rst_image expected = pair->expected.image, actual = pair->actual.image;
    if (pair->compared)
        fprintf(out, ",\"pixels\":%u,\"max_difference\":%d", pair->difference.pixels,
                pair->difference.max_difference);
    if (pair->verdict == VERDICT_SIZE)
        fprintf(out, ",\"expected_size\":[%d,%d],\"actual_size\":[%d,%d]", expected.width,
                expected.height, actual.width, actual.height);
    if (pair->verdict == VERDICT_ERROR) print_json_field(out, "message", pair->detail);
    fputs("}\n", out);
}

static void compare_pair(void *user, batch_task *task)
{
    compare_job *job = user;
    char *expected = path_of(job, job->expected, task->name);
    char *actual = path_of(job, job->actual, task->name);
    image_pair pair = {.expected.path = expected, .actual.path = actual};
    pair_judge(&pair, &job->rules, task->context);
    if (job->diff && pair.picture.data) write_diff(job, task->name, &pair);

    job->counts[pair.verdict]++;
    const bool passed = pair.verdict == VERDICT_SAME || pair.verdict == VERDICT_UPDATED;
    if (pair.verdict == VERDICT_ERROR)
        task_fail(task, EXIT_TROUBLE, pair.culprit, pair.detail);
    else if (!passed)
        task_fail(task, EXIT_FAILED, NULL, NULL);
    if (job->report && !passed) job->sections[task->index] = report_section(task->name, &pair);

    if (job->json) {
        print_json(task->results, &pair);
    } else if (!job->silent && pair.verdict != VERDICT_SAME && pair.verdict != VERDICT_ERROR) {
        fprintf(task->results, "%-10s ", verdict_names[pair.verdict]);
        print_plain(task->results, task->name);
        fprintf(task->results, ": %s\n", pair.detail);
    }
    pair_free(&pair);
    free(expected);
    free(actual);
}

static char *summarise(const compare_job *job)
{
    static const char *const words[VERDICT_COUNT] = {
        "same", "different", "of another size", "new", "missing", "updated", "in error"};
    text_buffer summary;
    text_buffer_open(&summary);
    const char *separator = "";
    for (verdict kind = 0; kind < VERDICT_COUNT; kind++) {
        const size_t count = job->counts[kind];
        if (count == 0) continue;
        fprintf(summary.stream, "%s%zu %s", separator, count, words[kind]);
        separator = ", ";
    }
    text_buffer_close(&summary);
    return summary.data;
}

// The names in either folder, once each and in byte order.
static text_list list_pairs(const compare_job *job, const command_line *line)
{
    text_list names = {0};
    rst_error error;
    if (!list_png_files(job->actual, job->diff, &names, &error) ||
        (!is_absent(job->expected) && !list_png_files(job->expected, job->diff, &names, &error)))
        command_line_fail(line, "%s", error.message);
    if (names.count == 0)
        command_line_fail(line, "no PNG files in %s or %s", job->expected, job->actual);
    sort_text_list(&names);
    size_t kept = 1;
    for (size_t i = 1; i < names.count; i++) {
        if (strcmp(names.items[i], names.items[kept - 1]) != 0)
            names.items[kept++] = names.items[i];
        else
            free(names.items[i]);
    }
    names.count = kept;
    return names;
}

static void check_output(const compare_job *job, const char *output, const command_line *line)
{
    if (!output) return;
    if (!*output || !strcmp(output, "-"))
        command_line_fail(line, "the difference and the report need file names");
    char *place = canonical_path(output), *baseline = canonical_path(job->expected);
    const bool overlaps = !strcmp(place, baseline) || is_same_file(output, job->actual);
    free(place);
    free(baseline);
    if (overlaps) command_line_fail(line, "%s is an input; it would be overwritten", output);
}

static void check_diff(const compare_job *job, const command_line *line)
{
    if (!job->folders && names_another_format(job->diff))
        command_line_fail(line, "DIFF, %s, would hold a PNG; end it in .png", job->diff);
    char *place = canonical_path(job->diff), *baselines = canonical_prefix(job->expected);
    const bool inside = !strncmp(place, baselines, strlen(baselines));
    free(place);
    free(baselines);
    if (inside)
        command_line_fail(line, "DIFF, %s, is among the baselines, and could overwrite them",
                          job->diff);
}

static void read_operands(compare_job *job, const command_line *line)
{
    if (line->operand_count < 2 || line->operand_count > 3 || !*line->operands[0])
        command_line_fail(line,
                          "give EXPECTED, ACTUAL and perhaps DIFF; see rastrum compare --help");
    job->expected = line->operands[0];
    job->actual = line->operands[1];
    job->diff = line->operand_count == 3 ? line->operands[2] : NULL;
    if (is_absent(job->actual)) command_line_fail(line, "no such file or folder: %s", job->actual);
    job->folders = is_folder(job->actual);
    if (!is_absent(job->expected) && is_folder(job->expected) != job->folders)
        command_line_fail(line, "cannot compare a folder with a file: %s and %s", job->expected,
                          job->actual);
    if (!strcmp(job->expected, "-")) command_line_fail(line, "the baseline needs a file name");
    if (job->report && (has_extension(job->report, ".png") || names_another_format(job->report)))
        command_line_fail(line, "--report writes HTML; end %s in .html", job->report);
    check_output(job, job->diff, line);
    check_output(job, job->report, line);
    if (job->diff) check_diff(job, line);
}

static bool parse_tolerance(const char *text, void *value, rst_error *error)
{
    return parse_int32(text, 0, UINT8_MAX, value, error);
}

static bool parse_allowance(const char *text, void *value, rst_error *error)
{
    struct pixel_allowance *allowance = value;
    char *end;
    const double amount = strtod(text, &end);
    *allowance = (struct pixel_allowance){amount, !strcmp(end, "%")};
    int64_t count;
    if (allowance->percent ? end != text && amount >= 0 && amount <= 100
                           : parse_integer(text, 0, INT64_MAX, &count, NULL))
        return true;
    return rst_fail(error, RST_ERROR_ARGUMENT, "expected a count or a share, such as 20 or 0.1%%");
}

int compare_command(int count, char **arguments)
{
    compare_job job = {0};
    const option options[] = {
        {"tolerance", 0, "LEVELS", parse_tolerance, &job.rules.tolerance,
         "How far a channel may be off, from 0 (default) to 255"},
        {"max-pixels", 0, "N|P%", parse_allowance, &job.rules.allowance,
         "How many pixels may differ (default 0)"},
        {"update", 0, NULL, NULL, &job.rules.update,
         "Copy ACTUAL over failing or absent baselines"},
        {"report", 0, "FILE.html", parse_text, &job.report, "Write a page that shows each failure"},
        {"json", 0, NULL, NULL, &job.json, "Print a line of JSON for each pair"},
        {0}};
    command_line line = {
        .program = PROGRAM, .usage = usage, .examples = examples, .takes_operands = true};
    command_line_add(&line, "Options", options);
    command_line_parse(&line, count, arguments);
    read_operands(&job, &line);
    job.silent = line.quiet;
    job.rules.wants_picture = job.diff || job.report;

    text_list listed = job.folders ? list_pairs(&job, &line) : (text_list){0};
    const batch_desc pairs = {.names = job.folders ? listed.items : &line.operands[1],
                              .count = job.folders ? listed.count : 1,
                              .run = compare_pair,
                              .user = &job};
    job.sections = must(calloc(pairs.count, sizeof *job.sections));
    int status = run_batch(&line, &pairs);

    char *summary = summarise(&job);
    if (!job.json && !job.silent) puts(summary);
    rst_error error;
    if (job.report && !report_write(job.report, summary, job.sections, pairs.count, &error)) {
        print_diagnostic(PROGRAM, NULL, "error", error.message);
        status = EXIT_TROUBLE;
    }
    free(summary);
    for (size_t i = 0; i < pairs.count; i++)
        free(job.sections[i]);
    free(job.sections);
    text_list_free(&listed);
    return status;
}
