// A limit on the memory that several allocators hand out together.
#ifndef CLI_BUDGET_H
#define CLI_BUDGET_H

#include <rastrum/memory.h>
#include <stdatomic.h>

typedef struct memory_budget {
    uint64_t limit; ///< Bytes.
    _Atomic uint64_t used;
} memory_budget;

/// One user of a budget.
typedef struct budget_account {
    memory_budget *budget;
    atomic_bool refused; ///< Set when the limit fails an allocation.
} budget_account;

/// The account must outlive all that is allocated.
rst_allocator budget_allocator(budget_account *account);

#endif
