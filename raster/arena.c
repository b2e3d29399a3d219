#include "arena.h"

enum { STRETCH_SIZE = 128 << 10, SMALLEST_SLAB = 2 << 20, SPARE_SIZE = 1 << 20, HEADER_SIZE = 64 };

struct rsti_slab {
    rsti_slab *next;
    size_t size, used;
};

void rsti_arena_init(rsti_arena *arena, const rst_allocator *allocator)
{
    *arena = (rsti_arena){.allocator = allocator, .lock = RSTI_LOCK_INIT, .limit = SIZE_MAX};
}

void rsti_arena_trim(rsti_arena *arena)
{
    while (arena->slabs) {
        rsti_slab *slab = arena->slabs;
        arena->slabs = slab->next;
        rst_free(arena->allocator, slab);
    }
    arena->capacity = 0;
}

void rsti_arena_destroy(rsti_arena *arena)
{
    rsti_arena_trim(arena);
    rsti_lock_destroy(&arena->lock);
}

static rsti_slab *add_slab(rsti_arena *arena, size_t least)
{
    size_t size = arena->capacity / 3 > SMALLEST_SLAB ? arena->capacity / 3 : SMALLEST_SLAB;
    if (size < least) size = least;
    rsti_slab *slab = rst_allocate(arena->allocator, HEADER_SIZE + size, 1, NULL);
    if (!slab) return NULL;
    *slab = (rsti_slab){.size = size};
    rsti_slab **end = &arena->slabs;
    while (*end)
        end = &(*end)->next;
    *end = slab;
    arena->capacity += size;
    arena->grew = true;
    return slab;
}

void rsti_arena_reset(rsti_arena *arena)
{
    // Use varies a little with the camera and the threads' timing. Pages that are never touched
    // cost nothing, so an arena that has just grown gets spare room, and later frames need none.
    const size_t wanted = arena->used + arena->used / 4 + SPARE_SIZE;
    if (arena->grew && wanted > arena->capacity && arena->used <= arena->limit)
        add_slab(arena, wanted - arena->capacity);
    arena->grew = false;
    if (arena->used > arena->peak) arena->peak = arena->used;
    for (rsti_slab *slab = arena->slabs; slab; slab = slab->next)
        slab->used = 0;
    arena->used = 0;
}

bool rsti_arena_refill(rsti_arena *arena, rsti_stretch *stretch, size_t size)
{
    // Room for several such requests keeps the waste at a stretch's end small.
    size = size > STRETCH_SIZE * 2 ? size : size * 4 > STRETCH_SIZE ? size * 4 : STRETCH_SIZE;
    size = (size + 63) & ~(size_t)63;
    rsti_lock_take(&arena->lock);
    rsti_slab *slab = arena->slabs;
    while (slab && slab->size - slab->used < size)
        slab = slab->next;
    if (arena->used > arena->limit)
        slab = NULL;
    else if (!slab)
        slab = add_slab(arena, size);
    if (slab) {
        *stretch = (rsti_stretch){(uint8_t *)slab + HEADER_SIZE + slab->used, size};
        slab->used += size;
        arena->used += size;
    }
    rsti_lock_release(&arena->lock);
    return slab != NULL;
}
