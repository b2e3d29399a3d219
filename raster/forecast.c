// All is worked out in doubles, whose own rounding vanishes in the margins for that of floats, and
// every test fails where it meets NaN. Below, u = 2^-24 is a float's relative rounding.
#include "forecast.h"

#include "clip.h"

#include <float.h>
#include <math.h>
#include <string.h>

static inline rst_dvec3 magnitudes(rst_dvec3 v)
{
    return (rst_dvec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

static inline rsti_linear absolute(rsti_linear f)
{
    return (rsti_linear){magnitudes(f.slope), fabs(f.base)};
}

static inline rsti_linear mix(rsti_linear f, double of_f, rsti_linear g, double of_g)
{
    return (rsti_linear){
        rst_dvec3_add_scaled(rst_dvec3_multiply_scalar(f.slope, of_f), g.slope, of_g),
        f.base * of_f + g.base * of_g};
}

static inline double value_at(rsti_linear f, rst_dvec3 position)
{
    return rst_dvec3_dot(f.slope, position) + f.base;
}

// ---- A draw -----------------------------------------------------------------------------------

// `f` of a position that `columns` have moved.
static rsti_linear after(rsti_linear f, const rsti_linear columns[3])
{
    rsti_linear result =
        mix(mix(columns[0], f.slope.x, columns[1], f.slope.y), 1, columns[2], f.slope.z);
    result.base += f.base;
    return result;
}

static void apply_instance(const rsti_geometry *geometry, uint32_t instance, rsti_linear clip[4],
                           rsti_linear errors[4])
{
    const rst_vertex_layout *layout = geometry->instance_layout;
    rsti_linear columns[3], sizes[3];
    for (int k = 0; k < 3; k++) {
        const rst_vec4 c =
            rsti_attribute_read(geometry->instances + (size_t)instance * layout->stride,
                                layout->attributes[RST_TRANSFORM0 + k]);
        columns[k] = (rsti_linear){{c.x, c.y, c.z}, c.w};
        sizes[k] = absolute(columns[k]);
        sizes[k].base += 0x1p-120; // For underflow.
    }
    for (int k = 0; k < 4; k++) {
        clip[k] = after(clip[k], columns);
        errors[k] = after(errors[k], sizes);
    }
}

// With V the three functions x, y and w, the area times the corners' w is det(V0, V1, V2), and the
// cofactors of V's slopes turn the cross product of two edges into that of their images.
static void find_facing(rsti_outlook *outlook, rst_cull cull)
{
    const rsti_linear x = outlook->screen[0], y = outlook->screen[1], w = outlook->w;
    const double sign = cull == RST_CULL_CLOCKWISE ? 1 : cull == RST_CULL_NONE ? 0 : -1;
    const rst_dvec3 of_x = rst_dvec3_cross(y.slope, w.slope);
    rst_dvec3 base = rst_dvec3_multiply_scalar(of_x, x.base);
    base = rst_dvec3_add_scaled(base, rst_dvec3_cross(w.slope, x.slope), y.base);
    base = rst_dvec3_add_scaled(base, rst_dvec3_cross(x.slope, y.slope), w.base);
    outlook->facing_scale = sign * rst_dvec3_dot(x.slope, of_x);
    outlook->facing_base = rst_dvec3_multiply_scalar(base, sign);
}

void rsti_outlook_init(rsti_outlook *outlook, const rsti_draw *draw, uint32_t instance,
                       const void *uniforms)
{
    const rsti_pipeline *pipeline = draw->pipeline;
    rst_mat4 matrix;
    memcpy(&matrix, (const uint8_t *)uniforms + pipeline->key.shader.matrix_offset, sizeof matrix);
    // A term of a coordinate is rounded at most 8 times, with an instance. Another 8u covers the
    // divide, the viewport's scale and its offset.
    rsti_linear clip[4], errors[4];
    for (int k = 0; k < 4; k++) {
        clip[k] = (rsti_linear){{matrix.m[0][k], matrix.m[1][k], matrix.m[2][k]}, matrix.m[3][k]};
        errors[k] = mix(absolute(clip[k]), 0x1p-20, (rsti_linear){.base = 0x1p-140}, 1);
    }
    if (pipeline->position_rule == RST_POSITION_BY_INSTANCE_AND_MATRIX)
        apply_instance(draw->geometry, instance, clip, errors);

    outlook->draw = draw;
    outlook->instance = instance;
    outlook->z = clip[2], outlook->z_error = errors[2];
    outlook->w = clip[3], outlook->w_error = errors[3];
    for (int k = 0; k < 3; k++) {
        const double scale = pipeline->scale[k], offset = pipeline->offset[k];
        outlook->screen[k] = mix(clip[k], scale, clip[3], offset);
        outlook->screen_errors[k] = mix(errors[k], fabs(scale), errors[3], fabs(offset));
    }
    find_facing(outlook, pipeline->key.state.cull);
}

// ---- A piece ----------------------------------------------------------------------------------

typedef struct box {
    rst_dvec3 centre, half;
    rst_dvec3 reach; // The greatest magnitudes.
} box;

typedef struct interval {
    double low, high;
} interval;

static inline interval range_of(rsti_linear f, double error, const box *b)
{
    const double middle = value_at(f, b->centre);
    const double spread = rst_dvec3_dot(magnitudes(f.slope), b->half) + error;
    return (interval){middle - spread, middle + spread};
}

// One of x, y and depth over the box, once it is divided by w.
typedef struct projection {
    interval range;
    double steepness; // Its greatest change along a unit of the mesh.
    double error;     // Of a vertex, before snapping.
} projection;

// With s its value at the centre, f / w = s + (f - s w) / w, and f - s w is zero at the centre.
static inline projection project(const rsti_outlook *outlook, int axis, const box *b,
                                 double least_w)
{
    const rsti_linear f = outlook->screen[axis], w = outlook->w;
    const double middle = value_at(f, b->centre) / value_at(w, b->centre), inverse = 1 / least_w;
    const rst_dvec3 slope = rst_dvec3_add_scaled(f.slope, w.slope, -middle);
    const double spread = rst_dvec3_dot(magnitudes(slope), b->half) * inverse;
    const double error = (value_at(outlook->screen_errors[axis], b->reach) +
                          (fabs(middle) + spread) * value_at(outlook->w_error, b->reach)) *
                         inverse;
    return (projection){{middle - spread - error, middle + spread + error},
                        (rst_dvec3_length(slope) + spread * rst_dvec3_length(w.slope)) * inverse,
                        error};
}

// Whether the box lies a pixel or more outside these pixels, along one axis. That holds for what
// the clipper makes of it too, since the test is linear in clip space.
static inline bool is_beside(const rsti_outlook *outlook, int axis, const box *b, int32_t first,
                             int32_t last)
{
    const double low = (first - 1.0) * RSTI_SUBPIXELS, high = (last + 2.0) * RSTI_SUBPIXELS;
    const double error = value_at(outlook->screen_errors[axis], b->reach) +
                         high * value_at(outlook->w_error, b->reach);
    return range_of(mix(outlook->screen[axis], 1, outlook->w, -low), error, b).high < 0 ||
           range_of(mix(outlook->screen[axis], 1, outlook->w, -high), error, b).low > 0;
}

// Snapping can turn a sliver over, so its area must exceed what that could take from it. To move
// every corner by up to d along each axis changes a doubled area by at most d times the summed
// widths and heights of the edges, plus 4 d^2. Per unit of |n| that last is under 0.4 (d t)^2,
// since no triangle has a squared perimeter under 10 |n|.
static void judge_facing(const rsti_outlook *outlook, const rsti_piece_bounds *bounds, const box *b,
                         const projection xy[2], double most_w, rsti_forecast *forecast)
{
    rst_dvec3 away = rst_dvec3_add_scaled(outlook->facing_base, b->centre, outlook->facing_scale);
    const double length = rst_dvec3_length(away), inverse = 1 / length;
    if (!(length > 0 && length < INFINITY)) return;
    away = rst_dvec3_multiply_scalar(away, inverse);
    const double along = rst_dvec3_dot(rst_dvec3_from_vec3(bounds->axis), away);
    if (along < 0) return;

    const double d = 0.5 + (xy[0].error > xy[1].error ? xy[0].error : xy[1].error);
    const double per_area = most_w * most_w * most_w * inverse;
    const double bar = fabs(outlook->facing_scale) * rst_dvec3_length(b->half) * inverse;
    const double linear = d * (xy[0].steepness + xy[1].steepness) * per_area;
    const double root = d * sqrt(0.4 * per_area);
    if (!(bar < 1 && linear < FLT_MAX && root < FLT_MAX)) return;
    forecast->may_face_away = true;
    forecast->facing = (rsti_facing_test){rst_dvec3_to_vec3(away), (float)(bar + RSTI_FACET_ERROR),
                                          (float)linear, (float)root};

    // The cone's worst normal is turned from its axis by its half angle.
    const double cosine = bounds->cosine, t = bounds->thinness;
    const double worst = along * cosine - sqrt(fabs(1 - along * along) * (1 - cosine * cosine));
    forecast->draws_nothing =
        cosine > 0 && worst > bar + RSTI_FACET_ERROR + linear * t + root * t * root * t;
}

// How far a covered sample's depth may fall below that of its triangle's nearest corner. Say that
// the corners differ by up to L subpixels along an axis and by D in depth. The doubled area is at
// least 1, so no slope exceeds S = 2 L D. Rounding moves each of the two by 4u S, over a way of L.
// The plane is then taken to the tile's corner, up to L + T away with T a tile's side, and back:
// that adds under u S (8 L + 13 T), and 4u for the sums that are near the depth itself.
static double plane_error(const projection axes[3], double longest_edge)
{
    const double length =
        (axes[0].steepness > axes[1].steepness ? axes[0].steepness : axes[1].steepness) *
            longest_edge +
        2 * (0.5 + axes[0].error + axes[1].error);
    const double rise = axes[2].steepness * longest_edge + 2 * axes[2].error;
    return 0x1p-19 * length * (length + RSTI_TILE_SIZE * RSTI_SUBPIXELS) * rise + 0x1p-21;
}

static inline bool is_in_guard_band(interval range, int32_t size)
{
    enum { BAND = RSTI_GUARD_BAND - RSTI_GUARD_MARGIN };
    return range.low > -BAND * RSTI_SUBPIXELS && range.high < (size + BAND) * RSTI_SUBPIXELS;
}

// Of a range within the guard band, snapped. A sample lies inside its pixel.
static inline void narrow(interval range, int32_t *first, int32_t *last)
{
    const int32_t low = (int32_t)(range.low - 2) >> RSTI_SUBPIXEL_BITS,
                  high = (int32_t)(range.high + 2) >> RSTI_SUBPIXEL_BITS;
    if (low > *first) *first = low;
    if (high < *last) *last = high;
}

rsti_forecast rsti_foresee(const rsti_outlook *outlook, const rsti_piece_bounds *bounds,
                           rst_pass_info pass)
{
    const rsti_pipeline *pipeline = outlook->draw->pipeline;
    const rst_dvec3 low = rst_dvec3_from_vec3(bounds->low),
                    high = rst_dvec3_from_vec3(bounds->high);
    box b = {rst_dvec3_multiply_scalar(rst_dvec3_add(low, high), 0.5),
             rst_dvec3_multiply_scalar(rst_dvec3_subtract(high, low), 0.5)};
    b.reach = rst_dvec3_add(magnitudes(b.centre), b.half);

    const double w_error = value_at(outlook->w_error, b.reach),
                 z_error = value_at(outlook->z_error, b.reach);
    const interval w = range_of(outlook->w, w_error, &b), z = range_of(outlook->z, z_error, &b);
    const interval before_far = range_of(mix(outlook->w, 1, outlook->z, -1), w_error + z_error, &b);
    const rsti_box view = pipeline->bounds;
    rsti_forecast forecast = {.pixels = view, .nearest = -INFINITY};
    forecast.draws_nothing =
        (pipeline->key.state.depth_clamp ? w.high < 0 : z.high < 0 || before_far.high < 0) ||
        is_beside(outlook, 0, &b, view.left, view.right) ||
        is_beside(outlook, 1, &b, view.top, view.bottom);

    // The clipper makes triangles of its own, of which the bounds say nothing.
    if (forecast.draws_nothing || !(w.low > 0 && z.low > 0 && before_far.low > 0)) return forecast;
    const projection axes[3] = {project(outlook, 0, &b, w.low), project(outlook, 1, &b, w.low),
                                project(outlook, 2, &b, w.low)};
    if (!is_in_guard_band(axes[0].range, pass.width) ||
        !is_in_guard_band(axes[1].range, pass.height))
        return forecast;

    rsti_box *pixels = &forecast.pixels;
    narrow(axes[0].range, &pixels->left, &pixels->right);
    narrow(axes[1].range, &pixels->top, &pixels->bottom);
    forecast.draws_nothing = pixels->left > pixels->right || pixels->top > pixels->bottom;
    if (!forecast.draws_nothing) judge_facing(outlook, bounds, &b, axes, w.high, &forecast);
    forecast.nearest = axes[2].range.low - plane_error(axes, bounds->longest_edge);
    return forecast;
}
