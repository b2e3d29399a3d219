#include "cli/commands.h"
#include "cli/common/batch.h"
#include "cli/common/escape.h"
#include "cli/common/text.h"
#include "io/file/file_system.h"
#include "io/file/path.h"
#include "operands.h"
#include "report.h"

#include <rastrum/image_file.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_REPORT_LIMIT = 25 << 20 };

static const char usage[] =
    "usage: rastrum compare EXPECTED ACTUAL [DIFF] [options]\n"
    "\n"
    "Compares two PNG files, or the PNG files of two folders, exactly unless told\n"
    "otherwise. DIFF receives the differing pixels in red; it replaces only an\n"
    "earlier DIFF, which is removed once the pair passes. The exit status is 0 if\n"
    "all match, 1 if any differs, is new or is missing, and 2 if one is unreadable.\n";

static const char examples[] =
    "Examples:\n"
    "  rastrum compare old.png new.png diff.png\n"
    "  rastrum compare baselines shots --report report.html\n"
    "  rastrum compare baselines shots --update\n"
    "  rastrum compare gpu.png cpu.png --tolerance 2 --max-pixels 0.1%\n";

static const struct {
    const char *status, *counted;
    int exit_status;
} outcomes[OUTCOME_COUNT] = {
    [OUTCOME_SAME] = {"same", "same", 0},
    [OUTCOME_DIFFERENT] = {"different", "different", EXIT_FAILED},
    [OUTCOME_SIZE] = {"size", "of another size", EXIT_FAILED},
    [OUTCOME_NEW] = {"new", "new", EXIT_FAILED},
    [OUTCOME_MISSING] = {"missing", "missing", EXIT_FAILED},
    [OUTCOME_UPDATED] = {"updated", "updated", 0},
    [OUTCOME_SKIPPED] = {"skipped", "skipped", 0},
    [OUTCOME_ERROR] = {"error", "in error", EXIT_TROUBLE},
};

static const struct {
    outcome outcome;
    const char *detail; ///< NULL for the library's message.
} verdicts[] = {
    [RST_VERDICT_SAME] = {OUTCOME_SAME, ""},
    [RST_VERDICT_ADDED] = {OUTCOME_UPDATED, "baseline added"},
    [RST_VERDICT_REPLACED] = {OUTCOME_UPDATED, "baseline replaced"},
    [RST_VERDICT_DIFFERENT] = {OUTCOME_DIFFERENT},
    [RST_VERDICT_SIZE] = {OUTCOME_SIZE},
    [RST_VERDICT_NEW] = {OUTCOME_NEW, "no baseline; accept it with --update"},
    [RST_VERDICT_MISSING] = {OUTCOME_MISSING},
    [RST_VERDICT_ERROR] = {OUTCOME_ERROR},
};

typedef struct compare_job {
    compare_operands operands;
    bool json, silent;
    rst_baseline_desc rules; ///< Without the paths.
    report_page page;        ///< If the operands name one.
    atomic_size_t counts[OUTCOME_COUNT];
} compare_job;

static char *path_of(const compare_job *job, const char *argument, const char *name)
{
    return argument ? must(rsti_join_path(argument, job->operands.folders ? name : "")) : NULL;
}

// What the user names may be a pipe, but one that is merely found in a folder may never end. And
// below DIFF, a link or a subfolder may lead back to the inputs.
static bool check_found_files(const compare_job *job, const rst_baseline_desc *desc,
                              rst_baseline_result *result, rst_error *error)
{
    const char *const paths[] = {desc->file, desc->baseline, desc->difference};
    for (size_t i = 0; i < 3 && paths[i]; i++) {
        if (rsti_file_kind_of(paths[i]) != RSTI_FILE_PIPE) continue;
        result->culprit = paths[i];
        return rst_fail(error, RST_ERROR_IO, "a pipe, not a file");
    }
    return !desc->difference || !lies_among_inputs(&job->operands, desc->difference) ||
           rst_fail(error, RST_ERROR_ARGUMENT,
                    "the difference %.400s would lie inside a folder that is compared",
                    desc->difference);
}

static void judge(const compare_job *job, const rst_baseline_desc *desc, image_pair *pair,
                  rst_error *error)
{
    const bool found = job->operands.folders;
    if (found && rst_image_format_of_name(pair->name) != RST_IMAGE_PNG) {
        pair->outcome = OUTCOME_SKIPPED;
        pair->detail = "only PNG files are compared";
    } else {
        pair->result.verdict = RST_VERDICT_ERROR;
        if (!found || check_found_files(job, desc, &pair->result, error))
            rst_baseline_check(desc, &pair->result, error);
        pair->outcome = verdicts[pair->result.verdict].outcome;
        pair->detail = verdicts[pair->result.verdict].detail;
        if (!pair->detail) pair->detail = error->message;
    }
    pair->status = outcomes[pair->outcome].status;
}

static void print_json(FILE *out, const image_pair *pair)
{
    const rst_baseline_result *result = &pair->result;
    fputs("{\"expected\":", out);
    print_json_string(out, pair->expected);
    print_json_field(out, "actual", pair->actual);
    print_json_field(out, "status", pair->status);
    if (result->compared)
        fprintf(out, ",\"pixels\":%u,\"max_difference\":%d", result->difference.pixels,
                result->difference.max_difference);
    if (pair->outcome == OUTCOME_SIZE)
        fprintf(out, ",\"expected_size\":[%d,%d],\"actual_size\":[%d,%d]", result->expected.width,
                result->expected.height, result->actual.width, result->actual.height);
    if (pair->outcome == OUTCOME_ERROR) print_json_field(out, "message", pair->detail);
    fputs("}\n", out);
}

