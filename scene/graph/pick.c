// Picking by ray. The test in crossing.h alone decides what is hit. The hierarchies only spare it
// what it would certainly miss, so an answer is the same with them, without them, or half way.
#include "crossing.h"
#include "item_tree.h"
#include "trace.h"
#include "triangle_tree.h"

#include <float.h>
#include <string.h>

enum { RAYS_PER_JOB = 256, MOST_JOBS = 4096, SCOUTS = 32 };

// A bound on the relative error of a few dozen steps in double precision.
#define ROUNDING 0x1p-44

// What the rays of one call share.
typedef struct caster {
    const rsti_store *store;
    rsti_trace *trace;
    rst_context *builder; ///< Lends its threads to a tree that is built. May be NULL.
    size_t uses;
} caster;

typedef struct search {
    const caster *caster;
    rst_dvec3 origin, direction;
    rsti_affine shear;
    const rsti_item_tree *items;
    // The nearest so far.
    rsti_crossing crossing;
    rsti_item item;
    uint32_t triangle;
    rst_dvec3 normal; ///< In the world, of any length, and to either side.
} search;

// One item, as one ray sees it.
typedef struct target {
    search *search;
    rsti_item item;
    rsti_affine placed;  ///< Into the world, with the ray's origin as zero.
    rsti_affine sheared; ///< Into the ray's space.
    double front;
} target;

// ---- Aiming at a tree -------------------------------------------------------------------------

// The true ray is within `slack` of this one. False if it misses the box.
static bool aim(rsti_probe *probe, rst_dvec3 origin, rst_dvec3 direction, double slack, rst_box box,
                double nearest)
{
    double o[3], d[3], low[3], high[3], start = 0, end = nearest;
    rsti_spread(origin, o);
    rsti_spread(direction, d);
    rsti_spread(rst_dvec3_from_vec3(box.min), low);
    rsti_spread(rst_dvec3_from_vec3(box.max), high);
    for (int i = 0; i < 3; i++) {
        const double rate = 1 / d[i], below = low[i] - slack - o[i], above = high[i] + slack - o[i];
        start = rsti_larger((rate < 0 ? above : below) * rate, start);
        end = rsti_smaller((rate < 0 ? below : above) * rate, end);
    }
    if (!(start <= end)) return false;

    // Starting at the box keeps floats as precise for a far origin as for a near one.
    probe->axis = rsti_longest_axis(d);
    probe->start = start;
    probe->pace = fabs(d[probe->axis]);
    for (int i = 0; i < 3; i++) {
        const double entry = o[i] + start * d[i];
        probe->origin[i] = (float)entry;
        probe->direction[i] = (float)(d[i] / probe->pace);
        probe->slack[i] = (float)(0x1p-22 * fabs(entry) + 2 * slack) + FLT_MIN;
    }
    return true;
}

// The ray in an item's own space.
typedef struct local_ray {
    rst_dvec3 origin, direction;
    double slack;
} local_ray;

// False if the item is too flat for that to be of use.
static bool find_local_ray(const target *t, rst_box box, double determinant, local_ray *ray)
{
    const rst_dvec3 *rows = t->placed.rows;
    const double x = rsti_greatest_magnitude(rows[0]), y = rsti_greatest_magnitude(rows[1]),
                 z = rsti_greatest_magnitude(rows[2]);
    const double inverse = 1 / determinant, skew = fabs(x * y * z * inverse);
    if (!(skew < 0x1p18)) return false;

    const rst_dvec3 a = rst_dvec3_cross(rows[1], rows[2]), b = rst_dvec3_cross(rows[2], rows[0]),
                    c = rst_dvec3_cross(rows[0], rows[1]), direction = t->search->direction;
    const rst_dvec3 origin = {rst_dvec3_dot(a, rows[3]), rst_dvec3_dot(b, rows[3]),
                              rst_dvec3_dot(c, rows[3])};
    const rst_dvec3 along = {rst_dvec3_dot(a, direction), rst_dvec3_dot(b, direction),
                             rst_dvec3_dot(c, direction)};
    const double magnitude = rsti_greatest_magnitude(rows[3]) + (x + y + z) * rsti_box_radius(box);
    *ray = (local_ray){
        rst_dvec3_multiply_scalar(origin, -inverse), rst_dvec3_multiply_scalar(along, inverse),
        ROUNDING * (1 + skew) * (1 + skew) * magnitude / rsti_smaller(x, rsti_smaller(y, z))};
    return ray->slack < 0x1p100;
}

