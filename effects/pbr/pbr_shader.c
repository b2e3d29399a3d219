// The metallic-roughness shader, and the floor that shows its shadows. Each stage is a short loop
// over the batch, skipped unless the material needs it.
#include "effects/columns.h"
#include "lighting.h"

#include <rastrum/shader.h>

// ---- Vertices ---------------------------------------------------------------------------------

typedef struct vertex_frame {
    rst_lane3 position, normal, tangent;
    rst_lane handedness;
} vertex_frame;

static void apply_instance(const rsti_pbr_uniforms *u, const rst_vertex_input *in, vertex_frame *v)
{
    const rst_lane4 columns[3] = {rst_attribute4(in, RST_TRANSFORM0),
                                  rst_attribute4(in, RST_TRANSFORM1),
                                  rst_attribute4(in, RST_TRANSFORM2)};
    v->position = rsti_transform_point_by_columns(v->position, columns);
    if (u->normal == RSTI_NO_VARYING) return;

    // Only directions matter from here on, and products of the columns could leave float range.
    rst_lane size = rst_lane_splat(0);
    for (int c = 0; c < 3; c++)
        size +=
            rst_lane_abs(columns[c].x) + rst_lane_abs(columns[c].y) + rst_lane_abs(columns[c].z);
    const rst_lane shrink = 1 / size;
    rst_lane4 unit[3];
    for (int c = 0; c < 3; c++)
        unit[c] = rst_lane4_multiply(columns[c], (rst_lane4){shrink, shrink, shrink, shrink});
    v->normal = rsti_transform_normal_by_columns(v->normal, unit);
    v->tangent = rsti_transform_direction_by_columns(v->tangent, unit);
    v->handedness *= rsti_handedness_of_columns(unit);
}

static rst_lane4 vertex(const rsti_pbr_uniforms *u, const rst_vertex_input *in, rst_lane *varyings)
{
    vertex_frame v = {.position = rst_attribute3(in, RST_POSITION)};
    if (u->normal != RSTI_NO_VARYING) v.normal = rst_attribute3(in, RST_NORMAL);
    if (u->tangent != RSTI_NO_VARYING) {
        v.tangent = rst_attribute3(in, RST_TANGENT);
        v.handedness = rst_attribute4(in, RST_TANGENT).w * u->handedness;
    }
    if (u->instanced) apply_instance(u, in, &v);

    if (u->position != RSTI_NO_VARYING)
        rst_lane3_store(varyings + u->position, rst_lane3_transform(v.position, &u->to_eye));
    if (u->normal != RSTI_NO_VARYING)
        rst_lane3_store(varyings + u->normal, rst_lane3_normalize(rst_lane3_transform_normal(
                                                  v.normal, &u->normals_to_eye)));
    if (u->tangent != RSTI_NO_VARYING) {
        const rst_lane3 tangent = rst_lane3_transform_normal(v.tangent, &u->tangents_to_eye);
        rst_lane4_store(varyings + u->tangent,
                        rst_lane4_from_lane3(rst_lane3_normalize(tangent), v.handedness));
    }
    if (u->color != RSTI_NO_VARYING) {
        rst_lane4 color = rst_attribute4(in, RST_COLOR);
        if (u->srgb_colors)
            color = (rst_lane4){decode_srgb(color.x), decode_srgb(color.y), decode_srgb(color.z),
                                color.w};
        rst_lane4_store(varyings + u->color, color);
    }
    for (int32_t i = 0; i < u->coordinate_count; i++) {
        const rsti_pbr_coordinates *c = &u->coordinates[i];
        const rst_lane zero = rst_lane_splat(0);
        const rst_lane2 uv = c->present ? rst_attribute2(in, c->source) : (rst_lane2){zero, zero};
        rst_lane2_store(varyings + u->first_uv + 2 * i,
                        (rst_lane2){uv.x * c->u_axis.x + uv.y * c->v_axis.x + c->offset.x,
                                    uv.x * c->u_axis.y + uv.y * c->v_axis.y + c->offset.y});
    }
    return rst_lane4_transform_lane3(v.position, &u->to_clip);
}

