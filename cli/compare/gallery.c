#include "gallery.h"

#include "cli/common/text.h"

#include <rastrum/image_file.h>
#include <stdlib.h>
#include <string.h>

/// A thinner picture lies in a field of this shape, which leaves room to zoom into it.
enum { MAX_ASPECT_RATIO = 3 };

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

// Encoded afresh, since a browser would obey the gamma, profile and orientation that the comparison
// ignores. The page's script reads only this form, too.
static bool print_figure(FILE *page, const char *role, rst_bytes file)
{
    const rst_image image = file.data ? rst_png_decode(file, NULL) : (rst_image){0};
    const rst_bytes plain = image.pixels ? rst_png_encode(image, NULL) : (rst_bytes){0};
    rst_image_destroy(image);
    if (!plain.data) return false;
    fprintf(page,
            "<figure class=\"%s\"><figcaption>%s, %d&times;%d</figcaption><div class=\"frame\">"
            "<img alt=\"%s\" loading=\"lazy\" style=\"--width:%d;--height:%d\" "
            "src=\"data:image/png;base64,",
            role, role, image.width, image.height, role, image.width, image.height);
    print_base64(page, plain);
    fputs("\"></div></figure>\n", page);
    rst_bytes_free(plain);
    return true;
}

static int32_t larger(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

// NULL if there are none.
static char *make_figures(const rst_baseline_result *result)
{
    const rst_baseline_side expected = result->expected, actual = result->actual;
    text_buffer figures;
    text_buffer_open(&figures);
    int count = expected.width > 0 && print_figure(figures.stream, "expected", expected.file);
    count += actual.width > 0 && print_figure(figures.stream, "actual", actual.file);
    count += print_figure(figures.stream, "difference", result->difference_file);
    text_buffer_close(&figures);

    const int32_t width = larger(expected.width, actual.width);
    const int32_t height = larger(expected.height, actual.height);
    char *html =
        count == 0
            ? NULL
            : format_text("<div class=\"pictures\" style=\"--count:%d;--across:%d;--down:%d\">\n"
                          "%s</div>\n",
                          count, larger(width, height / MAX_ASPECT_RATIO),
                          larger(height, width / MAX_ASPECT_RATIO), figures.data);
    free(figures.data);
    return html;
}

void gallery_open(gallery *self, size_t pairs, uint64_t limit)
{
    *self = (gallery){PTHREAD_MUTEX_INITIALIZER, must(calloc(pairs, sizeof *self->figures)), pairs,
                      pairs, .limit = limit};
}

void gallery_close(gallery *self)
{
    for (size_t i = 0; i < self->count; i++)
        free(self->figures[i]);
    free(self->figures);
}

bool gallery_has_room(gallery *self, size_t pair)
{
    pthread_mutex_lock(&self->lock);
    const bool has_room = pair < self->end;
    pthread_mutex_unlock(&self->lock);
    return has_room;
}

static void drop_last(gallery *self)
{
    do
        self->end--;
    while (!self->figures[self->end]);
    self->size -= strlen(self->figures[self->end]);
    self->kept--;
    free(self->figures[self->end]);
    self->figures[self->end] = NULL;
}

void gallery_add(gallery *self, size_t pair, const rst_baseline_result *result)
{
    char *figures = gallery_has_room(self, pair) ? make_figures(result) : NULL;
    if (!figures) return;
    pthread_mutex_lock(&self->lock);
    if (pair < self->end) {
        self->figures[pair] = figures;
        self->size += strlen(figures);
        self->kept++;
        while (self->size > self->limit && self->kept > 1)
            drop_last(self);
    } else {
        free(figures);
    }
    pthread_mutex_unlock(&self->lock);
}
