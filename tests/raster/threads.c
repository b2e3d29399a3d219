// Workers, the host's threads, and fork.
#include "scene.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static atomic_int threads_requested, threads_allowed = INT32_MAX;

// The sanitizers must see each thread start, so their version comes before the C library's.
extern __typeof__(pthread_create) __interceptor_pthread_create __attribute__((weak));

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
RST_API int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                           void *(*run)(void *), void *data)
{
    if (threads_requested++ >= threads_allowed) return EAGAIN;
    __typeof__(pthread_create) *create = __interceptor_pthread_create;
    if (!create) *(void **)&create = dlsym(RTLD_NEXT, "pthread_create");
    return create(thread, attributes, run, data);
}

RST_API const char *__tsan_default_options(void)
{
    return "die_after_fork=0";
}

static scene small_scene(void)
{
    return scene_create((scene_desc){4, 200, 140, 40, 2000, true});
}

static bool renders_as(const scene *s, canvas *c, const canvas *expected)
{
    return scene_render(s, c, AS_MESHES, NULL) && same_picture(c, expected, true);
}

static void the_caller_does_the_work_of_threads_that_cannot_start(void **state)
{
    (void)state;
    const scene s = small_scene();
    canvas *expected = scene_picture(&s);
    for (int allowed = 0; allowed < 4; allowed++) {
        threads_requested = 0;
        threads_allowed = allowed;
        canvas *c = canvas_create(&(rst_context_desc){4}, 1, 1);
        assert_int_equal(threads_requested, 0);
        const bool same = renders_as(&s, c, expected);
        threads_allowed = INT32_MAX;
        assert_true(same);
        assert_in_range(threads_requested, rst_available_cores() > 1, 3);
        canvas_destroy(c);
    }
    canvas_destroy(expected);
    scene_destroy(s);
}

typedef struct host_job {
    pthread_t thread;
    rst_job *job;
    void *data;
    int32_t index;
} host_job;

static void *run_host_job(void *data)
{
    const host_job *j = data;
    j->job(j->data, j->index);
    return NULL;
}

static void run_each_on_a_thread(void *user, int32_t count, rst_job *job, void *data)
{
    host_job *jobs = allocate((size_t)count, sizeof *jobs);
    for (int32_t i = 0; i < count; i++) {
        jobs[i] = (host_job){.job = job, .data = data, .index = i};
        assert_int_equal(pthread_create(&jobs[i].thread, NULL, run_host_job, &jobs[i]), 0);
    }
    for (int32_t i = 0; i < count; i++)
        pthread_join(jobs[i].thread, NULL);
    *(int *)user += count;
    free(jobs);
}

static void with_a_job_hook_or_one_thread_rastrum_starts_none(void **state)
{
    (void)state;
    threads_requested = 0;
    const scene s = small_scene();
    canvas *expected = scene_picture(&s);
    assert_int_equal(threads_requested, 0);

    int host_threads = 0;
    canvas *c =
        canvas_create(&(rst_context_desc){7, .jobs = {run_each_on_a_thread, &host_threads}}, 1, 1);
    for (int frame = 0; frame < 3; frame++)
        assert_true(renders_as(&s, c, expected));
    assert_true(host_threads >= 3 * 7);
    assert_int_equal(threads_requested, host_threads);
    canvas_destroy(c), canvas_destroy(expected);
    scene_destroy(s);
}

static void count_job(void *data, int32_t index)
{
    ((int32_t *)data)[index]++;
}

static void parallel_for_runs_each_job_once(void **state)
{
    canvas *c = *state;
    for (int32_t trial = 0; trial < 3000; trial++) {
        int32_t runs[70] = {0};
        const int32_t count = trial % 67 - 1;
        rst_parallel_for(trial % 10 ? c->context : NULL, count, count_job, runs);
        for (int32_t i = 0; i < 70; i++)
            assert_int_equal(runs[i], i < count);
    }
}

static void a_context_fills_in_its_defaults(void **state)
{
    (void)state;
    canvas *c = canvas_create(NULL, 1, 1);
    const rst_context_desc *desc = rst_context_describe(c->context);
    assert_int_equal(desc->threads, rst_available_cores());
    assert_in_range(desc->threads, 1, (uintmax_t)sysconf(_SC_NPROCESSORS_ONLN));
    assert_int_equal(desc->isa, rst_isa_widest());
    assert_int_equal(desc->pass_memory, 512 << 20);
    canvas_destroy(c);
}

static void a_thousand_contexts_come_and_go(void **state)
{
    (void)state;
    for (int32_t i = 0; i < 1000; i++) {
        canvas *c = canvas_create(&(rst_context_desc){1 + i % 4}, 130, 2);
        if (i % 8 >= 5) {
            begin(c, (rst_pass_desc){0});
            draw_rect(c, whole(c), 0, RED, (rst_state){0});
            end(c);
            assert_every_pixel(c, RED);
        }
        canvas_destroy(c);
    }
}

