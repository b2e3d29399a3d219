// Finds strays: primitives of negligible size that lie so far off that framing them would make a
// speck of the rest. A sample suggests where the bulk of the scene lies, which clears nearly every
// scene at once. Only a bulk that is much smaller than the whole is then checked exactly.
#include "subject.h"

#include <math.h>

typedef struct outlier_rule {
    double share;      ///< The most of the scene's size that outliers may have.
    double remoteness; ///< The least that they make its diagonal, in longest sides of the rest.
    bool any_spike;    ///< What leads to a single stray vertex need not be as thin as a hair.
} outlier_rule;

// Where all would be dots, more is given up: one stray facet is much of a model that has a dozen.
static const outlier_rule rules[] = {{0.05, 6, false}, {0.15, 50, true}};

/// Beside areas, lines and points count as this wide, in diagonals of the bulk.
#define STROKE (1.0 / 32)

/// A sliver is more than this many times as long as its shortest edge.
#define SLIVER_LENGTH 32
/// Slivers can be outliers while all of them together are this thin, in diagonals of the whole.
#define HAIR (1.0 / 500)

enum { SAMPLES = 512, BINS = 64 };

typedef enum dimension { POINTS, LINES, TRIANGLES, DIMENSIONS } dimension;

static dimension dimension_of(const rsti_drawable *drawable)
{
    if (rsti_is_triangles(drawable->primitive)) return TRIANGLES;
    return drawable->primitive == RST_POINTS ? POINTS : LINES;
}

rsti_primitive rsti_measure_primitive(rst_primitive kind, const rst_vec3 corners[3],
                                      const rsti_affine *world)
{
    rst_dvec3 placed[3];
    rst_vec3 rounded[3];
    for (int i = 0; i < 3; i++) {
        placed[i] = rsti_transform_point(rst_dvec3_from_vec3(corners[i]), world);
        rounded[i] = rst_dvec3_to_vec3(placed[i]);
    }
    const rst_box box = rst_box_from_points(rounded, 3);
    const rst_dvec3 a = rst_dvec3_subtract(placed[1], placed[0]);
    if (kind == RST_POINTS) return (rsti_primitive){box, 1, 1, box};
    if (!rsti_is_triangles(kind)) {
        const double length = rst_dvec3_length(a);
        return (rsti_primitive){box, length, length, {rounded[0], rounded[0]}, rounded[1], true};
    }
    // Each edge faces the corner of its index.
    const rst_dvec3 edges[] = {rst_dvec3_subtract(placed[2], placed[1]),
                               rst_dvec3_subtract(placed[0], placed[2]), a};
    int tip = 0;
    for (int i = 1; i < 3; i++)
        if (rst_dvec3_dot(edges[i], edges[i]) < rst_dvec3_dot(edges[tip], edges[tip])) tip = i;
    // Two very long edges would cancel.
    const rst_dvec3 shortest = edges[tip], side = edges[(tip + 1) % 3];
    const double area = rst_dvec3_length(rst_dvec3_cross(shortest, side)) / 2;
    const double shortest_squared = rst_dvec3_dot(shortest, shortest);
    if (!(rst_dvec3_dot(side, side) > SLIVER_LENGTH * SLIVER_LENGTH * shortest_squared))
        return (rsti_primitive){box, area, area, box};
    const rst_vec3 edge[] = {rounded[(tip + 1) % 3], rounded[(tip + 2) % 3]};
    return (rsti_primitive){
        box,          area, rsti_smaller(area, shortest_squared / 2), rst_box_from_points(edge, 2),
        rounded[tip], true};
}

bool rsti_belongs_to(rst_box region, const rsti_primitive *primitive)
{
    return primitive->is_thin ? rst_box_contains_box(region, primitive->box) == RST_CONTAINS
                              : rst_box_intersects_box(region, primitive->box);
}

// ---- Guessing where the bulk lies -------------------------------------------------------------

