#include "kernels.h"

#include "effects/columns.h"
#include "math/lane_moves.h"

#include <math.h>
#include <string.h>

RST_INLINE rst_lane4 load_strided(const void *first, size_t stride)
{
    rst_lane_int words[4];
    rsti_load4_strided(words, first, stride);
    return (rst_lane4){(rst_lane)words[0], (rst_lane)words[1], (rst_lane)words[2],
                       (rst_lane)words[3]};
}

// A load takes 16 bytes, so the last points go through a copy. Spare lanes repeat the last one.
RST_INLINE rst_lane4 load_points(rsti_points points, uint32_t first)
{
    if (points.count - first > RST_LANES)
        return load_strided(points.data + first * points.stride, points.stride);
    rst_vec4 tail[RST_LANES] = {{0}};
    for (uint32_t i = 0; i < RST_LANES; i++) {
        const uint32_t point = i < points.count - first ? first + i : points.count - 1;
        memcpy(&tail[i], points.data + point * points.stride, sizeof(rst_vec3));
    }
    return load_strided(tail, sizeof tail[0]);
}

// Asks for the points that follow a few pages on, as a processor does not look past a page's end.
RST_INLINE void prefetch_points(rsti_points points, uint32_t first)
{
    enum { AHEAD = 256, PER_CACHE_LINE = 4 };
    if (points.count - first < AHEAD + RST_LANES) return;
    for (uint32_t i = 0; i < RST_LANES; i += PER_CACHE_LINE)
        __builtin_prefetch(points.data + (first + AHEAD + i) * points.stride);
}

static bool reach(rsti_points points, const rst_vec3 directions[RSTI_DIRECTIONS],
                  float result[RSTI_DIRECTIONS])
{
    rst_lane greatest[RSTI_DIRECTIONS], zero_if_finite = rst_lane_splat(0);
    for (int d = 0; d < RSTI_DIRECTIONS; d++)
        greatest[d] = rst_lane_splat(-INFINITY);
    for (uint32_t first = 0; first < points.count; first += RST_LANES) {
        const rst_lane3 point = rst_lane4_xyz(load_points(points, first));
        prefetch_points(points, first);
        zero_if_finite += point.x * 0 + point.y * 0 + point.z * 0;
#pragma GCC unroll 6
        for (int d = 0; d < RSTI_DIRECTIONS; d++)
            greatest[d] =
                rst_lane_max(rst_lane3_dot(point, rst_lane3_splat(directions[d])), greatest[d]);
    }
    for (int d = 0; d < RSTI_DIRECTIONS; d++) {
        float best = -INFINITY;
        for (int i = 0; i < RST_LANES; i++)
            best = greatest[d][i] > best ? greatest[d][i] : best;
        // Which of two zeros wins depends on the number of lanes.
        result[d] = best + 0.0f;
    }
    return rst_mask_all(zero_if_finite == 0);
}

static uint32_t drop_degenerate(rst_vec3 (*corners)[3], uint32_t count, float scale)
{
    uint32_t kept = 0;
    for (uint32_t first = 0; first < count; first += RST_LANES) {
        rst_lane3 corner[3];
        for (int i = 0; i < 3; i++)
            corner[i] = rst_lane4_xyz(load_points(
                (rsti_points){(const uint8_t *)&corners[0][i], sizeof *corners, count}, first));
        const rst_lane factor = rst_lane_splat(scale);
        const rst_lane3 normal = rst_lane3_cross(
            rst_lane3_multiply_scalar(rst_lane3_subtract(corner[1], corner[0]), factor),
            rst_lane3_multiply_scalar(rst_lane3_subtract(corner[2], corner[0]), factor));
        const uint32_t solid = rst_mask_bits((normal.x != 0) | (normal.y != 0) | (normal.z != 0));
        const uint32_t lanes = count - first < RST_LANES ? count - first : RST_LANES;
        if (solid == RST_ALL_LANES && kept == first) {
            kept += lanes;
            continue;
        }
        for (uint32_t i = 0; i < lanes; i++)
            if (solid >> i & 1) memmove(corners[kept++], corners[first + i], sizeof *corners);
    }
    return kept;
}

// So many vertices are morphed at once, a target at a time, in the first-level cache.
enum { MORPH_RUN = 512 };

// Each float is on its own here, so the lanes need not know one vertex from the next.
RST_INLINE void add_dense(float *sums, const float *deltas, uint32_t count, float weight)
{
    for (uint32_t i = 0; i < count; i += RST_LANES) {
        rst_lane sum, delta;
        memcpy(&sum, sums + i, sizeof sum);
        memcpy(&delta, deltas + i, sizeof delta);
        sum += delta * weight;
        memcpy(sums + i, &sum, sizeof sum);
    }
}

RST_INLINE void add_sparse(rst_vec3 *sums, const rsti_deltas *deltas, uint32_t first,
                           uint32_t count, float weight)
{
    for (uint32_t i = rsti_first_from(deltas->places, deltas->count, first);
         i < deltas->count && deltas->places[i] - first < count; i++) {
        rst_vec3 *sum = &sums[deltas->places[i] - first];
        sum->x += deltas->values[i].x * weight;
        sum->y += deltas->values[i].y * weight;
        sum->z += deltas->values[i].z * weight;
    }
}

