// Builds a hierarchy from the top. Each cut is the cheapest by the surface area heuristic over a
// few bins (Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies", 2007), judged on
// a sample of the entries. The shape of a tree decides how fast an answer comes, never what it is.
#include "tree.h"

#include <rastrum/lane.h>

#include <math.h>
#include <string.h>

enum {
    BINS = 8,
    LEAST_SAMPLES = 12,
    MOST_SAMPLES = 256,
    // From here on runs are only halved, which ends any tree within RSTI_MAX_TREE_DEPTH.
    HALVING_DEPTH = 16,
    // Ten full leaves' worth of entries make about as many leaves as a fork holds.
    LEAVES_PER_FORK = 10,
    ENTRIES_FOR_THREADS = 1 << 14,
};

// A box with x, y and z in the first three lanes.
typedef struct extent {
    rst_lane low, high;
} extent;

#define NO_EXTENT ((extent){rst_lane_splat(INFINITY), rst_lane_splat(-INFINITY)})

typedef struct run {
    uint32_t first, count;
} run;

typedef struct builder {
    rsti_tree_entry *entries;
    uint32_t leaf_size;
    const rst_allocator *allocator;
    rsti_fork *forks;
    size_t count, capacity;
} builder;

// ---- Boxes ------------------------------------------------------------------------------------

RST_INLINE extent extent_of(const rsti_tree_entry *entry)
{
    const uint8_t *bytes = (const uint8_t *)entry;
    const rst_lane a = (rst_lane)rst_lane_int_load(bytes);
    const rst_lane b = (rst_lane)rst_lane_int_load(bytes + sizeof(rst_vec3));
    const rst_lane c = (rst_lane)rst_lane_int_load(bytes + 2 * sizeof(rst_vec3));
    // The index would be a subnormal number, which some processors are slow on.
    const rst_mask xyz = {-1, -1, -1, 0};
    return (extent){rst_lane_keep(xyz, rst_lane_min(rst_lane_min(a, b), c)),
                    rst_lane_keep(xyz, rst_lane_max(rst_lane_max(a, b), c))};
}

RST_INLINE extent joined(extent a, extent b)
{
    return (extent){rst_lane_min(a.low, b.low), rst_lane_max(a.high, b.high)};
}

RST_INLINE rst_lane centre_of(extent e)
{
    return e.low * 0.5f + e.high * 0.5f;
}

// Half the surface. `scale` keeps the products in range.
RST_INLINE float area_of(extent e, float scale)
{
    const rst_lane size = (e.high - e.low) * scale;
    return size[0] * size[1] + (size[0] + size[1]) * size[2];
}

static float scale_for(extent e)
{
    const rst_lane size = e.high - e.low;
    return 1 / (size[0] + size[1] + size[2]);
}

static rst_box box_of(extent e)
{
    return (rst_box){{e.low[0], e.low[1], e.low[2]}, {e.high[0], e.high[1], e.high[2]}};
}

// `largest` receives the greatest width, height and depth of any one.
RST_INLINE extent measure(const rsti_tree_entry *entries, uint32_t count, rst_lane *largest)
{
    extent all = NO_EXTENT;
    *largest = rst_lane_splat(0);
    for (uint32_t i = 0; i < count; i++) {
        const extent one = extent_of(&entries[i]);
        all = joined(all, one);
        *largest = rst_lane_max(*largest, one.high - one.low);
    }
    return all;
}

rst_box rsti_fork_box(const rsti_fork *fork)
{
    extent all = NO_EXTENT;
    for (uint32_t i = 0; i < fork->count; i++) {
        const rst_box box = rsti_branch_box(fork, i);
        all = joined(
            all, (extent){{box.min.x, box.min.y, box.min.z}, {box.max.x, box.max.y, box.max.z}});
    }
    return box_of(all);
}

// ---- Cutting a run in two ---------------------------------------------------------------------

// Entries pass if their centre is below `place` on `axis`, or else if their area is above `area`.
typedef struct cut {
    int axis;
    float place, area, scale;
} cut;

RST_INLINE bool passes(const rsti_tree_entry *entry, cut c, bool by_area)
{
    const extent e = extent_of(entry);
    if (by_area) return area_of(e, c.scale) > c.area;
    return rst_mask_bits(centre_of(e) < c.place) >> c.axis & 1;
}

