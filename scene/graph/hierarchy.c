// Updating and rearranging the tree of nodes.
#include "item_tree.h"

static rsti_affine local_transform(const rst_node *node)
{
    const rsti_affine posed = rsti_affine_compose(node->scale, node->rotation, node->translation);
    const rsti_affine matrix = rsti_affine_from_mat4(&node->matrix);
    return rsti_affine_multiply(&posed, &matrix);
}

rst_mat4 rst_node_local(const rst_node *node)
{
    const rsti_affine local = local_transform(node);
    return rsti_affine_to_mat4(&local);
}

static inline bool check_link(rsti_store *store, const char *owner, int32_t owner_index,
                              const char *field, int32_t index, int32_t count)
{
    return index == RST_NONE || rsti_is_index(index, count) ||
           rsti_require(store, false, "%s %d: %s %d does not exist", owner, owner_index, field,
                        index);
}

static bool check_node(rsti_store *store, int32_t index)
{
    const rst_scene *scene = &store->scene;
    const rst_node *node = &scene->nodes[index];
    const bool parts_exist =
        node->part_count == 0 || (node->part_count > 0 && node->first_part >= 0 &&
                                  node->part_count <= scene->part_count - node->first_part);
    return check_link(store, "node", index, "parent", node->parent, scene->node_count) &&
           check_link(store, "node", index, "skin", node->skin, scene->skin_count) &&
           (parts_exist || rsti_require(store, false, "node %d: %d parts from %d do not exist",
                                        index, node->part_count, node->first_part));
}

static bool check_links(rsti_store *store)
{
    const rst_scene *scene = &store->scene;
    const int32_t nodes = scene->node_count;
    bool ok = true;
    for (int32_t i = 0; ok && i < store->moved.count; i++)
        ok = check_node(store, store->moved.indices[i]);
    for (int32_t i = 0; ok && i < scene->part_count; i++)
        ok = check_link(store, "part", i, "material", scene->parts[i].material,
                        scene->material_count);
    for (int32_t i = 0; ok && i < scene->light_count; i++)
        ok = check_link(store, "light", i, "node", scene->lights[i].node, nodes);
    for (int32_t i = 0; ok && i < scene->camera_count; i++)
        ok = check_link(store, "camera", i, "node", scene->cameras[i].node, nodes);
    for (int32_t i = 0; ok && i < scene->skin_count; i++)
        for (int32_t j = 0; ok && j < scene->skins[i].joint_count; j++)
            ok = rsti_require(store, rsti_is_index(scene->skins[i].joints[j], nodes),
                              "skin %d: node %d does not exist", i, scene->skins[i].joints[j]);
    return ok;
}

// It keeps its transform, which a skin or a camera may still need.
static void empty_node(rst_node *node, rsti_node_state *state)
{
    node->name = "";
    node->hidden = state->removed = true;
    node->part_count = 0;
    node->skin = RST_NONE;
    state->shown = false;
}

static bool place_node(rsti_store *store, int32_t index)
{
    rst_node *node = &store->scene.nodes[index];
    rsti_node_state *state = &store->node_states[index];
    state->world = local_transform(node);
    state->shown = !node->hidden;
    if (node->parent != RST_NONE) {
        const rsti_node_state *parent = &store->node_states[node->parent];
        state->world = rsti_affine_multiply(&state->world, &parent->world);
        state->shown &= parent->shown;
        state->removed |= parent->removed;
    }
    if (state->removed) empty_node(node, state);
    state->first_part = node->first_part;
    state->part_count = node->part_count;
    state->progress = RSTI_PLACED;
    state->deformed = false;
    node->world = rsti_affine_to_mat4(&state->world);
    rsti_remember_node(store, index);
    return rsti_affine_is_finite(&state->world) ||
           rsti_require(store, false, "node %d: the transform is not finite", index);
}

