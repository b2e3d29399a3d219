#include "probe.h"

#include <rastrum/shader.h>

enum { U, V, FLAT_U, VARYING_COUNT };

static rst_lane4 vertex(const probe_uniforms *u, const rst_vertex_input *in, rst_lane *varyings)
{
    (void)u;
    rst_lane2_store(varyings, rst_attribute2(in, RST_TEXCOORD));
    varyings[FLAT_U] = varyings[U];
    return rst_attribute4(in, RST_POSITION);
}

static rst_lane4 pixel(const probe_uniforms *u, rst_pixel_input *in, const rst_lane *varyings)
{
    const rst_lane zero = rst_lane_splat(0), one = rst_lane_splat(1);
    const rst_lane3 position = rst_pixel_position(in);
    switch (u->mode) {
    case SHOW_VARYINGS: return (rst_lane4){varyings[U], varyings[V], varyings[FLAT_U], one};
    case SHOW_DERIVATIVES: {
        const rst_lane2 change = rst_derivatives(in, U), none = rst_derivatives(in, FLAT_U);
        return (rst_lane4){0.5f + 8 * change.x, 0.5f + 8 * change.y, 0.5f + 8 * none.x, one};
    }
    case SHOW_POSITION:
        return (rst_lane4){position.x * 2 / 255, position.y * 2 / 255, position.z, one};
    case SHOW_FACING: {
        const rst_lane front = rst_lane_keep(rst_front_facing(in), one);
        return (rst_lane4){1 - front, front, zero, one};
    }
    case SHOW_TEXEL: return rst_texel(in, 0, U);
    case DISCARD_ODD_COLUMNS: rst_discard(in, (rst_lane_to_int(position.x) & 1) != 0); break;
    case WRITE_U_AS_DEPTH: rst_write_depth(in, varyings[U]); break;
    }
    return (rst_lane4){one, one, one, one};
}

RST_SHADER(probe_shader, probe_uniforms, vertex, pixel, .varying_count = VARYING_COUNT,
           .flat_varyings = 1u << FLAT_U);

static void transposed_pixels(const probe_uniforms *u, rst_pixel_batch *batch)
{
    (void)u;
    rst_lane2 coordinates[RST_BATCH_VECTORS];
    rst_interpolate(batch, U, 2);
    for (int32_t i = 0; i < batch->count; i++)
        coordinates[i] = (rst_lane2){batch->varyings[i][V], batch->varyings[i][U]};
    rst_sample_at(batch->textures[0], batch->count, coordinates, NULL, batch->colors);
}

RST_BATCH_SHADER(transposing_shader, probe_uniforms, vertex, transposed_pixels,
                 .varying_count = VARYING_COUNT, .textures = 1);