// ---- Shadows ----------------------------------------------------------------------------------

// How much of the light reaches each of `places`, which are texture coordinates and depths.
// Whatever lies beside the map is lit.
static void filter_shadow(const rst_bound_texture *map, const rsti_shadow_lookup *lookup,
                          int32_t count, const rst_lane3 *places, rst_lane *lit)
{
    static const float weights[RSTI_SHADOW_TAPS] = {3, 5, 5, 3};
    const float total = 16 * 16;
    rst_lane3 taps[RST_BATCH_VECTORS];
    rst_lane passed[RST_BATCH_VECTORS];
    for (int32_t i = 0; i < count; i++)
        lit[i] = rst_lane_splat(0);
    for (int tap = 0; tap < RSTI_SHADOW_TAPS * RSTI_SHADOW_TAPS; tap++) {
        const int column = tap % RSTI_SHADOW_TAPS, row = tap / RSTI_SHADOW_TAPS;
        const float x = ((float)column - 1.5f) * lookup->step.x;
        const float y = ((float)row - 1.5f) * lookup->step.y;
        for (int32_t i = 0; i < count; i++)
            taps[i] = (rst_lane3){places[i].x + x, places[i].y + y,
                                  rst_lane_clamp(places[i].z, 0, 0.9999f)};
        rst_sample_compare(map, count, taps, passed);
        for (int32_t i = 0; i < count; i++)
            lit[i] += passed[i] * (weights[column] * weights[row] / total);
    }
    for (int32_t i = 0; i < count; i++) {
        const rst_mask inside =
            (rst_lane_abs(places[i].x - 0.5f) <= 0.5f) & (rst_lane_abs(places[i].y - 0.5f) <= 0.5f);
        lit[i] = rst_lane_select(inside, lit[i], rst_lane_splat(1));
    }
}

// ---- Normals ----------------------------------------------------------------------------------

// The change of the position from one pixel to the next.
typedef struct footprint {
    rst_lane3 right, down;
} footprint;

static footprint find_footprint(const rsti_pbr_uniforms *u, const rst_pixel_input *in)
{
    const rst_lane2 x = rst_derivatives(in, u->position), y = rst_derivatives(in, u->position + 1);
    const rst_lane2 z = rst_derivatives(in, u->position + 2);
    return (footprint){{x.x, y.x, z.x}, {x.y, y.y, z.y}};
}

static rst_mask is_unit(rst_lane3 normalized)
{
    return rst_lane3_dot(normalized, normalized) > 0.5f;
}

// The triangle's own normal on the side that is seen.
static rst_lane3 flat_normal(const rsti_pbr_uniforms *u, const rst_pixel_input *in,
                             rst_lane3 to_eye)
{
    if (u->flip == RSTI_FLIP_AWAY) return to_eye;
    const footprint f = find_footprint(u, in);
    const rst_lane3 normal = rst_lane3_normalize(rst_lane3_cross(f.down, f.right));
    const rst_lane sign = rsti_sign_where(rst_lane3_dot(normal, to_eye) < 0);
    return rst_lane3_select(is_unit(normal), rst_lane3_multiply_scalar(normal, sign), to_eye);
}

// Directions at a pixel, before any normal map.
typedef struct orientation {
    rst_lane3 to_eye;
    rst_lane3 normal; ///< Of the side that is seen.
    rst_lane side;    ///< -1 where that is the back, otherwise 1.
} orientation;

