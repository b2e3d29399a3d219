// Fills the table from which pixels are interpolated, a vector of primitives at a time.
#include "primitive.h"

RST_INLINE void put(rsti_gradients *table, uint32_t row, uint32_t column, rst_lane value)
{
    // Given rows[row], GCC 14 merges two rows' addresses, and warns of an overflow of the first.
    const size_t offset = row * sizeof table->rows[0] + column * sizeof(float);
    rst_lane_int_store((char *)table + offsetof(rsti_gradients, rows) + offset,
                       (rst_lane_int)value);
}

RST_INLINE void put_pair(rsti_gradients *table, uint32_t row, uint32_t column, rst_lane2 value)
{
    put(table, row, column, value.x);
    put(table, row + 1, column, value.y);
}

// Scales the corners' steps for perspective, and returns the lanes that need a divide. With w taken
// relative to corner 0, equal values give a q of exactly 1, so that skipping it changes nothing.
RST_INLINE uint32_t put_perspective(rsti_gradients *table, uint32_t column, rsti_primitives *p)
{
    const rst_lane ratios[2] = {rst_lane_clamp(p->w[0] / p->w[1], 0x1p-40f, 0x1p40f),
                                rst_lane_clamp(p->w[0] / p->w[2], 0x1p-40f, 0x1p40f)};
    put_pair(table, RSTI_CORNER_X, column, p->first);
    put_pair(table, RSTI_Q_X, column, rsti_gradient(p->steps, ratios[0] - 1, ratios[1] - 1));
    RSTI_UNROLL
    for (int k = 0; k < 2; k++)
        p->steps[k] = (rst_lane2){p->steps[k].x * ratios[k], p->steps[k].y * ratios[k]};
    return rst_mask_bits((ratios[0] != 1) | (ratios[1] != 1));
}

// Four varyings at each corner.
RST_INLINE void load_varyings(rst_lane_int values[3][4], const rsti_entry *entries, uint32_t first)
{
    RSTI_UNROLL
    for (int k = 0; k < 3; k++)
        rsti_corner_load(values[k], entries, k, sizeof(rsti_screen_vertex) + first * sizeof(float));
}

RST_INLINE void put_varyings(rsti_gradients *table, uint32_t column, const rsti_pipeline *pipeline,
                             const rsti_entry *entries, const rst_lane2 steps[2])
{
    const uint32_t count = pipeline->varying_count;
    for (uint32_t first = 0; first < count; first += 4) {
        rst_lane_int values[3][4];
        load_varyings(values, entries, first);
        RSTI_UNROLL
        for (uint32_t i = 0; i < 4; i++) {
            if (first + i >= count) break;
            const uint32_t row = RSTI_VARYING_ROWS + 3 * (first + i);
            const rst_lane base = (rst_lane)values[0][i];
            put(table, row, column, base);
            put_pair(
                table, row + 1, column,
                rsti_gradient(steps, (rst_lane)values[1][i] - base, (rst_lane)values[2][i] - base));
        }
    }
    for (uint64_t flat = pipeline->key.shader.flat_varyings; flat; flat &= flat - 1)
        put_pair(table, RSTI_VARYING_ROWS + 3 * (uint32_t)__builtin_ctzll(flat) + 1, column,
                 (rst_lane2){{0}, {0}});
}

static void put_depth(rsti_gradients *table, uint32_t column, const rsti_pipeline *pipeline,
                      const rsti_primitives *p)
{
    const rst_lane3 plane = rsti_depth_plane(p, pipeline);
    put(table, RSTI_DEPTH_ROWS, column, plane.x);
    put(table, RSTI_DEPTH_ROWS + 1, column, plane.y);
    put(table, RSTI_DEPTH_ROWS + 2, column, plane.z);
    put(table, RSTI_FACING_ROW, column, p->area);
}

// The primitives of a vector of columns. Spare lanes repeat the first.
RST_INLINE void list_entries(rsti_entry entries[RST_LANES], const rsti_tile *tile, uint32_t column)
{
    const uint32_t *visible = tile->visible.runs + tile->gradients.first;
    const uint32_t count = tile->gradients.end - tile->gradients.first;
    RSTI_UNROLL
    for (uint32_t i = 0; i < RST_LANES; i++)
        entries[i] =
            tile->entries.items[rsti_tag_entry(visible[column + i < count ? column + i : column])];
}

void rsti_gradients_compute(rsti_tile *tile, bool depth)
{
    rsti_gradients *table = &tile->gradients;
    const rsti_pipeline *pipeline = tile->batch.pipeline;
    const uint32_t count = table->end - table->first;
    uint32_t perspective = 0;
    for (uint32_t column = 0; column < count; column += RST_LANES) {
        rsti_entry entries[RST_LANES];
        list_entries(entries, tile, column);
        rsti_primitives p;
        rsti_primitives_load(&p, tile, pipeline, entries);
        if (depth) {
            put_depth(table, column, pipeline, &p);
            continue;
        }
        perspective |= put_perspective(table, column, &p);
        if (pipeline->shape != RSTI_TRIANGLE) put_pair(table, RSTI_ALONG_X, column, p.steps[0]);
        if (pipeline->shape == RSTI_POINT)
            put(table, RSTI_POINT_SIZE_ROW, column,
                rst_lane_from_int(rsti_point_reach(pipeline, p.w[0])) * (2.0f / RSTI_SUBPIXELS));
        put_varyings(table, column, pipeline, entries, p.steps);
    }
    table->has_depth = depth;
    if (depth) return;
    table->affine = !perspective;
    table->ranged = 0;
}

// A cell's edge is seldom a float, and at its far edge a coordinate already names the next texel.
// So the ends move inward, by more than the rounding of a float or of six decimals.
RST_INLINE rst_lane2 range_of(rst_lane a, rst_lane b, rst_lane c)
{
    const rst_lane low = rst_lane_min(rst_lane_min(a, b), c),
                   high = rst_lane_max(rst_lane_max(a, b), c);
    const rst_lane margin =
        rst_lane_min(rst_lane_max(high, -low) * 0x1p-22f + 0x1p-20f, (high - low) * 0.25f);
    return (rst_lane2){low + margin, high - margin};
}

void rsti_gradients_find_ranges(rsti_tile *tile, uint64_t varyings)
{
    rsti_gradients *table = &tile->gradients;
    const uint64_t flat = tile->batch.pipeline->key.shader.flat_varyings;
    table->ranged |= varyings;
    for (uint32_t column = 0; column < table->end - table->first; column += RST_LANES) {
        rsti_entry entries[RST_LANES];
        list_entries(entries, tile, column);
        for (uint64_t left = varyings; left;) {
            const uint32_t first = (uint32_t)__builtin_ctzll(left) & ~3u;
            rst_lane_int values[3][4];
            load_varyings(values, entries, first);
            RSTI_UNROLL
            for (uint32_t i = 0; i < 4; i++) {
                if (!(left >> (first + i) & 1)) continue;
                const rst_lane base = (rst_lane)values[0][i];
                put_pair(table, RSTI_RANGE_ROWS + 2 * (first + i), column,
                         flat >> (first + i) & 1
                             ? (rst_lane2){base, base}
                             : range_of(base, (rst_lane)values[1][i], (rst_lane)values[2][i]));
            }
            left &= ~(UINT64_C(15) << first);
        }
    }
}