// Moves those that pass to the front, and counts them. Listing them first spares a branch that
// could not be predicted.
RST_INLINE uint32_t partition(rsti_tree_entry *entries, uint32_t count, cut c, bool by_area)
{
    enum { BATCH = 64 };
    uint32_t passed = 0;
    for (uint32_t next = 0; next < count;) {
        const uint32_t end = count - next < BATCH ? count : next + BATCH;
        uint32_t listed[BATCH], found = 0;
        for (; next < end; next++) {
            listed[found] = next;
            found += passes(&entries[next], c, by_area);
        }
        for (uint32_t i = 0; i < found; i++, passed++) {
            // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): below `found`.
            const rsti_tree_entry moved = entries[listed[i]];
            entries[listed[i]] = entries[passed];
            entries[passed] = moved;
        }
    }
    return passed;
}

typedef struct bins {
    extent extents[BINS];
    float counts[BINS];
} bins;

// Lowers `cost` to that of the best cut between bins. Returns how many are below it, or else 0.
static int cheapest_cut(const bins *b, float total, float scale, float *cost)
{
    float areas_above[BINS], count = 0;
    extent side = NO_EXTENT;
    for (int i = BINS - 1; i > 0; i--) {
        side = joined(side, b->extents[i]);
        areas_above[i] = area_of(side, scale);
    }
    int best = 0;
    side = NO_EXTENT;
    for (int i = 1; i < BINS; i++) {
        side = joined(side, b->extents[i - 1]);
        count += b->counts[i - 1];
        // A side without entries makes this NaN.
        const float sum = area_of(side, scale) * count + areas_above[i] * (total - count);
        best = sum < *cost ? i : best;
        *cost = sum < *cost ? sum : *cost;
    }
    return best;
}

// False if the samples cannot be told apart.
static bool choose_cut(const rsti_tree_entry *entries, uint32_t count, cut *chosen)
{
    uint32_t total = LEAST_SAMPLES + count / 32;
    total = total < MOST_SAMPLES ? total : MOST_SAMPLES;
    total = total < count ? total : count;

    extent samples[MOST_SAMPLES], all = NO_EXTENT, centres = NO_EXTENT;
    for (uint32_t i = 0; i < total; i++) {
        // Steps of the golden ratio fall in with no grid's rows.
        const uint32_t place = (uint32_t)((uint64_t)(i * 0x9E3779B9u) * count >> 32);
        samples[i] = extent_of(&entries[total == count ? i : place]);
        all = joined(all, samples[i]);
        centres = joined(centres, (extent){centre_of(samples[i]), centre_of(samples[i])});
    }

    bins along[3];
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < BINS; i++)
            along[axis].extents[i] = NO_EXTENT, along[axis].counts[i] = 0;
    const rst_lane width = (centres.high - centres.low) * (1.0f / BINS), density = 1 / width;
    for (uint32_t i = 0; i < total; i++) {
        const rst_lane place = (centre_of(samples[i]) - centres.low) * density;
        const rst_lane_int bin =
            __builtin_convertvector(rst_lane_clamp(place, 0, BINS - 1), rst_lane_int);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            along[axis].extents[bin[axis]] = joined(along[axis].extents[bin[axis]], samples[i]);
            along[axis].counts[bin[axis]]++;
        }
    }

    float cost = INFINITY;
    const float scale = scale_for(all);
    for (int axis = 0; axis < 3; axis++) {
        const int below = cheapest_cut(&along[axis], (float)total, scale, &cost);
        if (below) *chosen = (cut){axis, centres.low[axis] + width[axis] * (float)below};
    }
    return cost < INFINITY;
}

// Returns how many go first: at least one, and not all.
static uint32_t split(rsti_tree_entry *entries, uint32_t count, int depth)
{
    cut c = {0};
    if (depth >= HALVING_DEPTH || !choose_cut(entries, count, &c)) return count / 2;
    const uint32_t passed = partition(entries, count, c, false);
    return passed > 0 && passed < count ? passed : count / 2;
}

// A sample misses the few walls among a million small triangles, and each would swell every box
// above it. Returns how many such it has put first.
static uint32_t set_large_apart(rsti_tree_entry *entries, uint32_t count)
{
    rst_lane largest;
    const extent all = measure(entries, count, &largest);
    const float scale = scale_for(all);
    const cut c = {.area = area_of(all, scale) / 16, .scale = scale};
    if (!(area_of((extent){rst_lane_splat(0), largest}, scale) > c.area)) return 0;
    const uint32_t large = partition(entries, count, c, true);
    return large <= count / 8 ? large : 0;
}

