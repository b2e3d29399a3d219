// Picking by ray. Triangles are taken into a space where the ray is the +Z axis, so a shared edge
// gives its two triangles exactly opposite values and no ray slips between them (Woop, Benthin and
// Wald, "Watertight Ray/Triangle Intersection", 2013). No node's transform needs an inverse.
#include "store.h"

#include <math.h>

typedef struct search {
    double nearest; ///< Along the ray's unit direction.
    rsti_item item;
    uint32_t triangle;
    rst_dvec3 normal; ///< In the ray's space.
} search;

static bool box_may_hold_hit(const rsti_affine *box, double nearest)
{
    // The slack covers the different rounding of the box and of its vertices.
    const double slack = -1e-9 * (rsti_affine_size(box) + fabs(box->rows[3].z));
    return rsti_box_reach(box, (rst_dvec3){1, 0, 0}) >= slack &&
           rsti_box_reach(box, (rst_dvec3){-1, 0, 0}) >= slack &&
           rsti_box_reach(box, (rst_dvec3){0, 1, 0}) >= slack &&
           rsti_box_reach(box, (rst_dvec3){0, -1, 0}) >= slack &&
           rsti_box_reach(box, (rst_dvec3){0, 0, 1}) >= slack &&
           rsti_box_reach(box, (rst_dvec3){0, 0, -1}) + nearest >= slack;
}

// `front` is the sign of the area of a front face, or 0 if both sides count.
static bool hits_nearer(const rst_vec3 corners[3], const rsti_affine *transform, double front,
                        search *s)
{
    const rst_dvec3 a = rsti_transform_point(rst_dvec3_from_vec3(corners[0]), transform);
    const rst_dvec3 b = rsti_transform_point(rst_dvec3_from_vec3(corners[1]), transform);
    const rst_dvec3 c = rsti_transform_point(rst_dvec3_from_vec3(corners[2]), transform);
    const double u = rst_dvec3_cross(b, c).z, v = rst_dvec3_cross(c, a).z,
                 w = rst_dvec3_cross(a, b).z;
    if (((u < 0) | (v < 0) | (w < 0)) & ((u > 0) | (v > 0) | (w > 0))) return false;
    const double area = u + v + w;
    if (area == 0 || area * front < 0) return false;
    const double distance = (u * a.z + v * b.z + w * c.z) / area;
    if (!(distance >= 0 && distance < s->nearest)) return false;
    s->nearest = distance;
    s->normal = rst_dvec3_multiply_scalar(
        rst_dvec3_cross(rst_dvec3_subtract(b, a), rst_dvec3_subtract(c, a)), area > 0 ? -1 : 1);
    return true;
}

static void search_item(const rsti_store *store, rsti_item item, const rsti_affine *ray_space,
                        search *s)
{
    rsti_affine transform;
    const rsti_drawable *drawable = rsti_place_item(store, item, &transform);
    transform = rsti_affine_multiply(&transform, ray_space);
    const rsti_affine box = rsti_affine_box(drawable->box, &transform);
    if (!rsti_is_triangles(drawable->primitive) || !box_may_hold_hit(&box, s->nearest)) return;

    const rst_part *part = &store->scene.parts[item.part];
    const rst_material *material = rsti_item_material(store, item);
    const bool two_sided = !material || material->two_sided;
    const bool mirrored = rsti_affine_determinant(&transform) < 0;
    const double front = two_sided ? 0 : part->clockwise != mirrored ? 1 : -1;

    const uint32_t total = rsti_drawable_primitive_count(drawable);
    for (uint32_t first = 0, count; first < total; first += count) {
        rst_vec3 corners[RSTI_TRIANGLES_PER_READ][3];
        count = total - first < RSTI_TRIANGLES_PER_READ ? total - first : RSTI_TRIANGLES_PER_READ;
        rsti_drawable_triangles(drawable, first, count, corners);
        for (uint32_t i = 0; i < count; i++) {
            if (!hits_nearer(corners[i], &transform, front, s)) continue;
            s->item = item;
            s->triangle = first + i;
        }
    }
}

static bool pick(const rsti_store *store, rst_ray ray, rst_hit *hit)
{
    const rst_dvec3 direction = rst_dvec3_from_vec3(ray.direction);
    const double length = rst_dvec3_length(direction);
    const rsti_affine frame =
        rsti_affine_frame(rst_dvec3_from_vec3(ray.position), direction, (rst_dvec3){0, 1, 0});
    rsti_affine ray_space;
    if (!isnormal(length) || !rsti_affine_invert(&frame, &ray_space)) return false;

    search s = {INFINITY, RSTI_BEFORE_FIRST_ITEM};
    for (rsti_item item = RSTI_BEFORE_FIRST_ITEM; rsti_next_item(store, &item);)
        search_item(store, item, &ray_space, &s);
    if (s.item.node == RST_NONE) return false;
    if (!hit) return true;
    *hit = (rst_hit){
        .node = s.item.node,
        .part = s.item.part,
        .instance = s.item.instance,
        .triangle = s.triangle,
        .distance = (float)(s.nearest / length),
        .position = rst_dvec3_to_vec3(rsti_transform_point((rst_dvec3){0, 0, s.nearest}, &frame)),
        .normal =
            rst_dvec3_to_vec3(rst_dvec3_normalize(rsti_transform_direction(s.normal, &frame)))};
    return true;
}

bool rst_scene_pick(const rst_scene *scene, rst_ray ray, rst_hit *hit)
{
    const rst_float_mode mode = rst_float_mode_enter();
    const bool found = pick(rsti_const_store_of(scene), ray, hit);
    rst_float_mode_leave(mode);
    return found;
}
