// The box around a scene, for those who ask in every frame. It is kept for each run of nodes, so
// that moving one node costs only the measuring of its run.
#include "store.h"

#include <math.h>
#include <string.h>

enum { NODES_PER_RUN = 1024 };

static int32_t count_runs(const rsti_store *store)
{
    return store->scene.node_count / NODES_PER_RUN + 1;
}

bool rsti_reserve_reaches(rsti_store *store)
{
    const int32_t runs = count_runs(store);
    if (!rsti_grow(store, &store->reaches, &store->capacity.reaches, (size_t)runs,
                   sizeof *store->reaches))
        return false;
    for (; store->reach_count < runs; store->reach_count++)
        atomic_init(&store->reaches[store->reach_count].state, RSTI_UNMEASURED);
    return true;
}

void rsti_forget_reach(rsti_store *store, int32_t node)
{
    atomic_store_explicit(&store->reaches[node / NODES_PER_RUN].state, RSTI_UNMEASURED,
                          memory_order_relaxed);
}

static void measure_run(const rsti_store *store, rst_context *context, int32_t run,
                        double reach[RSTI_DIRECTIONS])
{
    rsti_kept_reach *kept = &store->reaches[run];
    if (atomic_load(&kept->state) == RSTI_MEASURED) {
        memcpy(reach, kept->reach, sizeof kept->reach);
        return;
    }
    for (int d = 0; d < RSTI_DIRECTIONS; d++)
        reach[d] = -INFINITY;
    const int32_t first = run * NODES_PER_RUN, left = store->scene.node_count - first;
    const int32_t end = first + (left < NODES_PER_RUN ? left : NODES_PER_RUN);
    rsti_item item;
    for (bool more = rsti_first_item(store, first, end, &item); more;
         more = rsti_next_item_before(store, end, &item)) {
        rsti_affine world;
        const rsti_drawable *drawable = rsti_place_item(store, item, &world);
        rsti_extend_reach(drawable, &world, context, rsti_box_directions, reach);
    }
    int expected = RSTI_UNMEASURED;
    if (!atomic_compare_exchange_strong(&kept->state, &expected, RSTI_BEING_KEPT)) return;
    memcpy(kept->reach, reach, sizeof kept->reach);
    atomic_store(&kept->state, RSTI_MEASURED);
}

bool rsti_world_box(const rsti_store *store, rst_context *context, rst_dvec3 *min, rst_dvec3 *max)
{
    double all[RSTI_DIRECTIONS], reach[RSTI_DIRECTIONS];
    for (int d = 0; d < RSTI_DIRECTIONS; d++)
        all[d] = -INFINITY;
    for (int32_t run = 0; run < store->reach_count; run++) {
        measure_run(store, context, run, reach);
        for (int d = 0; d < RSTI_DIRECTIONS; d++)
            all[d] = rsti_larger(all[d], reach[d]);
    }
    rsti_box_from_reach(all, min, max);
    return all[0] > -INFINITY;
}
