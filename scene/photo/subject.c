#include "subject.h"

#include <math.h>

enum { MAX_JOBS = 64, PRIMITIVES_PER_JOB = 1 << 15 };

bool rsti_is_invisible(const rst_material *material)
{
    if (!material || material->alpha_mode == RST_ALPHA_OPAQUE) return false;
    return material->alpha_mode == RST_ALPHA_MASK ? material->base_color.w < material->alpha_cutoff
                                                  : material->base_color.w <= 0;
}

const rsti_drawable *rsti_place_visible_item(const rsti_store *store, rsti_item item,
                                             rsti_affine *world)
{
    if (rsti_is_invisible(rsti_item_material(store, item))) return NULL;
    const rsti_drawable *drawable = rsti_place_item(store, item, world);
    // Cofactors transform areas, as the axes do lengths.
    const rsti_affine measure =
        rsti_is_triangles(drawable->primitive) ? rsti_affine_cofactors(world) : *world;
    return rsti_affine_size(&measure) > 0 ? drawable : NULL;
}

/// A look at each primitive of one item, to drop those that do not belong to the subject.
typedef struct sieve {
    rst_context *context;
    const rsti_drawable *drawable;
    const rst_box *region;       ///< NULL if the item lies wholly inside it.
    rsti_affine world, to_space; ///< From the drawable.
    const rst_dvec3 *directions; ///< NULL: only find out whether anything is dropped.
    uint32_t jobs;
    struct sifted {
        bool dropped;
        double reach[RSTI_DIRECTIONS];
    } results[MAX_JOBS];
} sieve;

static uint32_t drop_outside(const sieve *s, rst_vec3 (*corners)[3], uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const rsti_primitive primitive =
            rsti_measure_primitive(s->drawable->primitive, corners[i], &s->world);
        if (!rsti_belongs_to(*s->region, &primitive)) continue;
        for (int corner = 0; corner < 3; corner++)
            corners[kept][corner] = corners[i][corner];
        kept++;
    }
    return kept;
}

static void sift_job(void *data, int32_t job)
{
    sieve *s = data;
    const rsti_kernels *kernels = rsti_scene_kernels(s->context);
    // As large as products allow, since one corrupt vertex can dwarf all the other edges.
    const float scale =
        (float)rsti_smaller(0x1p60 / rsti_power_of_two(rsti_diagonal(s->drawable->box)), 0x1p120);
    const uint64_t total = rsti_drawable_primitive_count(s->drawable);
    const uint32_t end = (uint32_t)(total * ((uint32_t)job + 1) / s->jobs);
    struct sifted result = s->results[job];
    for (uint32_t first = (uint32_t)(total * (uint32_t)job / s->jobs), count; first < end;
         first += count) {
        rst_vec3 corners[RSTI_TRIANGLES_PER_READ][3];
        count = end - first < RSTI_TRIANGLES_PER_READ ? end - first : RSTI_TRIANGLES_PER_READ;
        rsti_drawable_corners(s->drawable, first, count, corners);
        uint32_t kept = count;
        if (rsti_is_triangles(s->drawable->primitive))
            kept = kernels->drop_degenerate(corners, kept, scale);
        if (s->region) kept = drop_outside(s, corners, kept);
        result.dropped |= kept < count;
        if (!s->directions && result.dropped) break;
        if (!s->directions || kept == 0) continue;
        rsti_drawable rest = {.points = {(const uint8_t *)corners, sizeof(rst_vec3), 3 * kept}};
        rsti_drawable_find_box(&rest, s->context, NULL);
        rsti_extend_reach(&rest, &s->to_space, s->context, s->directions, result.reach);
    }
    s->results[job] = result;
}

// Raises `reach` to take in what is kept. True if anything was dropped.
static bool sift(sieve *s, double reach[RSTI_DIRECTIONS])
{
    const uint32_t jobs = rsti_drawable_primitive_count(s->drawable) / PRIMITIVES_PER_JOB + 1;
    s->jobs = jobs < MAX_JOBS ? jobs : MAX_JOBS;
    for (uint32_t job = 0; job < s->jobs; job++) {
        s->results[job].dropped = false;
        for (int d = 0; d < RSTI_DIRECTIONS; d++)
            s->results[job].reach[d] = reach[d];
    }
    rst_parallel_for(s->context, (int32_t)s->jobs, sift_job, s);
    bool dropped = false;
    for (uint32_t job = 0; job < s->jobs; job++) {
        dropped |= s->results[job].dropped;
        for (int d = 0; d < RSTI_DIRECTIONS; d++)
            reach[d] = rsti_larger(reach[d], s->results[job].reach[d]);
    }
    return dropped;
}

