#include "pool.h"

#include "cores.h"

// About a tenth of a millisecond: longer than the gaps within a pass, and than waking a thread.
enum { SPIN_YIELDS = 256, LOADS_PER_YIELD = 512 };

static bool has_work(rsti_pool *pool)
{
    return atomic_load(&pool->unclaimed) != 0;
}

static bool has_finished(rsti_pool *pool)
{
    return atomic_load(&pool->unfinished) == 0;
}

static void wait_until(rsti_pool *pool, rsti_signal *signal, bool (*ready)(rsti_pool *))
{
    for (int i = 1; i <= SPIN_YIELDS * LOADS_PER_YIELD; i++) {
        if (ready(pool)) return;
        if (i % LOADS_PER_YIELD == 0) rsti_thread_yield();
    }
    rsti_lock_take(&pool->lock);
    atomic_fetch_add(&signal->sleepers, 1);
    while (!ready(pool))
        rsti_condition_wait(&signal->condition, &pool->lock);
    atomic_fetch_sub(&signal->sleepers, 1);
    rsti_lock_release(&pool->lock);
}

static void wake(rsti_pool *pool, rsti_signal *signal)
{
    if (atomic_load(&signal->sleepers) == 0) return;
    rsti_lock_take(&pool->lock);
    rsti_lock_release(&pool->lock);
    rsti_condition_wake_all(&signal->condition);
}

// A claimed job keeps the dispatch open, so its fields are read only after the claim.
static void run_jobs(rsti_pool *pool)
{
    int left = atomic_load(&pool->unclaimed);
    while (left > 0) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1)) continue;
        pool->job(pool->data, pool->count - left);
        if (atomic_fetch_sub(&pool->unfinished, 1) == 1) wake(pool, &pool->done);
        left = atomic_load(&pool->unclaimed);
    }
}

static void serve(void *user)
{
    rsti_pool *pool = user;
    while (atomic_load(&pool->unclaimed) >= 0) {
        wait_until(pool, &pool->work, has_work);
        run_jobs(pool);
    }
}

static void reset(rsti_pool *pool, int32_t wanted)
{
    *pool = (rsti_pool){.wanted = wanted,
                        .process = rsti_process_id(),
                        .lock = RSTI_LOCK_INIT,
                        .work.condition = RSTI_CONDITION_INIT,
                        .done.condition = RSTI_CONDITION_INIT};
}

static void forget_threads_after_fork(rsti_pool *pool)
{
    if (pool->tried && pool->process != rsti_process_id()) reset(pool, pool->wanted);
}

static void start_threads(rsti_pool *pool)
{
    pool->tried = true;
    pool->process = rsti_process_id();
    for (; pool->started < pool->wanted; pool->started++) {
        pool->threads[pool->started] = (rsti_thread){.run = serve, .user = pool};
        if (!rsti_thread_start(&pool->threads[pool->started])) break;
    }
    rsti_move_off_this_core(pool->threads, pool->started);
}

void rsti_pool_init(rsti_pool *pool, int32_t threads)
{
    reset(pool, threads - 1);
}

void rsti_pool_destroy(rsti_pool *pool)
{
    forget_threads_after_fork(pool);
    atomic_store(&pool->unclaimed, -1);
    wake(pool, &pool->work);
    for (int32_t i = 0; i < pool->started; i++)
        rsti_thread_join(&pool->threads[i]);
    rsti_condition_destroy(&pool->work.condition);
    rsti_condition_destroy(&pool->done.condition);
    rsti_lock_destroy(&pool->lock);
}

void rsti_pool_run(void *user, int32_t count, rst_job *job, void *data)
{
    rsti_pool *pool = user;
    forget_threads_after_fork(pool);
    if (!pool->tried) start_threads(pool);
    pool->job = job;
    pool->data = data;
    pool->count = count;
    atomic_store(&pool->unfinished, count);
    // Job 0 is kept for the caller, whose cache holds what it touched last time.
    atomic_store(&pool->unclaimed, count - 1);
    wake(pool, &pool->work);
    job(data, 0);
    atomic_fetch_sub(&pool->unfinished, 1);
    run_jobs(pool);
    wait_until(pool, &pool->done, has_finished);
}
