// Every texel of the panorama counts toward every texel of a level, so a small sun leaves no noise.
// That is cheap for two reasons. Between two rows the lobe's weight depends only on how many
// columns lie between the texels, so a row is a plain convolution. And a lobe is smooth away from
// its axis, so it splits into bands, each summed on a grid just fine enough for it and then
// interpolated: multilevel summation (Skeel, Tezcan and Hardy, J. Comput. Chem. 23, 2002).
//
// The solid angle goes through the same sums as the light and divides it at the end, so even light
// stays even.
#include "convolve.h"

#include <rastrum/scalar.h>

#include <math.h>
#include <string.h>

// A grid leaves to the next finer one what lies within this many of its texels from the axis.
#define NEAR_TEXELS 2.0f

typedef struct grid {
    int32_t width, height;
    rst_vec4 *flux;                      ///< Each row has half of itself again on either side.
    rst_vec4 *sums[RSTI_BLURRED_LEVELS]; ///< Unless this is the level's own grid.
    float versines[RSTI_FINEST_GRID / 2 + RSTI_ROW_STEP]; ///< Of 0, 1, 2 ... texels' angle.
    float sines[RSTI_FINEST_GRID / 2];                    ///< Of each row's angle from the top.
} grid;

typedef struct work {
    rst_environment *environment;
    const rsti_environment_kernels *kernels;
    grid grids[RSTI_GRIDS];
    int32_t current;
} work;

static rst_vec4 *flux_row(const grid *g, int32_t y)
{
    return g->flux + (ptrdiff_t)y * 2 * g->width + g->width / 2;
}

static int32_t clamp_row(int32_t y, const grid *g)
{
    return y < 0 ? 0 : y < g->height ? y : g->height - 1;
}

static float versine(float angle)
{
    const float sine = rst_sin(angle / 2);
    return 2 * sine * sine;
}

// What bilinear filtering gives a quarter of the way from one texel to the next.
static rst_lane quarter_way(rst_lane from, rst_lane to)
{
    return from * 0.75f + to * 0.25f;
}

// Each fine texel shares its flux among the four nearest coarse ones, which keeps a sun in place.
static void restrict_flux(const work *w, const grid *fine, const grid *coarse)
{
    for (int32_t y = 0; y < coarse->height; y++) {
        rst_vec4 padded[RSTI_FINEST_GRID + 2] = {0}, *row = padded + 1;
        for (int32_t i = -1; i < 3; i++)
            w->kernels->add_row(row, flux_row(fine, clamp_row(2 * y + i, fine)), fine->width,
                                i == 0 || i == 1 ? 0.75f : 0.25f);
        row[-1] = row[fine->width - 1];
        row[fine->width] = row[0];
        for (ptrdiff_t x = 0; x < coarse->width; x++)
            rsti_texel_store(
                &flux_row(coarse, y)[x],
                quarter_way(rsti_texel_load(&row[2 * x]) + rsti_texel_load(&row[2 * x + 1]),
                            rsti_texel_load(&row[2 * x - 1]) + rsti_texel_load(&row[2 * x + 2])));
    }
}

static void wrap_flux(const grid *g)
{
    const size_t half = (size_t)g->width / 2;
    for (int32_t y = 0; y < g->height; y++) {
        rst_vec4 *row = flux_row(g, y);
        memcpy(row - half, row + half, half * sizeof *row);
        memcpy(row + 2 * half, row, half * sizeof *row);
    }
}

// Row `y` of the next finer grid, interpolated from the level's sums on this one.
static void prolong_sums(const grid *coarse, int32_t level, int32_t y, rst_vec4 *row)
{
    const int32_t width = coarse->width;
    const rst_vec4 *nearer = coarse->sums[level] + (ptrdiff_t)(y / 2) * width;
    const rst_vec4 *farther =
        coarse->sums[level] + (ptrdiff_t)clamp_row(y / 2 + (y % 2 ? 1 : -1), coarse) * width;
    rst_lane previous =
        quarter_way(rsti_texel_load(&nearer[width - 1]), rsti_texel_load(&farther[width - 1]));
    for (int32_t x = 0; x < width; x++) {
        const rst_lane here =
            quarter_way(rsti_texel_load(&nearer[x]), rsti_texel_load(&farther[x]));
        rsti_texel_store(&row[x > 0 ? 2 * x - 1 : 2 * width - 1], quarter_way(previous, here));
        rsti_texel_store(&row[(ptrdiff_t)2 * x], quarter_way(here, previous));
        previous = here;
    }
}