// Cuts the longest run again and again, and returns the number of branches.
static uint32_t divide(const builder *b, run whole, int depth, run branches[RSTI_BRANCHES])
{
    const uint32_t one_fork = b->leaf_size == 1 ? RSTI_BRANCHES : LEAVES_PER_FORK * b->leaf_size;
    if (b->leaf_size == 1 && whole.count <= one_fork) {
        for (uint32_t i = 0; i < whole.count; i++)
            branches[i] = (run){whole.first + i, 1};
        return whole.count;
    }
    // Cutting what would fill one fork would leave two forks half empty.
    const bool above_forks = whole.count > one_fork;
    const uint32_t short_enough = above_forks ? one_fork : b->leaf_size;
    const uint32_t large = above_forks ? set_large_apart(b->entries + whole.first, whole.count) : 0;
    uint32_t count = 0;
    branches[count++] = (run){whole.first + large, whole.count - large};
    if (large) branches[count++] = (run){whole.first, large};
    while (count < RSTI_BRANCHES) {
        run *longest = branches;
        for (uint32_t i = 1; i < count; i++)
            longest = branches[i].count > longest->count ? &branches[i] : longest;
        if (longest->count <= short_enough) break;
        const uint32_t kept = split(b->entries + longest->first, longest->count, depth);
        branches[count++] = (run){longest->first + kept, longest->count - kept};
        longest->count = kept;
    }
    return count;
}

// ---- Forks ------------------------------------------------------------------------------------

static bool add_forks(builder *b, size_t count)
{
    rsti_fork *forks =
        rst_reserve(b->allocator, b->forks, &b->capacity, b->count + count, sizeof *forks, NULL);
    if (!forks) return false;
    b->forks = forks;
    b->count += count;
    return true;
}

static void set_leaf(const builder *b, rsti_fork *fork, uint32_t branch, run leaf)
{
    rst_lane largest;
    rsti_set_branch_box(fork, branch,
                        box_of(measure(b->entries + leaf.first, leaf.count, &largest)));
    fork->targets[branch] = leaf.first;
    fork->sizes[branch] = (uint8_t)leaf.count;
}

static void attach(rsti_fork *fork, uint32_t branch, size_t distance)
{
    rsti_set_branch_box(fork, branch, rsti_fork_box(fork + distance));
    fork->targets[branch] = (uint32_t)distance;
}

// Appends the run's fork, and then those below it.
static bool grow(builder *b, run whole, int depth) // NOLINT(misc-no-recursion)
{
    run branches[RSTI_BRANCHES];
    const size_t own = b->count;
    if (!add_forks(b, 1)) return false;
    const uint32_t count = divide(b, whole, depth, branches);
    b->forks[own] = (rsti_fork){.count = count};
    for (uint32_t i = 0; i < count; i++) {
        const size_t next = b->count;
        if (branches[i].count <= b->leaf_size)
            set_leaf(b, &b->forks[own], i, branches[i]);
        else if (grow(b, branches[i], depth + 1))
            attach(&b->forks[own], i, next - own);
        else
            return false;
    }
    return true;
}

// A branch of the root, which one thread builds.
typedef struct bough {
    builder builder;
    run entries;
    bool failed;
} bough;

static void grow_bough(void *data, int32_t index)
{
    bough *own = (bough *)data + index;
    builder b = own->builder;
    own->failed = own->entries.count > b.leaf_size && !grow(&b, own->entries, 1);
    own->builder = b;
}

bool rsti_tree_build(rsti_tree *tree, uint32_t count, uint32_t leaf_size, rst_context *context,
                     const rst_allocator *allocator)
{
    const builder empty = {tree->entries, leaf_size, allocator};
    run branches[RSTI_BRANCHES];
    bough boughs[RSTI_BRANCHES];
    const uint32_t bough_count = divide(&empty, (run){0, count}, 0, branches);
    for (uint32_t i = 0; i < bough_count; i++)
        boughs[i] = (bough){empty, branches[i]};
    rst_parallel_for(count >= ENTRIES_FOR_THREADS ? context : NULL, (int32_t)bough_count,
                     grow_bough, boughs);

    size_t total = 1;
    bool failed = false;
    for (uint32_t i = 0; i < bough_count; i++) {
        total += boughs[i].builder.count;
        failed |= boughs[i].failed;
    }
    rsti_fork *root = failed ? NULL : rst_allocate(allocator, total, sizeof *root, NULL);
    if (root) *root = (rsti_fork){.count = bough_count};
    size_t next = 1;
    for (uint32_t i = 0; i < bough_count; i++) {
        const builder *b = &boughs[i].builder;
        if (root && b->count == 0) {
            set_leaf(b, root, i, branches[i]);
        } else if (root) {
            memcpy(root + next, b->forks, b->count * sizeof *root);
            attach(root, i, next);
            next += b->count;
        }
        rst_free(allocator, b->forks);
    }
    if (!root) return false;
    *tree = (rsti_tree){rsti_fork_box(root), root, (uint32_t)total, tree->entries};
    return true;
}

void rsti_tree_release(rsti_tree *tree, const rst_allocator *allocator)
{
    rst_free(allocator, tree->forks);
    rst_free(allocator, tree->entries);
}
