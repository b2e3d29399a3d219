#include "contents.h"

typedef struct rsti_loan {
    struct rsti_loan *next;
    rsti_contents *contents;
} loan;

void rsti_contents_init(rsti_contents *contents, size_t size, void (*destroy)(rsti_contents *))
{
    atomic_init(&contents->references, 1);
    atomic_init(&contents->borrower, NULL);
    atomic_init(&contents->abandoned, false);
    contents->size = size;
    contents->destroy = destroy;
}

static void release(rsti_contents *contents)
{
    if (atomic_fetch_sub(&contents->references, 1) == 1) contents->destroy(contents);
}

void rsti_contents_abandon(rsti_contents *contents)
{
    atomic_store_explicit(&contents->abandoned, true, memory_order_relaxed);
    release(contents);
}

// Only these loans write their own address to `borrower`, and they take it back on release. So to
// find it there proves that they have a reference. Where contexts take turns, some get a second.
bool rsti_loans_add(rsti_loans *loans, rsti_contents *contents, rsti_arena *arena,
                    rsti_stretch *stretch)
{
    if (atomic_load_explicit(&contents->borrower, memory_order_relaxed) == loans) return true;
    loan *added = rsti_arena_take(arena, stretch, sizeof *added);
    if (!added) return false;
    atomic_fetch_add(&contents->references, 1);
    atomic_store_explicit(&contents->borrower, loans, memory_order_relaxed);
    *added = (loan){loans->first, contents};
    loans->first = added;
    loans->added_size += contents->size;
    return true;
}

void rsti_loans_count(rsti_loans *loans)
{
    loans->added_size = loans->abandoned_size = 0;
    for (const loan *each = loans->first; each; each = each->next)
        if (atomic_load_explicit(&each->contents->abandoned, memory_order_relaxed))
            loans->abandoned_size += each->contents->size;
}

void rsti_loans_release(rsti_loans *loans)
{
    for (const loan *each = loans->first; each; each = each->next) {
        atomic_store_explicit(&each->contents->borrower, NULL, memory_order_relaxed);
        release(each->contents);
    }
    *loans = (rsti_loans){0};
}
