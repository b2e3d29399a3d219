// What can be told of a piece before it is shaded, from its bounds and the matrix that its shader
// has declared. Every claim allows for the rounding of the kernels.
#ifndef RASTER_FORECAST_H
#define RASTER_FORECAST_H

#include "mesh_data.h"
#include "round.h"

#include <rastrum/dvec3.h>

// A function of a position: `slope . position + base`.
typedef struct rsti_linear {
    rst_dvec3 slope;
    double base;
} rsti_linear;

// How one instance of a draw is seen.
typedef struct rsti_outlook {
    const rsti_draw *draw;
    uint32_t instance;
    rsti_linear screen[3], w, z; // Subpixels and depth, times w; clip space's w and z.
    // Of a position's magnitudes: how far rounding may move each of those.
    rsti_linear screen_errors[3], w_error, z_error;
    // The normal n has n . (facing_scale * position + facing_base) = the doubled area on the screen
    // times the corners' w, made positive where the draw culls it. Zeros if it culls none.
    double facing_scale;
    rst_dvec3 facing_base;
} rsti_outlook;

// A triangle of unit normal n and thinness t is culled, however it is snapped, if
// n . away > bar + linear t + (root t)^2.
typedef struct rsti_facing_test {
    rst_vec3 away; // A unit vector.
    float bar, linear, root;
} rsti_facing_test;

typedef struct rsti_forecast {
    bool draws_nothing; // It is out of view, or all turned away. The rest then means nothing.
    rsti_box pixels;    // It covers no others.
    double nearest;     // If the draw is hideable, no sample gets a lesser depth.
    bool may_face_away; // The test is set, and is worth trying on the piece's facets.
    rsti_facing_test facing;
} rsti_forecast;

// Whether the draw's triangles are those that its mesh keeps bounds of, placed by a declared rule.
static inline bool rsti_draw_is_foreseeable(const rsti_draw *draw)
{
    const rsti_geometry *geometry = draw->geometry;
    const rsti_mesh_data *mesh = geometry->mesh_data;
    const rst_position_rule rule = draw->pipeline->position_rule;
    if (geometry->primitive_count < RSTI_FEWEST_FORESEEN || rule == RST_POSITION_ANY || !mesh)
        return false;
    const uint32_t columns = 7u << RST_TRANSFORM0;
    return geometry->step == 3 && geometry->first % 3 == 0 &&
           geometry->first_vertex == geometry->lowest &&
           (!mesh->indices || mesh->span.high < mesh->vertex_count) &&
           !((geometry->array_semantics | geometry->instance_semantics) & 1u << RST_POSITION) &&
           (rule == RST_POSITION_BY_MATRIX || (geometry->instance_semantics & columns) == columns);
}

// These run in the default floating-point mode, for a foreseeable draw.
void rsti_outlook_init(rsti_outlook *outlook, const rsti_draw *draw, uint32_t instance,
                       const void *uniforms);
rsti_forecast rsti_foresee(const rsti_outlook *outlook, const rsti_piece_bounds *bounds,
                           rst_pass_info pass);

#endif
