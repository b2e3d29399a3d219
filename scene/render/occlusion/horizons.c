// Finds how high the horizon stands around each cell. All cells of a row look at the same offsets,
// so a tap is a plain load. Lengths are in cells, at the distance of the cell in hand.
#include "nearby.h"
#include "raster/pixels.h"

#include <stdlib.h>

RST_INLINE float *row_of(const rsti_nearby *nearby, float *plane, int32_t y)
{
    return plane + (ptrdiff_t)y * nearby->stride;
}

// The cap keeps a glint, which only the camera sees, from lighting its neighbours.
static void separate_light(const rsti_nearby *nearby, int32_t y)
{
    const rst_vec4 *row = rst_image_row(nearby->picture, y);
    for (int32_t x = 0; x < nearby->camera.width; x += RST_LANES) {
        rst_lane channels[4];
        rst_lane4_store(channels, rsti_quads_to_lanes(row + x));
        for (int c = 0; c < 3; c++)
            rst_lane_store(row_of(nearby, nearby->light[c], y) + x,
                           rst_lane_clamp(channels[c], 0, nearby->brightest));
    }
}

static void find_distances(const rsti_sweep *sweep, int32_t y)
{
    const rsti_nearby *nearby = sweep->nearby;
    float *row = row_of(nearby, nearby->distances, y);
    const rst_lane empty = rst_lane_splat(RSTI_EMPTY_DISTANCE);
    for (int32_t x = nearby->camera.width; x < nearby->stride; x++)
        row[x] = 0;
    for (int32_t x = 0; x < nearby->stride; x += RST_LANES) {
        const rst_lane depth = rst_lane_load(row + x);
        const rst_lane distance = nearby->camera.perspective
                                      ? nearby->depth_offset / (depth + nearby->depth_slope)
                                      : (nearby->depth_offset - depth) / nearby->depth_slope;
        rst_lane_store(row + x, rst_lane_select(depth > 0, distance, empty));
    }
    if (nearby->picture.pixels) separate_light(nearby, y);
}

typedef struct cells {
    const float *place;
    rst_lane distance, per_distance; ///< The latter turns a change of distance into cells.
    rst_lane2 slant;                 ///< How far its ray moves right and down, for each cell away.
    float spread;                    ///< How much more slanted the next cell's is.
} cells;

RST_INLINE cells cells_at(const rsti_nearby *nearby, int32_t x, int32_t y)
{
    cells c = {row_of(nearby, nearby->distances, y) + x};
    c.distance = rst_lane_load(c.place);
    c.per_distance =
        1 / (nearby->cell * (nearby->camera.perspective ? c.distance : rst_lane_splat(1)));
    c.spread = nearby->camera.perspective ? nearby->cell : 0;
    c.slant = (rst_lane2){(rst_lane_from_int(rst_lane_index() + x) + nearby->corner.x) * c.spread,
                          rst_lane_splat(((float)y - nearby->corner.y) * c.spread)};
    return c;
}

// The limit keeps squares finite.
RST_INLINE rst_lane farther_by(const rsti_nearby *nearby, const cells *c, rst_point offset)
{
    const rst_lane there =
        rst_lane_load(c->place + (ptrdiff_t)offset.y * nearby->stride + offset.x);
    return rst_lane_clamp((there - c->distance) * c->per_distance, -1e6f, 1e6f);
}

// To the surface seen at that offset: right, down and away.
RST_INLINE rst_lane3 way_to(const cells *c, rst_point offset, rst_lane farther)
{
    const float x = (float)offset.x, y = (float)offset.y;
    return (rst_lane3){x + farther * (c->slant.x + x * c->spread),
                       y + farther * (c->slant.y + y * c->spread), farther};
}

// Through the neighbour on whichever side is more likely the same surface.
RST_INLINE rst_lane3 tangent_along(const rsti_nearby *nearby, const cells *c, rst_point offset)
{
    const rst_lane ahead = farther_by(nearby, c, offset);
    const rst_lane behind = -farther_by(nearby, c, (rst_point){-offset.x, -offset.y});
    return way_to(c, offset,
                  rst_lane_select(rst_lane_abs(ahead) < rst_lane_abs(behind), ahead, behind));
}

