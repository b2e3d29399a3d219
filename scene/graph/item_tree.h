// The hierarchy over a scene's items, by their boxes in the world. Updates keep it fitted while few
// items move, and otherwise drop it.
#ifndef SCENE_ITEM_TREE_H
#define SCENE_ITEM_TREE_H

#include "store.h"
#include "tree.h"

typedef struct rsti_item_leaf {
    rsti_item item;
    uint32_t branch; ///< Its fork's number times RSTI_BRANCHES, plus its place there.
    bool shown, moved;
} rsti_item_leaf;

/// It holds hidden items too, so that showing them is no more work than moving them.
typedef struct rsti_item_tree {
    rsti_tree tree;
    int32_t node_count;     ///< Later nodes were added since, and are not in it.
    rsti_item_leaf *leaves; ///< In the order of rsti_next_item.
    uint32_t *first_leaves; ///< For each node, and one more.
    uint32_t *stems;        ///< The branch that leads to each fork.
    uint32_t leaf_count, shown_count, moved_count;
} rsti_item_tree;

/// NULL if `uses` more are to do without. With no uses, nothing is built. `context` may be NULL.
const rsti_item_tree *rsti_item_tree_of(const rsti_store *store, size_t uses, rst_context *context);

// ---- Updating ---------------------------------------------------------------------------------

/// Says that `count` nodes are about to be refitted.
void rsti_item_tree_expect(rsti_store *store, size_t count);

/// For a node that is placed and posed: one instance of it, or with RST_NONE all of it.
void rsti_item_tree_refit(rsti_store *store, int32_t node, int32_t instance);

void rsti_item_tree_drop(rsti_store *store);

// ---- Walking over some items ------------------------------------------------------------------

/// Whether anything within a box in the world could matter.
typedef bool rsti_box_test(const void *data, rst_box box);

typedef struct rsti_selection {
    const rsti_item_tree *tree; ///< NULL once its leaves are done with.
    uint64_t *marks;            ///< A bit for each leaf that is still to come.
    size_t capacity, word;
    uint64_t left_out; ///< Items that are shown, but that the walk skips.
} rsti_selection;

/// Starts a walk of an updated scene that skips most items that fail `test`. A tree is built for it
/// only if `worthwhile`. `selection` is all zeros or was used before; its `marks` come from the
/// context's allocator.
bool rsti_select_items(rsti_selection *selection, const rsti_store *store, rsti_box_test *test,
                       const void *data, bool worthwhile, rst_context *context, rst_error *error);

/// As rsti_next_item, and in the same order.
bool rsti_next_selected(rsti_selection *selection, const rsti_store *store, rsti_item *item);

#endif
