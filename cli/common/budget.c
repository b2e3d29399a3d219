#include "budget.h"

#include <stddef.h>

typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

static bool claim(memory_budget *budget, size_t size)
{
    uint64_t used = atomic_load(&budget->used);
    do {
        if (size > budget->limit - used) return false;
    } while (!atomic_compare_exchange_weak(&budget->used, &used, used + size));
    return true;
}

static void *allocate(void *user, size_t size)
{
    budget_account *account = user;
    if (!claim(account->budget, size)) {
        atomic_store(&account->refused, true);
        return NULL;
    }
    block_header *header = rst_allocate(NULL, sizeof *header + size, 1, NULL);
    if (!header) {
        atomic_fetch_sub(&account->budget->used, size);
        return NULL;
    }
    header->size = size;
    return header + 1;
}

static void release(void *user, void *memory)
{
    const budget_account *account = user;
    block_header *header = (block_header *)memory - 1;
    atomic_fetch_sub(&account->budget->used, header->size);
    rst_free(NULL, header);
}

rst_allocator budget_allocator(budget_account *account)
{
    return (rst_allocator){allocate, release, account};
}
