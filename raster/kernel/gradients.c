// Fills the table from which pixels are interpolated, a vector of primitives at a time.
#include "primitive.h"

RST_INLINE void put(rsti_gradients *table, uint32_t row, uint32_t column, rst_lane value)
{
    rst_lane_store(table->rows[row] + column, value);
}

// Returns the lanes that need a perspective divide. With w taken relative to corner 0, equal values
// give a q of exactly 1, so that skipping the divide changes nothing.
RST_INLINE uint32_t put_weights(rsti_gradients *table, uint32_t column, const rsti_primitives *p)
{
    const rst_lane second = rst_lane_clamp(p->w[0] / p->w[1], 0x1p-40f, 0x1p40f);
    const rst_lane third = rst_lane_clamp(p->w[0] / p->w[2], 0x1p-40f, 0x1p40f);
    put(table, RSTI_CORNER_X, column, p->first.x);
    put(table, RSTI_CORNER_Y, column, p->first.y);
    put(table, RSTI_W1_X, column, p->steps[0].x * second);
    put(table, RSTI_W1_Y, column, p->steps[0].y * second);
    put(table, RSTI_W2_X, column, p->steps[1].x * third);
    put(table, RSTI_W2_Y, column, p->steps[1].y * third);
    put(table, RSTI_Q_X, column, p->steps[0].x * (second - 1) + p->steps[1].x * (third - 1));
    put(table, RSTI_Q_Y, column, p->steps[0].y * (second - 1) + p->steps[1].y * (third - 1));
    return rst_mask_bits((second != 1) | (third != 1));
}

RST_INLINE void put_varyings(rsti_gradients *table, uint32_t column, const rsti_pipeline *pipeline,
                             const void *const *const corners[3])
{
    const uint32_t count = pipeline->varying_count;
    for (uint32_t first = 0; first < count; first += 4) {
        const size_t offset = sizeof(rsti_screen_vertex) + first * sizeof(float);
        rst_lane_int base[4], other[4];
        rsti_load4_indirect(base, corners[0], offset);
        RSTI_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            if (k) rsti_load4_indirect(other, corners[k], offset);
            RSTI_UNROLL
            for (uint32_t i = 0; i < 4; i++)
                if (first + i < count)
                    put(table, RSTI_VARYING_ROWS + 3 * (first + i) + k, column,
                        k ? (rst_lane)other[i] - (rst_lane)base[i] : (rst_lane)base[i]);
        }
    }
    for (uint32_t flat = pipeline->key.shader.flat_varyings; flat; flat &= flat - 1) {
        const uint32_t row = RSTI_VARYING_ROWS + 3 * (uint32_t)__builtin_ctz(flat);
        put(table, row + 1, column, rst_lane_splat(0));
        put(table, row + 2, column, rst_lane_splat(0));
    }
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
    const uint16_t *slots = tile->visible.slots + table->first;
    const uint32_t count = table->end - table->first;
    uint32_t perspective = 0;
    for (uint32_t column = 0; column < count; column += RST_LANES) {
        const void *addresses[3][RST_LANES];
        for (uint32_t i = 0; i < RST_LANES; i++) {
            const uint32_t slot = slots[column + i < count ? column + i : column];
            RSTI_UNROLL
            for (int k = 0; k < 3; k++)
                addresses[k][i] = tile->slots.corners[k][slot];
        }
        const void *const *const corners[3] = {addresses[0], addresses[1], addresses[2]};
        rsti_primitives p;
        rsti_primitives_load(&p, tile, pipeline, corners);
        if (depth) {
            put_depth(table, column, pipeline, &p);
            continue;
        }
        // The third corner of a wireframe's edge only tells its facing.
        if (pipeline->wireframe) p.w[2] = p.w[0];
        perspective |= put_weights(table, column, &p);
        put_varyings(table, column, pipeline, corners);
    }
    table->has_depth = depth;
    if (!depth) table->affine = !perspective;
}
