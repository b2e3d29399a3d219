// What a context holds, and the steps of a pass that its files share.
#ifndef RASTER_CONTEXT_STATE_H
#define RASTER_CONTEXT_STATE_H

#include "pool.h"
#include "round.h"

// Memory that grows when needed, does not keep its contents then, and lasts between passes.
typedef struct rsti_buffer {
    void *data;
    size_t size;
    size_t used; // By the open pass.
} rsti_buffer;

typedef enum rsti_buffer_name {
    RSTI_SCRATCH,
    RSTI_KEPT_PLANES,
    RSTI_SURVEYED_CELLS,
    RSTI_BUFFER_COUNT
} rsti_buffer_name;

enum { RSTI_PIPELINE_HASH_BITS = 6 };

// What a later draw may share with an earlier one.
typedef struct rsti_precedent {
    const rsti_pipeline *pipeline;
    const rst_state *state; // As it was given.
    rst_bytes shared_uniforms;
} rsti_precedent;

// The draws since the pass began or last drew early.
typedef struct rsti_recording {
    rsti_stretch stretch;
    size_t draw_count;
    uint64_t primitive_count;
    rst_isa isa; // The widest that every shader has.
    rsti_loans loans;
    // What later draws may share: a hash table of pipelines, and the latest geometry.
    rsti_precedent precedents[1 << RSTI_PIPELINE_HASH_BITS];
    const rsti_geometry *geometry;
    rst_geometry given_geometry;
} rsti_recording;

typedef struct rsti_pass {
    bool open, valid;
    rsti_attachments attachments;
    size_t draw_number;
    rst_error error; // The first.
    rst_statistics statistics;
} rsti_pass;

struct rst_context {
    rst_context_desc desc;
    rsti_pool pool;
    int32_t workers; // How many jobs can run at once.
    // For tests, between passes: take no shortcut, so as to compare each with the general path.
    bool general_path;
    rsti_watch watch;
    rsti_pass pass;
    rsti_recording recording;
    rst_statistics statistics;

    rsti_arena draw_arena, round_arena;
    rsti_draw *draws;
    rsti_bin_job *jobs;
    size_t draw_capacity, job_capacity;
    rsti_buffer buffers[RSTI_BUFFER_COUNT];
    int32_t small_passes; // In a row, that used little of all this.
};

// NULL without a hook.
static inline rsti_watch *rsti_context_watch(rst_context *context)
{
    return context->desc.progress.report ? &context->watch : NULL;
}

// context_memory.c: NULL when memory runs out.
void *rsti_context_buffer(rst_context *context, rsti_buffer_name name, uint64_t size);

// context_memory.c: after each pass, gives back memory that has long been far too much.
void rsti_context_review_memory(rst_context *context);

// pass.c: keeps the pass's first error, except that running out of memory outranks the others.
void rsti_pass_fail(rst_context *context, const rst_error *error);

// pass.c: releases what an open pass holds, without drawing.
void rsti_pass_close(rst_context *context);

// draw.c: rst_draw, with a say over ids.
void rsti_record(rst_context *context, const rst_draw_desc *desc, bool writes_id);

// draw.c: forgets the recorded draws.
void rsti_recording_reset(rst_context *context);

// render.c: draws what is recorded. Only the `last` call of a pass writes to the target.
// False when memory runs out or the pass is cancelled.
bool rsti_render(rst_context *context, bool last);

#endif
