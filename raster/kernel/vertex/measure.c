// Finds the bounds and facets of a mesh's pieces, as draws come to need them.
#include "binner.h"

#include <float.h>

enum { MOST_TRIANGLES = RSTI_PIECE_INDICES / 3 };

// Widens each figure by more than its rounding.
#define SLACK 0x1p-9f

RST_INLINE float least_of(rst_lane lanes)
{
    float least = lanes[0];
    for (int i = 1; i < RST_LANES; i++)
        least = lanes[i] < least ? lanes[i] : least;
    return least;
}

RST_INLINE float greatest_of(rst_lane lanes)
{
    return -least_of(-lanes);
}

RST_INLINE rst_lane3 times(rst_lane3 v, rst_lane factor)
{
    return rst_lane3_multiply_scalar(v, factor);
}

// One corner of a vector of triangles. Spare lanes repeat the last.
RST_INLINE rst_lane3 corner_of(const rsti_mesh_data *mesh, uint32_t position, uint32_t last)
{
    const rst_attribute attribute = mesh->layout.attributes[RST_POSITION];
    uint32_t offsets[RST_LANES];
    for (uint32_t lane = 0; lane < RST_LANES; lane++) {
        const uint32_t at = position + 3 * lane < last ? position + 3 * lane : last;
        offsets[lane] = (mesh->indices ? rsti_mesh_data_index(mesh, at) : at) * mesh->layout.stride;
    }
    rst_lane_int words[4];
    rsti_load4(words, mesh->vertices + attribute.offset, offsets);
    const rsti_encoding encoding = rsti_encodings[attribute.format];
    rst_lane components[3] = {{0}};
    RSTI_UNROLL
    for (int k = 0; k < 3; k++)
        if (k < encoding.components) components[k] = rsti_attribute_decode(words, encoding, k);
    return rst_lane3_load(components);
}

RST_INLINE rst_mask is_zero(rst_lane3 v)
{
    return (v.x == 0) & (v.y == 0) & (v.z == 0);
}

// What is known of the triangles so far, lane by lane.
typedef struct tally {
    rst_lane low[3], high[3];
    rst_lane poison; // NaN once a position is not finite.
    rst_lane longest_squared, thinness;
    rst_lane3 normal_sum;
    rst_mask unsure; // Rounding has hidden which way one of them faces.
} tally;

RST_INLINE rst_lane_int facets_of(rst_lane3 unit, rst_lane thinness)
{
    // The exponent after its own, of a figure that has been widened.
    const rst_lane_uint exponent = ((rst_lane_uint)(thinness * (1 + SLACK)) >> 23) + 1;
    return (rsti_lane_nearest(unit.x * 127) & 0xFF) |
           (rsti_lane_nearest(unit.y * 127) & 0xFF) << 8 |
           (rsti_lane_nearest(unit.z * 127) & 0xFF) << 16 | (rst_lane_int)(exponent << 24);
}

// Returns the unit normals, and zero for triangles with two equal corners, which never draw.
RST_INLINE rst_lane3 add_triangles(tally *t, const rst_lane3 corners[3], int32_t *facets)
{
    rst_lane3 edges[3];
    rst_lane longest_squared = {0}, perimeter = {0};
    rst_mask collapsed = {0};
    RSTI_UNROLL
    for (int k = 0; k < 3; k++) {
        rst_lane components[3];
        rst_lane3_store(components, corners[k]);
        RSTI_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            t->low[axis] = rst_lane_min(components[axis], t->low[axis]);
            t->high[axis] = rst_lane_max(components[axis], t->high[axis]);
            t->poison += components[axis] * 0;
        }
        edges[k] = rst_lane3_subtract(corners[(k + 1) % 3], corners[k]);
        const rst_lane squared = rst_lane3_dot(edges[k], edges[k]);
        longest_squared = rst_lane_max(squared, longest_squared);
        perimeter += rst_lane_sqrt(squared);
        collapsed |= is_zero(edges[k]);
    }
    t->longest_squared = rst_lane_max(longest_squared, t->longest_squared);

    // The cross product is off by under 2^-21 longest^2, so where it is sure, by under 2^-10 of
    // itself.
    const rst_lane3 normal = rst_lane3_cross(edges[0], edges[1]);
    const rst_lane area = rst_lane3_length(normal), inverse = 1 / area;
    const rst_mask sure =
        (area > longest_squared * 0x1p-11f) & (area > 0x1p-55f) & (area < 0x1p55f);
    t->unsure |= ~sure & ~collapsed;
    const rst_lane thinness = rst_lane_keep(sure, perimeter * inverse);
    t->thinness = rst_lane_max(thinness, t->thinness);
    const rst_lane3 unit =
        rst_lane3_select(sure, times(normal, inverse), rst_lane3_splat((rst_vec3){0, 0, 0}));
    t->normal_sum = rst_lane3_add(t->normal_sum, unit);
    // An unsure facet has no normal, and passes no test.
    rst_lane_int_store(facets, facets_of(unit, thinness) & ~collapsed);
    return unit;
}

