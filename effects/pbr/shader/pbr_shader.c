// The PBR shader. Each stage is a short loop over the batch, skipped unless the material needs it.
// Long chains of roots and divisions are cut into several loops, so that the processor can work on
// several vectors at once.
#include "cut_out.h"
#include "illumination.h"
#include "slab.h"
#include "tone.h"

// Leaves in each spot's alpha the spread of its normals.
static void find_normals(pixels *p)
{
    const int32_t count = p->batch->count;
    if (!has_map(p, RST_MAP_NORMAL)) {
        for (rsti_spot *s = p->spots; s < p->spots + count; s++)
            s->normal = s->smooth_normal, s->alpha = rst_lane_splat(0);
        return;
    }
    const rst_texture_info size = rst_bound_texture_describe(texture_of(p, RST_MAP_NORMAL));
    for (int32_t i = 0; i < count; i++) {
        const bumped b = bump(p, i, RST_MAP_NORMAL, &size, p->u->factors.normal_scale);
        p->spots[i].normal = b.normal, p->spots[i].alpha = b.spread;
    }
}

// Completes the spots that have been oriented, but for their mirror directions.
static void roughen(pixels *p)
{
    const rsti_pbr_factors *f = &p->u->factors;
    const int32_t count = p->batch->count;
    find_normals(p);
    for (int32_t i = 0; i < count; i++) {
        rsti_spot *s = &p->spots[i];
        const rst_lane4 texel = texel_of(p, RST_MAP_METALLIC_ROUGHNESS, i);
        const rst_lane roughness = has(p, RSTI_SPECULAR_GLOSSINESS)
                                       ? roughness_from_glossiness(p, i)
                                       : f->roughness * texel.y;
        s->metallic = f->metallic * texel.z;
        p->curves[i] = spread_of_curve(p, i, roughness);
        s->alpha = widened(roughness * roughness, s->alpha + p->curves[i]);
        s->facing = facing_of(s->normal, s->to_eye);
    }
}

static void write_surface(pixels *p)
{
    const bool whole = p->u->output == RSTI_PBR_SURFACE;
    if (whole) find_normals(p);
    for (rst_pixel_input in = {p->batch, 0}; in.index < p->batch->count; in.index++) {
        const rsti_spot *s = &p->spots[in.index];
        const rst_lane half = s->color.w * 0.5f;
        const rst_lane3 normal = whole ? s->normal : s->smooth_normal;
        rst_write_output(
            &in, 0,
            rst_lane4_from_lane3(rst_lane3_add_scaled(grey(half), normal, half), s->color.w));
    }
}

static void write_coverage(const pixels *p)
{
    for (rst_pixel_input in = {p->batch, 0}; in.index < p->batch->count; in.index++) {
        rst_lane4 value = {.w = p->spots[in.index].color.w};
        if (p->u->output == RSTI_PBR_DEPTH) {
            value.x = reversed_depth(p->u, rst_pixel_position(&in).z);
            rst_write_output(&in, 1, rst_lane4_splat((rst_vec4){1, 1, 1, 1}));
        }
        rst_write_output(&in, 0, value);
    }
}

static void shade(const rsti_pbr_uniforms *uniforms, rst_pixel_batch *batch)
{
    const rsti_pbr_shared *u = uniforms->shared;
    if (rsti_has_slab(u) && !keep_slab(u, batch)) return;
    slopes kept;
    memset(kept.varyings, RSTI_NONE, sizeof kept.varyings);
    pixels p;
    p.u = u;
    p.slopes = &kept;
    p.batch = batch;
    if (u->layout.first_uv > 0) rst_interpolate(batch, 0, u->layout.first_uv);
    // The base colour has the first slot, and may leave no pixel for the other maps.
    const int32_t early_slots = has(&p, RSTI_CUT_OUT | RSTI_CUT_BLENDED)
                                    ? has_map(&p, RST_MAP_BASE_COLOR)
                                    : u->layout.map_slots;
    sample_maps(&p, 0, early_slots);
    find_base_colors(&p);
    if (!settle_alpha(&p) || !rsti_needs_normals(u->output)) {
        write_coverage(&p);
        return;
    }
    sample_maps(&p, early_slots, u->layout.map_slots);

    const bool lit = has(&p, RSTI_LIT);
    if (lit) orient(&p);
    if (u->output != RSTI_PBR_LIGHT) {
        write_surface(&p);
        return;
    }
    rst_lane4 colors[RST_BATCH_VECTORS];
    if (lit) {
        roughen(&p);
        sum_light(&p, colors);
    } else {
        for (int32_t i = 0; i < batch->count; i++)
            colors[i] = rst_lane4_from_lane3(
                rst_lane3_add(rst_lane4_xyz(p.spots[i].color), emission_of(&p, i)),
                p.spots[i].color.w);
    }
    write_light(batch, &u->exposure, lit, colors);
}

RST_BATCH_SHADER(rsti_pbr_shader, rsti_pbr_uniforms, vertex, shade, .varying_count = 0);
