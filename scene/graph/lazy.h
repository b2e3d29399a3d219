// Something that the first reader to need it builds for all. It only ever saves time, so nobody
// waits for it: other threads take the long way meanwhile, as all do if there is no memory.
#ifndef SCENE_LAZY_H
#define SCENE_LAZY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/// Building takes about as long as this many answers without. What has changed once will probably
/// change again, so it lets that many go by.
enum { RSTI_PATIENCE = 4 };

/// Zeros: it is built at its first use.
typedef struct rsti_lazy {
    _Atomic(void *) built;
    atomic_int patience; ///< Uses to let go by. Negative once a reader has taken on the building.
} rsti_lazy;

static inline void *rsti_lazy_get(rsti_lazy *lazy)
{
    return atomic_load_explicit(&lazy->built, memory_order_acquire);
}

/// Counts `uses`. True for the one caller that is to build, and then to call rsti_lazy_set.
static inline bool rsti_lazy_claim(rsti_lazy *lazy, size_t uses)
{
    for (int left = atomic_load(&lazy->patience); left >= 0;) {
        const int next = uses > (size_t)left ? -1 : left - (int)uses;
        if (atomic_compare_exchange_weak(&lazy->patience, &left, next)) return next < 0;
    }
    return false;
}

/// Returns `built`. After NULL, a later reader tries again.
static inline void *rsti_lazy_set(rsti_lazy *lazy, void *built)
{
    atomic_store(&lazy->built, built);
    if (!built) atomic_store(&lazy->patience, RSTI_PATIENCE);
    return built;
}

#endif
