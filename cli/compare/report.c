#include "report.h"

#include "cli/common/escape.h"
#include "cli/common/text.h"
#include "io/file/file_system.h"
#include "report_parts.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/// What the page says of one pair. All zeros for one that passed.
typedef struct report_entry {
    outcome outcome;
    const char *status;
    char *name, *detail, *expected, *actual;
    bool compared, has_pictures;
} report_entry;

bool report_may_replace(const char *path, rst_error *error)
{
    char buffer[256] = "";
    rst_bytes start;
    if (!rsti_file_peek(path, buffer, sizeof buffer - 1, &start, error)) return false;
    const char *text = buffer + strspn(buffer, "\xEF\xBB\xBF \t\r\n");
    return start.size == 0 || !strncasecmp(text, "<!doctype html", 14) ||
           !strncasecmp(text, "<html", 5) ||
           rst_fail(
               error, RST_ERROR_ARGUMENT,
               "--report writes HTML, and %.400s holds something else; it would be overwritten",
               path);
}

void report_open(report_page *self, const compare_operands *operands,
                 const rst_baseline_desc *rules, size_t pairs, uint64_t limit)
{
    *self = (report_page){operands, rules, must(calloc(pairs, sizeof *self->entries))};
    gallery_open(&self->pictures, pairs, limit);
}

void report_close(report_page *self)
{
    for (size_t i = 0; i < self->pictures.count; i++) {
        free(self->entries[i].name);
        free(self->entries[i].detail);
        free(self->entries[i].expected);
        free(self->entries[i].actual);
    }
    free(self->entries);
    gallery_close(&self->pictures);
}

void report_add(report_page *self, size_t index, const image_pair *pair)
{
    const rst_baseline_result *result = &pair->result;
    const char *culprit = result->culprit;
    self->entries[index] = (report_entry){
        .outcome = pair->outcome,
        .status = pair->status,
        .name = must(strdup(pair->name)),
        .detail = format_text("%s%s%s", culprit ? culprit : "", culprit ? ": " : "", pair->detail),
        .expected = must(strdup(pair->expected)),
        .actual = must(strdup(pair->actual)),
        .compared = result->compared,
        .has_pictures = result->expected.width > 0 || result->actual.width > 0};
    gallery_add(&self->pictures, index, result);
}

// ---- Commands ---------------------------------------------------------------------------------

// `paths` ends with NULL. None of them can pass for an option.
static void print_command(FILE *page, const char *purpose, const char *program,
                          const char *const *paths, const char *options)
{
    text_buffer command;
    text_buffer_open(&command);
    fputs(program, command.stream);
    for (; *paths; paths++) {
        fputs(**paths == '-' ? " ./" : " ", command.stream);
        print_shell_word(command.stream, *paths);
    }
    fputs(options, command.stream);
    text_buffer_close(&command);
    fprintf(page, "<p class=\"command\">%s <code>", purpose);
    print_html(page, command.data);
    fputs("</code></p>\n", page);
    free(command.data);
}

// With this comparison's allowances, so that a baseline that passed stays as it is.
static void print_comparison(const report_page *self, FILE *page, const char *purpose,
                             const char *expected, const char *actual, const char *action)
{
    const rst_baseline_desc *rules = self->rules;
    text_buffer options;
    text_buffer_open(&options);
    if (rules->tolerance > 0) fprintf(options.stream, " --tolerance %d", rules->tolerance);
    if (rules->max_pixels > 0) fprintf(options.stream, " --max-pixels %u", rules->max_pixels);
    if (rules->max_percent > 0)
        fprintf(options.stream, " --max-pixels %.15g%%", rules->max_percent);
    fprintf(options.stream, " %s", action);
    text_buffer_close(&options);
    print_command(page, purpose, "rastrum compare", (const char *const[]){expected, actual, NULL},
                  options.data);
    free(options.data);
}

static bool can_be_accepted(const report_entry *entry)
{
    return entry->outcome == OUTCOME_DIFFERENT || entry->outcome == OUTCOME_SIZE ||
           entry->outcome == OUTCOME_NEW;
}

// ---- The page ---------------------------------------------------------------------------------

static void print_verdict(FILE *page, const report_entry *entry)
{
    fprintf(page, "<span class=\"verdict %s\">%s</span> ", entry->status, entry->status);
}