// For such an item: whether its box, as the ray sees it, covers the ray.
static bool may_cover_ray(const target *t, rst_box box)
{
    const rsti_affine seen = rsti_affine_box(box, &t->sheared);
    const double slack = -ROUNDING * (rsti_greatest_magnitude(t->placed.rows[3]) +
                                      rsti_affine_size(&t->placed) * rsti_box_radius(box));
    return rsti_box_reach(&seen, (rst_dvec3){1, 0, 0}) >= slack &&
           rsti_box_reach(&seen, (rst_dvec3){-1, 0, 0}) >= slack &&
           rsti_box_reach(&seen, (rst_dvec3){0, 1, 0}) >= slack &&
           rsti_box_reach(&seen, (rst_dvec3){0, -1, 0}) >= slack;
}

// ---- One ray ----------------------------------------------------------------------------------

static bool comes_first(rsti_item item, uint32_t triangle, const search *s)
{
    if (item.node != s->item.node) return item.node < s->item.node;
    if (item.part != s->item.part) return item.part < s->item.part;
    if (item.instance != s->item.instance) return item.instance < s->item.instance;
    return triangle < s->triangle;
}

static void test_triangle(void *data, uint32_t triangle, const rst_vec3 *corners)
{
    const target *t = data;
    search *s = t->search;
    rsti_crossing crossing;
    if (!rsti_cross_triangle(corners, &t->sheared, t->front, &crossing) ||
        crossing.distance > s->crossing.distance ||
        (crossing.distance == s->crossing.distance && !comes_first(t->item, triangle, s)))
        return;
    const rst_dvec3 a = rst_dvec3_from_vec3(corners[0]);
    const rst_dvec3 to_b = rst_dvec3_subtract(rst_dvec3_from_vec3(corners[1]), a);
    const rst_dvec3 to_c = rst_dvec3_subtract(rst_dvec3_from_vec3(corners[2]), a);
    s->crossing = crossing;
    s->item = t->item;
    s->triangle = triangle;
    s->normal = rst_dvec3_cross(rsti_transform_direction(to_b, &t->placed),
                                rsti_transform_direction(to_c, &t->placed));
}

static void test_every_triangle(target *t, const rsti_drawable *drawable)
{
    const uint32_t total = rsti_drawable_primitive_count(drawable);
    for (uint32_t first = 0, count; first < total; first += count) {
        rst_vec3 corners[RSTI_TRIANGLES_PER_READ][3];
        count = total - first < RSTI_TRIANGLES_PER_READ ? total - first : RSTI_TRIANGLES_PER_READ;
        rsti_drawable_triangles(drawable, first, count, corners);
        for (uint32_t i = 0; i < count; i++)
            test_triangle(t, first + i, corners[i]);
    }
}

static void search_item(search *s, rsti_item item)
{
    const caster *c = s->caster;
    const rsti_store *store = c->store;
    target t;
    t.search = s;
    t.item = item;
    const rsti_drawable *drawable = rsti_place_item(store, item, &t.placed);
    if (!rsti_is_triangles(drawable->primitive)) return;
    t.placed.rows[3] = rst_dvec3_subtract(t.placed.rows[3], s->origin);
    const double determinant = rsti_affine_determinant(&t.placed);
    local_ray ray;
    rsti_probe probe;
    const bool solid = find_local_ray(&t, drawable->box, determinant, &ray);
    if (solid &&
        !aim(&probe, ray.origin, ray.direction, ray.slack, drawable->box, s->crossing.distance))
        return;

    t.sheared = rsti_affine_multiply(&t.placed, &s->shear);
    if (!solid && !may_cover_ray(&t, drawable->box)) return;
    const rst_material *material = rsti_item_material(store, item);
    const bool clockwise = store->scene.parts[item.part].clockwise != (determinant < 0);
    t.front = !material || material->two_sided ? 0 : clockwise ? 1 : -1;
    const rsti_tree *tree = solid ? rsti_triangle_tree(rsti_item_triangles(store, item), drawable,
                                                       c->uses, c->builder, &store->allocator)
                                  : NULL;
    if (tree)
        c->trace(tree, &probe, &s->crossing.distance, test_triangle, &t);
    else
        test_every_triangle(&t, drawable);
}

static void search_leaf(void *data, uint32_t index, const rst_vec3 *corners)
{
    (void)corners;
    search *s = data;
    const rsti_item_leaf *leaf = &s->items->leaves[index];
    if (leaf->shown && !rsti_is_stale(&s->caster->store->part_states[leaf->item.part]))
        search_item(s, leaf->item);
}

static void search_scene(search *s)
{
    const rsti_store *store = s->caster->store;
    if (s->items) {
        const rsti_tree *tree = &s->items->tree;
        const double slack = ROUNDING * rsti_greatest_magnitude(s->origin);
        rsti_probe probe;
        if (aim(&probe, s->origin, s->direction, slack, tree->box, INFINITY))
            s->caster->trace(tree, &probe, &s->crossing.distance, search_leaf, s);
    }
    rsti_item item;
    for (bool more = rsti_first_item(store, s->items ? s->items->node_count : 0,
                                     store->scene.node_count, &item);
         more; more = rsti_next_item(store, &item))
        search_item(s, item);
}

