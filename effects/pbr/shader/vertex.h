// The vertex stage.
#ifndef EFFECTS_PBR_SHADER_VERTEX_H
#define EFFECTS_PBR_SHADER_VERTEX_H

#include "effects/columns.h"
#include "effects/pbr/uniforms.h"

#include <rastrum/shader.h>
#include <rastrum/vector.h>

typedef struct vertex_frame {
    rst_lane3 position, normal, tangent;
    rst_lane3 inward; ///< A unit of the mesh's own, through the surface.
    rst_lane handedness;
} vertex_frame;

static void apply_instance(const rsti_pbr_layout *at, const rst_vertex_input *in, vertex_frame *v)
{
    const rst_lane4 columns[3] = {rst_attribute4(in, RST_TRANSFORM0),
                                  rst_attribute4(in, RST_TRANSFORM1),
                                  rst_attribute4(in, RST_TRANSFORM2)};
    v->position = rsti_transform_point_by_columns(v->position, columns);
    if (at->thickness != RSTI_NONE)
        v->inward = rsti_transform_direction_by_columns(v->inward, columns);
    if (at->normal == RSTI_NONE) return;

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

RST_INLINE rst_lane2 turn_and_scale(const rsti_placement *placement, rst_lane2 uv)
{
    return (rst_lane2){uv.x * placement->u_axis.x + uv.y * placement->v_axis.x,
                       uv.x * placement->u_axis.y + uv.y * placement->v_axis.y};
}

RST_INLINE rst_lane2 place(const rsti_placement *placement, rst_lane2 uv)
{
    uv = turn_and_scale(placement, uv);
    return (rst_lane2){uv.x + placement->offset.x, uv.y + placement->offset.y};
}

static rst_lane2 raw_coordinates(const rsti_pbr_layout *at, const rst_vertex_input *in, int32_t set)
{
    if (at->uv_sets >> set & 1) return rst_attribute2(in, set ? RST_TEXCOORD1 : RST_TEXCOORD);
    return (rst_lane2){rst_lane_splat(0), rst_lane_splat(0)};
}

static void pass_coordinates(const rsti_pbr_shared *shared, const rst_vertex_input *in,
                             rst_lane *varyings)
{
    const rsti_pbr_layout *at = &shared->layout;
    if (shared->features & RSTI_PLACED_PER_PIXEL) {
        rst_lane2_store(varyings, raw_coordinates(at, in, 0));
        rst_lane2_store(varyings + 2, raw_coordinates(at, in, 1));
        return;
    }
    for (int32_t i = 0; i < at->placement_count; i++, varyings += 2) {
        const rsti_placement *placement = rsti_placement_at(shared, i);
        rst_lane2_store(varyings, place(placement, raw_coordinates(at, in, placement->set)));
    }
}

static rst_lane4 vertex(const rsti_pbr_uniforms *u, const rst_vertex_input *in, rst_lane *varyings)
{
    const rsti_pbr_shared *shared = u->shared;
    const rsti_pbr_layout *at = &shared->layout;
    vertex_frame v = {.position = rst_attribute3(in, RST_POSITION)};
    if (at->normal != RSTI_NONE) v.normal = rst_attribute3(in, RST_NORMAL);
    if (at->tangent != RSTI_NONE) {
        v.tangent = rst_attribute3(in, RST_TANGENT);
        v.handedness = rst_attribute4(in, RST_TANGENT).w * u->handedness;
    }
    if (at->thickness != RSTI_NONE)
        v.inward = rst_lane3_normalize(rst_lane3_select(rst_lane3_dot(v.normal, v.normal) > 0,
                                                        v.normal, rst_lane3_splat(RST_VEC3_ONE)));
    if (shared->features & RSTI_INSTANCED) apply_instance(at, in, &v);

    if (at->position != RSTI_NONE)
        rst_lane3_store(varyings + at->position, rst_lane3_transform(v.position, &u->to_eye));
    if (at->normal != RSTI_NONE)
        rst_lane3_store(varyings + at->normal, rst_lane3_normalize(rst_lane3_transform_normal(
                                                   v.normal, &u->normals_to_eye)));
    if (at->tangent != RSTI_NONE) {
        const rst_lane3 tangent = rst_lane3_transform_normal(v.tangent, &u->tangents_to_eye);
        rst_lane4_store(varyings + at->tangent,
                        rst_lane4_from_lane3(rst_lane3_normalize(tangent), v.handedness));
    }
    if (at->color != RSTI_NONE) {
        rst_lane4 color = rst_attribute4(in, RST_COLOR);
        if (shared->features & RSTI_SRGB_COLORS)
            color = (rst_lane4){rst_lane_srgb_to_linear(color.x), rst_lane_srgb_to_linear(color.y),
                                rst_lane_srgb_to_linear(color.z), color.w};
        rst_lane4_store(varyings + at->color, color);
    }
    if (at->thickness != RSTI_NONE) {
        const rst_lane3 through =
            rst_lane3_multiply_scalar(v.inward, rst_lane_splat(shared->factors.thickness));
        varyings[at->thickness] = rst_lane3_length(rst_lane3_transform_normal(through, &u->to_eye));
    }
    pass_coordinates(shared, in, varyings + at->first_uv);
    return rst_lane4_transform_lane3(v.position, &u->to_clip);
}

#endif
