#include "contact.h"

#include <rastrum/lane.h>

// The share of a floor's light that comes from below an elevation, given as its tangent.
RST_INLINE rst_lane light_below(rst_lane slope)
{
    return 1 - 1 / (1 + slope * slope);
}

// In each direction, all between the lowest and the highest thing seen counts as hidden.
RST_INLINE rst_lane hidden_toward(const rsti_contact_grid *grid, const rsti_contact_tap *taps,
                                  int32_t x, int32_t y)
{
    const rst_lane steepest = rst_lane_splat(1e6f);
    rst_lane low = steepest, high = rst_lane_splat(0);
    for (const rsti_contact_tap *tap = taps; tap < taps + RSTI_CONTACT_STEPS; tap++) {
        if ((uint32_t)(y + tap->y) >= RSTI_CONTACT_SIDE) break;
        const int32_t at = (y + tap->y) * RSTI_CONTACT_STRIDE + x + tap->x;
        const rst_lane bottom = rst_lane_load(grid->bottoms + at);
        low = rst_lane_min(low, rst_lane_select(bottom < 1, bottom * tap->nearness, steepest));
        high = rst_lane_max(high, rst_lane_load(grid->tops + at) * tap->nearness);
    }
    // On average an edge lies half a step outside the taps that meet the thing.
    return rst_lane_saturate(light_below(high * (grid->height * grid->half_step)) -
                             light_below(low * (grid->height / grid->half_step)));
}

static void look_around(void *data, int32_t y)
{
    const rsti_contact_grid *grid = data;
    for (int32_t x = 0; x < RSTI_CONTACT_SIDE; x += RST_LANES) {
        rst_lane sum = rst_lane_splat(0);
        for (int way = 0; way < RSTI_CONTACT_DIRECTIONS; way++)
            sum += hidden_toward(grid, grid->taps[y % RSTI_CONTACT_PATTERNS][way], x, y);
        rst_lane_store(grid->rough + (ptrdiff_t)y * RSTI_CONTACT_STRIDE + x,
                       sum * (1.0f / RSTI_CONTACT_DIRECTIONS));
    }
}

// The rows weigh all patterns alike. The result fades out toward a circle, which no eye can find.
static void smooth(void *data, int32_t y)
{
    static const float weights[] = {0.125f, 0.25f, 0.25f, 0.25f, 0.125f};
    const rsti_contact_grid *grid = data;
    const float middle = 0.5f * (RSTI_CONTACT_SIDE - 1), down = ((float)y - middle) / middle;
    for (int32_t x = 0; x < RSTI_CONTACT_SIDE; x += RST_LANES) {
        const int32_t at = y * RSTI_CONTACT_STRIDE + x;
        rst_lane sum = rst_lane_splat(0);
        for (int32_t row = -2; row <= 2; row++) {
            if ((uint32_t)(y + row) >= RSTI_CONTACT_SIDE) continue;
            const float *rough = grid->rough + at + (ptrdiff_t)row * RSTI_CONTACT_STRIDE;
            for (int32_t column = -2; column <= 2; column++)
                sum += rst_lane_load(rough + column) * (weights[row + 2] * weights[column + 2]);
        }
        const rst_lane across = (rst_lane_from_int(rst_lane_index() + x) - middle) / middle;
        const rst_lane fade =
            rst_lane_smooth_step(rst_lane_splat(0), rst_lane_splat(0.45f),
                                 1 - rst_lane_sqrt(across * across + down * down));
        rst_lane_store(grid->hidden + at, sum * fade);
    }
}

const rsti_contact_kernels RST_VARIANT(rsti_contact_code) = {look_around, smooth};
RST_VARIANT_TABLE(rsti_contact_kernels, rsti_contact_variants, rsti_contact_code);
