#include "shaders.h"

#include <rastrum/shader.h>

enum { COLOR = 0, UV = 4, VARYING_COUNT = 8 };

static rst_lane_color bits_as_color(rst_lane value)
{
    const rst_lane_uint bits = (rst_lane_uint)value;
    return (rst_lane_color){(rst_lane_pair)(bits << 8 & 0xFF00FF00u),
                            (rst_lane_pair)(bits & 0xFF00FF00u)};
}

static rst_lane4 color_vertex(const paint_uniforms *u, const rst_vertex_input *in,
                              rst_lane *varyings)
{
    (void)u;
    rst_lane4_store(varyings + COLOR, rst_attribute4(in, RST_COLOR));
    return rst_attribute4(in, RST_POSITION);
}

static void color_pixels(const paint_uniforms *u, rst_pixel_batch *batch)
{
    (void)u;
    rst_interpolate_color(batch, COLOR, batch->colors);
}

RST_BATCH_SHADER(color_shader, paint_uniforms, color_vertex, color_pixels, .varying_count = 4,
                 .attributes = 1u << RST_POSITION | 1u << RST_COLOR,
                 .pixel_ignores_uniforms = true);

static rst_lane4 paint_vertex(const paint_uniforms *u, const rst_vertex_input *in,
                              rst_lane *varyings)
{
    rst_lane4_store(varyings + UV, rst_attribute4(in, RST_TEXCOORD));
    rst_lane4 position = color_vertex(u, in, varyings);
    const rst_lane2 shift = rst_attribute2(in, RST_CUSTOM0);
    position.x += shift.x, position.y += shift.y;
    return position;
}

static rst_lane4 glowing(rst_lane4 c, rst_vec4 glow)
{
    return (rst_lane4){c.x + glow.x, c.y + glow.y, c.z + glow.z, c.w + glow.w};
}

static rst_lane4 paint_pixel(const paint_uniforms *u, rst_pixel_input *in, const rst_lane *varyings)
{
    if (u->holes) {
        const rst_lane3 centre = rst_pixel_position(in);
        const rst_lane_int x = rst_lane_to_int(centre.x), y = rst_lane_to_int(centre.y);
        const rst_lane_int bit = (x + HOLE_SLANT * y) % HOLE_PERIOD;
        rst_discard(in, (rst_lane_int_splat(u->holes) >> bit & 1) != 0);
    }
    if (u->writes_depth) rst_write_depth(in, varyings[UV + 2]);
    rst_lane4 c = rst_lane4_load(varyings + COLOR);
    if (u->textured) c = rst_lane4_multiply(c, rst_texel(in, 0, UV));
    c = glowing(c, u->glow);
    if (u->writes_all_targets) {
        rst_write_output(in, 1, (rst_lane4){c.y, c.z, c.w, c.x});
        rst_write_output(in, 2, (rst_lane4){c.z, c.w, c.x, c.y});
        rst_write_output(in, 3, (rst_lane4){c.w, c.x, c.y, c.z});
    }
    return c;
}

RST_SHADER(paint_shader, paint_uniforms, paint_vertex, paint_pixel, .varying_count = VARYING_COUNT);

static rst_lane4 squash(const squash_uniforms *u, const rst_lane4 *targets)
{
    rst_lane first[4], second[4];
    rst_lane4_store(first, targets[0]), rst_lane4_store(second, targets[1]);
    for (int c = 0; c < 4; c++)
        first[c] = first[c] / (1 + rst_lane_abs(first[c])) + u->share_of_second * second[c];
    return rst_lane4_load(first);
}

RST_STORE_SHADER(squash_shader, squash_uniforms, squash);

static rst_lane4 split_vertex(const split_uniforms *u, const rst_vertex_input *in,
                              rst_lane *varyings)
{
    rst_lane4_store(varyings, rst_lane4_splat(u->tint));
    return rst_attribute4(in, RST_POSITION);
}

static rst_lane4 split_pixel(const split_uniforms *u, rst_pixel_input *in, const rst_lane *varyings)
{
    (void)in;
    return glowing(rst_lane4_load(varyings), u->glow);
}

RST_SHADER(split_shader, split_uniforms, split_vertex, split_pixel, .varying_count = 4,
           .shared_size = sizeof(rst_vec4));

static rst_lane4 probe_vertex(const probe_uniforms *u, const rst_vertex_input *in,
                              rst_lane *varyings)
{
    rst_lane4_store(varyings, rst_attribute4(in, u->semantic));
    varyings[INSTANCE_VARYING] = rst_lane_from_int(rst_instance(in));
    for (int32_t i = INSTANCE_VARYING + 1; i < RST_MAX_VARYINGS; i++)
        varyings[i] = varyings[0] + (float)i;
    return rst_attribute4(in, RST_POSITION);
}

