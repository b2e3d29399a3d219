// What a mesh or texture holds. Recorded draws borrow it, so an owner that changes it while it is
// shared moves to a copy and abandons the old one. What is abandoned lives on only for those draws,
// and counts against their `pass_memory`.
#ifndef RASTER_CONTENTS_H
#define RASTER_CONTENTS_H

#include "arena.h"

#include <stdatomic.h>

// The first member of the struct that it stands for.
typedef struct rsti_contents {
    atomic_size_t references;
    _Atomic(const struct rsti_loans *) borrower; // One of those that have it on loan, or NULL.
    atomic_bool abandoned;
    size_t size; // Bytes.
    void (*destroy)(struct rsti_contents *contents);
} rsti_contents;

// With the owner's reference.
void rsti_contents_init(rsti_contents *contents, size_t size, void (*destroy)(rsti_contents *));

// Gives up the owner's reference.
void rsti_contents_abandon(rsti_contents *contents);

static inline bool rsti_contents_are_shared(const rsti_contents *contents)
{
    return atomic_load(&contents->references) > 1;
}

// The contents that some recorded draws rely on. It starts as zeros, and must not move.
typedef struct rsti_loans {
    struct rsti_loan *first;
    size_t added_size;     // Since the latest count.
    size_t abandoned_size; // By the latest count.
} rsti_loans;

// False when memory runs out.
bool rsti_loans_add(rsti_loans *loans, rsti_contents *contents, rsti_arena *arena,
                    rsti_stretch *stretch);

// Brings `abandoned_size` up to date.
void rsti_loans_count(rsti_loans *loans);

void rsti_loans_release(rsti_loans *loans);

#endif
