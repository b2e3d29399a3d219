#include "deferred.h"

#include <rastrum/shader.h>

enum { POSITION = 0, NORMAL = 3, VARYING_COUNT = 6 };

static rst_lane4 opaque(rst_lane3 value)
{
    return rst_lane4_from_lane3(value, rst_lane_splat(1));
}

static rst_lane4 surface_vertex(const surface_uniforms *u, const rst_vertex_input *in,
                                rst_lane *varyings)
{
    const rst_lane3 world = rst_lane3_transform(rst_attribute3(in, RST_POSITION), &u->world);
    rst_lane3_store(varyings + POSITION, world);
    rst_lane3_store(varyings + NORMAL,
                    rst_lane3_transform_normal(rst_attribute3(in, RST_NORMAL), &u->world));
    return rst_lane4_transform_lane3(world, &u->view_projection);
}

static rst_lane4 surface_pixel(const surface_uniforms *u, rst_pixel_input *in,
                               const rst_lane *varyings)
{
    const rst_lane3 albedo = rst_lane3_splat(u->albedo);
    const rst_lane3 normal = rst_lane3_normalize(rst_lane3_load(varyings + NORMAL));
    rst_write_output(in, ALBEDO_TARGET, opaque(albedo));
    rst_write_output(in, NORMAL_TARGET, opaque(normal));
    rst_write_output(in, POSITION_TARGET, opaque(rst_lane3_load(varyings + POSITION)));
    const rst_lane from_sky = 0.03f + 0.02f * normal.y;
    return opaque(rst_lane3_add_scaled(rst_lane3_splat(u->emission), albedo, from_sky));
}

RST_SHADER(surface_shader, surface_uniforms, surface_vertex, surface_pixel,
           .varying_count = VARYING_COUNT);

static rst_lane4 lamp_vertex(const lamp_uniforms *u, const rst_vertex_input *in,
                             const rst_lane *varyings)
{
    (void)varyings;
    // A little wider than the reach, which the sphere's flat faces would cut into.
    const rst_lane3 world =
        rst_lane3_add_scaled(rst_lane3_splat(u->position), rst_attribute3(in, RST_POSITION),
                             rst_lane_splat(2.05f * u->reach));
    return rst_lane4_transform_lane3(world, &u->view_projection);
}

static rst_lane3 reflected(const lamp_uniforms *u, rst_lane3 albedo, rst_lane3 normal,
                           rst_lane3 position)
{
    const rst_lane3 to_lamp = rst_lane3_subtract(rst_lane3_splat(u->position), position);
    const rst_lane3 to_eye = rst_lane3_subtract(rst_lane3_splat(u->eye), position);
    const rst_lane3 direction = rst_lane3_normalize(to_lamp);
    const rst_lane3 halfway =
        rst_lane3_normalize(rst_lane3_add(direction, rst_lane3_normalize(to_eye)));
    const rst_lane square = rst_lane3_dot(to_lamp, to_lamp);
    const rst_lane fade = rst_lane_saturate(1 - square / (u->reach * u->reach));
    const rst_lane arriving =
        rst_lane_saturate(rst_lane3_dot(normal, direction)) * fade * fade / (square + 0.05f);
    const rst_lane gloss =
        1.5f * rst_lane_pow(rst_lane_saturate(rst_lane3_dot(normal, halfway)), rst_lane_splat(90));
    const rst_lane3 share = {albedo.x + gloss, albedo.y + gloss, albedo.z + gloss};
    return rst_lane3_multiply_scalar(rst_lane3_multiply(share, rst_lane3_splat(u->color)),
                                     arriving);
}

static void lamp_pixels(const lamp_uniforms *u, rst_pixel_batch *batch)
{
    rst_lane_texel places[RST_BATCH_VECTORS];
    rst_lane4 surfaces[3][RST_BATCH_VECTORS];
    if (batch->count < 1) return;
    for (rst_pixel_input in = {batch, 0}; in.index < batch->count; in.index++) {
        const rst_lane3 centre = rst_pixel_position(&in);
        places[in.index] = (rst_lane_texel){rst_lane_to_int(centre.x), rst_lane_to_int(centre.y)};
    }
    for (int32_t slot = 0; slot < 3; slot++)
        rst_fetch(batch->textures[slot], batch->count, places, surfaces[slot]);
    for (rst_pixel_input in = {batch, 0}; in.index < batch->count; in.index++) {
        const rst_lane3 light =
            reflected(u, rst_lane4_xyz(surfaces[0][in.index]), rst_lane4_xyz(surfaces[1][in.index]),
                      rst_lane4_xyz(surfaces[2][in.index]));
        rst_write_output(&in, 0, rst_lane4_from_lane3(light, rst_lane_splat(0)));
    }
}

RST_BATCH_SHADER(lamp_shader, lamp_uniforms, lamp_vertex, lamp_pixels, .textures = 7);