static orientation orient(const rsti_pbr_uniforms *u, const rst_pixel_input *in)
{
    const rst_lane *varyings = in->batch->varyings[in->index];
    orientation o = {.to_eye = rst_lane3_splat((rst_vec3){0, 0, 1}), .side = rst_lane_splat(1)};
    if (u->perspective)
        o.to_eye = rst_lane3_multiply_scalar(
            rst_lane3_normalize(rst_lane3_load(varyings + u->position)), -o.side);
    const bool two_sided = u->flip == RSTI_FLIP_CLOCKWISE || u->flip == RSTI_FLIP_COUNTER_CLOCKWISE;
    if (two_sided) {
        const rst_mask clockwise = rst_front_facing(in);
        o.side = rsti_sign_where(u->flip == RSTI_FLIP_CLOCKWISE ? clockwise : ~clockwise);
    }
    if (u->normal == RSTI_NO_VARYING) {
        o.normal = flat_normal(u, in, o.to_eye);
        return o;
    }

    const rst_lane3 given = rst_lane3_normalize(rst_lane3_load(varyings + u->normal));
    const rst_lane facing = rst_lane3_dot(given, o.to_eye);
    if (u->flip == RSTI_FLIP_AWAY) o.side = rsti_sign_where(facing < 0);
    o.normal = rst_lane3_multiply_scalar(given, o.side);

    // Files hold zero normals, and two-sided faces that are wound against their normals.
    const rst_mask missing = ~is_unit(given);
    const rst_mask away = (facing * o.side < 0) & rst_lane_int_splat(two_sided ? -1 : 0);
    if (!rst_mask_any(missing | away)) return o;
    const rst_lane3 flat = flat_normal(u, in, o.to_eye);
    const rst_lane sign = rsti_sign_where(away & (rst_lane3_dot(o.normal, flat) < -0.6f));
    o.side *= sign;
    o.normal = rst_lane3_select(missing, flat, rst_lane3_multiply_scalar(o.normal, sign));
    return o;
}

// The direction of growing u, with the sign that makes `cross(normal, tangent)` point up the image.
static rst_lane4 derive_tangent(const rsti_pbr_uniforms *u, const rst_pixel_input *in,
                                rst_lane3 normal)
{
    const footprint f = find_footprint(u, in);
    const rst_lane2 du = rst_derivatives(in, u->map_uv[RST_MAP_NORMAL]);
    const rst_lane2 dv = rst_derivatives(in, u->map_uv[RST_MAP_NORMAL] + 1);
    const rst_lane inverse = 1 / (du.x * dv.y - du.y * dv.x);
    const rst_lane3 along_u = rst_lane3_add_scaled(
        rst_lane3_multiply_scalar(f.right, dv.y * inverse), f.down, -dv.x * inverse);
    const rst_lane3 along_v = rst_lane3_add_scaled(
        rst_lane3_multiply_scalar(f.down, du.x * inverse), f.right, -du.y * inverse);
    const rst_mask downward = rst_lane3_dot(rst_lane3_cross(normal, along_u), along_v) > 0;
    return rst_lane4_from_lane3(along_u, rsti_sign_where(downward));
}

static rst_lane3 bump(const rsti_pbr_uniforms *u, const rst_pixel_input *in, const orientation *o,
                      rst_lane4 texel)
{
    const rst_lane3 front = rst_lane3_multiply_scalar(o->normal, o->side);
    const rst_lane4 given = u->tangent != RSTI_NO_VARYING
                                ? rst_lane4_load(in->batch->varyings[in->index] + u->tangent)
                                : derive_tangent(u, in, front);
    const rst_lane3 across = rst_lane3_normalize(rst_lane3_cross(front, rst_lane4_xyz(given)));
    const rst_lane x = (2 * texel.x - 1) * u->normal_scale;
    const rst_lane y = (2 * texel.y - 1) * u->normal_scale * rsti_sign_where(given.w < 0);
    rst_lane3 bumped = rst_lane3_multiply_scalar(front, 2 * texel.z - 1);
    bumped = rst_lane3_add_scaled(rst_lane3_add_scaled(bumped, rst_lane3_cross(across, front), x),
                                  across, y);
    bumped = rst_lane3_multiply_scalar(rst_lane3_normalize(bumped), o->side);
    return rst_lane3_select(is_unit(bumped), bumped, o->normal);
}

// ---- Pixels -----------------------------------------------------------------------------------

typedef struct batch_values {
    rst_lane_color texels[RST_MAP_COUNT][RST_BATCH_VECTORS];
    rst_lane4 colors[RST_BATCH_VECTORS]; ///< Linear and straight: the base colour, then the result.
    orientation orientations[RST_BATCH_VECTORS];
    rst_lane unshadowed[RST_BATCH_VECTORS];
} batch_values;

