#define _DEFAULT_SOURCE
#include <rastrum/memory.h>

#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

enum { ALIGNMENT = 64 };

// Page faults and address translation are much of the cost of large meshes and textures.
static void *allocate_by_default(size_t size)
{
#ifdef MADV_HUGEPAGE
    const size_t page = (size_t)2 << 20;
    if (size >= page) {
        // A last page that is more than half used is cheaper whole.
        const size_t whole = (size + page / 2) / page * page;
        void *memory;
        if (posix_memalign(&memory, page, whole > size ? whole : size) != 0) return NULL;
        madvise(memory, whole, MADV_HUGEPAGE);
        return memory;
    }
#endif
    return malloc(size);
}

// The byte before an aligned block says how far back the allocation starts.
void *rst_allocate(const rst_allocator *allocator, size_t count, size_t item_size, rst_error *error)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > PTRDIFF_MAX - ALIGNMENT) {
        rst_fail(error, RST_ERROR_MEMORY, "out of memory: %zu items of %zu bytes", count,
                 item_size);
        return NULL;
    }
    const bool hooked = allocator && allocator->allocate;
    uint8_t *start = hooked ? allocator->allocate(allocator->user, size + ALIGNMENT)
                            : allocate_by_default(size + ALIGNMENT);
    if (!start) {
        rst_fail(error, RST_ERROR_MEMORY, "out of memory: cannot allocate %zu bytes", size);
        return NULL;
    }
    const uint8_t gap = (uint8_t)(ALIGNMENT - (uintptr_t)start % ALIGNMENT);
    start[gap - 1] = gap;
    return start + gap;
}

void rst_free(const rst_allocator *allocator, void *memory)
{
    if (!memory) return;
    uint8_t *aligned = memory;
    uint8_t *start = aligned - aligned[-1];
    if (!allocator || !allocator->allocate)
        free(start);
    else if (allocator->free)
        allocator->free(allocator->user, start);
}

void *rst_reserve(const rst_allocator *allocator, void *items, size_t *capacity, size_t count,
                  size_t item_size, rst_error *error)
{
    if (items && count <= *capacity) return items;
    const size_t doubled = items && *capacity <= SIZE_MAX / 2 ? *capacity * 2 : 8;
    const size_t grown = count > doubled ? count : doubled;
    void *moved = rst_allocate(allocator, grown, item_size, error);
    if (!moved) return NULL;
    if (items) memcpy(moved, items, *capacity * item_size);
    rst_free(allocator, items);
    *capacity = grown;
    return moved;
}
