#include "item_tree.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    FEWEST_ITEMS = 4,
    MOST_ITEMS = 1 << 24,
    // Once more than one item in this many has moved or been added, a new tree is better.
    CHANGED_SHARE = 8,
};

// The slack covers rounding to floats, and the rounding of whatever else transforms the item.
// False if the box is beyond floats.
static bool world_box(const rsti_store *store, rsti_item item, rst_box *box)
{
    rsti_affine world;
    const rsti_drawable *drawable = rsti_place_item(store, item, &world);
    const rsti_affine placed = rsti_affine_box(drawable->box, &world);
    const rst_dvec3 half = rst_dvec3_add(
        rst_dvec3_add(rsti_magnitudes(placed.rows[0]), rsti_magnitudes(placed.rows[1])),
        rsti_magnitudes(placed.rows[2]));
    const rst_dvec3 furthest = rst_dvec3_add(rsti_magnitudes(placed.rows[3]), half);
    const double slack = 0x1p-40 * rsti_affine_size(&world) * rsti_box_radius(drawable->box) +
                         0x1p-22 * rsti_greatest_magnitude(furthest) + FLT_MIN;
    if (!(rsti_greatest_magnitude(furthest) + slack < FLT_MAX)) return false;
    const rst_dvec3 reach = rst_dvec3_add(half, (rst_dvec3){slack, slack, slack});
    *box = (rst_box){rst_dvec3_to_vec3(rst_dvec3_subtract(placed.rows[3], reach)),
                     rst_dvec3_to_vec3(rst_dvec3_add(placed.rows[3], reach))};
    return true;
}

static uint64_t count_items(const rsti_store *store, int32_t node)
{
    return (uint64_t)store->node_states[node].part_count * (uint64_t)rsti_copies(store, node);
}

static void set_shown(rsti_item_tree *items, rsti_item_leaf *leaf, const rsti_store *store)
{
    items->shown_count -= leaf->shown;
    leaf->shown = store->node_states[leaf->item.node].shown &&
                  store->part_states[leaf->item.part].drawable.count > 0;
    items->shown_count += leaf->shown;
}

// ---- Building ---------------------------------------------------------------------------------

static void destroy(rsti_item_tree *items, const rst_allocator *allocator)
{
    rsti_tree_release(&items->tree, allocator);
    rst_free(allocator, items->leaves);
    rst_free(allocator, items->first_leaves);
    rst_free(allocator, items->stems);
    rst_free(allocator, items);
}

static bool list_items(rsti_item_tree *items, const rsti_store *store)
{
    uint32_t next = 0;
    for (int32_t node = 0; node < items->node_count; node++) {
        const rsti_node_state *state = &store->node_states[node];
        items->first_leaves[node] = next;
        for (int32_t part = 0; part < state->part_count; part++) {
            for (int32_t instance = 0; instance < rsti_copies(store, node); instance++, next++) {
                rsti_item_leaf *leaf = &items->leaves[next];
                *leaf = (rsti_item_leaf){{node, state->first_part + part, instance}};
                set_shown(items, leaf, store);
                rst_box box;
                if (!world_box(store, leaf->item, &box)) return false;
                items->tree.entries[next] = (rsti_tree_entry){{box.min, box.max, box.max}, next};
            }
        }
    }
    items->first_leaves[items->node_count] = next;
    return true;
}

// Finds the way up from each leaf and fork, and lets the entries go.
static bool link_branches(rsti_item_tree *items, const rst_allocator *allocator)
{
    rsti_tree *tree = &items->tree;
    items->stems = rst_allocate(allocator, tree->fork_count, sizeof *items->stems, NULL);
    if (!items->stems) return false;
    for (uint32_t number = 0; number < tree->fork_count; number++) {
        rsti_fork *fork = &tree->forks[number];
        for (uint32_t i = 0; i < fork->count; i++) {
            if (fork->sizes[i]) {
                fork->targets[i] = tree->entries[fork->targets[i]].index;
                items->leaves[fork->targets[i]].branch = number * RSTI_BRANCHES + i;
            } else {
                items->stems[number + fork->targets[i]] = number * RSTI_BRANCHES + i;
            }
        }
    }
    rst_free(allocator, tree->entries);
    tree->entries = NULL;
    return true;
}

static rsti_item_tree *create(const rsti_store *store, rst_context *context)
{
    const rst_allocator *allocator = &store->allocator;
    const int32_t nodes = store->scene.node_count;
    uint64_t total = 0;
    for (int32_t node = 0; node < nodes && total <= MOST_ITEMS; node++)
        total += count_items(store, node);
    if (total < FEWEST_ITEMS || total > MOST_ITEMS) return NULL;

    rsti_item_tree *items = rst_allocate(allocator, 1, sizeof *items, NULL);
    if (!items) return NULL;
    const uint32_t count = (uint32_t)total;
    *items = (rsti_item_tree){
        .tree.entries = rst_allocate(allocator, count, sizeof(rsti_tree_entry), NULL),
        .node_count = nodes,
        .leaves = rst_allocate(allocator, count, sizeof(rsti_item_leaf), NULL),
        .first_leaves = rst_allocate(allocator, (size_t)nodes + 1, sizeof(uint32_t), NULL),
        .leaf_count = count};
    if (items->tree.entries && items->leaves && items->first_leaves && list_items(items, store) &&
        rsti_tree_build(&items->tree, count, 1, context, allocator) &&
        link_branches(items, allocator))
        return items;
    destroy(items, allocator);
    return NULL;
}

const rsti_item_tree *rsti_item_tree_of(const rsti_store *store, size_t uses, rst_context *context)
{
    if (!store->updated) return NULL;
    rsti_lazy *lazy = (rsti_lazy *)&store->item_tree;
    const rsti_item_tree *items = rsti_lazy_get(lazy);
    if (items || uses == 0 || !rsti_lazy_claim(lazy, uses)) return items;
    return rsti_lazy_set(lazy, create(store, context));
}