static bool has_map(const rsti_pbr_uniforms *u, rst_map_kind map)
{
    return u->map_uv[map] != RSTI_NO_VARYING;
}

static rst_lane4 texel_or_white(const rsti_pbr_uniforms *u, const batch_values *values,
                                rst_map_kind map, int32_t i)
{
    return has_map(u, map) ? rst_lane_color_unpack(values->texels[map][i])
                           : rst_lane4_splat((rst_vec4){1, 1, 1, 1});
}

static void find_base_colors(const rsti_pbr_uniforms *u, rst_pixel_batch *batch,
                             batch_values *values)
{
    for (int32_t i = 0; i < batch->count; i++) {
        rst_lane4 color = rst_lane4_multiply(rst_lane4_splat(u->base_color),
                                             texel_or_white(u, values, RST_MAP_BASE_COLOR, i));
        if (u->color != RSTI_NO_VARYING)
            color = rst_lane4_multiply(color, rst_lane4_load(batch->varyings[i] + u->color));
        if (u->alpha_mode == RST_ALPHA_MASK) batch->discarded[i] = color.w < u->alpha_cutoff;
        color.w = u->alpha_mode == RST_ALPHA_BLEND ? rst_lane_saturate(color.w) : rst_lane_splat(1);
        values->colors[i] = color;
    }
}

static void find_shadows(const rsti_pbr_uniforms *u, const rst_pixel_batch *batch,
                         batch_values *values)
{
    rst_lane3 places[RST_BATCH_VECTORS];
    for (int32_t i = 0; i < batch->count; i++) {
        const rst_lane3 lifted =
            rst_lane3_add_scaled(rst_lane3_load(batch->varyings[i] + u->position),
                                 values->orientations[i].normal, rst_lane_splat(u->shadow_offset));
        places[i] = rst_lane3_transform(lifted, &u->shadow.to_map);
    }
    filter_shadow(batch->textures[RSTI_SHADOW_SLOT], &u->shadow, batch->count, places,
                  values->unshadowed);
}

static rst_lane3 shade(const rsti_pbr_uniforms *u, const rst_pixel_input *in,
                       const batch_values *values)
{
    const int32_t i = in->index;
    const orientation *o = &values->orientations[i];
    const rst_lane4 factors = texel_or_white(u, values, RST_MAP_METALLIC_ROUGHNESS, i);
    spot s = {.position = rst_lane3_load(in->batch->varyings[i] + u->position),
              .normal = o->normal,
              .to_eye = o->to_eye,
              .color = rst_lane3_saturate(rst_lane4_xyz(values->colors[i])),
              .metallic = rst_lane_saturate(u->metallic * factors.z),
              // A perfect mirror would show a punctual light in no pixel at all.
              .roughness = rst_lane_clamp(u->roughness * factors.y, 0.05f, 1)};
    if (has_map(u, RST_MAP_NORMAL))
        s.normal = bump(u, in, o, rst_lane_color_unpack(values->texels[RST_MAP_NORMAL][i]));
    s.alpha = s.roughness * s.roughness;
    s.facing = rst_lane_clamp(rst_lane_abs(rst_lane3_dot(s.normal, s.to_eye)), 1e-4f, 1);

    const rst_lane open = texel_or_white(u, values, RST_MAP_OCCLUSION, i).x;
    rst_lane3 sum =
        rst_lane3_multiply(rst_lane3_splat(u->emissive),
                           rst_lane4_xyz(texel_or_white(u, values, RST_MAP_EMISSIVE, i)));
    sum =
        rst_lane3_add_scaled(sum, light_from_around(u, &s), 1 + u->occlusion_strength * (open - 1));
    for (int32_t light = 0; light < u->light_count; light++) {
        const bool shadowed = light == 0 && u->shadowed;
        sum = rst_lane3_add(sum, shine(&u->lights[light], &s,
                                       shadowed ? values->unshadowed[i] : rst_lane_splat(1)));
    }
    sum = rst_lane3_multiply_scalar(sum, rst_lane_splat(u->gain));
    return u->tone_curve == RST_TONE_NEUTRAL ? neutral_tone(sum) : sum;
}

