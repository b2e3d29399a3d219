// What GLSL asks about where a pixel lies: in the target, and in its primitive.
#include "varying.h"

rst_mask rst_counter_clockwise(const rst_pixel_input *in)
{
    // This also fills the row. Only lines and points have no area.
    const rst_mask clockwise = rst_front_facing(in);
    const rsti_tile *tile = rsti_tile_of(in->batch);
    return ~clockwise |
           (rsti_cell(rsti_column_of(tile, in->index, tile->batch.single), RSTI_FACING_ROW) == 0);
}

RST_INLINE void centers_as(const rsti_tile *tile, rst_lane2 *restrict centers, bool by_blocks)
{
    const float left = (float)tile->box.left + 0.5f, top = (float)tile->box.top + 0.5f;
    for (int32_t i = 0, count = tile->batch.shader.count; i < count; i++) {
        const rst_lane2 pixel = rsti_pixels_in_tile(tile, i, by_blocks);
        centers[i] = (rst_lane2){pixel.x + left, pixel.y + top};
    }
}

void rst_pixel_centers(rst_pixel_batch *batch, rst_lane2 *centers)
{
    const rsti_tile *tile = rsti_tile_of(batch);
    if (tile->batch.by_blocks)
        centers_as(tile, centers, true);
    else
        centers_as(tile, centers, false);
}

int32_t rst_target_height(const rst_pixel_batch *batch)
{
    return ((const rsti_tile *)batch)->round->attachments->pass.height;
}

rst_vec2 rst_depth_range(const rst_pixel_batch *batch)
{
    return rst_viewport_depth_range(
        &((const rsti_tile *)batch)->batch.pipeline->key.state.viewport);
}

rst_lane rst_point_size(const rst_pixel_input *in)
{
    rsti_tile *tile = rsti_tile_of(in->batch);
    if (tile->batch.pipeline->shape != RSTI_POINT) return rst_lane_splat(1);
    rsti_need_offsets(tile);
    return rsti_cell(rsti_column_of(tile, in->index, tile->batch.single), RSTI_POINT_SIZE_ROW);
}

rst_lane2 rst_point_coord(const rst_pixel_input *in)
{
    const rsti_batch *batch = &rsti_tile_of(in->batch)->batch;
    if (batch->pipeline->shape != RSTI_POINT) return (rst_lane2){{0}, {0}};
    const rst_lane size = rst_point_size(in);
    const rst_lane2 offset = batch->offsets[in->index];
    return (rst_lane2){0.5f + offset.x / size, 0.5f + offset.y / size};
}