static bool may_extend(const sieve *s, const rst_dvec3 directions[RSTI_DIRECTIONS],
                       const double reach[RSTI_DIRECTIONS])
{
    const rsti_affine box = rsti_affine_box(s->drawable->box, &s->to_space);
    for (int d = 0; d < RSTI_DIRECTIONS; d++)
        if (rsti_box_reach(&box, directions[d]) > reach[d]) return true;
    return false;
}

// Most items are settled by their boxes, and most of the others by their vertices, which are
// quicker to go through than their primitives.
static void take_in_item(rsti_subject *subject, sieve *s,
                         const rst_dvec3 directions[RSTI_DIRECTIONS], double reach[RSTI_DIRECTIONS])
{
    if (!may_extend(s, directions, reach)) return;
    s->region = NULL;
    s->directions = NULL;
    if (subject->confined) {
        const rst_box box = rst_box_transform(s->drawable->box, rsti_affine_to_mat4(&s->world));
        const rst_containment containment = rst_box_contains_box(subject->region, box);
        if (containment == RST_DISJOINT) return;
        if (containment != RST_CONTAINS) s->region = &subject->region;
    }
    if (!s->region && subject->inspected != s->drawable) {
        subject->inspected = s->drawable;
        subject->has_degenerate = rsti_is_triangles(s->drawable->primitive) && sift(s, reach);
    }
    s->directions = directions;
    if (s->region || subject->has_degenerate)
        subject->partial |= sift(s, reach);
    else
        rsti_extend_reach(s->drawable, &s->to_space, s->context, directions, reach);
}

bool rsti_subject_reach(rsti_subject *subject, const rsti_affine *space,
                        const rst_dvec3 directions[RSTI_DIRECTIONS], double reach[RSTI_DIRECTIONS],
                        rst_error *error)
{
    const rsti_store *store = subject->store;
    for (int d = 0; d < RSTI_DIRECTIONS; d++)
        reach[d] = -INFINITY;
    sieve s = {.context = subject->context};
    size_t visited = 0;
    for (rsti_item item = RSTI_BEFORE_FIRST_ITEM; rsti_next_item(store, &item);) {
        if (!rsti_poll(s.context, "framing", ++visited, rsti_item_progress(store, item), error))
            return false;
        s.drawable = rsti_place_visible_item(store, item, &s.world);
        subject->partial |= !s.drawable;
        if (!s.drawable) continue;
        s.to_space = rsti_affine_multiply(&s.world, space);
        take_in_item(subject, &s, directions, reach);
    }
    return true;
}

bool rsti_subject_bound(rsti_subject *subject, rst_error *error)
{
    double reach[RSTI_DIRECTIONS];
    if (!rsti_subject_reach(subject, &RSTI_IDENTITY, rsti_box_directions, reach, error))
        return false;
    subject->bounds = RST_BOX_EMPTY;
    if (reach[0] == -INFINITY) return true;
    subject->bounds = (rst_box){rst_dvec3_to_vec3((rst_dvec3){-reach[0], -reach[1], -reach[2]}),
                                rst_dvec3_to_vec3((rst_dvec3){reach[3], reach[4], reach[5]})};
    return isfinite(rsti_diagonal(subject->bounds)) ||
           rst_fail(error, RST_ERROR_LIMIT,
                    "too large: its transforms move it past the range of floats");
}

bool rsti_subject_find(rsti_subject *subject, const rsti_store *store, rst_context *context,
                       rst_error *error)
{
    *subject = (rsti_subject){.store = store, .context = context};
    return rsti_subject_bound(subject, error) &&
           (rst_box_is_empty(subject->bounds) || (rsti_subject_exclude_outliers(subject, error) &&
                                                  rsti_subject_find_scatter(subject, error)));
}