static rst_vec3 unit_sum_of(rst_lane3 v)
{
    rst_vec3 sum = {0, 0, 0};
    for (int i = 0; i < RST_LANES; i++)
        sum = (rst_vec3){sum.x + v.x[i], sum.y + v.y[i], sum.z + v.z[i]};
    const rst_lane3 unit = rst_lane3_normalize(rst_lane3_splat(sum));
    return (rst_vec3){unit.x[0], unit.y[0], unit.z[0]};
}

static rsti_piece_bounds measure(const rsti_mesh_data *mesh, uint32_t number)
{
    const uint32_t first = number * RSTI_PIECE_INDICES,
                   left = (rsti_mesh_data_length(mesh) - first) / 3;
    const uint32_t count = left < MOST_TRIANGLES ? left : MOST_TRIANGLES;
    const rst_lane huge = rst_lane_splat(FLT_MAX);
    tally t = {{huge, huge, huge}, {-huge, -huge, -huge}};
    rst_lane3 normals[MOST_TRIANGLES / RST_LANES];
    for (uint32_t i = 0; i < count; i += RST_LANES) {
        rst_lane3 corners[3];
        for (uint32_t k = 0; k < 3; k++)
            corners[k] = corner_of(mesh, first + 3 * i + k, first + 3 * (count - 1) + k);
        normals[i / RST_LANES] = add_triangles(&t, corners, mesh->facets + first / 3 + i);
    }

    rsti_piece_bounds bounds = {
        .is_finite = rst_mask_all(t.poison == 0),
        .low = {least_of(t.low[0]), least_of(t.low[1]), least_of(t.low[2])},
        .high = {greatest_of(t.high[0]), greatest_of(t.high[1]), greatest_of(t.high[2])},
        .longest_edge = greatest_of(rst_lane_sqrt(t.longest_squared)) * (1 + SLACK) + 0x1p-60f,
        .axis = unit_sum_of(t.normal_sum),
        .thinness = greatest_of(t.thinness) * (1 + SLACK)};
    rst_lane cosine = rst_lane_splat(1);
    for (int32_t i = 0; i < rsti_vectors_for(count); i++)
        cosine = rst_lane_select(
            is_zero(normals[i]), cosine,
            rst_lane_min(rst_lane3_dot(normals[i], rst_lane3_splat(bounds.axis)), cosine));
    const rst_lane3 axis = rst_lane3_splat(bounds.axis);
    const bool has_axis = rst_mask_all(rst_lane_abs(rst_lane3_dot(axis, axis) - 1) < 0x1p-20f);
    bounds.cosine = has_axis && !rst_mask_any(t.unsure) ? least_of(cosine) - SLACK : -1;
    return bounds;
}

// Measuring a piece costs a good part of drawing it, so that waits until it is drawn a second time.
// A mesh that is drawn once, or changes for every frame, then pays nothing.
const rsti_piece_bounds *rsti_piece_bounds_find(const rsti_mesh_data *mesh, uint32_t number,
                                                bool drawing)
{
    enum { NEW, DRAWN, BEING_MEASURED, MEASURED };
    atomic_uchar *stage = &mesh->piece_stages[number];
    unsigned char found = atomic_load_explicit(stage, memory_order_acquire);
    if (found == MEASURED) return &mesh->piece_bounds[number];
    if (!drawing || found == BEING_MEASURED ||
        !atomic_compare_exchange_strong(stage, &found, (unsigned char)(found + 1)) || found == NEW)
        return NULL;
    mesh->piece_bounds[number] = measure(mesh, number);
    atomic_store_explicit(stage, MEASURED, memory_order_release);
    return &mesh->piece_bounds[number];
}