static double processor_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static void idle_workers_use_no_processor_time(void **state)
{
    canvas *c = *state;
    const scene s = small_scene();
    assert_true(scene_render(&s, c, AS_MESHES, NULL));
    // On a busy machine they may be slow to settle; one that spins for good never gives a quiet
    // spell.
    double used = 1;
    for (int spell = 0; spell < 30 && used > 0.001; spell++) {
        const double before = processor_seconds();
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
        used = processor_seconds() - before;
    }
    assert_near(used, 0, 0.001);
    scene_destroy(s);
}

static void a_context_works_on_both_sides_of_a_fork(void **state)
{
    canvas *c = *state;
    const scene s = small_scene();
    canvas *expected = scene_picture(&s);
    for (int trial = 0; trial < 6; trial++) {
        assert_true(renders_as(&s, c, expected));
        // The workers are still looking for work, or asleep.
        if (trial % 3 == 2) nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
        const pid_t child = fork();
        if (child == 0) {
            alarm(120);
            // ThreadSanitizer cannot follow threads that start after a fork.
            if (__interceptor_pthread_create) threads_allowed = 0;
            const bool same = trial % 2 || renders_as(&s, c, expected);
            rst_context_destroy(c->context);
            _exit(!same);
        }
        int status = -1;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
    }
    canvas_destroy(expected);
    scene_destroy(s);
}

typedef struct sharer {
    const scene *scene;
    const canvas *expected;
    canvas *canvas;
    bool same;
} sharer;

static void render_shared(void *data, int32_t index)
{
    sharer *me = (sharer *)data + index;
    me->same = true;
    for (int frame = 0; frame < 3; frame++)
        me->same &= renders_as(me->scene, me->canvas, me->expected);
}

static void contexts_on_separate_threads_share_meshes_and_textures(void **state)
{
    (void)state;
    const scene s = small_scene();
    canvas *expected = scene_picture(&s);
    sharer sharers[4];
    for (int32_t i = 0; i < 4; i++)
        sharers[i] = (sharer){&s, expected, canvas_create(&(rst_context_desc){1 + i % 2}, 1, 1)};
    run_each_on_a_thread(&(int){0}, 4, render_shared, sharers);
    for (int32_t i = 0; i < 4; i++) {
        assert_true(sharers[i].same);
        canvas_destroy(sharers[i].canvas);
    }
    canvas_destroy(expected);
    scene_destroy(s);
}

typedef struct handover {
    canvas *canvas;
    rst_texture *texture;
    bool done[2];
} handover;

static void finish_or_update(void *data, int32_t index)
{
    handover *h = data;
    if (index == 0) {
        h->done[0] = rst_end(h->canvas->context, NULL);
        return;
    }
    h->done[1] = true;
    for (int i = 0; i < 200; i++)
        h->done[1] &= rst_texture_update(h->texture, NULL, (rst_image){&GREEN, 1, 1}, NULL);
    rst_texture_release(h->texture);
}

static void a_texture_may_change_while_another_thread_finishes_a_pass_with_it(void **state)
{
    canvas *c = *state;
    vertex quad[6];
    make_quad(c, whole(c), 0, WHITE, quad);
    for (int trial = 0; trial < 20; trial++) {
        handover h = {c, make_texture((rst_texture_desc){{&RED, 1, 1}})};
        begin(c, (rst_pass_desc){0});
        draw(c, &(drawing){quad, 6, .paint.textured = true, .slot = {h.texture}});
        run_each_on_a_thread(&(int){0}, 2, finish_or_update, &h);
        assert_true(h.done[0] && h.done[1]);
        assert_every_pixel(c, RED);
    }
}

static void workers_leave_signals_to_the_host(void **state)
{
    canvas *c = *state;
    int32_t runs[8] = {0};
    rst_parallel_for(c->context, 8, count_job, runs);
    sigset_t wanted, before;
    sigemptyset(&wanted), sigaddset(&wanted, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &wanted, &before);
    assert_false(sigismember(&before, SIGUSR1));
    // A worker that took this would end the process.
    kill(getpid(), SIGUSR1);
    int taken = 0;
    sigwait(&wanted, &taken);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    assert_int_equal(taken, SIGUSR1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(the_caller_does_the_work_of_threads_that_cannot_start),
        CANVAS_TEST(with_a_job_hook_or_one_thread_rastrum_starts_none),
        CANVAS_TEST(parallel_for_runs_each_job_once),
        CANVAS_TEST(a_context_fills_in_its_defaults),
        CANVAS_TEST(a_thousand_contexts_come_and_go),
        CANVAS_TEST(idle_workers_use_no_processor_time),
        CANVAS_TEST(a_context_works_on_both_sides_of_a_fork),
        CANVAS_TEST(contexts_on_separate_threads_share_meshes_and_textures),
        CANVAS_TEST(a_texture_may_change_while_another_thread_finishes_a_pass_with_it),
        CANVAS_TEST(workers_leave_signals_to_the_host),
    };
    return RUN_ON_WIDEST_ISA(tests);
}
