// Fills the table from which pixels are interpolated, a vector of primitives at a time.
#include "primitive.h"

RST_INLINE void put(rsti_gradients *table, uint32_t row, uint32_t column, rst_lane value)
{
    rst_lane_store(table->rows[row] + column, value);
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

RST_INLINE void put_varyings(rsti_gradients *table, uint32_t column, const rsti_pipeline *pipeline,
                             const rsti_entry *entries, const rst_lane2 steps[2])
{
    const uint32_t count = pipeline->varying_count;
    for (uint32_t first = 0; first < count; first += 4) {
        rst_lane_int values[3][4];
        RSTI_UNROLL
        for (int k = 0; k < 3; k++)
            rsti_corner_load(values[k], entries, k,
                             sizeof(rsti_screen_vertex) + first * sizeof(float));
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
    for (uint32_t flat = pipeline->key.shader.flat_varyings; flat; flat &= flat - 1)
        put_pair(table, RSTI_VARYING_ROWS + 3 * (uint32_t)__builtin_ctz(flat) + 1, column,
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

void rsti_gradients_compute(rsti_tile *tile, bool depth)
{
    rsti_gradients *table = &tile->gradients;
    const rsti_pipeline *pipeline = tile->batch.pipeline;
    const uint32_t *visible = tile->visible.runs + table->first;
    const uint32_t count = table->end - table->first;
    uint32_t perspective = 0;
    for (uint32_t column = 0; column < count; column += RST_LANES) {
        rsti_entry entries[RST_LANES];
        RSTI_UNROLL
        for (uint32_t i = 0; i < RST_LANES; i++)
            entries[i] =
                tile->entries
                    .items[rsti_tag_entry(visible[column + i < count ? column + i : column])];
        rsti_primitives p;
        rsti_primitives_load(&p, tile, pipeline, entries);
        if (depth) {
            put_depth(table, column, pipeline, &p);
            continue;
        }
        perspective |= put_perspective(table, column, &p);
        if (pipeline->shape != RSTI_TRIANGLE) put_pair(table, RSTI_ALONG_X, column, p.steps[0]);
        put_varyings(table, column, pipeline, entries, p.steps);
    }
    table->has_depth = depth;
    if (!depth) table->affine = !perspective;
}
