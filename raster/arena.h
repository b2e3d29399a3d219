// Memory that is handed out in order, reclaimed all at once, and kept for the next pass.
#ifndef RASTER_ARENA_H
#define RASTER_ARENA_H

#include "system_threads.h"

#include <rastrum/memory.h>

typedef struct rsti_slab rsti_slab;

typedef struct rsti_arena {
    const rst_allocator *allocator;
    rsti_lock lock;
    rsti_slab *slabs;
    size_t capacity, used;
    size_t peak;  // The most used at any reset, until its owner zeroes it.
    bool grew;    // Since the last reset.
    size_t limit; // Once `used` is past it, memory counts as having run out.
} rsti_arena;

// One thread's stretch of an arena, from which it takes without locking. It starts as zeros.
typedef struct rsti_stretch {
    uint8_t *next;
    size_t room;
} rsti_stretch;

void rsti_arena_init(rsti_arena *arena, const rst_allocator *allocator);
void rsti_arena_destroy(rsti_arena *arena);

// Frees the memory of an arena that has been reset. It stays usable.
void rsti_arena_trim(rsti_arena *arena);

// Every stretch of the arena must be zeroed with it.
void rsti_arena_reset(rsti_arena *arena);

bool rsti_arena_refill(rsti_arena *arena, rsti_stretch *stretch, size_t size);

// Aligned to 16 bytes. NULL when memory runs out.
static inline void *rsti_arena_take(rsti_arena *arena, rsti_stretch *stretch, size_t size)
{
    if (size > PTRDIFF_MAX / 2) return NULL;
    size = size ? (size + 15) & ~(size_t)15 : 16;
    if (size > stretch->room && !rsti_arena_refill(arena, stretch, size)) return NULL;
    stretch->next += size;
    stretch->room -= size;
    return stretch->next - size;
}

// Keeps only `size` bytes of `memory`, which must be the last thing taken from the stretch.
static inline void rsti_arena_shrink(rsti_stretch *stretch, void *memory, size_t size)
{
    memory = (uint8_t *)memory + ((size + 15) & ~(size_t)15);
    stretch->room += (size_t)(stretch->next - (uint8_t *)memory);
    stretch->next = memory;
}

#endif
