// A hierarchy of boxes, over a part's triangles or a scene's items.
#ifndef SCENE_TREE_H
#define SCENE_TREE_H

#include <rastrum/bounds.h>
#include <rastrum/context.h>

enum {
    RSTI_BRANCHES = 16, ///< Of a fork, and the most triangles in a leaf: the widest vector.
    RSTI_MAX_TREE_DEPTH = 28,
};

/// A triangle, or a box as two opposite corners and either of them again.
typedef struct rsti_tree_entry {
    rst_vec3 corners[3];
    uint32_t index;
} rsti_tree_entry;

typedef struct rsti_fork {
    /// The least and then the greatest x, y and z of each branch.
    _Alignas(64) float bounds[2][3][RSTI_BRANCHES];
    /// A leaf's first entry, or how many forks further on the branch's own fork is.
    uint32_t targets[RSTI_BRANCHES];
    uint8_t sizes[RSTI_BRANCHES]; ///< A leaf's entries. Zero: the branch is no leaf.
    uint32_t count;               ///< Of the branches.
} rsti_fork;

typedef struct rsti_tree {
    rst_box box;
    rsti_fork *forks; ///< The first is the root.
    uint32_t fork_count;
    /// With RSTI_BRANCHES spare ones. NULL if each leaf's target is its one entry's `index`.
    rsti_tree_entry *entries;
} rsti_tree;

/// Sets `box` and `forks`, and reorders the `count` entries, which are finite and at least one.
/// `leaf_size` is 1 or RSTI_BRANCHES. `context` may be NULL. False without memory.
bool rsti_tree_build(rsti_tree *tree, uint32_t count, uint32_t leaf_size, rst_context *context,
                     const rst_allocator *allocator);

void rsti_tree_release(rsti_tree *tree, const rst_allocator *allocator);

/// Around all of its branches.
rst_box rsti_fork_box(const rsti_fork *fork);

static inline rst_box rsti_branch_box(const rsti_fork *fork, uint32_t branch)
{
    const float(*low)[RSTI_BRANCHES] = fork->bounds[0], (*high)[RSTI_BRANCHES] = fork->bounds[1];
    return (rst_box){{low[0][branch], low[1][branch], low[2][branch]},
                     {high[0][branch], high[1][branch], high[2][branch]}};
}

static inline void rsti_set_branch_box(rsti_fork *fork, uint32_t branch, rst_box box)
{
    float(*low)[RSTI_BRANCHES] = fork->bounds[0], (*high)[RSTI_BRANCHES] = fork->bounds[1];
    low[0][branch] = box.min.x, low[1][branch] = box.min.y, low[2][branch] = box.min.z;
    high[0][branch] = box.max.x, high[1][branch] = box.max.y, high[2][branch] = box.max.z;
}

#endif