typedef struct sample {
    struct specimen {
        rst_box box;
        double size;
    } primitives[SAMPLES];
    size_t count;
    double size;
    rst_box heap; ///< The spot that most of its points share, or empty.
} sample;

static bool is_on(rst_box spot, rst_vec3 point)
{
    return point.x == spot.min.x && point.y == spot.min.y && point.z == spot.min.z;
}

// Scanners write what they missed as zeros. However many those are, they draw one dot.
static void level_heap(sample *taken)
{
    size_t most = 1;
    for (size_t i = 0; i + most < taken->count; i++) {
        size_t count = 0;
        for (size_t j = i; j < taken->count; j++)
            count += is_on(taken->primitives[i].box, taken->primitives[j].box.min);
        if (count <= most) continue;
        most = count;
        taken->heap = taken->primitives[i].box;
    }
    for (size_t i = 0; i < taken->count; i++)
        if (is_on(taken->heap, taken->primitives[i].box.min))
            taken->primitives[i].size = 1.0 / (double)most;
    taken->size -= (double)(most - 1);
}

// Evenly from the scene's `total` primitives of that kind.
static void take_sample(const rsti_store *store, dimension kind, uint64_t total, sample *taken)
{
    const uint64_t step = total / SAMPLES + 1;
    uint64_t next = step / 2; // Counted from the present item's first.
    taken->count = 0;
    taken->size = 0;
    taken->heap = RST_BOX_EMPTY;
    for (rsti_item item = RSTI_BEFORE_FIRST_ITEM; rsti_next_item(store, &item);) {
        const rsti_drawable *rest = &store->part_states[item.part].drawable;
        if (dimension_of(rest) != kind) continue;
        const uint32_t count = rsti_drawable_primitive_count(rest);
        rsti_affine world;
        const rsti_drawable *drawable =
            next < count ? rsti_place_visible_item(store, item, &world) : NULL;
        for (; next < count; next += step) {
            if (!drawable) continue;
            rst_vec3 corners[1][3];
            rsti_drawable_corners(drawable, (uint32_t)next, 1, corners);
            const rsti_primitive primitive =
                rsti_measure_primitive(drawable->primitive, corners[0], &world);
            // By length, one line to a stray would outweigh all the others.
            const double size = kind == LINES ? primitive.size > 0 : primitive.core_size;
            taken->primitives[taken->count++] = (struct specimen){primitive.core, size};
            taken->size += size;
        }
        next -= count;
    }
    if (kind == POINTS) level_heap(taken);
}

// Toward one of rsti_box_directions.
static double reach_of(rst_box box, int side)
{
    return (const double[]){
        -box.min.x, -box.min.y, -box.min.z, box.max.x, box.max.y, box.max.z}[side];
}

// Moves one side of `box` inward, past that share of the sample.
static float trim_side(const sample *taken, double share, rst_box box, int side)
{
    const double outermost = reach_of(box, side);
    const double bin_width = (outermost + reach_of(box, (side + 3) % 6)) / BINS;
    if (!(bin_width > 0)) return (float)outermost;
    double sizes[BINS] = {0};
    for (size_t i = 0; i < taken->count; i++) {
        const double bin = (outermost - reach_of(taken->primitives[i].box, side)) / bin_width;
        sizes[(int)rsti_smaller(rsti_larger(bin, 0), BINS - 1)] += taken->primitives[i].size;
    }
    int bin = 0;
    for (double passed = sizes[0]; bin < BINS - 1 && passed <= share * taken->size;)
        passed += sizes[++bin];
    return (float)(outermost - bin * bin_width);
}

// The bins are coarse, so trimming goes on for as long as it halves the box.
static rst_box guess_bulk(const sample *taken, double share, rst_box box)
{
    for (;;) {
        const rst_box trimmed = {{-trim_side(taken, share, box, 0),
                                  -trim_side(taken, share, box, 1),
                                  -trim_side(taken, share, box, 2)},
                                 {trim_side(taken, share, box, 3), trim_side(taken, share, box, 4),
                                  trim_side(taken, share, box, 5)}};
        if (!(rsti_diagonal(trimmed) < rsti_diagonal(box) / 2)) return trimmed;
        box = trimmed;
    }
}

