#include "texel_shader.h"

#include <rastrum/shader.h>

enum { AT = 0, DDX = 4, DDY = 8, VARYING_COUNT = 12 };

static rst_lane4 texel_vertex(const texel_uniforms *u, const rst_vertex_input *in,
                              rst_lane *varyings)
{
    (void)u;
    rst_lane4_store(varyings + AT, rst_attribute4(in, RST_TEXCOORD));
    rst_lane4_store(varyings + DDX, rst_attribute4(in, RST_CUSTOM0));
    rst_lane4_store(varyings + DDY, rst_attribute4(in, RST_CUSTOM1));
    return rst_attribute4(in, RST_POSITION);
}

/// The varyings in each form that some call takes.
typedef struct arguments {
    rst_lane2 flat[3][RST_BATCH_VECTORS];
    rst_lane3 deep[3][RST_BATCH_VECTORS];
    rst_lane levels[RST_BATCH_VECTORS];
    rst_lane_texel places[RST_BATCH_VECTORS];
} arguments;

static void gather(arguments *a, rst_pixel_batch *batch, bool inside)
{
    rst_interpolate(batch, 0, VARYING_COUNT);
    if (inside) rst_interpolate_inside(batch, AT, 2);
    for (int32_t i = 0; i < batch->count; i++) {
        const rst_lane *v = batch->varyings[i];
        for (int k = 0; k < 3; k++)
            a->flat[k][i] = rst_lane2_load(v + 4 * k), a->deep[k][i] = rst_lane3_load(v + 4 * k);
        if (inside)
            a->flat[0][i] = (rst_lane2){v[0] * v[DDX] + v[DDY], v[1] * v[DDX + 1] + v[DDY + 1]};
        a->levels[i] = v[3];
        a->places[i] = (rst_lane_texel){rst_lane_to_int(v[0]), rst_lane_to_int(v[1]),
                                        rst_lane_to_int(v[2]), rst_lane_to_int(v[3])};
    }
}

static void filter(const texel_uniforms *u, rst_pixel_batch *batch, const arguments *a,
                   rst_lane4 *results)
{
    const rst_bound_texture *texture = batch->textures[0];
    const rst_texture_info info = rst_bound_texture_describe(texture);
    const int32_t count = batch->count;
#define CALL(name, ...) \
    (u->packed ? name(__VA_ARGS__, batch->colors) : name##_float(__VA_ARGS__, results))
    if (u->call == CALL_VARYINGS)
        CALL(rst_sample, batch, 0, AT);
    else if (u->call == CALL_GRADIENT && (info.cube || info.layers))
        CALL(rst_sample_gradient3, texture, count, a->deep[0], a->deep[1], a->deep[2]);
    else if (u->call == CALL_GRADIENT)
        CALL(rst_sample_gradient, texture, count, a->flat[0], a->flat[1], a->flat[2]);
    else if (info.cube)
        CALL(rst_sample_cube, texture, count, a->deep[0], a->levels);
    else if (info.layers)
        CALL(rst_sample_layers, texture, count, a->deep[0], a->levels);
    else
        CALL(rst_sample_at, texture, count, a->flat[0], a->levels);
#undef CALL
    for (int32_t i = 0; u->packed && i < count; i++)
        results[i] = rst_lane_color_unpack(batch->colors[i]);
}

static void compare(rst_pixel_batch *batch, const arguments *a, rst_lane4 *results)
{
    const rst_bound_texture *texture = batch->textures[0];
    rst_lane passed[RST_BATCH_VECTORS];
    if (rst_bound_texture_describe(texture).layers)
        rst_sample_compare_layers(texture, batch->count, a->deep[0], a->levels, passed);
    else
        rst_sample_compare(texture, batch->count, a->deep[0], passed);
    for (int32_t i = 0; i < batch->count; i++)
        results[i] = (rst_lane4){passed[i]};
}

static rst_lane4 sum_of_slots(const rst_pixel_input *in)
{
    rst_lane4 sum = {{0}};
    for (int32_t i = 0; i < 2 * RST_MAX_TEXTURES; i++) {
        if (!in->batch->textures[i % RST_MAX_TEXTURES]) continue;
        const rst_lane4 t = rst_texel(in, i % RST_MAX_TEXTURES, i < RST_MAX_TEXTURES ? AT : DDX);
        sum = (rst_lane4){sum.x + t.x, sum.y + t.y, sum.z + t.z, sum.w + t.w};
    }
    return sum;
}

static rst_lane4 size_of(const rst_bound_texture *texture)
{
    const rst_texture_info info = rst_bound_texture_describe(texture);
    return rst_lane4_splat(
        (rst_vec4){(float)info.width, (float)info.height, (float)info.layers, (float)info.levels});
}

static void texel_pixels(const texel_uniforms *u, rst_pixel_batch *batch)
{
    arguments a;
    rst_lane4 results[RST_BATCH_VECTORS];
    if (batch->count < 1) return;
    gather(&a, batch, u->call == CALL_INSIDE);
    if (u->call < CALL_FETCH) filter(u, batch, &a, results);
    if (u->call == CALL_FETCH) rst_fetch(batch->textures[0], batch->count, a.places, results);
    if (u->call == CALL_COMPARE) compare(batch, &a, results);
    for (rst_pixel_input in = {batch, 0}; in.index < batch->count; in.index++)
        rst_write_output(&in, 0,
                         u->call == CALL_SIZE        ? size_of(batch->textures[0])
                         : u->call == CALL_ALL_SLOTS ? sum_of_slots(&in)
                                                     : results[in.index]);
}

RST_BATCH_SHADER(texel_shader, texel_uniforms, texel_vertex, texel_pixels,
                 .varying_count = VARYING_COUNT);
