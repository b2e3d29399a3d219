// Linux's affinities and sandboxes.
#include "fixture.h"

#include <glob.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void mark_job(void *data, int32_t index)
{
    ((bool *)data)[index] = true;
}

static bool runs_two_jobs(rst_context *context)
{
    bool done[2] = {false, false};
    rst_parallel_for(context, 2, mark_job, done);
    return context && done[0] && done[1];
}

static cpu_set_t affinity_of(pid_t thread)
{
    cpu_set_t allowed;
    assert_int_equal(sched_getaffinity(thread, sizeof allowed, &allowed), 0);
    return allowed;
}

static bool forbid_setting_affinities(void)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_sched_setaffinity, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    return prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
           prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &filter) == 0;
}

static void a_host_that_may_not_set_affinities_survives(void **state)
{
    (void)state;
    const pid_t child = fork();
    if (child == 0)
        _exit(!forbid_setting_affinities() ||
              !runs_two_jobs(rst_context_create(&(rst_context_desc){2}, NULL)));
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void every_thread_keeps_the_hosts_affinity(void **state)
{
    (void)state;
    const cpu_set_t expected = affinity_of(0);
    rst_context *context = rst_context_create(&(rst_context_desc){4}, NULL);
    assert_true(runs_two_jobs(context));
    glob_t threads;
    assert_int_equal(glob("/proc/self/task/*", 0, NULL, &threads), 0);
    assert_true(threads.gl_pathc > 1 || CPU_COUNT(&expected) == 1);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        const cpu_set_t actual =
            affinity_of((pid_t)strtol(strrchr(threads.gl_pathv[i], '/') + 1, NULL, 10));
        assert_true(CPU_EQUAL(&actual, &expected));
    }
    globfree(&threads);
    rst_context_destroy(context);
}

static void a_host_on_one_core_gets_one_thread(void **state)
{
    (void)state;
    const cpu_set_t before = affinity_of(0);
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    rst_context *context = rst_context_create(NULL, NULL);
    assert_int_equal(sched_setaffinity(0, sizeof before, &before), 0);
    assert_int_equal(rst_context_describe(context)->threads, 1);
    rst_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_that_may_not_set_affinities_survives),
        cmocka_unit_test(every_thread_keeps_the_hosts_affinity),
        cmocka_unit_test(a_host_on_one_core_gets_one_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
