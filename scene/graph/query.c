// Walking over what a scene shows, and measuring it.
#include "math/fit.h"
#include "store.h"

#include <rastrum/matrix.h>
#include <rastrum/scalar.h>

#include <math.h>
#include <string.h>

static bool can_be_drawn(const rsti_part_state *part)
{
    return part->drawable.count > 0 && !rsti_is_stale(part);
}

// Moves on to a part of the item's node that is shown, unless it is at one.
static bool seek_part(const rsti_store *store, rsti_item *item)
{
    const rsti_node_state *state = &store->node_states[item->node];
    for (; state->shown && item->part - state->first_part < state->part_count; item->part++)
        if (can_be_drawn(&store->part_states[item->part])) return true;
    return false;
}

bool rsti_first_item(const rsti_store *store, int32_t first, int32_t end, rsti_item *item)
{
    for (int32_t node = first; node < end; node++) {
        *item = (rsti_item){node, store->node_states[node].first_part, 0};
        if (seek_part(store, item)) return true;
    }
    return false;
}

bool rsti_next_item_before(const rsti_store *store, int32_t end, rsti_item *item)
{
    if (item->node != RST_NONE) {
        if (++item->instance < store->scene.nodes[item->node].instance_count) return true;
        item->instance = 0;
        item->part++;
        if (seek_part(store, item)) return true;
    }
    return rsti_first_item(store, item->node + 1, end, item);
}

// NULL if the item is at rest.
static rsti_posed *posed_item(const rsti_store *store, rsti_item item)
{
    const rsti_node_state *state = &store->node_states[item.node];
    if (!state->deformed) return NULL;
    rsti_posed *posed = &store->posed[state->first_posed + (size_t)(item.part - state->first_part)];
    return posed->drawable.mesh ? posed : NULL;
}

const rsti_drawable *rsti_item_drawable(const rsti_store *store, rsti_item item,
                                        const rsti_affine **world)
{
    const rsti_posed *posed = posed_item(store, item);
    *world = posed ? &posed->world : &store->node_states[item.node].world;
    return posed ? &posed->drawable : &store->part_states[item.part].drawable;
}

rsti_lazy *rsti_item_triangles(const rsti_store *store, rsti_item item)
{
    rsti_posed *posed = posed_item(store, item);
    return posed ? &posed->triangles : rsti_part_triangles(store, item.part);
}

rsti_affine rsti_item_instance(const rsti_store *store, rsti_item item)
{
    const rsti_affine instance =
        rsti_affine_from_mat4(&store->scene.nodes[item.node].instances[item.instance]);
    const rsti_posed *posed = posed_item(store, item);
    if (!posed || !posed->skinned) return instance;
    // Joints place vertices in the world, so that is where the instance moves them.
    rsti_affine from_world = RSTI_IDENTITY;
    rsti_affine_invert(&posed->world, &from_world);
    const rsti_affine moved = rsti_affine_multiply(&posed->world, &instance);
    return rsti_affine_multiply(&moved, &from_world);
}

const rsti_drawable *rsti_place_item(const rsti_store *store, rsti_item item, rsti_affine *world)
{
    const rsti_affine *node_world;
    const rsti_drawable *drawable = rsti_item_drawable(store, item, &node_world);
    if (store->scene.nodes[item.node].instance_count == 0) {
        *world = *node_world;
    } else {
        const rsti_affine instance = rsti_item_instance(store, item);
        *world = rsti_affine_multiply(&instance, node_world);
    }
    return drawable;
}

const rst_material *rsti_item_material(const rsti_store *store, rsti_item item)
{
    const rst_scene *scene = &store->scene;
    const int32_t material = scene->parts[item.part].material;
    return rsti_is_index(material, scene->material_count) ? &scene->materials[material] : NULL;
}

