// Finds strays: primitives of negligible size that lie so far off that framing them would make a
// speck of the rest. A sample suggests where the bulk of the scene lies, which clears nearly every
// scene at once. Only a bulk that is much smaller than the whole is then checked exactly.
#include "subject.h"

#include <math.h>

typedef struct outlier_rule {
    double share;      ///< The most of the scene's size that outliers may have.
    double remoteness; ///< The least that they make its diagonal, in longest sides of the rest.
} outlier_rule;

// Where all would be dots, more is given up: one stray facet is much of a model that has a dozen.
static const outlier_rule rules[] = {{0.05, 6}, {0.15, 50}};

/// Beside areas, lines and points count as this wide, in diagonals of the bulk.
#define STROKE (1.0 / 32)

/// A sliver is more than this many times as long as its shortest edge.
#define SLIVER_LENGTH 50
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
    if (!rsti_is_triangles(kind)) {
        const double size = kind == RST_POINTS ? 1 : rst_dvec3_length(a);
        return (rsti_primitive){box, size, size};
    }
    const rst_dvec3 b = rst_dvec3_subtract(placed[2], placed[0]), c = rst_dvec3_subtract(b, a);
    const double area = rst_dvec3_length(rst_dvec3_cross(a, b)) / 2;
    const double shortest_squared =
        rsti_smaller(rsti_smaller(rst_dvec3_dot(a, a), rst_dvec3_dot(b, b)), rst_dvec3_dot(c, c));
    const bool is_sliver = 2 * area > SLIVER_LENGTH * shortest_squared;
    return (rsti_primitive){box, area, is_sliver ? shortest_squared / 2 : area};
}

bool rsti_belongs_to(rst_box region, const rsti_primitive *primitive)
{
    return primitive->core_size < primitive->size
               ? rst_box_contains_box(region, primitive->box) == RST_CONTAINS
               : rst_box_intersects_box(region, primitive->box);
}

// ---- Guessing where the bulk lies -------------------------------------------------------------

typedef struct sample {
    rsti_primitive primitives[SAMPLES];
    size_t count;
    double size;
} sample;

// Evenly from the scene's `total` primitives of that kind.
static void take_sample(const rsti_store *store, dimension kind, uint64_t total, sample *taken)
{
    const uint64_t step = total / SAMPLES + 1;
    uint64_t next = step / 2; // Counted from the present item's first.
    taken->count = 0;
    taken->size = 0;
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
            rsti_primitive *primitive = &taken->primitives[taken->count++];
            *primitive = rsti_measure_primitive(drawable->primitive, corners[0], &world);
            taken->size += primitive->core_size;
        }
        next -= count;
    }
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
        sizes[(int)rsti_smaller(rsti_larger(bin, 0), BINS - 1)] += taken->primitives[i].core_size;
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

/// The primitives on one side of a region's border.
typedef struct tally {
    uint64_t count;
    double area, core_area;
    rst_box box;
} tally;

static void add_to(tally *side, const rsti_primitive *primitive, double area_of_size)
{
    if (primitive->size == 0) return;
    side->count++;
    side->area += primitive->size * area_of_size;
    side->core_area += primitive->core_size * area_of_size;
    side->box = rst_box_merge(side->box, primitive->box);
}

static bool weigh(const rsti_subject *subject, tally *inside, tally *outside, rst_error *error)
{
    const rsti_store *store = subject->store;
    const double width = STROKE * rsti_diagonal(subject->bounds);
    const double area_of_size[DIMENSIONS] = {width * width, width, 1};
    *inside = *outside = (tally){.box = RST_BOX_EMPTY};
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
                add_to(rsti_belongs_to(subject->region, &primitive) ? inside : outside, &primitive,
                       area_of_size[kind]);
            }
        }
    }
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
static bool try_bulk(rsti_subject *subject, outlier_rule rule, rst_box bulk, rst_box *rest,
                     rst_error *error)
{
    if (!is_speck(rule, bulk, subject->bounds)) return true;
    rsti_subject trial = *subject;
    trial.confined = trial.partial = true;
    trial.region = rst_box_expand(bulk, (float)rsti_diagonal(bulk));
    if (!rsti_subject_bound(&trial, error)) return false;
    if (!is_speck(rule, trial.bounds, subject->bounds)) return true;

    tally inside, outside;
    if (!weigh(&trial, &inside, &outside, error)) return false;
    trial.outliers = outside.count;
    const double whole = rsti_diagonal(subject->bounds);
    if (outside.core_area <= rule.share * (inside.area + outside.core_area) &&
        outside.area - outside.core_area <= HAIR * whole * whole)
        *subject = trial;
    *rest = outside.box;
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
            if (!try_bulk(subject, rules[i], bulk, &rest, error) ||
                (!subject->confined && !try_bulk(subject, rules[i], rest, &rest, error)))
                return false;
        }
    }
    return true;
}
