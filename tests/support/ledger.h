// An allocator that counts its calls, and fails those that a test chooses.
#ifndef TESTS_LEDGER_H
#define TESTS_LEDGER_H

#include <rastrum/memory.h>

#include <stdatomic.h>
#include <stdlib.h>

typedef struct ledger {
    atomic_long calls, live;
    atomic_size_t bytes; ///< Ever given out, whether or not freed since.
    long failing_call;   ///< Calls count from 1, so zero fails none.
    bool keeps_failing;  ///< Later calls fail too.
} ledger;

static inline void *ledger_allocate(void *user, size_t size)
{
    ledger *l = user;
    const long call = ++l->calls;
    if (call == l->failing_call || (l->keeps_failing && call > l->failing_call)) return NULL;
    l->live++;
    l->bytes += size;
    return malloc(size);
}

static inline void ledger_free(void *user, void *memory)
{
    ((ledger *)user)->live--;
    free(memory);
}

static inline rst_allocator allocator_for(ledger *l)
{
    return (rst_allocator){ledger_allocate, ledger_free, l};
}

#endif
