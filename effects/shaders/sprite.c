#include "../sprite_shader.h"
#include "plain.h"

static rst_lane2 rotated(rst_lane2 v, rst_lane radians)
{
    // The polynomial's cos(0) is not quite 1, and upright sprites must meet texels exactly.
    const rst_mask upright = radians == 0;
    if (rst_mask_all(upright)) return v;
    const rst_lane sine = rst_lane_sin(radians), cosine = rst_lane_cos(radians);
    return (rst_lane2){rst_lane_select(upright, v.x, v.x * cosine - v.y * sine),
                       rst_lane_select(upright, v.y, v.x * sine + v.y * cosine)};
}

static rst_lane4 sprite_vertex(const rsti_sprite_uniforms *u, const rst_vertex_input *in,
                               rst_lane *varyings)
{
    const rst_lane2 corner = rst_attribute2(in, RST_POSITION);
    const rst_lane4 position_origin = rst_attribute4(in, RST_CUSTOM0);
    const rst_lane4 size_scale = rst_attribute4(in, RST_CUSTOM1);
    const rst_lane4 source = rst_attribute4(in, RST_CUSTOM2);
    const rst_lane2 rotation_depth = rst_attribute2(in, RST_CUSTOM3);
    const rst_lane3 switches = rst_attribute3(in, RST_CUSTOM4);

    varyings[0] =
        (source.x + rst_lane_abs(corner.x - switches.x) * source.z) / (float)u->texture_width;
    varyings[1] =
        (source.y + rst_lane_abs(corner.y - switches.y) * source.w) / (float)u->texture_height;
    rst_lane4_store(varyings + 2, rst_attribute4(in, RST_COLOR));

    const rst_mask stretched = switches.z != 0;
    const rst_lane2 texels = {corner.x * source.z - position_origin.z,
                              corner.y * source.w - position_origin.w};
    const rst_lane2 pixels = {
        rst_lane_select(stretched, texels.x * size_scale.x / source.z, texels.x) * size_scale.z,
        rst_lane_select(stretched, texels.y * size_scale.y / source.w, texels.y) * size_scale.w};
    const rst_lane2 offset = rotated(pixels, rotation_depth.x);
    const rst_lane4 place = rst_lane4_transform_lane3(
        (rst_lane3){position_origin.x + offset.x, position_origin.y + offset.y, rotation_depth.y},
        &u->transform);
    return (rst_lane4){2 * place.x / (float)u->viewport_width - place.w,
                       place.w - 2 * place.y / (float)u->viewport_height,
                       u->reverse_z ? place.w - place.z : place.z, place.w};
}

RST_BATCH_SHADER(rsti_sprite_shader, rsti_sprite_uniforms, sprite_vertex, plain_pixels,
                 .varying_count = 6, .textures = 1, .pixel_ignores_uniforms = true,
                 .attributes = 1u << RST_POSITION | 1u << RST_COLOR | 31u << RST_CUSTOM0);