static void print_section(const report_page *self, FILE *page, size_t index)
{
    const report_entry *entry = &self->entries[index];
    const char *figures = self->pictures.figures[index];
    fprintf(page, "<section id=\"pair-%zu\"%s><h2>", index,
            entry->compared ? " class=\"comparable\"" : "");
    print_html(page, entry->name);
    fputs("</h2>\n<p>", page);
    print_verdict(page, entry);
    print_html(page, entry->detail);
    fputs("</p>\n", page);
    if (figures) fputs(figures, page);
    if (!figures && entry->has_pictures && entry->outcome != OUTCOME_MISSING)
        print_comparison(self, page, "To see its pictures:", entry->expected, entry->actual,
                         "--report pair.html");
    if (can_be_accepted(entry))
        print_comparison(self, page, "To accept it:", entry->expected, entry->actual, "--update");
    if (entry->outcome == OUTCOME_MISSING)
        print_command(page, "To retire its baseline:", "rm",
                      (const char *const[]){entry->expected, NULL}, "");
    fputs("</section>\n", page);
}

static void print_list(const report_page *self, FILE *page)
{
    fputs("<p><input id=\"filter\" type=\"search\" placeholder=\"Filter by name or result\" "
          "aria-label=\"Filter\" autocomplete=\"off\"> <output id=\"shown\"></output></p>\n"
          "<ol id=\"list\">\n",
          page);
    for (size_t i = 0; i < self->pictures.count; i++) {
        const report_entry *entry = &self->entries[i];
        if (!entry->name) continue;
        fputs("<li>", page);
        print_verdict(page, entry);
        fprintf(page, "<a href=\"#pair-%zu\" dir=\"ltr\">", i);
        print_html(page, entry->name);
        fputs("</a> <span class=\"detail\">", page);
        print_html(page, entry->detail);
        fputs("</span></li>\n", page);
    }
    fputs("</ol>\n", page);
}

typedef struct tally {
    size_t listed, skipped, acceptable, missing, left_out;
} tally;

static tally count_entries(const report_page *self)
{
    tally counts = {0};
    for (size_t i = 0; i < self->pictures.count; i++) {
        const report_entry *entry = &self->entries[i];
        counts.listed += entry->name != NULL;
        counts.skipped += entry->outcome == OUTCOME_SKIPPED;
        counts.acceptable += can_be_accepted(entry);
        counts.missing += entry->outcome == OUTCOME_MISSING;
        counts.left_out += entry->has_pictures && !self->pictures.figures[i];
    }
    return counts;
}

static void print_opening(const report_page *self, FILE *page, const char *summary, tally counts)
{
    static const char views[] =
        "<nav><label><input type=\"radio\" name=\"view\" value=\"\" autocomplete=\"off\" checked>"
        " Side by side</label>\n"
        "<label><input type=\"radio\" name=\"view\" value=\"slider\" autocomplete=\"off\">"
        " Slider</label></nav>";
    char *title = format_text("%zu of %zu failed", counts.listed - counts.skipped,
                              self->pictures.count - counts.skipped);
    fwrite(report_html, 1, sizeof report_html, page);
    fprintf(page, "<title>%s</title>\n<style>\n", title);
    fwrite(report_css, 1, sizeof report_css, page);
    fprintf(page, "</style>\n<body>\n<header><h1><a href=\"#\">%s</a></h1>\n%s</header>\n", title,
            self->pictures.kept > 0 ? views : "");
    free(title);
    fprintf(page, "<p id=\"summary\">%s</p>\n", summary);
    if (counts.listed > 0) print_list(self, page);
    if (counts.left_out > 0)
        fprintf(page,
                "<p id=\"limit\">To keep this page small, %zu of these have no pictures here. A "
                "larger <code>--report-limit</code> takes in more.</p>\n",
                counts.left_out);
    if (counts.acceptable == 0 || !self->operands->folders) return;
    print_comparison(self, page,
                     "To accept all changed and new pictures:", self->operands->expected,
                     self->operands->actual, "--update");
    fprintf(page, "<p>Run commands in the folder where the comparison ran.%s</p>\n",
            counts.missing > 0 ? " This one leaves the baselines of missing pictures." : "");
}

bool report_write(const report_page *self, const char *summary, rst_error *error)
{
    text_buffer page;
    text_buffer_open(&page);
    print_opening(self, page.stream, summary, count_entries(self));
    for (size_t i = 0; i < self->pictures.count; i++)
        if (self->entries[i].name) print_section(self, page.stream, i);
    fputs("<script>\n", page.stream);
    fwrite(report_js, 1, sizeof report_js, page.stream);
    fputs("</script>\n", page.stream);
    text_buffer_close(&page);
    const char *path = self->operands->report;
    const bool written = rsti_make_parent_folders(path, error) &&
                         rsti_file_write_promptly(path, (rst_bytes){page.data, page.size}, error);
    free(page.data);
    return written;
}
