#include "context_state.h"

// Kernels poll as often as every microsecond, and a hook may well make a system call.
enum { NANOSECONDS_BETWEEN_REPORTS = 5000000 };

void rsti_watch_init(rsti_watch *watch, const rst_progress *hook)
{
    *watch = (rsti_watch){.hook = hook, .lock = RSTI_LOCK_INIT};
}

void rsti_watch_destroy(rsti_watch *watch)
{
    rsti_lock_destroy(&watch->lock);
}

void rsti_watch_begin_pass(rsti_watch *watch)
{
    watch->cancelled = false;
    watch->due = 0;
    watch->done = 0;
    rsti_watch_begin_phase(watch, 0, 0, 0);
}

void rsti_watch_begin_phase(rsti_watch *watch, float from, float to, int32_t steps)
{
    watch->from = from;
    watch->to = to;
    watch->steps = steps;
    watch->steps_done = 0;
}

bool rsti_watch_poll(rsti_watch *watch)
{
    if (watch->cancelled) return false;
    if (rsti_nanoseconds() < watch->due || !rsti_lock_try(&watch->lock)) return true;
    const float share = watch->steps ? (float)watch->steps_done / (float)watch->steps : 0;
    const float done = watch->from + (watch->to - watch->from) * share;
    // A round that runs out of memory starts again.
    if (done > watch->done) watch->done = done;
    if (!watch->cancelled && !watch->hook->report(watch->hook->user, "drawing", watch->done))
        watch->cancelled = true;
    watch->due = rsti_nanoseconds() + NANOSECONDS_BETWEEN_REPORTS;
    rsti_lock_release(&watch->lock);
    return !watch->cancelled;
}

bool rsti_fail_cancelled(rst_error *error, const char *activity)
{
    return rst_fail(error, RST_ERROR_CANCELLED, "cancelled while %s", activity);
}

void rst_context_set_progress(rst_context *context, rst_progress progress)
{
    if (context) context->desc.progress = progress;
}

bool rst_report_progress(rst_context *context, const char *activity, float done, rst_error *error)
{
    if (!context || !context->desc.progress.report) return true;
    rsti_watch *watch = &context->watch;
    if (!activity) activity = "working";
    done = done > 1 ? 1 : done > 0 ? done : 0;
    rsti_lock_take(&watch->lock);
    const bool go_on = !(context->pass.open && watch->cancelled) &&
                       watch->hook->report(watch->hook->user, activity, done);
    if (!go_on) watch->cancelled = true;
    rsti_lock_release(&watch->lock);
    return go_on || rsti_fail_cancelled(error, activity);
}
