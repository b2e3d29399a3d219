// Sorts primitives whose order does not matter from near to far, roughly, by counting.
#include "tile.h"

#include <float.h>

enum { DEPTH_STEPS = 256 };

// Stable. `starts` has room for `key_count + 1`.
static void sort_by(const uint16_t *keys, uint32_t key_count, uint16_t *starts,
                    const uint16_t *items, uint16_t *sorted, uint32_t count)
{
    memset(starts, 0, (key_count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++)
        starts[keys[i] + 1]++;
    for (uint32_t key = 1; key < key_count; key++)
        starts[key] = (uint16_t)(starts[key] + starts[key - 1]);
    for (uint32_t i = 0; i < count; i++)
        sorted[starts[keys[items[i]]]++] = items[i];
}

static float summed_depth(const rsti_entries *entries, uint32_t entry)
{
    float sum = 0;
    for (int k = 0; k < 3; k++)
        sum += ((const rsti_screen_vertex *)entries->items[entry].corners[k])->depth;
    return sum;
}

static void find_depth_keys(const rsti_entries *entries, uint16_t *keys)
{
    float nearest = FLT_MAX, farthest = -FLT_MAX;
    for (uint32_t i = 0; i < entries->count; i++) {
        const float depth = summed_depth(entries, i);
        nearest = depth < nearest ? depth : nearest;
        farthest = depth > farthest ? depth : farthest;
    }
    const float scale = (DEPTH_STEPS - 1) / (farthest - nearest + 0x1p-100f);
    for (uint32_t i = 0; i < entries->count; i++)
        keys[i] = (uint16_t)((summed_depth(entries, i) - nearest) * scale);
}

// Numbers the draws in the order of their nearest primitives, and returns how many there are.
static uint32_t find_draw_keys(const rsti_entries *entries, const uint16_t *by_depth,
                               uint16_t *keys, uint16_t *ranks)
{
    uint16_t draw = 0;
    for (uint32_t i = 0; i < entries->count; i++) {
        const rsti_vertex_source *source = entries->items[i].source,
                                 *before = entries->items[i ? i - 1 : 0].source;
        if (source->pipeline != before->pipeline || source->uniforms != before->uniforms) draw++;
        keys[i] = draw;
    }
    memset(ranks, 0xFF, (draw + 1u) * sizeof *ranks);
    uint16_t ranked = 0;
    for (uint32_t i = 0; i < entries->count; i++) {
        uint16_t *key = &keys[by_depth[i]];
        if (ranks[*key] == UINT16_MAX) ranks[*key] = ranked++;
        *key = ranks[*key];
    }
    return ranked;
}

// Follows each cycle of the permutation in place.
static void permute(rsti_entries *entries, uint16_t *from)
{
    for (uint32_t start = 0; start < entries->count; start++) {
        const rsti_entry first = entries->items[start];
        uint32_t to = start;
        while (from[to] != to) {
            const uint32_t next = from[to];
            entries->items[to] = next == start ? first : entries->items[next];
            from[to] = (uint16_t)to;
            to = next;
        }
    }
}

void rsti_entries_sort(rsti_entries *entries)
{
    uint16_t keys[RSTI_MAX_ENTRIES], by_depth[RSTI_MAX_ENTRIES], table[RSTI_MAX_ENTRIES + 1];
    const uint32_t count = entries->count;
    for (uint32_t i = 0; i < count; i++)
        entries->original[i] = (uint16_t)i;
    if (count < 3) return;
    find_depth_keys(entries, keys);
    sort_by(keys, DEPTH_STEPS, table, entries->original, by_depth, count);
    const uint32_t draws = find_draw_keys(entries, by_depth, keys, table);
    sort_by(keys, draws, table, by_depth, entries->original, count);
    memcpy(by_depth, entries->original, count * sizeof *by_depth);
    permute(entries, by_depth);
}
