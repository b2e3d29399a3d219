// Carries a change to a texture's texels down its chain of levels.
#include "texels.h"

#include <rastrum/context.h>

// A job takes a band of rows of one layer.
enum { BAND_HEIGHT = 32 };

typedef struct halving {
    const rsti_mipmap_kernel *kernel;
    const rsti_texels *texels;
    rsti_texel_box box;
    int32_t bands; // In each layer.
} halving;

static void halve_band(void *data, int32_t job)
{
    const halving *work = data;
    const rst_rect rect = work->box.rect;
    const int32_t top = job % work->bands * BAND_HEIGHT, left = rect.height - top;
    const rst_rect band = {rect.x, rect.y + top, rect.width,
                           left < BAND_HEIGHT ? left : BAND_HEIGHT};
    work->kernel->halve(work->texels, work->box.layer + job / work->bands, work->box.level, band);
}

// Turns a run of texels along an axis of `size` into the run of the next level that shows it. Texel
// i there lies over 2i and 2i + 1, and over 2i + 2 as well if the size is odd.
static void halve_run(int32_t *first, int32_t *count, int32_t size)
{
    const int32_t end = (*first + *count + 1) / 2, halved = rsti_level_size(size, 1);
    *first = *first ? (*first - size % 2) / 2 : 0;
    *count = (end < halved ? end : halved) - *first;
}

static rsti_texel_box halved_box(const rst_texture_info *info, rsti_texel_box box)
{
    halve_run(&box.rect.x, &box.rect.width, rsti_level_size(info->width, box.level));
    halve_run(&box.rect.y, &box.rect.height, rsti_level_size(info->height, box.level));
    if (info->volume) halve_run(&box.layer, &box.layer_count, rsti_layer_count(info, box.level));
    box.level++;
    return box;
}

void rsti_texels_propagate(rst_context *context, const rsti_texels *texels, rsti_texel_box changed)
{
    const rst_isa isa = context ? rst_context_describe(context)->isa : rst_isa_widest();
    halving work = {rsti_mipmap_kernels[isa - RST_ISA_BASELINE], texels, changed};
    rsti_texels_fill_borders(texels, changed);
    while (work.box.level + 1 < texels->info.levels) {
        work.box = halved_box(&texels->info, work.box);
        work.bands = (work.box.rect.height + BAND_HEIGHT - 1) / BAND_HEIGHT;
        rst_parallel_for(context, work.bands * work.box.layer_count, halve_band, &work);
        rsti_texels_fill_borders(texels, work.box);
    }
}