__attribute__((flatten)) static void pixels(const rsti_pbr_uniforms *u, rst_pixel_batch *batch)
{
    batch_values values;
    if (u->first_uv > 0) rst_interpolate(batch, 0, u->first_uv);
    for (rst_map_kind map = 0; map < RST_MAP_TRANSMISSION; map++)
        if (has_map(u, map)) rst_sample(batch, (int32_t)map, u->map_uv[map], values.texels[map]);
    find_base_colors(u, batch, &values);

    if (u->lit) {
        for (rst_pixel_input in = {batch, 0}; in.index < batch->count; in.index++)
            values.orientations[in.index] = orient(u, &in);
        if (u->shadowed) find_shadows(u, batch, &values);
        for (rst_pixel_input in = {batch, 0}; in.index < batch->count; in.index++)
            values.colors[in.index] =
                rst_lane4_from_lane3(shade(u, &in, &values), values.colors[in.index].w);
    } else {
        for (int32_t i = 0; i < batch->count; i++)
            values.colors[i] = rst_lane4_from_lane3(
                rst_lane3_add(rst_lane4_xyz(values.colors[i]), rst_lane3_splat(u->emissive)),
                values.colors[i].w);
    }
    for (int32_t i = 0; i < batch->count; i++) {
        const rst_lane4 c = values.colors[i];
        batch->colors[i] = rst_lane_color_pack((rst_lane4){
            encode_srgb(c.x) * c.w, encode_srgb(c.y) * c.w, encode_srgb(c.z) * c.w, c.w});
    }
}

RST_BATCH_SHADER(rsti_pbr_shader, rsti_pbr_uniforms, vertex, pixels, .varying_count = 0);

// ---- The floor --------------------------------------------------------------------------------

static rst_lane4 floor_vertex(const rsti_floor_uniforms *u, const rst_vertex_input *in,
                              rst_lane *varyings)
{
    const rst_lane3 position = rst_attribute3(in, RST_POSITION);
    rst_lane3_store(varyings, rst_lane3_transform(position, &u->shadow.to_map));
    return rst_lane4_transform_lane3(position, &u->to_clip);
}

// Black with partial alpha darkens any background, and leaves a transparent one transparent.
// The shadow fades toward the border, which would otherwise cut it off on the page.
static void floor_pixels(const rsti_floor_uniforms *u, rst_pixel_batch *batch)
{
    rst_lane3 places[RST_BATCH_VECTORS];
    rst_lane lit[RST_BATCH_VECTORS];
    rst_interpolate(batch, 0, 3);
    for (int32_t i = 0; i < batch->count; i++)
        places[i] = rst_lane3_load(batch->varyings[i]);
    filter_shadow(batch->textures[0], &u->shadow, batch->count, places, lit);
    const rst_vec2 size = u->picture_size;
    const rst_lane margin = rst_lane_splat(0.1f * (size.x < size.y ? size.x : size.y));
    for (rst_pixel_input in = {batch, 0}; in.index < batch->count; in.index++) {
        const rst_lane3 pixel = rst_pixel_position(&in);
        const rst_lane to_border = rst_lane_min(rst_lane_min(pixel.x, size.x - pixel.x),
                                                rst_lane_min(pixel.y, size.y - pixel.y));
        const rst_lane fade = rst_lane_smooth_step(rst_lane_splat(0), margin, to_border);
        const rst_lane alpha = (1 - lit[in.index]) * fade * u->darkness;
        batch->colors[in.index] = rst_lane_color_pack((rst_lane4){.w = alpha});
    }
}

RST_BATCH_SHADER(rsti_floor_shader, rsti_floor_uniforms, floor_vertex, floor_pixels,
                 .varying_count = 3, .attributes = 1u << RST_POSITION, .textures = 1);
