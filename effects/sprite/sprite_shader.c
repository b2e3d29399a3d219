#include "instance.h"

#include <rastrum/sprite_shader.h>

enum { UV = RST_SPRITE_UV, TINT = RST_SPRITE_TINT, SLOT = RST_SPRITE_VARYINGS };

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
    const rst_lane4 switches = rst_attribute4(in, RST_CUSTOM4);
    const rst_lane4 texture_size =
        rst_lane4_gather(u->texture_sizes, u->slot_count, rst_lane_to_int(switches.w));

    varyings[UV] = (source.x + rst_lane_abs(corner.x - switches.y) * source.z) / texture_size.x;
    varyings[UV + 1] = (source.y + rst_lane_abs(corner.y - switches.z) * source.w) / texture_size.y;
    rst_lane4_store(varyings + TINT, rst_attribute4(in, RST_COLOR));
    varyings[SLOT] = switches.w;

    const rst_mask stretched = switches.x != 0;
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

rst_lane4 rst_sprite_vertex(const void *placement, const rst_vertex_input *in, rst_lane *varyings)
{
    rsti_sprite_uniforms u;
    memcpy(&u, placement, RST_SPRITE_PLACEMENT_SIZE);
    u.slot_count = 1;
    return sprite_vertex(&u, in, varyings);
}

static bool shows_slot(const rst_pixel_batch *batch, float slot)
{
    rst_mask shown = rst_lane_int_splat(0);
    for (int32_t i = 0; i < batch->count; i++)
        shown |= batch->varyings[i][SLOT] == slot;
    return rst_mask_any(shown);
}

// Replaces the texels of the pixels whose sprites use this slot.
static void sample_floats_of(rst_pixel_batch *batch, int32_t slot, rst_lane4 *texels)
{
    rst_lane4 own[RST_BATCH_VECTORS];
    rst_sample_float(batch, slot, UV, own);
    for (int32_t i = 0; i < batch->count; i++) {
        const rst_mask here = batch->varyings[i][SLOT] == (float)slot;
        texels[i] = rst_lane4_from_lane3(
            rst_lane3_select(here, rst_lane4_xyz(own[i]), rst_lane4_xyz(texels[i])),
            rst_lane_select(here, own[i].w, texels[i].w));
    }
}

// A target that is held as floats takes texels beyond 1 as they are.
static __attribute__((noinline)) void float_pixels(rst_pixel_batch *batch, bool mixed)
{
    rst_lane4 texels[RST_BATCH_VECTORS];
    rst_interpolate(batch, TINT, mixed ? 5 : 4);
    const int32_t first = mixed ? (int32_t)batch->varyings[0][SLOT][0] : 0;
    rst_sample_float(batch, first, UV, texels);
    for (int32_t slot = 0; mixed && slot < RSTI_MIXED_SLOTS && batch->textures[slot]; slot++)
        if (slot != first && shows_slot(batch, (float)slot)) sample_floats_of(batch, slot, texels);
    for (rst_pixel_input in = {batch, 0}; in.index < batch->count; in.index++) {
        const rst_lane4 tint = rst_lane4_load(batch->varyings[in.index] + TINT);
        rst_write_output(&in, 0, rst_lane4_multiply(texels[in.index], tint));
    }
}

static void sprite_pixels(const void *uniforms, rst_pixel_batch *batch)
{
    (void)uniforms;
    if (batch->takes_floats) {
        float_pixels(batch, false);
        return;
    }
    rst_sample(batch, 0, UV, batch->colors);
    rst_tint(batch, TINT, batch->colors);
}

static rst_lane_pair select_pair(rst_mask mask, rst_lane_pair a, rst_lane_pair b)
{
    return (rst_lane_pair)rst_lane_int_select(mask, (rst_lane_int)a, (rst_lane_int)b);
}

// Samples the batch once for each slot that it shows; under large sprites, that is one.
static void mixed_pixels(const void *uniforms, rst_pixel_batch *batch)
{
    (void)uniforms;
    if (batch->takes_floats) {
        float_pixels(batch, true);
        return;
    }
    const int32_t count = batch->count;
    rst_interpolate(batch, SLOT, 1);
    const float first = batch->varyings[0][SLOT][0];
    rst_sample(batch, (int32_t)first, UV, batch->colors);
    for (int32_t slot = 0; slot < RSTI_MIXED_SLOTS && batch->textures[slot]; slot++) {
        if ((float)slot == first || !shows_slot(batch, (float)slot)) continue;
        rst_lane_color texels[RST_BATCH_VECTORS];
        rst_sample(batch, slot, UV, texels);
        for (int32_t i = 0; i < count; i++) {
            const rst_mask here = batch->varyings[i][SLOT] == (float)slot;
            rst_lane_color *color = &batch->colors[i];
            color->red_blue = select_pair(here, texels[i].red_blue, color->red_blue);
            color->green_alpha = select_pair(here, texels[i].green_alpha, color->green_alpha);
        }
    }
    rst_tint(batch, TINT, batch->colors);
}

RST_BATCH_SHADER(rsti_sprite_shader, rsti_sprite_uniforms, sprite_vertex, sprite_pixels,
                 .varying_count = SLOT, .attributes = RST_SPRITE_ATTRIBUTES,
                 .pixel_ignores_uniforms = true,
                 .plain_pixels = RST_PLAIN_TEXTURE | RST_PLAIN_COLOR);

RST_BATCH_SHADER(rsti_mixed_sprite_shader, rsti_sprite_uniforms, sprite_vertex, mixed_pixels,
                 .varying_count = SLOT + 1, .flat_varyings = 1u << SLOT,
                 .attributes = RST_SPRITE_ATTRIBUTES, .pixel_ignores_uniforms = true,
                 .plain_pixels = RST_PLAIN_TEXTURE | RST_PLAIN_COLOR | RST_PLAIN_SLOT);
