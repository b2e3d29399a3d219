#include "system_threads.h"

#include <process.h>
#include <windows.h>

_Static_assert(sizeof(SRWLOCK) == sizeof(rsti_lock) &&
                   sizeof(CONDITION_VARIABLE) == sizeof(rsti_condition),
               "each is one pointer");

void rsti_lock_take(rsti_lock *lock)
{
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

bool rsti_lock_try(rsti_lock *lock)
{
    return TryAcquireSRWLockExclusive((SRWLOCK *)lock);
}

void rsti_lock_release(rsti_lock *lock)
{
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

void rsti_lock_destroy(rsti_lock *lock)
{
    (void)lock;
}

void rsti_condition_wait(rsti_condition *condition, rsti_lock *lock)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock, INFINITE, 0);
}

void rsti_condition_wake_all(rsti_condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

void rsti_condition_destroy(rsti_condition *condition)
{
    (void)condition;
}

static unsigned __stdcall run(void *user)
{
    const rsti_thread *thread = user;
    thread->run(thread->user);
    return 0;
}

bool rsti_thread_start(rsti_thread *thread)
{
    thread->handle = (HANDLE)_beginthreadex(NULL, RSTI_THREAD_STACK_SIZE, run, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

void rsti_thread_join(rsti_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void rsti_thread_yield(void)
{
    SwitchToThread();
}

int64_t rsti_process_id(void)
{
    return GetCurrentProcessId();
}

int64_t rsti_nanoseconds(void)
{
    const int64_t second = 1000000000;
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return ticks.QuadPart / rate.QuadPart * second +
           ticks.QuadPart % rate.QuadPart * second / rate.QuadPart;
}
