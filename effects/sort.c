#include "sort.h"

#include <string.h>

uint32_t rsti_depth_key(float depth)
{
    const uint32_t sign = 1u << 31;
    uint32_t bits;
    memcpy(&bits, &depth, sizeof(bits));
    return bits & sign ? sign - (bits & ~sign) : sign + bits;
}

// Addresses only find a texture in the table, so they have no say in the order.
bool rsti_key_by_texture(rsti_sort_entry *entries, rst_texture *const *textures, size_t count,
                         size_t runs, const rst_allocator *allocator, rst_error *error)
{
    size_t slots = 16;
    while (slots < 2 * runs)
        slots *= 2;
    uint32_t *first_uses = rst_allocate(allocator, slots, sizeof(*first_uses), error);
    if (!first_uses) return false;
    memset(first_uses, 0xFF, slots * sizeof(*first_uses));

    uint32_t next_key = 0;
    for (size_t i = 0; i < count; i++) {
        size_t slot = (size_t)((uint64_t)(uintptr_t)textures[i] * 0x9E3779B97F4A7C15u >> 32);
        uint32_t *first;
        do
            first = &first_uses[slot++ & (slots - 1)];
        while (*first != UINT32_MAX && textures[*first] != textures[i]);
        if (*first == UINT32_MAX) {
            *first = (uint32_t)i;
            entries[i].key = next_key++;
        }
        entries[i].key = entries[*first].key;
    }
    rst_free(allocator, first_uses);
    return true;
}

// A radix sort from the lowest byte up, which skips the bytes that all keys share.
const rsti_sort_entry *rsti_sort_by_key(rsti_sort_entry *entries, rsti_sort_entry *spare,
                                        size_t count)
{
    uint32_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= entries[i].key ^ entries[0].key;
    for (int shift = 0; shift < 32; shift += 8) {
        if (!(differing >> shift & 0xFF)) continue;
        uint32_t places[257] = {0};
        for (size_t i = 0; i < count; i++)
            places[(entries[i].key >> shift & 0xFF) + 1]++;
        for (int digit = 1; digit < 256; digit++)
            places[digit] += places[digit - 1];
        for (size_t i = 0; i < count; i++)
            spare[places[entries[i].key >> shift & 0xFF]++] = entries[i];
        rsti_sort_entry *sorted = spare;
        spare = entries;
        entries = sorted;
    }
    return entries;
}
