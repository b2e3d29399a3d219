// Paints runs of dots, one word at a time.
#include "direct.h"

// Runs lie far apart, and may be too short for the processor to follow by itself.
static void prefetch_run(const rsti_entry *run)
{
    enum { MOST = 1024 };
    const ptrdiff_t size = run->corners[1] - run->corners[0];
    for (ptrdiff_t at = 0; at < size + RSTI_CACHE_LINE && at < MOST; at += RSTI_CACHE_LINE)
        rsti_prefetch((uintptr_t)run->corners[0] + (uintptr_t)at);
}

static void keep_nearest(const rsti_dot_pixel *dot, const rsti_dot_pixel *end, float *depths,
                         uint32_t *colors)
{
    // A dot that fails is written to the plane's padding, since a branch would mispredict.
    enum { SPARE = RSTI_TILE_BLOCKS * RST_LANES };
    for (; dot < end; dot++) {
        const rsti_dot_pixel pixel = *dot;
        const uint32_t passes = -(uint32_t)(pixel.depth <= depths[pixel.word]);
        const uint32_t word = SPARE ^ ((pixel.word ^ SPARE) & passes);
        depths[word] = pixel.depth;
        colors[word] = pixel.color;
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
