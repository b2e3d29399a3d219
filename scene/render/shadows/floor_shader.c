#include "effects/pbr/shader/shadow.h"
#include "floor.h"

static rst_lane4 floor_vertex(const rsti_floor_uniforms *u, const rst_vertex_input *in,
                              rst_lane *varyings)
{
    const rst_lane3 position = rst_attribute3(in, RST_POSITION);
    const rst_lane3 contact = rst_lane3_transform(position, &u->to_contact);
    rst_lane3_store(varyings, rst_lane3_multiply_scalar(position, rst_lane_splat(u->to_maps)));
    rst_lane2_store(varyings + 3, (rst_lane2){contact.x, contact.y});
    return rst_lane4_transform_lane3(position, &u->to_clip);
}

static void find_cast_shadow(const rsti_floor_uniforms *u, rst_pixel_batch *batch, rst_lane *lit)
{
    shadow_places places;
    rst_interpolate(batch, 0, 3);
    for (int32_t i = 0; i < batch->count; i++)
        place_on_maps(u->views, u->run, rst_lane3_load(batch->varyings[i]),
                      rst_lane3_splat((rst_vec3){0, 0, 0}), &places, i);
    filter_shadow(batch->textures[0], u->views[u->run.first].step, batch->count, &places, lit);
}

// From 0 at the picture's border to 1 at `margin`, a share of its shorter side, within it.
RST_INLINE rst_lane fade(const rsti_floor_uniforms *u, rst_lane3 pixel, float margin)
{
    const rst_vec2 size = u->size;
    const rst_lane zero = rst_lane_splat(0);
    const rst_lane width = rst_lane_splat(margin * (size.x < size.y ? size.x : size.y));
    const rst_lane x = pixel.x - u->corner.x, y = pixel.y - u->corner.y;
    return rst_lane_smooth_step(zero, width, rst_lane_min(x, size.x - x)) *
           rst_lane_smooth_step(zero, width, rst_lane_min(y, size.y - y));
}

// The faint, far part of a true shadow would only make the page look dirty.
RST_INLINE rst_lane kept_close(rst_lane hidden)
{
    return 1.5f * hidden * hidden / (hidden + 0.5f);
}

// Black with partial alpha darkens any background, and leaves a transparent one transparent.
// Shadows fade toward the border, which would otherwise cut them off on the page.
static void floor_pixels(const rsti_floor_uniforms *u, rst_pixel_batch *batch)
{
    rst_lane lit[RST_BATCH_VECTORS];
    rst_lane4 hidden[RST_BATCH_VECTORS];
    const bool casts = u->cast_darkness > 0, touches = u->contact_darkness > 0;
    if (casts) find_cast_shadow(u, batch, lit);
    if (touches) rst_sample_float(batch, 1, 3, hidden);
    for (rst_pixel_input in = {batch, 0}; in.index < batch->count; in.index++) {
        const rst_lane3 pixel = rst_pixel_position(&in);
        rst_lane left = rst_lane_splat(1);
        if (casts) left -= (1 - lit[in.index]) * u->cast_darkness * fade(u, pixel, 0.1f);
        if (touches)
            left *=
                1 - kept_close(hidden[in.index].x) * u->contact_darkness * fade(u, pixel, 0.15f);
        rst_write_output(&in, 0, (rst_lane4){.w = 1 - left});
    }
}

RST_BATCH_SHADER(rsti_floor_shader, rsti_floor_uniforms, floor_vertex, floor_pixels,
                 .varying_count = 5, .attributes = 1u << RST_POSITION);
