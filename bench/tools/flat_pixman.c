// Draws flat work through pixman, by the calls that have its fastest paths.
#include "flat.h"

#include <pixman.h>

static flat_work *work;
static pixman_image_t *target, *source, *mask;

static pixman_color_t widened(rst_color color)
{
    return (pixman_color_t){(uint16_t)(color.r * 257), (uint16_t)(color.g * 257),
                            (uint16_t)(color.b * 257), (uint16_t)(color.a * 257)};
}

static pixman_image_t *wrap(uint32_t *pixels, int width, int height)
{
    return pixman_image_create_bits(PIXMAN_a8r8g8b8, width, height, pixels, width * 4);
}

static void prepare(const char *name, uint32_t seed, rst_context *unused)
{
    (void)unused;
    work = flat_create(flat_find(name), seed);
    target = wrap(work->target, WIDTH, HEIGHT);
    if (work->job->kind == FLAT_COPY) source = wrap(work->photo, WIDTH, HEIGHT);
    if (work->job->kind == FLAT_OVER) source = wrap(work->discs, SHEET, SHEET);
    if (work->job->kind != FLAT_GLYPH) return;
    const pixman_color_t ink = widened(FLAT_INK);
    source = pixman_image_create_solid_fill(&ink);
    mask = pixman_image_create_bits(PIXMAN_a8, SHEET, SHEET, (void *)work->coverage, SHEET);
}

static void frame(void)
{
    const flat_job *job = work->job;
    if (job->kind != FLAT_COPY)
        pixman_fill(work->target, WIDTH, 32, 0, 0, WIDTH, HEIGHT, FLAT_CLEAR_WORD);
    for (const flat_item *item = work->items; item < work->items + job->count; item++) {
        if (source) {
            pixman_image_composite32(job->kind == FLAT_COPY ? PIXMAN_OP_SRC : PIXMAN_OP_OVER,
                                     source, mask, target, item->u, item->v, item->u, item->v,
                                     item->x, item->y, job->width, job->height);
        } else {
            const pixman_color_t color = widened(item->color);
            const pixman_box32_t box = {item->x, item->y, item->x + job->width,
                                        item->y + job->height};
            pixman_image_fill_boxes(PIXMAN_OP_OVER, target, &color, 1, &box);
        }
    }
}

const contestant flat_on_pixman = {prepare, frame, flat_picture};
