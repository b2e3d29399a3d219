// Paints runs of dots, one word at a time.
#include "direct.h"

enum { AHEAD = 1024 }; // Bytes.

// Runs lie far apart, and may be too short for the processor to follow by itself.
static void prefetch_run(const rsti_entry *run)
{
    const ptrdiff_t size = run->corners[1] - run->corners[0];
    for (ptrdiff_t at = 0; at < size + RSTI_CACHE_LINE && at < AHEAD; at += RSTI_CACHE_LINE)
        rsti_prefetch((uintptr_t)run->corners[0] + (uintptr_t)at);
}

static void keep_nearest(const rsti_dot_pixel *dot, const rsti_dot_pixel *end, float *depths,
                         uint32_t *colors)
{
    // A branch on the test would mispredict.
    for (; dot < end; dot++) {
        const rsti_dot_pixel pixel = *dot;
        rsti_prefetch((uintptr_t)dot + AHEAD);
        uint32_t *depth = (uint32_t *)&depths[pixel.word], *color = &colors[pixel.word], bits;
        memcpy(&bits, &dot->depth, sizeof bits);
        const uint32_t passes = -(uint32_t)(pixel.depth <= depths[pixel.word]);
        *depth ^= (*depth ^ bits) & passes;
        *color ^= (*color ^ pixel.color) & passes;
    }
}

void rsti_dots_paint(rsti_tile *tile)
{
    enum { RUNS_AHEAD = 4 };
    _Static_assert(RUNS_AHEAD <= RST_LANES, "the last entry is repeated that far");
    const rsti_entry *runs = tile->entries.items;
    uint32_t *colors = (uint32_t *)rsti_color_blocks(tile);
    for (uint32_t i = 0; i < tile->entries.count; i++) {
        prefetch_run(&runs[i + RUNS_AHEAD]);
        const rsti_pipeline *pipeline = runs[i].source->uniforms;
        const rsti_dot_pixel *dot = (const rsti_dot_pixel *)runs[i].corners[0],
                             *end = (const rsti_dot_pixel *)runs[i].corners[1];
        rsti_attachments_need(tile, pipeline->attachments);
        if (pipeline->writes_depth)
            keep_nearest(dot, end, (float *)tile->planes[RSTI_DEPTH][0], colors);
        else
            for (; dot < end; dot++)
                colors[dot->word] = dot->color;
    }
}
