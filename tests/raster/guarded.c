#include "guarded.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// A mapping is a page that holds its length, a guard, the data, and another guard.
void *guarded_allocate(size_t size, guard_side side)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), room = (size + page - 1) / page * page;
    const size_t length = room + 3 * page;
    char *start = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start + page, page, PROT_NONE) ||
        mprotect(start + length - page, page, PROT_NONE))
        abort();
    memcpy(start, &length, sizeof length);
    return start + 2 * page + (side == GUARD_AFTER ? room - size : 0);
}

void *guarded_copy(const void *data, size_t size, guard_side side)
{
    return memcpy(guarded_allocate(size, side), data, size);
}

void guarded_free(void *memory)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *start = (char *)memory - (uintptr_t)memory % page - 2 * page;
    size_t length;
    memcpy(&length, start, sizeof length);
    munmap(start, length);
}

static void *allocate_hook(void *user, size_t size)
{
    (void)user;
    return memset(guarded_allocate((size + 15) / 16 * 16, GUARD_AFTER), 0xFF, size);
}

static void free_hook(void *user, void *memory)
{
    (void)user;
    guarded_free(memory);
}

const rst_allocator guarded_allocator = {allocate_hook, free_hook};