static void tell(compare_job *job, batch_task *task, const image_pair *pair)
{
    const outcome found = pair->outcome;
    const int status = outcomes[found].exit_status;
    job->counts[found]++;
    if (status)
        task_fail(task, status, pair->result.culprit, found == OUTCOME_ERROR ? pair->detail : NULL);
    if (job->operands.report && (status || found == OUTCOME_SKIPPED))
        report_add(&job->page, task->index, pair);

    if (job->json) {
        print_json(task->results, pair);
    } else if (!job->silent && found != OUTCOME_SAME && found != OUTCOME_ERROR) {
        fprintf(task->results, "%-10s ", pair->status);
        print_plain(task->results, pair->name);
        fprintf(task->results, ": %s\n", pair->detail);
    }
}

static void compare_pair(void *user, batch_task *task)
{
    compare_job *job = user;
    char *expected = path_of(job, job->operands.expected, task->name);
    char *actual = path_of(job, job->operands.actual, task->name);
    char *diff = path_of(job, job->operands.diff, task->name);
    rst_baseline_desc desc = job->rules;
    desc.baseline = expected;
    desc.file = actual;
    desc.difference = diff;
    desc.context = task->context;
    desc.keep_files = job->operands.report && gallery_has_room(&job->page.pictures, task->index);

    image_pair pair = {task->name, expected, actual};
    rst_error error;
    judge(job, &desc, &pair, &error);
    tell(job, task, &pair);
    rst_baseline_result_free(&pair.result);
    free(expected);
    free(actual);
    free(diff);
}

static char *summarise(const compare_job *job)
{
    text_buffer summary;
    text_buffer_open(&summary);
    const char *separator = "";
    for (outcome kind = 0; kind < OUTCOME_COUNT; kind++) {
        const size_t count = job->counts[kind];
        if (count == 0) continue;
        fprintf(summary.stream, "%s%zu %s", separator, count, outcomes[kind].counted);
        separator = ", ";
    }
    text_buffer_close(&summary);
    return summary.data;
}

static bool parse_tolerance(const char *text, void *value, rst_error *error)
{
    int32_t levels;
    if (!parse_int32(text, 0, UINT8_MAX, &levels, error)) return false;
    *(uint8_t *)value = (uint8_t)levels;
    return true;
}

static bool parse_allowance(const char *text, void *value, rst_error *error)
{
    rst_baseline_desc *rules = value;
    char *end;
    const double amount = strtod(text, &end);
    const bool percent = !strcmp(end, "%");
    int64_t count = 0;
    if (percent ? end != text && amount >= 0 && amount <= 100
                : parse_integer(text, 0, INT64_MAX, &count, NULL)) {
        rules->max_percent = percent ? amount : 0;
        rules->max_pixels = count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
        return true;
    }
    return rst_fail(error, RST_ERROR_ARGUMENT, "expected a count or a share, such as 20 or 0.1%%");
}

int compare_command(int count, char **arguments)
{
    compare_job job = {0};
    uint64_t report_limit = USUAL_REPORT_LIMIT;
    const option options[] = {
        {"tolerance", 0, "LEVELS", parse_tolerance, &job.rules.tolerance,
         "How far a channel may be off, from 0 (default) to 255"},
        {"max-pixels", 0, "N|P%", parse_allowance, &job.rules,
         "How many pixels may differ (default 0)"},
        {"update", 0, NULL, NULL, &job.rules.update,
         "Copy ACTUAL over failing or absent baselines"},
        {"report", 0, "FILE.html", parse_text, &job.operands.report,
         "Write a page that shows each failure"},
        {"report-limit", 0, "SIZE", parse_bytes, &report_limit,
         "Of the pictures in that page, which still lists every failure (default 25M)"},
        {"json", 0, NULL, NULL, &job.json, "Print a line of JSON for each pair"},
        {0}};
    command_line line = {
        .program = PROGRAM, .usage = usage, .examples = examples, .takes_operands = true};
    command_line_add(&line, "Options", options);
    command_line_parse(&line, count, arguments);
    read_operands(&job.operands, &line);
    job.silent = line.quiet;
    const bool folders = job.operands.folders;

    text_list listed = folders ? list_images(&job.operands, &line) : (text_list){0};
    const batch_desc pairs = {.names = folders ? listed.items : &line.operands[1],
                              .count = folders ? listed.count : 1,
                              .run = compare_pair,
                              .user = &job};
    report_open(&job.page, &job.operands, &job.rules, pairs.count, report_limit);
    int status = run_batch(&line, &pairs);

    char *summary = summarise(&job);
    if (!job.json && !job.silent) puts(summary);
    rst_error error;
    if (job.operands.report && !report_write(&job.page, summary, &error)) {
        print_diagnostic(PROGRAM, NULL, "error", error.message);
        status = EXIT_TROUBLE;
    }
    free(summary);
    report_close(&job.page);
    text_list_free(&listed);
    return status;
}
