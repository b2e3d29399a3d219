// The pixel stage of the stock effects: a short loop over the batch for each feature in use.
#ifndef EFFECTS_SHADERS_SURFACE_PIXEL_H
#define EFFECTS_SHADERS_SURFACE_PIXEL_H

#include "lighting.h"

#include <rastrum/shader.h>

// These three stay in 16 bits throughout. Coordinates come first among the varyings.
static void colored_pixels(const void *uniforms, rst_pixel_batch *batch)
{
    (void)uniforms;
    rst_interpolate_color(batch, 0, batch->colors);
}

static void textured_pixels(const void *uniforms, rst_pixel_batch *batch)
{
    (void)uniforms;
    rst_sample(batch, 0, 0, batch->colors);
}

static void tinted_pixels(const void *uniforms, rst_pixel_batch *batch)
{
    textured_pixels(uniforms, batch);
    rst_tint(batch, 2, batch->colors);
}

static void base_color(const rsti_surface_uniforms *u, rst_pixel_batch *batch)
{
    const bool tinted = u->varyings.color != RSTI_NO_VARYING;
    if (u->features.texture) {
        rst_sample(batch, 0, 0, batch->colors);
        if (tinted) rst_tint(batch, u->varyings.color, batch->colors);
    } else if (tinted) {
        rst_interpolate_color(batch, u->varyings.color, batch->colors);
    }
}

// False if no pixel is left.
static bool test_alpha(rsti_alpha_range range, rst_pixel_batch *batch)
{
    const int32_t first = range.first * 256 - 128, last = range.last * 256 + 127;
    const rst_mask invert = rst_lane_int_splat(range.outside ? -1 : 0);
    rst_mask all = rst_lane_int_splat(-1);
    for (int32_t i = 0, count = batch->count; i < count; i++) {
        const rst_lane_int alpha = rst_lane_color_alpha(batch->colors[i]);
        batch->discarded[i] = ((alpha < first) | (alpha > last)) ^ invert;
        all &= batch->discarded[i];
    }
    return !rst_mask_all(all);
}

// Puts diffuse light in the place of the normals, and highlights in that of the ways to the eye.
static void light_pixels(const rsti_surface_uniforms *restrict u, rst_pixel_batch *restrict batch)
{
    const int32_t count = batch->count, normals = u->varyings.normal, eyes = u->varyings.to_eye;
    const int32_t end = normals + (u->features.specular ? 6 : 3);
    rst_interpolate(batch, normals, end - normals);
    for (int32_t first = normals; first < end; first += 3) {
        for (int32_t i = 0; i < count; i++) {
            rst_lane *vector = batch->varyings[i] + first;
            rst_lane3_store(vector, rst_lane3_normalize(rst_lane3_load(vector)));
        }
    }
    for (int32_t i = 0; u->features.specular && i < count; i++) {
        rst_lane *row = batch->varyings[i];
        rst_lane3_store(row + eyes, specular_light(u, rst_lane3_load(row + normals),
                                                   rst_lane3_load(row + eyes)));
    }
    for (int32_t i = 0; i < count; i++) {
        rst_lane *normal = batch->varyings[i] + normals;
        rst_lane3_store(normal, diffuse_light(u, rst_lane3_load(normal)));
    }
}

RST_INLINE rst_lane3 reflected(const rsti_surface_uniforms *u, rst_lane4 color, rst_lane4 map,
                               rst_lane amount)
{
    const rst_lane3 mirrored = rst_lane3_multiply_scalar(rst_lane4_xyz(map), color.w);
    return rst_lane3_add_scaled(rst_lane3_lerp(rst_lane4_xyz(color), mirrored, amount),
                                rst_lane3_splat(u->surface->specular_color), map.w * color.w);
}

// The steps that need floats, because the colour may pass 1 before the fog is mixed in.
static void finish_pixels(const rsti_surface_uniforms *restrict u, rst_pixel_batch *restrict batch,
                          const rst_lane_color *second_texels)
{
    const rsti_surface_features has = u->features;
    const rsti_surface_varyings at = u->varyings;
    const bool white = !has.texture && at.color == RSTI_NO_VARYING;
    const int32_t specular = has.lit_per_pixel ? at.to_eye : at.specular;
    for (int32_t i = 0, count = batch->count; i < count; i++) {
        const rst_lane *row = batch->varyings[i];
        rst_lane4 color = white ? rst_lane4_splat((rst_vec4){1, 1, 1, 1})
                                : rst_lane_color_unpack(batch->colors[i]);
        if (has.second_texture) {
            color = rst_lane4_multiply(color, rst_lane_color_unpack(second_texels[i]));
            color = rst_lane4_multiply(color, rst_lane4_splat((rst_vec4){2, 2, 2, 1}));
        }
        rst_lane3 rgb = rst_lane4_xyz(color);
        if (has.reflection)
            rgb =
                reflected(u, color, rst_lane_color_unpack(second_texels[i]), row[at.reflectivity]);
        if (has.lit_per_pixel) rgb = rst_lane3_multiply(rgb, rst_lane3_load(row + at.normal));
        if (has.specular) rgb = rst_lane3_add_scaled(rgb, rst_lane3_load(row + specular), color.w);
        if (has.fog) rgb = fogged(u, rgb, color.w, row[at.fog]);
        batch->colors[i] = rst_lane_color_pack(rst_lane4_from_lane3(rgb, color.w));
    }
}

static void surface_pixels(const rsti_surface_uniforms *u, rst_pixel_batch *batch)
{
    const rsti_surface_features *has = &u->features;
    const rsti_surface_varyings *at = &u->varyings;
    base_color(u, batch);
    if (has->alpha_test && !(test_alpha(u->surface->alpha_range, batch) && has->fog)) return;

    rst_lane_color second_texels[RST_BATCH_VECTORS];
    if (has->second_texture) rst_sample(batch, 1, at->second_uv, second_texels);
    if (has->reflection) {
        rst_sample(batch, 1, at->reflection, second_texels);
        rst_interpolate(batch, at->reflectivity, 1);
    }
    if (at->specular != RSTI_NO_VARYING) rst_interpolate(batch, at->specular, 3);
    if (has->lit_per_pixel) light_pixels(u, batch);
    if (has->fog) rst_interpolate(batch, at->fog, 1);
    finish_pixels(u, batch, second_texels);
}

static void skinned_pixels(const rsti_skinned_uniforms *u, rst_pixel_batch *batch)
{
    surface_pixels(&u->surface, batch);
}

#endif
