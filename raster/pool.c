#define _POSIX_C_SOURCE 200809L
#include "pool.h"

#include "cores.h"

#include <sched.h>
#include <signal.h>
#include <unistd.h>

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
        if (i % LOADS_PER_YIELD == 0) sched_yield();
    }
    pthread_mutex_lock(&pool->lock);
    atomic_fetch_add(&signal->sleepers, 1);
    while (!ready(pool))
        pthread_cond_wait(&signal->condition, &pool->lock);
    atomic_fetch_sub(&signal->sleepers, 1);
    pthread_mutex_unlock(&pool->lock);
}

static void wake(rsti_pool *pool, rsti_signal *signal)
{
    if (atomic_load(&signal->sleepers) == 0) return;
    pthread_mutex_lock(&pool->lock);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&signal->condition);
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

static void *serve(void *user)
{
    rsti_pool *pool = user;
    while (atomic_load(&pool->unclaimed) >= 0) {
        wait_until(pool, &pool->work, has_work);
        run_jobs(pool);
    }
    return NULL;
}

static void reset(rsti_pool *pool, int32_t wanted)
{
    *pool = (rsti_pool){.wanted = wanted,
                        .process = (long)getpid(),
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .work.condition = PTHREAD_COND_INITIALIZER,
                        .done.condition = PTHREAD_COND_INITIALIZER};
}

static void forget_threads_after_fork(rsti_pool *pool)
{
    if (pool->tried && pool->process != (long)getpid()) reset(pool, pool->wanted);
}

// Shaders keep whole batches on the stack, which musl's and Emscripten's defaults do not hold.
static bool start_worker(rsti_pool *pool)
{
    const size_t least = 1 << 20;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    size_t size = 0;
    pthread_attr_getstacksize(&attributes, &size);
    if (size < least) pthread_attr_setstacksize(&attributes, least);
    const int status = pthread_create(&pool->threads[pool->started], &attributes, serve, pool);
    pthread_attr_destroy(&attributes);
    return status == 0;
}

static void start_threads(rsti_pool *pool)
{
    pool->tried = true;
    pool->process = (long)getpid();
#if !defined(_WIN32) && !defined(__wasm__)
    // The host's signals belong on the host's threads; faults still reach the thread at fault.
    sigset_t blocked, previous;
    sigfillset(&blocked);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
#endif
    while (pool->started < pool->wanted && start_worker(pool))
        pool->started++;
#if !defined(_WIN32) && !defined(__wasm__)
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
#endif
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
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->work.condition);
    pthread_cond_destroy(&pool->done.condition);
    pthread_mutex_destroy(&pool->lock);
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
