#include "flat.h"

#include <stdlib.h>
#include <string.h>

const flat_job flat_jobs[] = {
    {"background", "One opaque copy of the whole picture", FLAT_COPY, 1, WIDTH, HEIGHT},
    {"tilemap", "8,040 opaque tiles of 16x16", FLAT_COPY, 8040, 16, 16},
    {"sprites_32", "20,000 blended sprites of 32x32", FLAT_OVER, 20000, 32, 32},
    {"sprites_128", "2,000 of 128x128", FLAT_OVER, 2000, 128, 128},
    {"glyphs", "20,000 tinted glyphs of 8x14", FLAT_GLYPH, 20000, 8, 14},
    {"buttons", "20,000 opaque fills of 60x24", FLAT_FILL, 20000, 60, 24},
    {"buttons_alpha", "The same, blended", FLAT_FILL_OVER, 20000, 60, 24},
    {"panels", "50 opaque fills of 600x500", FLAT_FILL, 50, 600, 500},
    {"panels_alpha", "The same, blended", FLAT_FILL_OVER, 50, 600, 500},
    {0}};

static flat_work work;

const flat_job *flat_find(const char *name)
{
    for (const flat_job *job = flat_jobs; job->name; job++)
        if (strcmp(job->name, name) == 0) return job;
    return NULL;
}

static void paint_sources(void)
{
    for (int32_t i = 0; i < WIDTH * HEIGHT; i++)
        work.photo[i] = 0xFF000000u | (uint32_t)rand();
    for (uint32_t y = 0; y < SHEET; y++) {
        for (uint32_t x = 0; x < SHEET; x++) {
            const float radius = hypotf((float)(x % 64) - 31.5f, (float)(y % 64) - 31.5f);
            const uint32_t alpha = (uint32_t)(255 * fminf(fmaxf((29 - radius) / 3, 0), 1));
            work.discs[y * SHEET + x] =
                alpha << 24 | alpha * x / SHEET << 16 | alpha * y / SHEET << 8 | alpha / 2;
            work.coverage[y * SHEET + x] = rand() % 3 ? 0 : (uint8_t)rand();
        }
    }
}

static flat_item place_item(const flat_job *job, int32_t index)
{
    const int32_t source = job->kind == FLAT_OVER || job->kind == FLAT_GLYPH ? SHEET : 1024;
    const uint8_t alpha = job->kind == FLAT_FILL ? 255 : 160;
    flat_item item = {.color.a = alpha};
    item.x = rand() % (WIDTH - job->width + 1);
    item.y = rand() % (HEIGHT - job->height + 1);
    if (job->count > 1) {
        item.u = rand() % (source / job->width) * job->width;
        item.v = rand() % (source / job->height) * job->height;
    }
    (void)rand(); // Skipped, as in the definition of these workloads, where it is an angle.
    item.color.r = (uint8_t)(rand() % alpha);
    item.color.g = (uint8_t)(rand() % alpha);
    item.color.b = (uint8_t)(rand() % alpha);
    if (job->kind == FLAT_COPY) item.x = index % 120 * 16, item.y = index / 120 * 16;
    if (job->kind == FLAT_GLYPH)
        item = (flat_item){index % 260 * 7, index / 260 * 14, item.u, item.v, FLAT_INK};
    return item;
}

flat_work *flat_create(const flat_job *job, uint32_t seed)
{
    paint_sources();
    srand(seed);
    work.job = job;
    for (int32_t i = 0; i < job->count; i++)
        work.items[i] = place_item(job, i);
    // Tiles leave the last rows uncovered.
    for (int32_t i = 0; i < WIDTH * HEIGHT; i++)
        work.target[i] = FLAT_CLEAR_WORD;
    return &work;
}

rst_image flat_picture(void)
{
    return (rst_image){work.target, WIDTH, HEIGHT, 0, RST_BGRA8};
}