bool rst_scene_next_item(const rst_scene *scene, rst_scene_item *item)
{
    const rsti_store *store = rsti_const_store_of(scene);
    rsti_item next = item->geometry.mesh ? (rsti_item){item->node, item->part, item->instance}
                                         : RSTI_BEFORE_FIRST_ITEM;
    if (!rsti_next_item(store, &next)) return false;

    const rst_float_mode mode = rst_float_mode_enter();
    rsti_affine world;
    const rsti_drawable *drawable = rsti_place_item(store, next, &world);
    const rst_material *material = rsti_item_material(store, next);
    const bool mirrored = rsti_affine_determinant(&world) < 0;
    const bool clockwise = scene->parts[next.part].clockwise != mirrored;
    const rst_cull backs = clockwise ? RST_CULL_COUNTER_CLOCKWISE : RST_CULL_CLOCKWISE;
    *item = (rst_scene_item){.node = next.node,
                             .part = next.part,
                             .instance = next.instance,
                             .geometry = rsti_drawable_geometry(drawable),
                             .world = rsti_affine_to_mat4(&world),
                             .material = material,
                             .clockwise = clockwise,
                             .cull = material && !material->two_sided ? backs : RST_CULL_NONE};
    rst_float_mode_leave(mode);
    return true;
}

// The drawable's box settles most cases without a look at the vertices.
void rsti_extend_reach(const rsti_drawable *drawable, const rsti_affine *transform,
                       rst_context *context, const rst_dvec3 directions[RSTI_DIRECTIONS],
                       double reach[RSTI_DIRECTIONS])
{
    const rsti_affine box = rsti_affine_box(drawable->box, transform);
    const double scale = rsti_power_of_two(rsti_affine_size(transform));
    rst_vec3 local[RSTI_DIRECTIONS];
    bool open[RSTI_DIRECTIONS], any_open = false;
    for (int d = 0; d < RSTI_DIRECTIONS; d++) {
        const rst_dvec3 along = {rst_dvec3_dot(transform->rows[0], directions[d]),
                                 rst_dvec3_dot(transform->rows[1], directions[d]),
                                 rst_dvec3_dot(transform->rows[2], directions[d])};
        const double bound = rsti_box_reach(&box, directions[d]);
        const bool on_an_axis = (along.x != 0) + (along.y != 0) + (along.z != 0) <= 1;
        if (on_an_axis) reach[d] = rsti_larger(reach[d], bound);
        local[d] = rst_dvec3_to_vec3(rst_dvec3_multiply_scalar(along, 1 / scale));
        open[d] = bound > reach[d];
        any_open |= open[d];
    }
    if (!any_open) return;

    float found[RSTI_DIRECTIONS];
    rsti_points_reach(drawable->points, context, local, found);
    for (int d = 0; d < RSTI_DIRECTIONS; d++) {
        const double offset = rst_dvec3_dot(transform->rows[3], directions[d]);
        if (open[d]) reach[d] = rsti_larger(reach[d], found[d] * scale + offset);
    }
}

bool rsti_scene_reach(const rsti_store *store, rst_context *context, const rsti_affine *space,
                      const rst_dvec3 directions[RSTI_DIRECTIONS], double reach[RSTI_DIRECTIONS])
{
    for (int d = 0; d < RSTI_DIRECTIONS; d++)
        reach[d] = -INFINITY;
    bool any = false;
    for (rsti_item item = RSTI_BEFORE_FIRST_ITEM; rsti_next_item(store, &item); any = true) {
        rsti_affine transform;
        const rsti_drawable *drawable = rsti_place_item(store, item, &transform);
        transform = rsti_affine_multiply(&transform, space);
        rsti_extend_reach(drawable, &transform, context, directions, reach);
    }
    return any;
}

const rst_dvec3 rsti_box_directions[RSTI_DIRECTIONS] = {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1},
                                                        {1, 0, 0},  {0, 1, 0},  {0, 0, 1}};

