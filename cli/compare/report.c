#include "report.h"

#include "cli/common/escape.h"
#include "cli/common/text.h"
#include "io/file/file_system.h"
#include "report_head.h"

#include <rastrum/image_file.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/// Pictures narrower than this are magnified by the page, and keep their pixels sharp.
enum { SMALL_WIDTH = 256 };

static void print_base64(FILE *stream, rst_bytes bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *data = bytes.data;
    flockfile(stream);
    for (size_t at = 0; at < bytes.size; at += 3) {
        const size_t count = bytes.size - at < 3 ? bytes.size - at : 3;
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)data[at + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            putc_unlocked(i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=', stream);
    }
    funlockfile(stream);
}

static void print_figure(FILE *page, const char *role, rst_baseline_side image, rst_bytes file)
{
    if (image.width == 0 || !file.data) return;
    fprintf(page,
            "<figure class=\"%s\"><figcaption>%s</figcaption>"
            "<img alt=\"%s\" title=\"%dx%d\"%s src=\"data:image/png;base64,",
            role, role, role, image.width, image.height,
            image.width < SMALL_WIDTH ? " class=\"small\"" : "");
    print_base64(page, file);
    fputs("\"></figure>\n", page);
}

char *report_section(const image_pair *pair)
{
    const rst_baseline_result *result = &pair->result;
    text_buffer section;
    text_buffer_open(&section);
    FILE *page = section.stream;
    fputs("<section><h2>", page);
    print_html(page, pair->name);
    fprintf(page, "</h2>\n<p><span class=\"verdict %s\">%s</span> ", pair->status, pair->status);
    if (result->culprit) {
        print_html(page, result->culprit);
        fputs(": ", page);
    }
    print_html(page, pair->detail);
    fprintf(page, "</p>\n<div class=\"pictures%s\">\n", result->compared ? " comparable" : "");
    print_figure(page, "expected", result->expected, result->expected.file);
    print_figure(page, "actual", result->actual, result->actual.file);
    print_figure(page, "difference", result->actual, result->difference_file);
    if (result->compared)
        fputs("<input class=\"divider\" type=\"range\" step=\"any\" aria-label=\"Divider\">\n",
              page);
    fputs("</div></section>\n", page);
    text_buffer_close(&section);
    return section.data;
}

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

bool report_write(const char *path, const char *summary, char *const *sections, size_t count,
                  rst_error *error)
{
    static const char views[] =
        "<nav><label><input type=\"radio\" name=\"view\" value=\"\" autocomplete=\"off\" checked>"
        " Side by side</label>\n"
        "<label><input type=\"radio\" name=\"view\" value=\"slider\" autocomplete=\"off\">"
        " Slider</label></nav>\n";
    text_buffer page;
    text_buffer_open(&page);
    fwrite(report_head, 1, sizeof report_head, page.stream);
    fprintf(page.stream, "<h1>%s</h1>\n", summary);
    bool first = true;
    for (size_t i = 0; i < count; i++) {
        if (!sections[i]) continue;
        if (first) fputs(views, page.stream);
        fputs(sections[i], page.stream);
        first = false;
    }
    text_buffer_close(&page);
    const bool written = rsti_make_parent_folders(path, error) &&
                         rsti_file_write_promptly(path, (rst_bytes){page.data, page.size}, error);
    free(page.data);
    return written;
}
