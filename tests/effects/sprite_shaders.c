#include "sprite_shaders.h"

#include <rastrum/sprite_shader.h>

static rst_lane4 mask_pixel(const mask_uniforms *u, rst_pixel_input *in, rst_sprite_input *sprite)
{
    const rst_lane4 mask = rst_texel(in, 1, RST_SPRITE_UV);
    rst_discard(in, mask.w == 0);
    const rst_lane4 c = rst_lane4_multiply(rst_sprite_color(sprite), mask);
    return (rst_lane4){c.x + (float)u->red / 255, c.y + (float)u->green / 255,
                       c.z + (float)u->blue / 255, c.w};
}

RST_SPRITE_SHADER(mask_shader, mask_uniforms, mask_pixel, .discards = true, .textures = 3);

static rst_lane4 inputs_pixel(const int32_t *first_row, rst_pixel_input *in,
                              rst_sprite_input *sprite)
{
    const rst_mask below = rst_pixel_position(in).y > (float)*first_row;
    if (!rst_mask_any(below)) return (rst_lane4){0};
    const rst_lane2 uv = rst_sprite_uv(sprite);
    return (rst_lane4){rst_lane_keep(below, uv.x), rst_lane_keep(below, uv.y),
                       rst_lane_keep(below, rst_sprite_tint(sprite).z),
                       rst_lane_keep(below, rst_sprite_color(sprite).x)};
}

RST_SPRITE_SHADER(inputs_shader, int32_t, inputs_pixel);

static void shift_pixels(const rst_vec2 *shift, rst_pixel_batch *batch)
{
    rst_lane2 uv[RST_BATCH_VECTORS];
    rst_interpolate(batch, RST_SPRITE_UV, 2);
    for (int32_t i = 0; i < batch->count; i++)
        uv[i] = (rst_lane2){batch->varyings[i][RST_SPRITE_UV] + shift->x,
                            batch->varyings[i][RST_SPRITE_UV + 1] + shift->y};
    if (batch->count > 0) rst_sample_at(batch->textures[0], batch->count, uv, NULL, batch->colors);
}

RST_SPRITE_BATCH_SHADER(shift_shader, rst_vec2, shift_pixels);