// ---- Updating ---------------------------------------------------------------------------------

void rsti_item_tree_drop(rsti_store *store)
{
    rsti_item_tree *items = rsti_lazy_get(&store->item_tree);
    if (items) destroy(items, &store->allocator);
    rsti_lazy_set(&store->item_tree, NULL);
}

void rsti_item_tree_expect(rsti_store *store, size_t count)
{
    const rsti_item_tree *items = rsti_lazy_get(&store->item_tree);
    const int32_t nodes = store->scene.node_count;
    if (count > (size_t)nodes / CHANGED_SHARE + RSTI_BRANCHES ||
        (items && nodes - items->node_count > items->node_count / CHANGED_SHARE))
        rsti_item_tree_drop(store);
}

static bool is_same_box(rst_box a, rst_box b)
{
    return a.min.x == b.min.x && a.min.y == b.min.y && a.min.z == b.min.z && a.max.x == b.max.x &&
           a.max.y == b.max.y && a.max.z == b.max.z;
}

// False if the tree is no longer worth keeping.
static bool refit_leaf(rsti_item_tree *items, rsti_item_leaf *leaf, const rsti_store *store)
{
    set_shown(items, leaf, store);
    if (!leaf->shown) return true;
    rst_box box;
    if (!world_box(store, leaf->item, &box)) return false;
    for (uint32_t branch = leaf->branch;; branch = items->stems[branch / RSTI_BRANCHES]) {
        rsti_fork *fork = &items->tree.forks[branch / RSTI_BRANCHES];
        if (is_same_box(box, rsti_branch_box(fork, branch % RSTI_BRANCHES))) break;
        items->moved_count += !leaf->moved;
        leaf->moved = true;
        rsti_set_branch_box(fork, branch % RSTI_BRANCHES, box);
        box = rsti_fork_box(fork);
        if (fork != items->tree.forks) continue;
        items->tree.box = box;
        break;
    }
    return items->moved_count <= items->leaf_count / CHANGED_SHARE + RSTI_BRANCHES;
}

static bool has_same_items(const rsti_item_tree *items, const rsti_store *store, int32_t node)
{
    const uint32_t first = items->first_leaves[node], end = items->first_leaves[node + 1];
    const rsti_node_state *state = &store->node_states[node];
    if (count_items(store, node) != end - first) return false;
    return first == end || (items->leaves[first].item.part == state->first_part &&
                            items->leaves[end - 1].item.instance == rsti_copies(store, node) - 1);
}

void rsti_item_tree_refit(rsti_store *store, int32_t node, int32_t instance)
{
    rsti_item_tree *items = rsti_lazy_get(&store->item_tree);
    if (!items || node >= items->node_count) return;
    const uint32_t step = instance == RST_NONE ? 1 : (uint32_t)rsti_copies(store, node);
    bool fits = store->node_states[node].removed || has_same_items(items, store, node);
    for (uint32_t i = items->first_leaves[node] + (instance == RST_NONE ? 0 : (uint32_t)instance);
         fits && i < items->first_leaves[node + 1]; i += step)
        fits = refit_leaf(items, &items->leaves[i], store);
    if (!fits) rsti_item_tree_drop(store);
}

// ---- Walking over some items ------------------------------------------------------------------

static size_t count_words(const rsti_item_tree *items)
{
    return items->leaf_count / 64 + 1;
}

// Leaves are not tested, as the caller will test their items more closely.
static void mark_leaves(rsti_selection *selection, rsti_box_test *test, const void *data)
{
    const rsti_item_tree *items = selection->tree;
    const rsti_fork *stack[RSTI_MAX_TREE_DEPTH * RSTI_BRANCHES];
    size_t count = 0;
    stack[count++] = items->tree.forks;
    while (count > 0) {
        const rsti_fork *fork = stack[--count];
        for (uint32_t i = 0; i < fork->count; i++) {
            const uint32_t target = fork->targets[i];
            if (!fork->sizes[i]) {
                if (test(data, rsti_branch_box(fork, i))) stack[count++] = fork + target;
            } else if (items->leaves[target].shown) {
                selection->marks[target / 64] |= (uint64_t)1 << target % 64;
                selection->left_out--;
            }
        }
    }
}

bool rsti_select_items(rsti_selection *selection, const rsti_store *store, rsti_box_test *test,
                       const void *data, bool worthwhile, rst_context *context, rst_error *error)
{
    const rsti_item_tree *items = rsti_item_tree_of(store, worthwhile, context);
    selection->tree = NULL;
    selection->word = selection->left_out = 0;
    if (!items) return true;
    uint64_t *marks = rst_reserve(&rst_context_describe(context)->allocator, selection->marks,
                                  &selection->capacity, count_words(items), sizeof *marks, error);
    if (!marks) return false;
    selection->tree = items;
    selection->marks = memset(marks, 0, count_words(items) * sizeof *marks);
    selection->left_out = items->shown_count;
    mark_leaves(selection, test, data);
    return true;
}

bool rsti_next_selected(rsti_selection *selection, const rsti_store *store, rsti_item *item)
{
    const rsti_item_tree *items = selection->tree;
    if (!items) return rsti_next_item(store, item);
    for (; selection->word < count_words(items); selection->word++) {
        uint64_t *marks = &selection->marks[selection->word];
        if (!*marks) continue;
        *item = items->leaves[64 * selection->word + (size_t)__builtin_ctzll(*marks)].item;
        *marks &= *marks - 1;
        return true;
    }
    selection->tree = NULL;
    return rsti_first_item(store, items->node_count, store->scene.node_count, item);
}
