// Finds what an update has to do. Nodes are changed in place and without notice, so each is
// compared with a copy that the last update kept.
#include "item_tree.h"

#include <string.h>

enum { NODES_PER_JOB = 1 << 14, MOST_JOBS = 64 };

// Each job lists its changed nodes in `moved`, from the place of its own first node on.
typedef struct comparison {
    const rsti_store *store;
    int32_t per_job;
    int32_t found[MOST_JOBS];
} comparison;

static void compare_job(void *data, int32_t index)
{
    comparison *work = data;
    const rsti_store *store = work->store;
    const int32_t first = index * work->per_job, left = store->known_count - first;
    const int32_t end = first + (left < work->per_job ? left : work->per_job);
    const uint8_t *nodes = (const uint8_t *)store->scene.nodes;
    const uint8_t *known = (const uint8_t *)store->known_nodes;
    int32_t *changed = store->moved.indices + first, found = 0;
    enum { RUN = 16 };
    for (int32_t run = first, count; run < end; run += count) {
        count = end - run < RUN ? end - run : RUN;
        size_t offset = (size_t)run * sizeof(rst_node);
        if (memcmp(nodes + offset, known + offset, (size_t)count * sizeof(rst_node)) == 0) continue;
        for (int32_t i = run; i < run + count; i++, offset += sizeof(rst_node))
            if (memcmp(nodes + offset, known + offset, sizeof(rst_node)) != 0) changed[found++] = i;
    }
    work->found[index] = found;
}

void rsti_touch_node(rsti_store *store, int32_t node)
{
    if (node < store->known_count)
        store->known_nodes[node].name = store->scene.nodes[node].name ? NULL : "";
}

static void touch_nodes_of_changed_parts(rsti_store *store)
{
    for (int32_t node = 0; node < store->known_count; node++) {
        const rsti_node_state *state = &store->node_states[node];
        for (int32_t i = 0; i < state->part_count; i++)
            if (store->part_states[state->first_part + i].changed) rsti_touch_node(store, node);
    }
    for (int32_t i = 0; i < store->scene.part_count; i++)
        store->part_states[i].changed = false;
    store->parts_changed = false;
}

bool rsti_list_changed_nodes(rsti_store *store, rst_context *context)
{
    const int32_t nodes = store->scene.node_count, known = store->known_count;
    rsti_indices *moved = &store->moved;
    if (!rsti_make_room(store, moved, nodes) || !rsti_reserve_reaches(store) ||
        !rsti_grow(store, &store->known_nodes, &store->capacity.known_nodes, (size_t)nodes,
                   sizeof(rst_node)))
        return false;
    if (store->parts_changed) touch_nodes_of_changed_parts(store);

    comparison work = {store, NODES_PER_JOB + known / MOST_JOBS};
    const int32_t jobs = known == 0 ? 0 : (known - 1) / work.per_job + 1;
    rst_parallel_for(context, jobs, compare_job, &work);
    moved->count = 0;
    for (int32_t job = 0; job < jobs; job++)
        for (int32_t i = 0; i < work.found[job]; i++)
            moved->indices[moved->count++] = moved->indices[job * work.per_job + i];
    for (int32_t node = known; node < nodes; node++)
        moved->indices[moved->count++] = node;
    return true;
}

// A node that has another parent is listed already, so the old links serve.
void rsti_list_descendants(rsti_store *store)
{
    rsti_node_state *states = store->node_states;
    rsti_indices *moved = &store->moved;
    for (int32_t i = 0; i < moved->count; i++)
        states[moved->indices[i]].progress = RSTI_UNPLACED;
    for (int32_t i = 0; i < moved->count && moved->count < store->scene.node_count; i++) {
        for (int32_t child = states[moved->indices[i]].first_child; child != RST_NONE;
             child = states[child].next_sibling) {
            if (states[child].progress != RSTI_PLACED) continue;
            states[child].progress = RSTI_UNPLACED;
            moved->indices[moved->count++] = child;
        }
    }
}

static bool needs_watching(const rst_node *node)
{
    return node->skin != RST_NONE || node->weight_count > 0 || node->instance_count > 0;
}

void rsti_remember_node(rsti_store *store, int32_t index)
{
    const rst_node *node = &store->scene.nodes[index];
    rst_node *known = &store->known_nodes[index];
    store->needs_linking |= index >= store->known_count || node->parent != known->parent ||
                            needs_watching(node) != needs_watching(known);
    memcpy(known, node, sizeof *node);
}

bool rsti_link_nodes(rsti_store *store)
{
    const rst_scene *scene = &store->scene;
    rsti_node_state *states = store->node_states;
    if (!store->needs_linking) return true;
    store->watched.count = 0;
    for (int32_t i = 0; i < scene->node_count; i++) {
        states[i].first_child = RST_NONE;
        if (!needs_watching(&scene->nodes[i])) continue;
        if (!rsti_make_room(store, &store->watched, store->watched.count)) return false;
        store->watched.indices[store->watched.count++] = i;
    }
    for (int32_t i = scene->node_count; i-- > 0;) {
        const int32_t parent = scene->nodes[i].parent;
        if (parent == RST_NONE) continue;
        states[i].next_sibling = states[parent].first_child;
        states[parent].first_child = i;
    }
    store->needs_linking = false;
    return true;
}

static void note_move(rsti_store *store, int32_t node, int32_t instance)
{
    rsti_forget_reach(store, node);
    rsti_item_tree_refit(store, node, instance);
}

static bool follow_instances(rsti_store *store, int32_t index)
{
    const rst_node *node = &store->scene.nodes[index];
    rsti_node_state *state = &store->node_states[index];
    if (node->instance_count > state->known_instance_count) {
        rst_mat4 *room = rsti_keep(store, NULL, (size_t)node->instance_count, 0, sizeof *room);
        if (!room) return false;
        state->known_instances = room;
        state->known_instance_count = node->instance_count;
    }
    for (int32_t i = 0; i < node->instance_count; i++) {
        const void *now = &node->instances[i];
        void *known = &state->known_instances[i];
        if (memcmp(now, known, sizeof(rst_mat4)) == 0) continue;
        const rsti_affine instance = rsti_affine_from_mat4(now);
        if (!rsti_affine_is_finite(&instance))
            return rsti_require(store, false, "node %d: instance %d is not finite", index, i);
        memcpy(known, now, sizeof(rst_mat4));
        note_move(store, index, i);
    }
    return true;
}

bool rsti_follow_moves(rsti_store *store)
{
    // The first update says nothing of what later ones will bring.
    if (store->known_count > 0) rsti_item_tree_expect(store, (size_t)store->moved.count);
    for (int32_t i = 0; i < store->watched.count; i++) {
        const int32_t node = store->watched.indices[i];
        if (!follow_instances(store, node)) return false;
        if (store->node_states[node].deformed) note_move(store, node, RST_NONE);
    }
    for (int32_t i = 0; i < store->moved.count; i++)
        note_move(store, store->moved.indices[i], RST_NONE);
    return true;
}
