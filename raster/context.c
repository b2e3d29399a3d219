#include "context_state.h"
#include "cores.h"

static bool fill_defaults(rst_context_desc *desc, rst_error *error)
{
    if (desc->threads < 0 || desc->threads > RST_MAX_THREADS)
        return rst_fail(error, RST_ERROR_ARGUMENT, "threads %d is outside 0 to %d", desc->threads,
                        RST_MAX_THREADS);
    if ((uint32_t)desc->isa > RST_ISA_AVX512)
        return rst_fail(error, RST_ERROR_ARGUMENT, "isa has unknown value %d", (int)desc->isa);
    if (!desc->allocator.allocate != !desc->allocator.free)
        return rst_fail(error, RST_ERROR_ARGUMENT, "allocator needs both allocate and free");

    const rst_isa widest = rst_isa_widest();
    if (desc->isa > widest)
        return rst_fail(error, RST_ERROR_UNSUPPORTED, "this processor lacks the instruction set %s",
                        rst_isa_name(desc->isa));
    if (desc->isa == RST_ISA_WIDEST) desc->isa = widest;
    if (desc->threads == 0) desc->threads = rst_available_cores();
    if (desc->pass_memory == 0) desc->pass_memory = (size_t)512 << 20;
    return true;
}

rst_context *rst_context_create(const rst_context_desc *desc, rst_error *error)
{
    rst_context_desc filled = desc ? *desc : (rst_context_desc){0};
    if (!fill_defaults(&filled, error)) return NULL;
    rst_context *context = rst_allocate(&filled.allocator, 1, sizeof *context, error);
    if (!context) return NULL;
    *context = (rst_context){.desc = filled};
    // More threads than cores would only take turns, each with cold caches.
    const int32_t cores = filled.jobs.parallel_for ? filled.threads : rsti_runnable_cores();
    context->workers = filled.threads < cores ? filled.threads : cores;
    rsti_pool_init(&context->pool, context->workers);
    rsti_watch_init(&context->watch, &context->desc.progress);
    rsti_arena_init(&context->draw_arena, &context->desc.allocator);
    rsti_arena_init(&context->round_arena, &context->desc.allocator);
    return context;
}

void rst_context_destroy(rst_context *context)
{
    if (!context) return;
    rsti_pass_close(context);
    rsti_pool_destroy(&context->pool);
    rsti_watch_destroy(&context->watch);
    rst_context_trim(context);
    rsti_arena_destroy(&context->draw_arena);
    rsti_arena_destroy(&context->round_arena);
    const rst_allocator allocator = context->desc.allocator;
    rst_free(&allocator, context);
}

const rst_context_desc *rst_context_describe(const rst_context *context)
{
    return &context->desc;
}

typedef struct guarded_job {
    rst_job *job;
    void *data;
} guarded_job;

static void run_in_default_mode(void *data, int32_t index)
{
    const guarded_job *guarded = data;
    const rst_float_mode mode = rst_float_mode_enter();
    guarded->job(guarded->data, index);
    rst_float_mode_leave(mode);
}

void rst_parallel_for(rst_context *context, int32_t count, rst_job *job, void *data)
{
    guarded_job guarded = {job, data};
    if (!context || count <= 1) {
        for (int32_t i = 0; i < count; i++)
            run_in_default_mode(&guarded, i);
    } else if (context->desc.jobs.parallel_for) {
        context->desc.jobs.parallel_for(context->desc.jobs.user, count, run_in_default_mode,
                                        &guarded);
    } else {
        rsti_pool_run(&context->pool, count, run_in_default_mode, &guarded);
    }
}
