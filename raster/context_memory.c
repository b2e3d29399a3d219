// The memory that a context keeps from pass to pass, and when it gives that back.
#include "context_state.h"

enum {
    // Passes in a row that must find the memory far too much. A frame of many passes, of which one
    // is large, then keeps what that one needs.
    PATIENCE = 64,
    // More than an arena's smallest slab and spare room, twice over: less is never given back.
    SLACK = 12 << 20,
};

static size_t kept_size(const rst_context *context)
{
    size_t size = context->draw_arena.capacity + context->round_arena.capacity +
                  context->draw_capacity * sizeof *context->draws +
                  context->job_capacity * sizeof *context->jobs;
    for (int i = 0; i < RSTI_BUFFER_COUNT; i++)
        size += context->buffers[i].size;
    return size;
}

rst_statistics rst_context_statistics(const rst_context *context)
{
    rst_statistics statistics = context->statistics;
    statistics.memory = kept_size(context);
    return statistics;
}

void *rsti_context_buffer(rst_context *context, rsti_buffer_name name, uint64_t size)
{
    rsti_buffer *buffer = &context->buffers[name];
    if (size > buffer->size) {
        rst_free(&context->desc.allocator, buffer->data);
        *buffer = (rsti_buffer){0};
        if (size > PTRDIFF_MAX) return NULL;
        buffer->data = rst_allocate(&context->desc.allocator, (size_t)size, 1, NULL);
        if (!buffer->data) return NULL;
        buffer->size = (size_t)size;
    }
    buffer->used = (size_t)size;
    return buffer->data;
}

void rst_context_trim(rst_context *context)
{
    if (!context || context->pass.open) return;
    const rst_allocator *allocator = &context->desc.allocator;
    rsti_arena_trim(&context->draw_arena);
    rsti_arena_trim(&context->round_arena);
    for (int i = 0; i < RSTI_BUFFER_COUNT; i++) {
        rst_free(allocator, context->buffers[i].data);
        context->buffers[i] = (rsti_buffer){0};
    }
    rst_free(allocator, context->draws);
    rst_free(allocator, context->jobs);
    context->draws = NULL;
    context->jobs = NULL;
    context->draw_capacity = context->job_capacity = 0;
    context->small_passes = 0;
}

void rsti_context_review_memory(rst_context *context)
{
    size_t used = context->draw_arena.peak + context->round_arena.peak;
    context->draw_arena.peak = context->round_arena.peak = 0;
    for (int i = 0; i < RSTI_BUFFER_COUNT; i++) {
        used += context->buffers[i].used;
        context->buffers[i].used = 0;
    }
    // Growth and spare room make what is kept up to about three times what is used.
    const bool is_small = kept_size(context) > 4 * (uint64_t)used + SLACK;
    context->small_passes = is_small ? context->small_passes + 1 : 0;
    if (context->small_passes == PATIENCE) rst_context_trim(context);
}
