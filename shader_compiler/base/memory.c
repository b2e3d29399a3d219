#include "memory.h"

#include "failure.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 20, MOST_BYTES = 1 << 30 };

typedef struct chunk {
    struct chunk *previous;
    size_t used, size;
    max_align_t bytes[];
} chunk;

static chunk *newest;
static size_t total;

void *allocate(size_t count, size_t size)
{
    if (count > (MOST_BYTES - total) / size) fail_too_large();
    const size_t unit = _Alignof(max_align_t), bytes = (count * size + unit - 1) / unit * unit;
    if (!newest || newest->size - newest->used < bytes) {
        const size_t room = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        chunk *fresh = calloc(1, sizeof *fresh + room);
        if (!fresh) fail_at(current_place, "out of memory");
        *fresh = (chunk){.previous = newest, .size = room};
        newest = fresh;
    }
    void *start = (char *)newest->bytes + newest->used;
    newest->used += bytes;
    total += bytes;
    return start;
}

void *with_room(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity) return items;
    *capacity = count ? 2 * count : 4;
    void *larger = allocate(*capacity, size);
    return count ? memcpy(larger, items, count * size) : larger;
}
