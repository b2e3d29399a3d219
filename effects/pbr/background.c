// Draws the surroundings behind everything else.
#include "pbr_draw.h"

#include <math.h>

// The rays of an orthographic camera are parallel and would all show one colour, so it gets the
// background of a lens of this half height.
#define ORTHOGRAPHIC_SLOPE 0.268

// The inverse of what the projection does to a direction's x, y and w.
static rst_mat4 clip_to_direction(const rsti_eye *eye)
{
    const bool perspective = rsti_eye_is_perspective(eye);
    const double scale = perspective ? 1 : 1 / (ORTHOGRAPHIC_SLOPE * fabs(eye->to_clip[1][1]));
    rsti_affine forward = RSTI_IDENTITY, inverse = RSTI_IDENTITY;
    for (int row = 0; row < 3; row++) {
        const double *to_clip = eye->to_clip[row];
        forward.rows[row] = (rst_dvec3){to_clip[0] * scale, to_clip[1] * scale, to_clip[3]};
    }
    if (!perspective) forward.rows[2].z = -1;
    rsti_affine_invert(&forward, &inverse);
    return rsti_affine_to_mat4(&inverse);
}

void rsti_draw_background(rst_context *context, const rsti_pbr_stage *stage, const rst_state *state)
{
    const rsti_pbr_shared *shared = &stage->shared;
    const rsti_background_uniforms uniforms = {clip_to_direction(&shared->eye),
                                               shared->surroundings, shared->exposure};
    const float depth = rst_pass_describe(context).reverse_z ? 0 : 1;
    const rst_vec3 corners[] = {{-1, -1, depth}, {-1, 3, depth}, {3, -1, depth}};
    rst_state chosen = state ? *state : (rst_state){0};
    if (chosen.depth == RST_DEPTH_AUTO) chosen.depth = RST_DEPTH_READ;
    if (chosen.cull == RST_CULL_AUTO) chosen.cull = RST_CULL_NONE;
    rst_draw(context,
             &(rst_draw_desc){.shader = &rsti_background_shader,
                              .uniforms = RST_BYTES(uniforms),
                              .geometry = {.layout = &rst_layout_p, .vertices = RST_BYTES(corners)},
                              .state = &chosen});
}