// ---- Checking a guess -------------------------------------------------------------------------

/// Returns whether to go on.
typedef bool visitor(void *user, dimension kind, const rsti_primitive *primitive);

// Goes through all that draws something.
static bool visit_primitives(const rsti_subject *subject, visitor *visit, void *user,
                             rst_error *error)
{
    const rsti_store *store = subject->store;
    size_t visited = 0;
    for (rsti_item item = RSTI_BEFORE_FIRST_ITEM; rsti_next_item(store, &item);) {
        rsti_affine world;
        const rsti_drawable *drawable = rsti_place_visible_item(store, item, &world);
        const uint32_t total = drawable ? rsti_drawable_primitive_count(drawable) : 0;
        const float done = rsti_item_progress(store, item);
        for (uint32_t first = 0, count; first < total; first += count) {
            if (!rsti_poll(subject->context, "framing", ++visited, done, error)) return false;
            rst_vec3 corners[RSTI_TRIANGLES_PER_READ][3];
            count =
                total - first < RSTI_TRIANGLES_PER_READ ? total - first : RSTI_TRIANGLES_PER_READ;
            rsti_drawable_corners(drawable, first, count, corners);
            const dimension kind = dimension_of(drawable);
            for (uint32_t i = 0; i < count; i++) {
                const rsti_primitive primitive =
                    rsti_measure_primitive(drawable->primitive, corners[i], &world);
                if (primitive.size != 0 && !visit(user, kind, &primitive)) return true;
            }
        }
    }
    return true;
}

/// What lies on either side of a region's border.
typedef struct scales {
    rst_box region, heap;
    double width; ///< Of lines and points.
    double inside_area, outside_area;
    double hair_area; ///< What thin outliers have beyond their cores.
    uint64_t outliers;
    rst_box rest; ///< Around the outliers.
    rst_box tips; ///< Around the thin ones, less their ends in the region.
} scales;

static bool weigh(void *user, dimension kind, const rsti_primitive *primitive)
{
    scales *s = user;
    const double area_of_size[DIMENSIONS] = {s->width * s->width, s->width, 1};
    const bool heaped = kind == POINTS && is_on(s->heap, primitive->box.min);
    const double unit = heaped ? 0 : area_of_size[kind];
    if (rsti_belongs_to(s->region, primitive)) {
        s->inside_area += primitive->size * unit;
        return true;
    }
    s->outliers++;
    s->rest = rst_box_merge(s->rest, primitive->box);
    const rst_box tip = {primitive->tip, primitive->tip};
    // A spike's foot is part of the bulk. Either end of a line may be its foot.
    const bool starts_inside =
        primitive->is_thin && rst_box_intersects_box(s->region, primitive->core);
    const bool ends_inside = kind == LINES && rst_box_intersects_box(s->region, tip);
    // Slivers no longer than the bulk are just how another part is tessellated.
    const bool is_long = rsti_diagonal(primitive->box) > rsti_diagonal(s->region);
    const double core_size = starts_inside || ends_inside ? 0
                             : is_long                    ? primitive->core_size
                                                          : primitive->size;
    s->outside_area += core_size * unit;
    s->hair_area += (primitive->size - core_size) * unit;
    if (primitive->is_thin)
        s->tips = rst_box_merge(s->tips, starts_inside ? tip
                                         : ends_inside ? primitive->core
                                                       : primitive->box);
    return true;
}

static bool is_speck(outlier_rule rule, rst_box part, rst_box whole)
{
    double longest = 0;
    for (int side = 0; side < 3 && !rst_box_is_empty(part); side++)
        longest = rsti_larger(longest, reach_of(part, side) + reach_of(part, side + 3));
    return longest > 0 && longest * rule.remoteness <= rsti_diagonal(whole);
}

