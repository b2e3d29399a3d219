// The vertex stage of the stock effects. Its branches are the same for a whole draw.
#ifndef EFFECTS_SHADERS_SURFACE_VERTEX_H
#define EFFECTS_SHADERS_SURFACE_VERTEX_H

#include "effects/columns.h"
#include "lighting.h"

#include <rastrum/shader.h>

// The normal has any length, and is zero if the surface is unlit.
typedef struct surface_point {
    rst_lane3 position, normal;
} surface_point;

RST_INLINE rst_lane3 times_rows(rst_lane3 v, const rst_vec3 rows[3])
{
    const rst_lane3 first = rst_lane3_multiply_scalar(rst_lane3_splat(rows[0]), v.x);
    return rst_lane3_add_scaled(rst_lane3_add_scaled(first, rst_lane3_splat(rows[1]), v.y),
                                rst_lane3_splat(rows[2]), v.z);
}

RST_INLINE surface_point read_point(const rsti_surface_uniforms *u, const rst_vertex_input *in)
{
    return (surface_point){rst_attribute3(in, RST_POSITION),
                           u->features.lit ? rst_attribute3(in, RST_NORMAL)
                                           : rst_lane3_splat((rst_vec3){0, 0, 0})};
}

RST_INLINE surface_point place_instance(const rsti_surface_uniforms *u, const rst_vertex_input *in,
                                        surface_point point)
{
    const rst_lane4 columns[3] = {rst_attribute4(in, RST_TRANSFORM0),
                                  rst_attribute4(in, RST_TRANSFORM1),
                                  rst_attribute4(in, RST_TRANSFORM2)};
    point.position = rsti_transform_point_by_columns(point.position, columns);
    if (!u->features.lit) return point;

    // Cofactors grow with the square of the scale. Undoing that keeps normals in float's range.
    rst_lane size = rst_lane_splat(0);
    for (int i = 0; i < 3; i++)
        size += rst_lane3_dot(rst_lane4_xyz(columns[i]), rst_lane4_xyz(columns[i]));
    point.normal = rst_lane3_multiply_scalar(
        rsti_transform_normal_by_columns(point.normal, columns), 1 / size);
    return point;
}

// Multiplying by a reciprocal can leave a normal along an axis just short of 1, and a face that is
// half lit at 127 and not 128. Dividing cannot.
RST_INLINE rst_lane3 world_normal(const rsti_surface_uniforms *u, rst_lane3 normal)
{
    normal = times_rows(normal, u->normal_rows);
    const rst_lane length = rst_lane_max(rst_lane3_length(normal), rst_lane_splat(0x1p-63f));
    return (rst_lane3){normal.x / length, normal.y / length, normal.z / length};
}

RST_INLINE rst_lane3 way_to_eye(const rsti_surface_uniforms *u, rst_lane3 position)
{
    return rst_lane3_add(times_rows(position, u->to_eye_rows), rst_lane3_splat(u->to_eye_rows[3]));
}

RST_INLINE void store_reflection(const rsti_surface_uniforms *u, rst_lane3 normal, rst_lane3 to_eye,
                                 rst_lane *varyings)
{
    const rst_lane cosine = rst_lane3_dot(normal, to_eye);
    rst_lane3_store(varyings + u->varyings.reflection,
                    rst_lane3_subtract(rst_lane3_multiply_scalar(normal, 2 * cosine), to_eye));
    rst_lane amount = rst_lane_splat(u->surface->reflection_amount);
    const float fresnel_factor = u->surface->fresnel_factor;
    if (fresnel_factor != 0) {
        const rst_lane grazing = 1 - rst_lane_abs(cosine);
        amount *= rst_lane_keep(grazing > 0, rst_lane_pow(grazing, rst_lane_splat(fresnel_factor)));
    }
    varyings[u->varyings.reflectivity] = rst_lane_saturate(amount);
}

typedef struct vertex_light {
    rst_lane3 diffuse, specular;
} vertex_light;