static void morph(const rsti_deformation *d, rsti_moved moved, uint32_t first, uint32_t count,
                  rst_vec3 sums[MORPH_RUN + RSTI_SPARE_VERTICES])
{
    for (uint32_t i = 0; i < count + RSTI_SPARE_VERTICES; i++)
        memcpy(&sums[i], &d->rest[moved][first + i], sizeof *sums);
    for (int32_t t = 0; t < d->target_count; t++) {
        const rsti_deltas *deltas = &d->targets[t].deltas[moved];
        const float weight = d->target_weights[t];
        if (!deltas->count || weight == 0) continue;
        if (deltas->places)
            add_sparse(sums, deltas, first, count, weight);
        else
            add_dense((float *)sums, (const float *)(deltas->values + first), 3 * count, weight);
    }
}

RST_INLINE void add_joint(const rsti_deformation *d, rst_lane joint, rst_lane weight,
                          rst_lane4 columns[3])
{
    if (!rst_mask_any(weight != 0)) return;
    const rst_lane_int first = rst_lane_to_int(joint) * 3;
    for (int c = 0; c < 3; c++) {
        const rst_lane4 column = rst_lane4_gather(d->palette, d->joint_count * 3, first + c);
        columns[c].x += column.x * weight;
        columns[c].y += column.y * weight;
        columns[c].z += column.z * weight;
        columns[c].w += column.w * weight;
    }
}

RST_INLINE void blend_joints(const rsti_deformation *d, uint32_t vertex, rst_lane4 columns[3])
{
    for (int32_t set = 0; set < d->joint_sets; set++) {
        const rst_lane4 joints = load_strided(d->joints[set] + vertex, sizeof(rst_vec4));
        const rst_lane4 weights = load_strided(d->joint_weights[set] + vertex, sizeof(rst_vec4));
        add_joint(d, joints.x, weights.x, columns);
        add_joint(d, joints.y, weights.y, columns);
        add_joint(d, joints.z, weights.z, columns);
        add_joint(d, joints.w, weights.w, columns);
    }
}

RST_INLINE rst_lane3 skin(const rst_lane4 columns[3], rsti_moved moved, rst_lane3 value)
{
    switch (moved) {
    case RSTI_MOVED_NORMAL: return rsti_transform_normal_by_columns(value, columns);
    case RSTI_MOVED_TANGENT: return rsti_transform_direction_by_columns(value, columns);
    default: return rsti_transform_point_by_columns(value, columns);
    }
}

static void deform_run(const rsti_deformation *d, uint32_t first, uint32_t count)
{
    rst_vec3 morphed[RSTI_MOVED_COUNT][MORPH_RUN + RSTI_SPARE_VERTICES];
    for (rsti_moved moved = 0; moved < RSTI_MOVED_COUNT; moved++)
        if (d->target_count && d->rest[moved]) morph(d, moved, first, count, morphed[moved]);
    for (uint32_t vertex = first; vertex - first < count; vertex += RST_LANES) {
        rst_lane4 columns[3];
        memset(columns, 0, sizeof columns);
        blend_joints(d, vertex, columns);
        uint8_t *place = d->posed + vertex * d->stride;
        for (rsti_moved moved = 0; moved < RSTI_MOVED_COUNT; moved++) {
            if (!d->rest[moved]) continue;
            const rst_lane4 rest = load_strided(d->rest[moved] + vertex, sizeof(rst_vec4));
            rst_lane3 value = rst_lane4_xyz(
                d->target_count ? load_strided(&morphed[moved][vertex - first], sizeof(rst_vec3))
                                : rest);
            if (d->joint_sets > 0) value = skin(columns, moved, value);
            rsti_store4_strided(place, d->stride, (rst_lane_int)value.x, (rst_lane_int)value.y,
                                (rst_lane_int)value.z, (rst_lane_int)rest.w);
            place += sizeof(rst_vec4);
        }
    }
}

static void deform(const rsti_deformation *d, uint32_t first, uint32_t count)
{
    for (uint32_t done = 0; done < count; done += MORPH_RUN)
        deform_run(d, first + done, count - done < MORPH_RUN ? count - done : MORPH_RUN);
}

const rsti_kernels RST_VARIANT(rsti_scene_kernels) = {reach, drop_degenerate, deform};

#if RST_LANES == 4
// NOLINTNEXTLINE(readability-redundant-declaration)
extern const rsti_kernels RST_VARIANT_NAMES(rsti_scene_kernels);

const rsti_kernels *rsti_scene_kernels(const rst_context *context)
{
    static const rsti_kernels *const variants[RST_ISA_COUNT] = {
        RST_VARIANT_ADDRESSES(rsti_scene_kernels)};
    const rst_isa isa = context ? rst_context_describe(context)->isa : rst_isa_widest();
    return variants[isa - RST_ISA_BASELINE];
}
#endif