static rst_lane probed(const probe_uniforms *u, const rst_pixel_input *in)
{
    switch (u->subject) {
    case PROBE_DDX: return rst_derivatives(in, u->varying).x;
    case PROBE_DDY: return rst_derivatives(in, u->varying).y;
    case PROBE_X: return rst_pixel_position(in).x;
    case PROBE_Y: return rst_pixel_position(in).y;
    case PROBE_DEPTH: return rst_pixel_position(in).z;
    case PROBE_FACING: return rst_lane_keep(rst_front_facing(in), rst_lane_splat(1));
    default: return in->batch->varyings[in->index][u->varying];
    }
}

static void probe_pixels(const probe_uniforms *u, rst_pixel_batch *batch)
{
    if (u->subject == PROBE_VARYING) rst_interpolate(batch, u->varying, 1);
    for (rst_pixel_input in = {batch, 0}; in.index < batch->count; in.index++)
        batch->colors[in.index] = bits_as_color(probed(u, &in));
}

RST_BATCH_SHADER(probe_shader, probe_uniforms, probe_vertex, probe_pixels,
                 .varying_count = RST_MAX_VARYINGS);

static rst_lane4 lookup_vertex(const lookup_uniforms *u, const rst_vertex_input *in,
                               rst_lane *varyings)
{
    const rst_lane4 uv = rst_attribute4(in, RST_TEXCOORD);
    rst_lane4 color = rst_attribute4(in, RST_COLOR);
    if (u->kind == LOOKUP_VERTEX_STAGE) {
        rst_lane_color texel;
        rst_sample_at(in->batch->textures[u->slot], 1, &(rst_lane2){uv.x, uv.y}, &uv.w, &texel);
        color = rst_lane_color_unpack(texel);
    }
    rst_lane4_store(varyings + COLOR, color);
    rst_lane4_store(varyings + UV, uv);
    return rst_attribute4(in, RST_POSITION);
}

static void look_up_computed(const lookup_uniforms *u, rst_pixel_batch *batch)
{
    rst_lane2 uv[RST_BATCH_VECTORS], ddx[RST_BATCH_VECTORS], ddy[RST_BATCH_VECTORS];
    rst_lane3 uvz[RST_BATCH_VECTORS];
    rst_lane levels[RST_BATCH_VECTORS], floats[RST_BATCH_VECTORS];
    const int32_t count = batch->count;
    if (count < 1) return;
    rst_interpolate(batch, 0, VARYING_COUNT);
    for (int32_t i = 0; i < count; i++) {
        const rst_lane *varyings = batch->varyings[i];
        uv[i] = rst_lane2_load(varyings + UV), uvz[i] = rst_lane3_load(varyings + UV);
        ddx[i] = rst_lane2_load(varyings + COLOR), ddy[i] = rst_lane2_load(varyings + COLOR + 2);
        levels[i] = varyings[UV + 3];
    }
    const rst_bound_texture *texture = batch->textures[u->slot];
    switch (u->kind) {
    case LOOKUP_LEVEL: rst_sample_at(texture, count, uv, levels, batch->colors); return;
    case LOOKUP_GRADIENT: rst_sample_gradient(texture, count, uv, ddx, ddy, batch->colors); return;
    case LOOKUP_CUBE: rst_sample_cube(texture, count, uvz, levels, batch->colors); return;
    case LOOKUP_DEPTH: rst_sample_depth(texture, count, uv, floats); break;
    default: rst_sample_compare(texture, count, uvz, floats);
    }
    for (int32_t i = 0; i < count; i++)
        batch->colors[i] = bits_as_color(floats[i]);
}

static void lookup_pixels(const lookup_uniforms *u, rst_pixel_batch *batch)
{
    if (u->kind <= LOOKUP_TINTED)
        rst_sample(batch, u->slot, UV, batch->colors);
    else if (u->kind == LOOKUP_VERTEX_STAGE)
        rst_interpolate_color(batch, COLOR, batch->colors);
    else
        look_up_computed(u, batch);
    if (u->kind == LOOKUP_TINTED) rst_tint(batch, COLOR, batch->colors);
}

RST_BATCH_SHADER(lookup_shader, lookup_uniforms, lookup_vertex, lookup_pixels,
                 .varying_count = VARYING_COUNT);

static void layers_pixels(const paint_uniforms *u, rst_pixel_batch *batch)
{
    (void)u;
    rst_lane_color second[RST_BATCH_VECTORS], third[RST_BATCH_VECTORS];
    rst_sample(batch, 0, UV, batch->colors);
    rst_sample(batch, 1, UV, second);
    rst_sample(batch, 0, UV + 2, third);
    for (int32_t i = 0; i < batch->count; i++)
        batch->colors[i] =
            rst_lane_color_multiply(batch->colors[i], rst_lane_color_multiply(second[i], third[i]));
}

RST_BATCH_SHADER(layers_shader, paint_uniforms, paint_vertex, layers_pixels,
                 .varying_count = VARYING_COUNT);
