// Sprites in bands of colour, which repeat every `period` rows.
#include <rastrum/sprite_shader.h>

static rst_lane4 pixel(const float *period, rst_pixel_input *in, rst_sprite_input *sprite)
{
    const rst_lane4 color = rst_sprite_color(sprite);
    const rst_lane band = rst_lane_fract(rst_pixel_position(in).y / *period);
    return (rst_lane4){color.x, color.y * band, color.z * rst_sprite_uv(sprite).x, color.w};
}

RST_SPRITE_SHADER(banded_shader, float, pixel);
