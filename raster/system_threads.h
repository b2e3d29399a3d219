// Locks, threads and the clock, over POSIX or Windows.
#ifndef RASTER_SYSTEM_THREADS_H
#define RASTER_SYSTEM_THREADS_H

#include <rastrum/base.h>

// clang-format off
#ifdef _WIN32
// Each is one pointer there, which keeps the macros of <windows.h> out of our sources.
typedef void *rsti_lock, *rsti_condition, *rsti_thread_handle;
#define RSTI_LOCK_INIT NULL
#define RSTI_CONDITION_INIT NULL
#else
#include <pthread.h>
typedef pthread_mutex_t rsti_lock;
typedef pthread_cond_t rsti_condition;
typedef pthread_t rsti_thread_handle;
#define RSTI_LOCK_INIT PTHREAD_MUTEX_INITIALIZER
#define RSTI_CONDITION_INIT PTHREAD_COND_INITIALIZER
#endif
// clang-format on

void rsti_lock_take(rsti_lock *lock);
bool rsti_lock_try(rsti_lock *lock);
void rsti_lock_release(rsti_lock *lock);
void rsti_lock_destroy(rsti_lock *lock);

// It may return without having been woken.
void rsti_condition_wait(rsti_condition *condition, rsti_lock *lock);
void rsti_condition_wake_all(rsti_condition *condition);
void rsti_condition_destroy(rsti_condition *condition);

// Shaders keep whole batches on the stack, which musl's and Emscripten's defaults do not hold.
enum { RSTI_THREAD_STACK_SIZE = 1 << 20 };

// It must stay in place until it is joined.
typedef struct rsti_thread {
    void (*run)(void *user);
    void *user;
    rsti_thread_handle handle;
} rsti_thread;

// Calls `run` on a new thread, which takes none of the host's signals.
bool rsti_thread_start(rsti_thread *thread);
void rsti_thread_join(rsti_thread *thread);
void rsti_thread_yield(void);

// It differs in a forked child.
int64_t rsti_process_id(void);

// From a clock that never goes back.
int64_t rsti_nanoseconds(void);

#endif