// Climbs from each moved node to a placed ancestor and comes back down, so that any depth and any
// order take linear time and no stack.
static bool place_nodes(rsti_store *store)
{
    const rst_scene *scene = &store->scene;
    rsti_node_state *states = store->node_states;
    rsti_list_descendants(store);
    for (int32_t i = 0; i < store->moved.count; i++) {
        int32_t top = RST_NONE;
        for (int32_t at = store->moved.indices[i];
             at != RST_NONE && states[at].progress != RSTI_PLACED; at = scene->nodes[at].parent) {
            if (states[at].progress == RSTI_WAITING)
                return rsti_require(store, false, "node %d is its own ancestor: a cycle", at);
            states[at].progress = RSTI_WAITING;
            states[at].waiting_child = top;
            top = at;
        }
        for (; top != RST_NONE; top = states[top].waiting_child)
            if (!place_node(store, top)) return false;
    }
    return true;
}

bool rst_scene_update(rst_scene *scene, rst_context *context, rst_error *error)
{
    rsti_store *store = rsti_store_of(scene);
    const rst_float_mode mode = rst_float_mode_enter();
    rsti_release_poses(store);
    store->updates++;
    store->updated = store->failure.code == RST_OK && rsti_refresh_parts(store) &&
                     rsti_list_changed_nodes(store, context) && check_links(store) &&
                     place_nodes(store) && rsti_link_nodes(store) && rsti_pose(store, context) &&
                     rsti_follow_moves(store);
    rst_float_mode_leave(mode);
    store->known_count = store->updated ? scene->node_count : 0;
    if (store->updated) return true;

    rsti_item_tree_drop(store);
    for (int32_t i = 0; i < scene->node_count; i++)
        store->node_states[i].shown = false;
    if (error) *error = store->failure;
    store->failure.code = RST_OK;
    return false;
}

bool rst_scene_remove_node(rst_scene *scene, int32_t node, rst_error *error)
{
    if (!rsti_is_index(node, scene->node_count))
        return rst_fail(error, RST_ERROR_ARGUMENT, "node %d does not exist", node);
    rsti_store *store = rsti_store_of(scene);
    empty_node(&scene->nodes[node], &store->node_states[node]);
    rsti_touch_node(store, node);
    store->updated = false;
    return true;
}

// The world transform of `start` (RST_NONE: the identity), whose line must not hold `forbidden`.
static bool climb(const rst_scene *scene, int32_t start, int32_t forbidden, rsti_affine *world,
                  rst_error *error)
{
    *world = RSTI_IDENTITY;
    int32_t steps = 0;
    for (int32_t at = start; at != RST_NONE; at = scene->nodes[at].parent) {
        if (!rsti_is_index(at, scene->node_count))
            return rst_fail(error, RST_ERROR_ARGUMENT, "node %d does not exist", at);
        if (at == forbidden || steps++ == scene->node_count)
            return rst_fail(error, RST_ERROR_ARGUMENT, "node %d would be its own ancestor: a cycle",
                            at);
        const rsti_affine local = local_transform(&scene->nodes[at]);
        *world = rsti_affine_multiply(world, &local);
    }
    return true;
}

static bool reparent(rst_scene *scene, int32_t index, int32_t parent, rst_error *error)
{
    if (!rsti_is_index(index, scene->node_count))
        return rst_fail(error, RST_ERROR_ARGUMENT, "node %d does not exist", index);
    rst_node *node = &scene->nodes[index];
    rsti_affine old_parent, new_parent, inverse;
    if (!climb(scene, parent, index, &new_parent, error) ||
        !climb(scene, node->parent, index, &old_parent, error))
        return false;
    if (!rsti_affine_invert(&new_parent, &inverse))
        return rst_fail(error, RST_ERROR_ARGUMENT, "node %d is singular, so it cannot be a parent",
                        parent);

    const rsti_affine change = rsti_affine_multiply(&old_parent, &inverse);
    rsti_affine matrix = rsti_affine_from_mat4(&node->matrix);
    matrix = rsti_affine_multiply(&matrix, &change);
    if (!rsti_affine_is_finite(&matrix))
        return rst_fail(error, RST_ERROR_ARGUMENT, "node %d: the transform would not be finite",
                        index);
    node->matrix = rsti_affine_to_mat4(&matrix);
    node->parent = parent;
    return true;
}

bool rst_scene_reparent(rst_scene *scene, int32_t node, int32_t parent, rst_error *error)
{
    const rst_float_mode mode = rst_float_mode_enter();
    const bool ok = reparent(scene, node, parent, error);
    rst_float_mode_leave(mode);
    return ok;
}
