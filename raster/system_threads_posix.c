#define _POSIX_C_SOURCE 200809L
#include "system_threads.h"

#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

void rsti_lock_take(rsti_lock *lock)
{
    pthread_mutex_lock(lock);
}

bool rsti_lock_try(rsti_lock *lock)
{
    return pthread_mutex_trylock(lock) == 0;
}

void rsti_lock_release(rsti_lock *lock)
{
    pthread_mutex_unlock(lock);
}

void rsti_lock_destroy(rsti_lock *lock)
{
    pthread_mutex_destroy(lock);
}

void rsti_condition_wait(rsti_condition *condition, rsti_lock *lock)
{
    pthread_cond_wait(condition, lock);
}

void rsti_condition_wake_all(rsti_condition *condition)
{
    pthread_cond_broadcast(condition);
}

void rsti_condition_destroy(rsti_condition *condition)
{
    pthread_cond_destroy(condition);
}

#if defined(__wasm__) && !defined(__wasm_atomics__)
// Without -pthread, the caller does all the work.
bool rsti_thread_start(rsti_thread *thread)
{
    (void)thread;
    return false;
}

void rsti_thread_join(rsti_thread *thread)
{
    (void)thread;
}
#else
static void *run(void *user)
{
    const rsti_thread *thread = user;
    thread->run(thread->user);
    return NULL;
}

static bool start_with_enough_stack(rsti_thread *thread)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    size_t size = 0;
    pthread_attr_getstacksize(&attributes, &size);
    if (size < RSTI_THREAD_STACK_SIZE)
        pthread_attr_setstacksize(&attributes, RSTI_THREAD_STACK_SIZE);
    const int status = pthread_create(&thread->handle, &attributes, run, thread);
    pthread_attr_destroy(&attributes);
    return status == 0;
}

bool rsti_thread_start(rsti_thread *thread)
{
#ifdef __wasm__
    return start_with_enough_stack(thread);
#else
    // Faults still reach the thread at fault.
    sigset_t blocked, previous;
    sigfillset(&blocked);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    const bool started = start_with_enough_stack(thread);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
#endif
}

void rsti_thread_join(rsti_thread *thread)
{
    pthread_join(thread->handle, NULL);
}
#endif

void rsti_thread_yield(void)
{
    sched_yield();
}

int64_t rsti_process_id(void)
{
    return getpid();
}

int64_t rsti_nanoseconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}