static rst_hit describe(const search *s)
{
    const rsti_crossing *crossing = &s->crossing;
    const double facing = rst_dvec3_dot(s->normal, s->direction);
    // Rounding can give a ray a triangle that is only a line.
    const rst_dvec3 normal = rsti_greatest_magnitude(s->normal) == 0 ? s->direction : s->normal;
    const double unit = (facing < 0 ? 1 : -1) / rst_dvec3_length(normal);
    const rst_dvec3 zero = {0, 0, 0}; // Adding it turns negative zeros into plain ones.
    return (rst_hit){
        .node = s->item.node,
        .part = s->item.part,
        .instance = s->item.instance,
        .triangle = s->triangle,
        .distance = (float)(crossing->distance + 0),
        .position = rst_dvec3_to_vec3(
            rst_dvec3_add(s->origin, rst_dvec3_multiply_scalar(s->direction, crossing->distance))),
        .normal = rst_dvec3_to_vec3(rst_dvec3_add(rst_dvec3_multiply_scalar(normal, unit), zero)),
        .barycentric = rst_dvec3_to_vec3(
            rsti_magnitudes(rst_dvec3_multiply_scalar(crossing->weights, 1 / crossing->area)))};
}

// A miss leaves `hit`, which may be NULL, alone.
static bool cast(const caster *c, const rsti_item_tree *items, rst_ray ray, rst_hit *hit)
{
    search s;
    s.origin = rst_dvec3_from_vec3(ray.position);
    s.direction = rst_dvec3_from_vec3(ray.direction);
    if (!isnormal(rst_dvec3_length_squared(s.direction)) ||
        !isfinite(rst_dvec3_length_squared(s.origin)))
        return false;
    s.caster = c;
    s.items = items;
    s.shear = rsti_shear_along(s.direction);
    s.crossing.distance = INFINITY;
    s.item = RSTI_BEFORE_FIRST_ITEM;
    search_scene(&s);
    if (s.item.node == RST_NONE) return false;
    if (hit) *hit = describe(&s);
    return true;
}

static caster caster_for(const rst_scene *scene, rst_context *context, size_t uses)
{
    const rst_isa isa = context ? rst_context_describe(context)->isa : rst_isa_widest();
    return (caster){rsti_const_store_of(scene), rsti_tracers[isa - RST_ISA_BASELINE]->trace, NULL,
                    uses};
}

bool rst_scene_pick(const rst_scene *scene, rst_ray ray, rst_hit *hit)
{
    const rst_float_mode mode = rst_float_mode_enter();
    const caster c = caster_for(scene, NULL, 1);
    const bool found = cast(&c, rsti_item_tree_of(c.store, 1, NULL), ray, hit);
    rst_float_mode_leave(mode);
    return found;
}

// ---- Many rays --------------------------------------------------------------------------------

typedef struct volley {
    caster caster;
    const rsti_item_tree *items;
    const rst_ray *rays;
    rst_hit *hits;
    size_t count, per_job;
    atomic_size_t found;
} volley;

static void cast_job(void *data, int32_t index)
{
    volley *v = data;
    const size_t first = (size_t)index * v->per_job;
    size_t found = 0;
    for (size_t i = first; i < v->count && i - first < v->per_job; i++) {
        if (cast(&v->caster, v->items, v->rays[i], &v->hits[i]))
            found++;
        else
            v->hits[i] = (rst_hit){RST_NONE, RST_NONE, RST_NONE, .distance = INFINITY};
    }
    atomic_fetch_add(&v->found, found);
}

// A job cannot use the other threads, so a few rays go ahead to build the trees that many will
// need.
static void scout(const volley *v, rst_context *context)
{
    caster ahead = v->caster;
    ahead.builder = context;
    for (size_t i = 0; i < SCOUTS; i++) {
        const size_t place = (size_t)fmod((double)i * 0.618 * (double)v->count, (double)v->count);
        cast(&ahead, v->items, v->rays[place], NULL);
    }
}

size_t rst_scene_pick_many(const rst_scene *scene, rst_context *context, const rst_ray *rays,
                           size_t count, rst_hit *hits)
{
    if (count == 0) return 0;
    const rst_float_mode mode = rst_float_mode_enter();
    volley v = {.caster = caster_for(scene, context, count),
                .items = rsti_item_tree_of(rsti_const_store_of(scene), count, context),
                .rays = rays,
                .hits = hits,
                .count = count,
                .per_job = RAYS_PER_JOB + count / MOST_JOBS};
    const int32_t jobs = (int32_t)((count - 1) / v.per_job + 1);
    if (jobs == 1) {
        v.caster.builder = context;
        cast_job(&v, 0);
    } else {
        if (context) scout(&v, context);
        rst_parallel_for(context, jobs, cast_job, &v);
    }
    rst_float_mode_leave(mode);
    return atomic_load(&v.found);
}
