#include "operands.h"

#include "cli/common/text.h"
#include "io/file/file_system.h"
#include "io/file/path.h"
#include "io/image/compare/difference.h"
#include "report.h"

#include <rastrum/image_file.h>
#include <stdlib.h>
#include <string.h>

static bool lies_in(const char *folder, const char *path)
{
    char *outer = must(rsti_canonical_path(folder)), *inner = must(rsti_canonical_path(path));
    const bool inside = rsti_is_under(outer, inner) || rsti_is_same_file(folder, path);
    free(outer);
    free(inner);
    return inside;
}

bool lies_among_inputs(const compare_operands *operands, const char *path)
{
    return lies_in(operands->expected, path) || lies_in(operands->actual, path);
}

static void check_output(const compare_operands *operands, const char *output,
                         const command_line *line)
{
    if (!*output || !strcmp(output, "-"))
        command_line_fail(line, "the difference and the report need file names");
    if (rsti_is_same_place(output, operands->expected) ||
        rsti_is_same_place(output, operands->actual))
        command_line_fail(line, "%s is an input; it would be overwritten", output);
}

static void check_diff(const compare_operands *operands, const command_line *line)
{
    const char *diff = operands->diff;
    check_output(operands, diff, line);
    const rsti_file_kind kind = rsti_file_kind_of(diff);
    if (operands->folders) {
        if (lies_among_inputs(operands, diff))
            command_line_fail(line, "DIFF, %s, lies among the %s; put it outside both folders",
                              diff,
                              lies_in(operands->expected, diff) ? "baselines" : "actual images");
        if (kind == RSTI_FILE_REGULAR)
            command_line_fail(line, "DIFF, %s, must be a folder, like the other two", diff);
        return;
    }
    rst_error error;
    if (rst_image_format_of_name(diff) > RST_IMAGE_PNG)
        command_line_fail(line, "DIFF, %s, would hold a PNG; end it in .png", diff);
    // Even if the pair would pass: a glob of three files must not seem to have compared them all.
    if (!rsti_difference_may_replace(diff, &error))
        command_line_fail(line, "DIFF: %s", error.message);
}

static void check_report(const compare_operands *operands, const command_line *line)
{
    const char *report = operands->report;
    if (rst_image_format_of_name(report) != RST_IMAGE_UNKNOWN)
        command_line_fail(line, "--report writes HTML; end %s in .html", report);
    check_output(operands, report, line);
    rst_error error;
    if (!report_may_replace(report, &error)) command_line_fail(line, "%s", error.message);
    if (operands->diff && rsti_is_same_place(report, operands->diff) &&
        rsti_file_kind_of(report) != RSTI_FILE_DEVICE)
        command_line_fail(line, "%s is named both as DIFF and as the report", report);
}

// Each folder would list the other's images as its own, and --update would copy them ever deeper.
static void check_folders(const compare_operands *operands, const command_line *line)
{
    const char *expected = operands->expected, *actual = operands->actual;
    if (rsti_is_same_place(expected, actual))
        command_line_fail(line, "%s would be compared with itself", actual);
    const bool holds_baselines = lies_in(actual, expected);
    if (holds_baselines || lies_in(expected, actual))
        command_line_fail(line, "%s lies inside %s; keep the two folders apart",
                          holds_baselines ? expected : actual, holds_baselines ? actual : expected);
}

void read_operands(compare_operands *operands, const command_line *line)
{
    if (line->operand_count < 2 || line->operand_count > 3 || !*line->operands[0])
        command_line_fail(line,
                          "give EXPECTED, ACTUAL and perhaps DIFF; see rastrum compare --help");
    const char *expected = operands->expected = line->operands[0];
    const char *actual = operands->actual = line->operands[1];
    operands->diff = line->operand_count == 3 ? line->operands[2] : NULL;
    const rsti_file_kind baseline = rsti_file_kind_of(expected), image = rsti_file_kind_of(actual);
    if (image == RSTI_FILE_ABSENT) command_line_fail(line, "no such file or folder: %s", actual);
    operands->folders = image == RSTI_FILE_FOLDER;
    if (baseline != RSTI_FILE_ABSENT && (baseline == RSTI_FILE_FOLDER) != operands->folders)
        command_line_fail(line, "cannot compare a folder with a file: %s and %s", expected, actual);
    if (!strcmp(expected, "-")) command_line_fail(line, "the baseline needs a file name");
    if (operands->folders) check_folders(operands, line);
    if (operands->report) check_report(operands, line);
    if (operands->diff) check_diff(operands, line);
}

typedef struct listing {
    const command_line *line;
    const char *forbidden[2]; ///< The other input and DIFF, which may be NULL.
    text_list *names;
} listing;

typedef struct visit {
    const listing *job;
    const char *path, *relative;
    const struct visit *parent;
} visit;

// A symbolic link may lead back to a folder that is being listed.
static bool is_being_listed(const char *path, const visit *folder)
{
    return folder &&
           (rsti_is_same_file(path, folder->path) || is_being_listed(path, folder->parent));
}

static void list_folder(visit folder);

static bool list_entry(void *user, const char *name)
{
    const visit *folder = user;
    char *path = must(rsti_join_path(folder->path, name));
    char *relative = must(rsti_join_path(folder->relative, name));
    if (rsti_file_kind_of(path) != RSTI_FILE_FOLDER) {
        if (rst_image_format_of_name(name) != RST_IMAGE_UNKNOWN)
            text_list_add(folder->job->names, relative);
    } else if (!is_being_listed(path, folder)) {
        list_folder((visit){folder->job, path, relative, folder});
    }
    free(path);
    free(relative);
    return true;
}

static void list_folder(visit folder)
{
    const listing *job = folder.job;
    for (size_t i = 0; i < 2; i++)
        if (job->forbidden[i] && rsti_is_same_file(folder.path, job->forbidden[i]))
            command_line_fail(job->line, "%s leads to %s; keep the folders apart", folder.path,
                              job->forbidden[i]);
    rst_error error;
    if (!rsti_list_folder(folder.path, list_entry, &folder, &error))
        command_line_fail(job->line, "%s", error.message);
}

text_list list_images(const compare_operands *operands, const command_line *line)
{
    text_list names = {0};
    const char *expected = operands->expected, *actual = operands->actual;
    list_folder((visit){&(listing){line, {expected, operands->diff}, &names}, actual, ""});
    if (rsti_file_kind_of(expected) != RSTI_FILE_ABSENT)
        list_folder((visit){&(listing){line, {actual, operands->diff}, &names}, expected, ""});
    sort_text_list(&names);

    size_t kept = 0, comparable = 0;
    for (size_t i = 0; i < names.count; i++) {
        comparable += rst_image_format_of_name(names.items[i]) == RST_IMAGE_PNG;
        if (kept == 0 || strcmp(names.items[i], names.items[kept - 1]) != 0)
            names.items[kept++] = names.items[i];
        else
            free(names.items[i]);
    }
    names.count = kept;
    if (comparable == 0 && kept > 0)
        command_line_fail(line, "no PNG files in %s or %s; images such as %s are not compared",
                          expected, actual, names.items[0]);
    if (comparable == 0) command_line_fail(line, "no PNG files in %s or %s", expected, actual);
    return names;
}
