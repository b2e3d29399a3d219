// The hierarchy over a drawable's triangles.
#ifndef SCENE_TRIANGLE_TREE_H
#define SCENE_TRIANGLE_TREE_H

#include "drawable.h"
#include "lazy.h"
#include "tree.h"

/// The tree that `lazy` keeps for the drawable, which has triangles, or NULL if `uses` more are to
/// do without. `context` may be NULL.
const rsti_tree *rsti_triangle_tree(rsti_lazy *lazy, const rsti_drawable *drawable, size_t uses,
                                    rst_context *context, const rst_allocator *allocator);

void rsti_triangle_tree_release(rsti_lazy *lazy, const rst_allocator *allocator);

#endif