// Confines the subject to the surroundings of `bulk` if all else is negligible. Otherwise `rest`
// may receive the box of all else.
static bool try_bulk(rsti_subject *subject, outlier_rule rule, rst_box bulk, rst_box heap,
                     rst_box *rest, rst_error *error)
{
    if (!is_speck(rule, bulk, subject->bounds)) return true;
    rsti_subject trial = *subject;
    trial.confined = trial.partial = true;
    trial.region = rst_box_expand(bulk, (float)rsti_diagonal(bulk));
    if (!rsti_subject_bound(&trial, error)) return false;
    if (!is_speck(rule, trial.bounds, subject->bounds)) return true;

    scales s = {.region = trial.region,
                .heap = heap,
                .width = STROKE * rsti_diagonal(trial.bounds),
                .rest = RST_BOX_EMPTY,
                .tips = RST_BOX_EMPTY};
    if (!visit_primitives(subject, weigh, &s, error)) return false;
    trial.outliers = s.outliers;
    const double whole = rsti_diagonal(subject->bounds);
    if (s.outside_area <= rule.share * (s.inside_area + s.outside_area) &&
        (s.hair_area <= HAIR * whole * whole || (rule.any_spike && is_on(s.tips, s.tips.max))))
        *subject = trial;
    *rest = s.rest;
    return true;
}

bool rsti_subject_exclude_outliers(rsti_subject *subject, rst_error *error)
{
    const rst_scene_totals totals = rst_scene_count(&subject->store->scene);
    const uint64_t counts[DIMENSIONS] = {totals.points, totals.lines, totals.triangles};
    for (dimension kind = POINTS; kind < DIMENSIONS && !subject->confined; kind++) {
        if (counts[kind] == 0) continue;
        sample taken;
        take_sample(subject->store, kind, counts[kind], &taken);
        if (!(taken.size > 0)) continue;
        // A sample can miss a few large triangles among many small ones, and get it backwards.
        for (size_t i = 0; i < sizeof rules / sizeof *rules && !subject->confined; i++) {
            const rst_box bulk = guess_bulk(&taken, rules[i].share, subject->bounds);
            rst_box rest = RST_BOX_EMPTY;
            if (!try_bulk(subject, rules[i], bulk, taken.heap, &rest, error) ||
                (!subject->confined &&
                 !try_bulk(subject, rules[i], rest, taken.heap, &rest, error)))
                return false;
        }
    }
    return true;
}

// ---- Specks of which none is negligible -------------------------------------------------------

enum { MAX_SPECKS = 16, SPECKS_PER_DIAGONAL = 40 };

typedef struct specks {
    const rsti_subject *subject;
    double largest; ///< The diagonal that one may have.
    rst_box boxes[MAX_SPECKS];
    size_t count;
    bool is_more; ///< Than specks. Most scenes show that within a few primitives.
} specks;

static bool gather(void *user, dimension kind, const rsti_primitive *primitive)
{
    (void)kind;
    specks *s = user;
    if (s->subject->confined && !rsti_belongs_to(s->subject->region, primitive)) return true;
    for (size_t i = 0; i < s->count; i++) {
        const rst_box merged = rst_box_merge(s->boxes[i], primitive->box);
        if (rsti_diagonal(merged) > s->largest) continue;
        s->boxes[i] = merged;
        return true;
    }
    s->is_more = s->count == MAX_SPECKS || rsti_diagonal(primitive->box) > s->largest;
    if (!s->is_more) s->boxes[s->count++] = primitive->box;
    return !s->is_more;
}

bool rsti_subject_find_scatter(rsti_subject *subject, rst_error *error)
{
    specks found = {subject, rsti_diagonal(subject->bounds) / SPECKS_PER_DIAGONAL};
    if (!visit_primitives(subject, gather, &found, error)) return false;
    // Lone points are dots from any distance.
    for (size_t i = 0; i < found.count && !found.is_more; i++)
        subject->scattered |= rsti_diagonal(found.boxes[i]) > 0;
    return true;
}
