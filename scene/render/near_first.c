#include "near_first.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { CELLS = 16, KEYS = 256 };

static float as_finite(double value, float otherwise)
{
    return fabs(value) <= FLT_MAX ? (float)value : otherwise;
}

bool rsti_near_first_add(rsti_near_first *order, rsti_item item, const rsti_affine *box, bool wide,
                         const rst_allocator *allocator, rst_error *error)
{
    if (!order->count || item.node != order->last.node || item.part != order->last.part) {
        rsti_item_group *groups = rst_reserve(allocator, order->groups, &order->capacity,
                                              order->count + 1, sizeof *groups, error);
        if (!groups) return false;
        order->groups = groups;
        groups[order->count++] =
            (rsti_item_group){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    }
    order->last = item;
    rsti_item_group *group = &order->groups[order->count - 1];
    group->count++;

    const rst_dvec3 *rows = box->rows;
    const double centre[3] = {rows[3].x, rows[3].y, rows[3].z};
    const double half[3] = {fabs(rows[0].x) + fabs(rows[1].x) + fabs(rows[2].x),
                            fabs(rows[0].y) + fabs(rows[1].y) + fabs(rows[2].y),
                            fabs(rows[0].z) + fabs(rows[1].z) + fabs(rows[2].z)};
    // Surfaces that are merely close may round to one depth.
    const double slack = (fabs(centre[2]) + half[0] + half[1] + half[2]) * 0x1p-10;
    for (int axis = 0; axis < 3; axis++) {
        const double reach = wide ? INFINITY : half[axis] + slack;
        const float low = as_finite(centre[axis] - reach, -FLT_MAX),
                    high = as_finite(centre[axis] + reach, FLT_MAX);
        if (low < group->low[axis]) group->low[axis] = low;
        if (high > group->high[axis]) group->high[axis] = high;
    }
    return true;
}

// Steps from 0 to KEYS - 1 along one axis.
typedef struct ruler {
    double start, steps_in_a_unit;
} ruler;

// It spans only what no group lies wholly beyond, so that a vast floor does not coarsen it.
static ruler ruler_for(const rsti_near_first *order, int axis)
{
    double start = FLT_MAX, end = -FLT_MAX;
    for (size_t i = 0; i < order->count; i++) {
        start = rsti_smaller(start, order->groups[i].high[axis]);
        end = rsti_larger(end, order->groups[i].low[axis]);
    }
    return (ruler){start, end > start ? (KEYS - 1) / (end - start) : 0};
}

static int step_of(ruler r, float value)
{
    return (int)rsti_smaller(rsti_larger((value - r.start) * r.steps_in_a_unit, 0), KEYS - 1);
}

// A group's key is its nearest depth, or the key of any earlier one in the same cells if greater.
static void find_keys(rsti_near_first *order)
{
    const ruler rulers[3] = {ruler_for(order, 0), ruler_for(order, 1), ruler_for(order, 2)};
    uint8_t latest[CELLS][CELLS][CELLS] = {{{0}}};
    for (rsti_item_group *group = order->groups; group < order->groups + order->count; group++) {
        int first[3], last[3];
        for (int axis = 0; axis < 3; axis++) {
            first[axis] = step_of(rulers[axis], group->low[axis]) / (KEYS / CELLS);
            last[axis] = step_of(rulers[axis], group->high[axis]) / (KEYS / CELLS);
        }
        uint8_t key = (uint8_t)(KEYS - 1 - step_of(rulers[2], group->high[2]));
        for (int z = first[2]; z <= last[2]; z++)
            for (int y = first[1]; y <= last[1]; y++)
                for (int x = first[0]; x <= last[0]; x++)
                    key = latest[z][y][x] > key ? latest[z][y][x] : key;
        for (int z = first[2]; z <= last[2]; z++)
            for (int y = first[1]; y <= last[1]; y++)
                memset(&latest[z][y][first[0]], key, (size_t)(last[0] - first[0]) + 1);
        group->key = key;
    }
}

bool rsti_near_first_sort(rsti_near_first *order, rsti_item *items, size_t count,
                          const rst_allocator *allocator, rst_error *error)
{
    if (order->count < 2) return true;
    rsti_item *spare =
        rst_reserve(allocator, order->spare, &order->spare_capacity, count, sizeof *spare, error);
    if (!spare) return false;
    order->spare = memcpy(spare, items, count * sizeof *items);
    find_keys(order);

    // By counting, which keeps the order among equal keys.
    size_t starts[KEYS + 1] = {0};
    for (size_t i = 0; i < order->count; i++)
        starts[order->groups[i].key + 1] += order->groups[i].count;
    for (size_t key = 1; key < KEYS; key++)
        starts[key] += starts[key - 1];
    for (size_t i = 0; i < order->count; i++)
        for (size_t k = 0; k < order->groups[i].count; k++)
            items[starts[order->groups[i].key]++] = *spare++;
    return true;
}

void rsti_near_first_release(rsti_near_first *order, const rst_allocator *allocator)
{
    rst_free(allocator, order->groups);
    rst_free(allocator, order->spare);
}
