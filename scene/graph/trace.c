// Both tests here are in floats, and err only toward a hit (Ize, "Robust BVH Ray Traversal", 2013).
#include "trace.h"

#include "math/lane_moves.h"

#include <float.h>
#include <math.h>

// What a ray needs to cross the two planes of a box on one axis.
typedef struct slab {
    float near_origin, far_origin, near_rate, far_rate;
    int near_side;
} slab;

// A branch that the ray enters at `distance`.
typedef struct stop {
    float distance;
    uint32_t target, size;
} stop;

RST_INLINE slab slab_of(const rsti_probe *probe, int axis)
{
    const float rate = 1 / probe->direction[axis], slack = copysignf(probe->slack[axis], rate);
    return (slab){probe->origin[axis] + slack, probe->origin[axis] - slack, rate * (1 - 0x1p-20f),
                  rate * (1 + 0x1p-20f), rate < 0};
}

RST_INLINE float limit_of(const rsti_probe *probe, double nearest)
{
    return (float)((nearest - probe->start) * probe->pace * (1 + 0x1p-20)) + FLT_MIN;
}

// A bit for each branch that the ray enters. A ray within a plane gives NaN, which is passed over.
RST_INLINE uint32_t enter_branches(const rsti_fork *fork, const slab slabs[3], float limit,
                                   float distances[RSTI_BRANCHES])
{
    uint32_t missed = 0;
#pragma GCC unroll 4
    for (int first = 0; first < RSTI_BRANCHES; first += RST_LANES) {
        rst_lane entry = rst_lane_splat(0), leave = rst_lane_splat(limit);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            const slab *s = &slabs[axis];
            const rst_lane front = rst_lane_load(&fork->bounds[s->near_side][axis][first]);
            const rst_lane back = rst_lane_load(&fork->bounds[1 - s->near_side][axis][first]);
            entry = rst_lane_max((front - s->near_origin) * s->near_rate, entry);
            leave = rst_lane_min((back - s->far_origin) * s->far_rate, leave);
        }
        rst_lane_store(distances + first, entry);
        missed |= rsti_bits_less(leave, entry) << first;
    }
    return ~missed & ((1u << fork->count) - 1);
}

// A bit for each triangle that the ray passes on the outer side of an edge, whatever the rounding.
RST_INLINE uint32_t miss_triangles(const rsti_tree_entry *entries, const rsti_probe *probe)
{
    const int z = probe->axis, x = z == 2 ? 0 : z + 1, y = 3 - z - x;
    const float *origin = probe->origin, *direction = probe->direction;
    rst_lane across[3], up[3], aside = rst_lane_splat(0), ahead = rst_lane_splat(0);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        rst_lane_int corner[4];
        rsti_load4_strided(corner, (const uint8_t *)entries + (size_t)i * sizeof(rst_vec3),
                           sizeof *entries);
        const rst_lane depth = (rst_lane)corner[z] - origin[z];
        across[i] = (rst_lane)corner[x] - origin[x] - depth * (direction[x] * direction[z]);
        up[i] = (rst_lane)corner[y] - origin[y] - depth * (direction[y] * direction[z]);
        aside = rst_lane_max(aside, rst_lane_max(rst_lane_abs(across[i]), rst_lane_abs(up[i])));
        ahead = rst_lane_max(ahead, rst_lane_abs(depth));
    }
    const rst_lane u = across[1] * up[2] - up[1] * across[2];
    const rst_lane v = across[2] * up[0] - up[2] * across[0];
    const rst_lane w = across[0] * up[1] - up[0] * across[1];
    const rst_lane blur =
        (aside + ahead) * 0x1p-21f + (probe->slack[0] + probe->slack[1] + probe->slack[2]);
    const rst_lane doubt = 5 * blur * (aside + blur) + FLT_MIN;
    return rsti_bits_less(rst_lane_min(rst_lane_min(u, v), w), -doubt) &
           rsti_bits_less(doubt, rst_lane_max(rst_lane_max(u, v), w));
}

RST_INLINE void test_leaf(const rsti_tree_entry *entries, uint32_t count, const rsti_probe *probe,
                          rsti_candidate *test, void *data)
{
    uint32_t missed = 0;
    for (uint32_t first = 0; first < count; first += RST_LANES)
        missed |= miss_triangles(entries + first, probe) << first;
    for (uint32_t left = ~missed & ((1u << count) - 1); left; left &= left - 1) {
        const rsti_tree_entry *entry = &entries[__builtin_ctz(left)];
        test(data, entry->index, entry->corners);
    }
}

RST_INLINE void prefetch(const rsti_tree *tree, stop next)
{
    if (next.size && !tree->entries) return;
    const char *start = next.size ? (const char *)&tree->entries[next.target]
                                  : (const char *)&tree->forks[next.target];
#pragma GCC unroll 8
    for (size_t offset = 0; offset < sizeof(rsti_fork); offset += 64)
        __builtin_prefetch(start + offset);
}

static void trace(const rsti_tree *tree, const rsti_probe *probe, const double *nearest,
                  rsti_candidate *test, void *data)
{
    const slab slabs[3] = {slab_of(probe, 0), slab_of(probe, 1), slab_of(probe, 2)};
    float limit = limit_of(probe, *nearest);
    stop stack[RSTI_MAX_TREE_DEPTH * RSTI_BRANCHES], *top = stack;
    *top++ = (stop){0};
    while (top > stack) {
        const stop here = *--top;
        if (here.distance > limit) continue;
        if (here.size) {
            if (tree->entries)
                test_leaf(&tree->entries[here.target], here.size, probe, test, data);
            else
                test(data, here.target, NULL);
            limit = limit_of(probe, *nearest);
            continue;
        }
        const rsti_fork *fork = &tree->forks[here.target];
        const stop *bottom = top;
        float distances[RSTI_BRANCHES];
        for (uint32_t left = enter_branches(fork, slabs, limit, distances); left;
             left &= left - 1) {
            const int i = __builtin_ctz(left);
            const stop next = {distances[i], fork->targets[i] + (fork->sizes[i] ? 0 : here.target),
                               fork->sizes[i]};
            prefetch(tree, next);
            stop *place = top++;
            for (; place > bottom && place[-1].distance < next.distance; place--)
                *place = place[-1];
            *place = next;
        }
    }
}

const rsti_tracer RST_VARIANT(rsti_tracer) = {trace};
RST_VARIANT_TABLE(rsti_tracer, rsti_tracers, rsti_tracer);