static rsti_band band_of(int32_t level, int32_t grid_index)
{
    const int32_t own = rsti_grid_of_level(level);
    const float texel = RST_TWO_PI / (float)(RSTI_COARSEST_GRID << grid_index);
    // Texels and their interpolation blur as well, by about half of one.
    const float alpha = 1 / (float)(1 << level), blur = RST_PI / (float)(RSTI_COARSEST_GRID << own);
    return (rsti_band){.alpha = level == 0 ? 1 : sqrtf(alpha * alpha - blur * blur / 2),
                       .inner = grid_index < own ? versine(NEAR_TEXELS * texel) : 0,
                       .outer = grid_index > 0 ? versine(NEAR_TEXELS * 2 * texel) : 0};
}

static void sum_row(void *data, int32_t y)
{
    const work *w = data;
    const grid *g = &w->grids[w->current];
    for (int32_t level = 0; level < RSTI_BLURRED_LEVELS; level++) {
        if (rsti_grid_of_level(level) < w->current) continue;
        rst_vec4 row[RSTI_FINEST_GRID];
        if (w->current > 0)
            prolong_sums(g - 1, level, y, row);
        else
            memset(row, 0, (size_t)g->width * sizeof *row);
        const rsti_band band = band_of(level, w->current);
        for (int32_t other = 0; other < g->height; other++)
            w->kernels->convolve_row(
                &band, &(rsti_row_pair){.source = flux_row(g, other),
                                        .sums = row,
                                        .width = g->width,
                                        .nearest = g->versines[other > y ? other - y : y - other],
                                        .spread = g->sines[y] * g->sines[other],
                                        .versines = g->versines});
        if (g->sums[level])
            memcpy(g->sums[level] + (ptrdiff_t)y * g->width, row, (size_t)g->width * sizeof *row);
        else
            w->kernels->pack_row(rsti_level_row(w->environment, level, y), row, g->width);
    }
}

// Returns the number of texels that the grids take. `memory` may be NULL, to learn that.
static size_t lay_out(work *w, rst_vec4 *memory)
{
    size_t used = 0;
    for (int32_t i = 0; i < RSTI_GRIDS; i++) {
        grid *g = &w->grids[i];
        g->width = RSTI_COARSEST_GRID << i;
        g->height = g->width / 2;
        const size_t texels = (size_t)g->width * (size_t)g->height;
        if (memory) g->flux = memory + used;
        used += 2 * texels;
        for (int32_t level = 0; level < RSTI_BLURRED_LEVELS; level++) {
            if (rsti_grid_of_level(level) <= i) continue;
            if (memory) g->sums[level] = memory + used;
            used += texels;
        }
    }
    return used;
}

static void fill_grid(work *w, int32_t index, const rst_vec4 *finest)
{
    grid *g = &w->grids[index];
    for (int32_t x = 0; x <= g->width / 2; x++)
        g->versines[x] = versine(RST_TWO_PI * (float)x / (float)g->width);
    for (int32_t y = 0; y < g->height; y++)
        g->sines[y] = rst_sin(rsti_row_angle(y, g->height));

    const size_t row_size = (size_t)g->width * sizeof *finest;
    if (index + 1 < RSTI_GRIDS)
        restrict_flux(w, g + 1, g);
    else
        for (int32_t y = 0; y < g->height; y++)
            memcpy(flux_row(g, y), finest + (ptrdiff_t)y * g->width, row_size);
    wrap_flux(g);
    for (int32_t y = 0; g->width == RSTI_CELLS_ACROSS && y < g->height; y++)
        for (int32_t x = 0; x < g->width; x++) {
            const rst_vec4 flux = flux_row(g, y)[x];
            w->environment->cells[y][x] =
                (rst_vec3){flux.x / flux.w, flux.y / flux.w, flux.z / flux.w};
        }
}

bool rsti_environment_convolve(rst_environment *environment, rst_context *context,
                               const rsti_environment_kernels *kernels, const rst_vec4 *flux,
                               rst_error *error)
{
    work w = {.environment = environment, .kernels = kernels};
    rst_vec4 *memory =
        rst_allocate(&environment->allocator, lay_out(&w, NULL), sizeof *memory, error);
    if (!memory) return false;
    lay_out(&w, memory);
    for (int32_t i = RSTI_GRIDS - 1; i >= 0; i--)
        fill_grid(&w, i, flux);
    for (w.current = 0; w.current < RSTI_GRIDS; w.current++)
        rst_parallel_for(context, w.grids[w.current].height, sum_row, &w);
    rst_free(&environment->allocator, memory);
    return true;
}
