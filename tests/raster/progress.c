// The hook that hears of progress and can cancel.
#include "fixture.h"

#include <math.h>
#include <stdatomic.h>

typedef struct listener {
    int calls, cancel_at; ///< Calls count from 1, so zero cancels none.
    atomic_int inside;
    bool overlapped, went_back;
    float done;
    char activity[32];
} listener;

static bool listen(void *user, const char *activity, float done)
{
    listener *l = user;
    if (l->inside++) l->overlapped = true;
    if (done < l->done) l->went_back = true;
    l->done = done;
    strncpy(l->activity, activity, sizeof l->activity - 1);
    const bool go_on = ++l->calls != l->cancel_at;
    l->inside--;
    return go_on;
}

static void attach(canvas *c, listener *l)
{
    rst_context_set_progress(c->context, (rst_progress){listen, l});
}

static void draw_layers(canvas *c, uint32_t layers)
{
    vertex quad[6];
    make_quad(c, whole(c), 0.5, ONE_LEVEL, quad);
    const drawing d = {.vertices = quad, .count = 6, .state = summing};
    rst_shader shader;
    rst_draw_desc desc = describe(&d, &shader);
    desc.geometry.instance_count = layers;
    rst_draw(c->context, &desc);
}

static void assert_cancelled_and_usable(canvas *c)
{
    rst_error error;
    assert_false(rst_end(c->context, &error));
    assert_int_equal(error.code, RST_ERROR_CANCELLED);
    assert_string_equal(error.message, "cancelled while drawing");
    begin(c, (rst_pass_desc){0});
    draw_layers(c, 3);
    end(c);
    assert_every_pixel(c, ((rst_color){3, 3, 3, 3}));
}

// Left alone, this draw would take a minute.
static void a_huge_draw_in_one_tile_stops_at_any_report(void **state)
{
    canvas *c = *state;
    for (int cancel_at = 1; cancel_at < 40; cancel_at *= 3) {
        listener l = {.cancel_at = cancel_at};
        attach(c, &l);
        begin(c, (rst_pass_desc){0});
        draw_layers(c, 16000000);
        assert_cancelled_and_usable(c);
        assert_string_equal(l.activity, "drawing");
    }
}

static void reports_rise_one_at_a_time_and_change_no_pixel(void **state)
{
    (void)state;
    listener l = {0};
    canvas *c = canvas_create(
        &(rst_context_desc){.threads = 4, .pass_memory = 1 << 20, .progress = {listen, &l}}, 256,
        256);
    begin(c, (rst_pass_desc){0});
    draw_layers(c, 10000);
    end(c);
    assert_every_pixel(c, WHITE);
    assert_true(rst_context_statistics(c->context).rounds > 1);
    assert_true(l.calls > 1 && l.done > 0 && l.done <= 1);
    assert_false(l.overlapped || l.went_back);
    canvas_destroy(c);
}

static void a_cancelled_pass_records_and_asks_no_more(void **state)
{
    canvas *c = *state;
    listener l = {.cancel_at = 1};
    attach(c, &l);
    begin(c, (rst_pass_desc){0});
    for (int i = 0; i < 2000; i++)
        draw_layers(c, 1);
    rst_reject_draw(c->context, RST_ERROR_MEMORY, "a later failure");
    assert_false(rst_report_progress(c->context, "sorting", 0, NULL));
    assert_false(rst_end(c->context, NULL));
    assert_int_equal(l.calls, 1);
    assert_true(rst_context_statistics(c->context).draws < 1000);
}

static void a_report_that_is_refused_cancels_the_open_pass(void **state)
{
    canvas *c = *state;
    listener l = {.cancel_at = 1};
    attach(c, &l);
    begin(c, (rst_pass_desc){0});
    assert_false(rst_report_progress(c->context, "sorting", 0, NULL));
    assert_cancelled_and_usable(c);
}

static void other_work_reports_through_the_context(void **state)
{
    canvas *c = *state;
    assert_true(rst_report_progress(NULL, "reading", 0, NULL));
    assert_true(rst_report_progress(c->context, "reading", 0, NULL));
    listener l = {.cancel_at = 2};
    attach(c, &l);
    assert_true(rst_report_progress(c->context, "reading", 0.25f, NULL));
    assert_near(l.done, 0.25, 0);
    rst_error error;
    assert_false(rst_report_progress(c->context, "reading", 7, &error));
    assert_near(l.done, 1, 0);
    assert_int_equal(error.code, RST_ERROR_CANCELLED);
    assert_string_equal(error.message, "cancelled while reading");
    assert_true(rst_report_progress(c->context, "reading", NAN, NULL));
    assert_near(l.done, 0, 0);
}

static void report_often(void *context, int32_t index)
{
    (void)index;
    for (int i = 0; i < 5000; i++)
        rst_report_progress(context, "reading", 0, NULL);
}

static void jobs_take_turns_in_the_hook(void **state)
{
    canvas *c = *state;
    listener l = {0};
    attach(c, &l);
    rst_parallel_for(c->context, 8, report_often, c->context);
    assert_int_equal(l.calls, 8 * 5000);
    assert_false(l.overlapped);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(a_huge_draw_in_one_tile_stops_at_any_report),
        CANVAS_TEST(reports_rise_one_at_a_time_and_change_no_pixel),
        CANVAS_TEST(a_cancelled_pass_records_and_asks_no_more),
        CANVAS_TEST(a_report_that_is_refused_cancels_the_open_pass),
        CANVAS_TEST(other_work_reports_through_the_context),
        CANVAS_TEST(jobs_take_turns_in_the_hook),
    };
    return RUN_ON_WIDEST_ISA(tests);
}