// Lights a vertex, or leaves in the varyings what the pixel stage needs to do so.
RST_INLINE vertex_light light_vertex(const rsti_surface_uniforms *u, surface_point point,
                                     rst_lane *varyings)
{
    const rsti_surface_features *has = &u->features;
    vertex_light light = {rst_lane3_splat((rst_vec3){u->color.x, u->color.y, u->color.z}),
                          rst_lane3_splat((rst_vec3){0, 0, 0})};
    if (!has->lit) return light;

    const rst_lane3 normal = world_normal(u, point.normal);
    if (has->lit_per_pixel) {
        rst_lane3_store(varyings + u->varyings.normal, normal);
        if (has->specular)
            rst_lane3_store(varyings + u->varyings.to_eye, way_to_eye(u, point.position));
        return light;
    }
    light.diffuse = diffuse_light(u, normal);
    if (has->specular || has->reflection) {
        const rst_lane3 to_eye = rst_lane3_normalize(way_to_eye(u, point.position));
        if (has->reflection)
            store_reflection(u, normal, to_eye, varyings);
        else
            light.specular = rst_lane3_saturate(specular_light(u, normal, to_eye));
    }
    return light;
}

RST_INLINE rst_lane4 vertex_color(const rsti_surface_uniforms *u, const rst_vertex_input *in,
                                  rst_lane3 position, const vertex_light *light)
{
    const rsti_surface_features *has = &u->features;
    rst_lane4 color = rst_lane4_from_lane3(light->diffuse, rst_lane_splat(u->color.w));
    if (has->vertex_color) color = rst_lane4_multiply(color, rst_attribute4(in, RST_COLOR));
    const rst_lane alpha = rst_lane_saturate(color.w);
    rst_lane3 rgb = rst_lane3_saturate(rst_lane4_xyz(color));
    if (has->folded && has->specular) rgb = rst_lane3_add_scaled(rgb, light->specular, alpha);
    if (has->folded && has->fog) rgb = fogged(u, rgb, alpha, fog_amount(u, position));
    return rst_lane4_from_lane3(rgb, alpha);
}

RST_INLINE rst_lane4 shade_point(const rsti_surface_uniforms *u, const rst_vertex_input *in,
                                 surface_point point, rst_lane *varyings)
{
    const rsti_surface_features *has = &u->features;
    const rsti_surface_varyings *at = &u->varyings;
    if (has->instanced) point = place_instance(u, in, point);
    if (has->texture) rst_lane2_store(varyings, rst_attribute2(in, RST_TEXCOORD));
    if (has->second_texture)
        rst_lane2_store(varyings + at->second_uv, rst_attribute2(in, RST_TEXCOORD1));
    if (at->fog != RSTI_NO_VARYING) varyings[at->fog] = fog_amount(u, point.position);

    const vertex_light light = light_vertex(u, point, varyings);
    if (at->specular != RSTI_NO_VARYING) rst_lane3_store(varyings + at->specular, light.specular);
    if (at->color != RSTI_NO_VARYING)
        rst_lane4_store(varyings + at->color, vertex_color(u, in, point.position, &light));
    return rst_lane4_transform_lane3(point.position, &u->to_clip);
}

static rst_lane4 surface_vertex(const rsti_surface_uniforms *u, const rst_vertex_input *in,
                                rst_lane *varyings)
{
    return shade_point(u, in, read_point(u, in), varyings);
}

static rst_lane4 skinned_vertex(const rsti_skinned_uniforms *u, const rst_vertex_input *in,
                                rst_lane *varyings)
{
    rst_lane indices[4], weights[4];
    rst_lane4_store(indices, rst_attribute4(in, RST_BONE_INDICES));
    rst_lane4_store(weights, rst_attribute4(in, RST_BONE_WEIGHTS));

    const rst_lane4 zero = rst_lane4_splat((rst_vec4){0, 0, 0, 0});
    rst_lane4 blend[3] = {zero, zero, zero};
    for (uint32_t i = 0; i < u->skin.weights_per_vertex; i++) {
        const rst_lane_int first = 3 * rst_lane_to_int(indices[i]);
        for (int32_t j = 0; j < 3; j++) {
            const rst_lane4 column =
                rst_lane4_gather(u->skin.columns, 3 * (int32_t)u->skin.count, first + j);
            blend[j] = rst_lane4_from_lane3(
                rst_lane3_add_scaled(rst_lane4_xyz(blend[j]), rst_lane4_xyz(column), weights[i]),
                blend[j].w + column.w * weights[i]);
        }
    }
    const surface_point rest = read_point(&u->surface, in);
    const surface_point posed = {rsti_transform_point_by_columns(rest.position, blend),
                                 rsti_transform_direction_by_columns(rest.normal, blend)};
    return shade_point(&u->surface, in, posed, varyings);
}

#endif
