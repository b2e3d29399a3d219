// A k-d tree, searched by branch and bound.
#include "light_tree.h"

#include <rastrum/scalar.h>

#include <math.h>
#include <string.h>

enum {
    LIGHTS_PER_LEAF = 8,
    // Bounds prune nothing among lights that are nearly alike, such as a ring around a part. Then
    // any of them will do, and the search settles for the best of the most promising.
    MOST_LEAVES_SEARCHED = 64,
};

static double intensity_of(const rst_light *light)
{
    const rst_vec3 color = light->color;
    return (double)light->intensity * rst_max(rst_max(color.x, color.y), color.z);
}

// Falls with the distance to the box's centre, but no closer than the box is large.
static double attenuated(double intensity, double distance, const rsti_affine *box)
{
    const double typical = rsti_larger(distance, rsti_affine_size(box) / 2);
    return typical > 0 ? intensity / (typical * typical) : 0;
}

double rsti_light_brightness(const rst_light *light, const rsti_affine *box)
{
    if (light->type == RST_LIGHT_DIRECTIONAL) return intensity_of(light);
    const rst_dvec3 offset = rst_dvec3_subtract(box->rows[3], rst_dvec3_from_vec3(light->position));
    const double distance = rst_dvec3_length(offset);
    const rst_dvec3 away = rst_dvec3_normalize(offset);
    const double reach = rsti_box_reach(box, away) - rst_dvec3_dot(box->rows[3], away);
    if (light->range > 0 && distance - reach > light->range) return 0;
    return attenuated(intensity_of(light), distance, box);
}

// ---- Building ---------------------------------------------------------------------------------

static rsti_light_group bound_lights(const rsti_light_tree *tree, uint32_t first, uint32_t count)
{
    rsti_light_group group = {.box = RST_BOX_EMPTY};
    for (uint32_t i = first; i < first + count; i++) {
        const rst_light *light = &tree->lights[tree->order[i].index];
        if (light->type == RST_LIGHT_DIRECTIONAL) {
            group.directional = rsti_larger(intensity_of(light), group.directional);
            continue;
        }
        group.box = rst_box_merge(group.box, (rst_box){light->position, light->position});
        group.intensity = rsti_larger(intensity_of(light), group.intensity);
        group.range = rsti_larger(light->range > 0 ? light->range : INFINITY, group.range);
    }
    return group;
}

// Directional lights sort after all others, and among themselves by intensity.
static void sort_along(rsti_light_tree *tree, uint32_t first, uint32_t count, rst_vec3 size)
{
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    rsti_sort_entry *entries = tree->order + first;
    for (uint32_t i = 0; i < count; i++) {
        const rst_light *light = &tree->lights[entries[i].index];
        const float place[] = {light->position.x, light->position.y, light->position.z};
        const bool directional = light->type == RST_LIGHT_DIRECTIONAL;
        const uint32_t key = rsti_depth_key(directional ? light->intensity : place[axis]);
        entries[i].key = (uint32_t)directional << 31 | key >> 1;
    }
    memmove(entries, rsti_sort_by_key(entries, entries + tree->count, count),
            count * sizeof *entries);
}

static void build_group(rsti_light_tree *tree, size_t group, uint32_t first, uint32_t count)
{
    tree->groups[group] = bound_lights(tree, first, count);
    if (count <= LIGHTS_PER_LEAF) return;
    sort_along(tree, first, count, rst_box_size(tree->groups[group].box));
    build_group(tree, 2 * group, first, count / 2);
    build_group(tree, 2 * group + 1, first + count / 2, count - count / 2);
}