// Below a horizon at elevation e lies sin^2 e of a slice's light, weighted by the cosine. A surface
// fades out toward twice the reach, since light may pass behind it.
RST_INLINE void look_around(const rsti_nearby *nearby, const cells *c, int32_t y, bool with_light)
{
    const rst_lane3 normal = rst_lane3_normalize(rst_lane3_cross(
        tangent_along(nearby, c, (rst_point){0, 1}), tangent_along(nearby, c, (rst_point){1, 0})));
    const float fade = 1 / (4 * nearby->reach * nearby->reach);
    const ptrdiff_t here = c->place - nearby->distances;
    rst_lane sums[RSTI_NEARBY_PLANES] = {{0}};
    for (int32_t way = 0; way < nearby->directions; way++) {
        const rst_point *tap = nearby->taps[y % RSTI_HORIZON_PATTERNS] + way * nearby->steps;
        rst_lane highest = {0};
        for (const rst_point *end = tap + nearby->steps; tap < end; tap++) {
            if (y + tap->y < 0 || y + tap->y >= nearby->camera.height) break;
            const rst_lane3 to = way_to(c, *tap, farther_by(nearby, c, *tap));
            const rst_lane rise = rst_lane_max(rst_lane3_dot(to, normal), rst_lane_splat(0));
            const rst_lane inverse = 1 / rst_lane3_dot(to, to);
            const rst_lane height = rise * rise * rst_lane_min(inverse, 2 * (inverse - fade));
            // What raises the horizon is what is seen between the old one and the new.
            const ptrdiff_t there = here + (ptrdiff_t)tap->y * nearby->stride + tap->x;
            for (int k = 0; k < (with_light ? 3 : 0); k++)
                sums[RSTI_HIDING_LIGHT + k] += rst_lane_keep(
                    height > highest, (height - highest) * rst_lane_load(nearby->light[k] + there));
            highest = rst_lane_max(height, highest);
        }
        sums[RSTI_HIDDEN] += highest;
    }
    for (int k = 0; k < (with_light ? RSTI_NEARBY_PLANES : 1); k++)
        rst_lane_store(nearby->rough[k] + here, sums[k] / (float)nearby->directions);
}

static void find_horizons(const rsti_sweep *sweep, int32_t y)
{
    const rsti_nearby *nearby = sweep->nearby;
    for (int32_t x = 0; x < nearby->camera.width; x += RST_LANES) {
        const cells c = cells_at(nearby, x, y);
        if (!rst_mask_any(c.distance < RSTI_EMPTY_DISTANCE)) continue;
        if (nearby->picture.pixels)
            look_around(nearby, &c, y, true);
        else
            look_around(nearby, &c, y, false);
    }
}

// Five taps with halved ends span one turn of the patterns. Only those on the same surface count.
RST_INLINE void smooth_cells(const rsti_sweep *sweep, const cells *c, int32_t y,
                             int32_t plane_count)
{
    const rsti_nearby *nearby = sweep->nearby;
    const ptrdiff_t here = c->place - nearby->distances;
    const int32_t across = plane_count > 1 ? 2 : 1;
    rst_lane sums[RSTI_NEARBY_PLANES] = {{0}}, total = {0};
    for (int32_t down = -2; down <= 2; down++) {
        for (int32_t right = -across; right <= across; right++) {
            const rst_point tap = {right * sweep->spacing, down * sweep->spacing};
            if (y + tap.y < 0 || y + tap.y >= nearby->camera.height) break;
            const float weight = (abs(down) == 2 ? 0.5f : 1) * (abs(right) == 2 ? 0.5f : 1);
            const rst_mask same = rst_lane_abs(farther_by(nearby, c, tap)) <
                                  (float)(2 + 3 * (abs(tap.x) + abs(tap.y)));
            const ptrdiff_t there = here + (ptrdiff_t)tap.y * nearby->stride + tap.x;
            for (int32_t k = 0; k < plane_count; k++)
                sums[k] += weight * rst_lane_keep(same, rst_lane_load(sweep->from[k] + there));
            total += rst_lane_keep(same, rst_lane_splat(weight));
        }
    }
    for (int32_t k = 0; k < plane_count; k++)
        rst_lane_store(sweep->to[k] + here, sums[k] / total);
}

// Empty cells are left without a value.
static void smooth(const rsti_sweep *sweep, int32_t y)
{
    for (int32_t x = 0; x < sweep->nearby->camera.width; x += RST_LANES) {
        const cells c = cells_at(sweep->nearby, x, y);
        if (!rst_mask_any(c.distance < RSTI_EMPTY_DISTANCE)) continue;
        if (sweep->nearby->picture.pixels)
            smooth_cells(sweep, &c, y, RSTI_NEARBY_PLANES);
        else
            smooth_cells(sweep, &c, y, 1);
    }
}

const rsti_horizon_kernels RST_VARIANT(rsti_horizon_kernels) = {find_distances, find_horizons,
                                                                smooth};
RST_VARIANT_TABLE(rsti_horizon_kernels, rsti_horizon_variants, rsti_horizon_kernels);