bool rsti_scene_box(const rsti_store *store, rst_context *context, const rsti_affine *space,
                    rst_dvec3 *min, rst_dvec3 *max)
{
    double reach[RSTI_DIRECTIONS];
    if (!rsti_scene_reach(store, context, space, rsti_box_directions, reach)) return false;
    rsti_box_from_reach(reach, min, max);
    return true;
}

bool rst_scene_bounds(const rst_scene *scene, rst_context *context, rst_box *bounds)
{
    const rst_float_mode mode = rst_float_mode_enter();
    rst_dvec3 min, max;
    const bool any =
        rsti_scene_box(rsti_const_store_of(scene), context, &RSTI_IDENTITY, &min, &max);
    if (any) *bounds = (rst_box){rst_dvec3_to_vec3(min), rst_dvec3_to_vec3(max)};
    rst_float_mode_leave(mode);
    return any;
}

static double fit(const rsti_store *store, rst_context *context, const rsti_affine *view,
                  float field_of_view, double aspect_ratio, double fill)
{
    const bool perspective = field_of_view > 0;
    const double half_height = fill * (perspective ? rst_tan(field_of_view / 2) : 0.5);
    rst_dvec3 directions[RSTI_FIT_DIRECTIONS];
    rsti_fit_directions(half_height * aspect_ratio, half_height, perspective, directions);
    double reach[RSTI_DIRECTIONS];
    return rsti_scene_reach(store, context, view, directions, reach) ? rsti_fit_of(reach) : 0;
}

float rst_scene_fit(const rst_scene *scene, rst_context *context, rst_mat4 view,
                    float field_of_view, float aspect_ratio, float fill)
{
    const rst_float_mode mode = rst_float_mode_enter();
    const rsti_affine space = rsti_affine_from_mat4(&view);
    // Volatile, so that the rounding happens before the caller's mode returns.
    const volatile float result =
        (float)fit(rsti_const_store_of(scene), context, &space, field_of_view, aspect_ratio, fill);
    rst_float_mode_leave(mode);
    return result;
}

rst_scene_totals rst_scene_count(const rst_scene *scene)
{
    const rsti_store *store = rsti_const_store_of(scene);
    rst_scene_totals totals = {0};
    for (rsti_item item = RSTI_BEFORE_FIRST_ITEM; rsti_next_item(store, &item);) {
        const rsti_drawable *drawable = &store->part_states[item.part].drawable;
        const uint64_t copies = (uint64_t)rsti_copies(store, item.node);
        uint64_t *total = rsti_is_triangles(drawable->primitive) ? &totals.triangles
                          : drawable->primitive == RST_POINTS    ? &totals.points
                                                                 : &totals.lines;
        *total += copies * rsti_drawable_primitive_count(drawable);
        totals.vertices += copies * drawable->points.count;
        item.instance = (int32_t)copies - 1;
    }
    return totals;
}

int32_t rst_scene_find_node(const rst_scene *scene, const char *name)
{
    for (int32_t i = 0; name && i < scene->node_count; i++)
        if (strcmp(scene->nodes[i].name, name) == 0) return i;
    return RST_NONE;
}

rst_mat4 rst_scene_camera_view(const rst_scene *scene, int32_t camera)
{
    if (!rsti_is_index(camera, scene->camera_count)) return RST_MAT4_IDENTITY;
    const int32_t node = scene->cameras[camera].node;
    if (!rsti_is_index(node, scene->node_count)) return RST_MAT4_IDENTITY;
    const rst_float_mode mode = rst_float_mode_enter();
    const rsti_affine *world = &rsti_const_store_of(scene)->node_states[node].world;
    const rsti_affine frame = rsti_affine_frame(world->rows[3], world->rows[2], world->rows[1]);
    rsti_affine view = RSTI_IDENTITY;
    rsti_affine_invert(&frame, &view);
    const rst_mat4 matrix = rsti_affine_to_mat4(&view);
    rst_float_mode_leave(mode);
    return matrix;
}