bool rsti_light_tree_build(rsti_light_tree *tree, const rst_light *lights, size_t count,
                           const rst_allocator *allocator, rst_error *error)
{
    size_t leaves = 1;
    while (leaves * LIGHTS_PER_LEAF < count)
        leaves *= 2;
    rsti_sort_entry *order =
        rst_reserve(allocator, tree->order, &tree->order_capacity, 2 * count, sizeof *order, error);
    if (!order) return false;
    tree->order = order;
    rsti_light_group *groups = rst_reserve(allocator, tree->groups, &tree->group_capacity,
                                           2 * leaves, sizeof *groups, error);
    if (!groups) return false;
    tree->groups = groups;

    tree->lights = lights;
    tree->count = (uint32_t)count;
    for (uint32_t i = 0; i < tree->count; i++)
        order[i].index = i;
    build_group(tree, 1, 0, tree->count);
    return true;
}

void rsti_light_tree_release(rsti_light_tree *tree, const rst_allocator *allocator)
{
    rst_free(allocator, tree->order);
    rst_free(allocator, tree->groups);
}

// ---- Searching --------------------------------------------------------------------------------

typedef struct search {
    const rsti_light_tree *tree;
    const rsti_affine *box;
    double radius; ///< Of a ball around the box.
    uint32_t most, count, leaves_searched;
    struct {
        double brightness;
        uint32_t light;
    } best[RST_MAX_PBR_LIGHTS]; ///< The brightest first.
} search;

static bool would_be_chosen(const search *s, double brightness)
{
    return brightness > (s->count < s->most ? 0 : s->best[s->most - 1].brightness);
}

static void consider_light(search *s, uint32_t light)
{
    const double brightness = rsti_light_brightness(&s->tree->lights[light], s->box);
    if (!would_be_chosen(s, brightness)) return;
    if (s->count < s->most) s->count++;
    uint32_t place = s->count - 1;
    for (; place > 0 && s->best[place - 1].brightness < brightness; place--)
        s->best[place] = s->best[place - 1];
    s->best[place].brightness = brightness;
    s->best[place].light = light;
}

static double gap(double place, float low, float high)
{
    return rsti_larger(rsti_larger(low - place, place - high), 0);
}

// No light of the group is brighter than this.
static double bound_of(const search *s, size_t index)
{
    const rsti_light_group *group = &s->tree->groups[index];
    const rst_vec3 min = group->box.min, max = group->box.max;
    const rst_dvec3 centre = s->box->rows[3];
    const double distance = rst_dvec3_length((rst_dvec3){
        gap(centre.x, min.x, max.x), gap(centre.y, min.y, max.y), gap(centre.z, min.z, max.z)});
    if (distance - s->radius > group->range) return group->directional;
    if (distance == 0 && s->radius == 0) return INFINITY;
    return rsti_larger(attenuated(group->intensity, distance, s->box), group->directional);
}

static void search_group(search *s, size_t group, uint32_t first, uint32_t count)
{
    if (count <= LIGHTS_PER_LEAF) {
        for (uint32_t i = first; i < first + count; i++)
            consider_light(s, s->tree->order[i].index);
        s->leaves_searched++;
        return;
    }
    const double bounds[] = {bound_of(s, 2 * group), bound_of(s, 2 * group + 1)};
    const uint32_t firsts[] = {first, first + count / 2}, counts[] = {count / 2, count - count / 2};
    for (size_t turn = 0; turn < 2 && s->leaves_searched < MOST_LEAVES_SEARCHED; turn++) {
        const size_t half = turn ^ (bounds[1] > bounds[0]);
        if (would_be_chosen(s, bounds[half]))
            search_group(s, 2 * group + half, firsts[half], counts[half]);
    }
}

uint32_t rsti_light_tree_choose(const rsti_light_tree *tree, const rsti_affine *box,
                                rst_light *chosen, uint32_t most)
{
    search s = {.tree = tree, .box = box, .most = most};
    for (int axis = 0; axis < 3; axis++)
        s.radius += rst_dvec3_length(box->rows[axis]);
    search_group(&s, 1, 0, tree->count);
    for (uint32_t i = 0; i < s.count; i++)
        chosen[i] = tree->lights[s.best[i].light];
    return s.count;
}
