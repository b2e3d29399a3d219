#include "triangle_tree.h"

#include <string.h>

enum { TRIANGLES_PER_JOB = 1 << 15 };

typedef struct listing {
    const rsti_drawable *drawable;
    rsti_tree_entry *entries;
    uint32_t total;
} listing;

static void list_triangles(void *data, int32_t index)
{
    const listing *work = data;
    const uint32_t start = (uint32_t)index * TRIANGLES_PER_JOB, left = work->total - start;
    const uint32_t end = start + (left < TRIANGLES_PER_JOB ? left : TRIANGLES_PER_JOB);
    for (uint32_t first = start, count; first < end; first += count) {
        rst_vec3 corners[RSTI_TRIANGLES_PER_READ][3];
        count = end - first < RSTI_TRIANGLES_PER_READ ? end - first : RSTI_TRIANGLES_PER_READ;
        rsti_drawable_triangles(work->drawable, first, count, corners);
        for (uint32_t i = 0; i < count; i++) {
            memcpy(work->entries[first + i].corners, corners[i], sizeof corners[i]);
            work->entries[first + i].index = first + i;
        }
    }
}

static rsti_tree *create(const rsti_drawable *drawable, rst_context *context,
                         const rst_allocator *allocator)
{
    const uint32_t total = rsti_drawable_primitive_count(drawable);
    if (total > INT32_MAX) return NULL;
    rsti_tree *tree = rst_allocate(allocator, 1, sizeof *tree, NULL);
    if (!tree) return NULL;
    *tree = (rsti_tree){
        .entries = rst_allocate(allocator, total + RSTI_BRANCHES, sizeof *tree->entries, NULL)};
    if (tree->entries) {
        listing work = {drawable, tree->entries, total};
        rst_parallel_for(context, (int32_t)((total - 1) / TRIANGLES_PER_JOB + 1), list_triangles,
                         &work);
        memset(tree->entries + total, 0, RSTI_BRANCHES * sizeof *tree->entries);
        if (rsti_tree_build(tree, total, RSTI_BRANCHES, context, allocator)) return tree;
    }
    rsti_tree_release(tree, allocator);
    rst_free(allocator, tree);
    return NULL;
}

const rsti_tree *rsti_triangle_tree(rsti_lazy *lazy, const rsti_drawable *drawable, size_t uses,
                                    rst_context *context, const rst_allocator *allocator)
{
    const rsti_tree *tree = rsti_lazy_get(lazy);
    if (tree || !rsti_lazy_claim(lazy, uses)) return tree;
    return rsti_lazy_set(lazy, create(drawable, context, allocator));
}

void rsti_triangle_tree_release(rsti_lazy *lazy, const rst_allocator *allocator)
{
    rsti_tree *tree = rsti_lazy_get(lazy);
    if (!tree) return;
    rsti_tree_release(tree, allocator);
    rst_free(allocator, tree);
    rsti_lazy_set(lazy, NULL);
}
