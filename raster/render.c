// Divides recorded draws into rounds and jobs, and runs the kernels on them.
#include "context_state.h"
#include "forecast.h"

enum {
    SMALLEST_JOB = 512,
    LARGEST_JOB = 32768,
    JOBS_PER_THREAD = 8,
};

// Each worker starts on a range of its own, so that it returns to the same memory every frame,
// and then helps with the others' ranges.
typedef struct range {
    _Alignas(64) atomic_int next;
    int32_t end;
} range;

typedef struct schedule {
    const rsti_round *round;
    rsti_bin_job *jobs; // NULL in the tile phase.
    const rsti_bin_kernel *bin;
    const rsti_tile_kernel *tile;
    uint8_t *scratch;
    size_t scratch_size;
    range *ranges;
    int32_t workers;
} schedule;

static void work(void *data, int32_t worker)
{
    const schedule *plan = data;
    void *scratch = plan->scratch + (size_t)worker * plan->scratch_size;
    rsti_watch *watch = plan->round->watch;
    bool started = false;
    for (int32_t i = 0; i < plan->workers; i++) {
        range *items = &plan->ranges[(worker + i) % plan->workers];
        while (atomic_load_explicit(&items->next, memory_order_relaxed) < items->end) {
            const int32_t item = atomic_fetch_add_explicit(&items->next, 1, memory_order_relaxed);
            if (item >= items->end) break;
            if (rsti_should_stop(watch)) return;
            if (!started) (plan->jobs ? plan->bin->start : plan->tile->start)(scratch, plan->round);
            started = true;
            if (plan->jobs)
                plan->bin->run(scratch, &plan->jobs[item]);
            else
                plan->tile->run(scratch, item);
            if (watch) watch->steps_done++;
        }
    }
}

// Takes the pass from `from` to `to` of its way. False if it is cancelled.
static bool run_phase(rst_context *context, schedule *plan, rsti_bin_job *jobs, int32_t count,
                      float from, float to)
{
    rsti_watch_begin_phase(&context->watch, from, to, count);
    plan->jobs = jobs;
    plan->workers = count < context->workers ? count : context->workers;
    for (int32_t i = 0; i < plan->workers; i++) {
        atomic_init(&plan->ranges[i].next, (int32_t)((int64_t)count * i / plan->workers));
        plan->ranges[i].end = (int32_t)((int64_t)count * (i + 1) / plan->workers);
    }
    rst_parallel_for(context, plan->workers, work, plan);
    return !context->watch.cancelled;
}

static uint64_t memory_estimate(const rsti_draw *draw, rsti_piece piece)
{
    const rsti_geometry *geometry = draw->geometry;
    uint64_t vertices = geometry->vertex_estimate;
    if (piece.primitive_count < geometry->primitive_count)
        vertices = vertices * piece.primitive_count / geometry->primitive_count;
    const uint64_t each =
        vertices * draw->pipeline->vertex_size + 2 * piece.primitive_count * sizeof(rsti_primitive);
    return each * piece.instance_count + draw->pipeline->key.shader.uniform_size;
}

static bool is_like(const rsti_draw *other, const rsti_draw *draw)
{
    return other->geometry == draw->geometry && other->pipeline == draw->pipeline;
}

// Makes up to `most` jobs from the cursor to draw `end`, as far as `room` bytes allow. Returns
// their number, or -1.
static int32_t plan_jobs(rst_context *context, rsti_cursor *cursor, size_t end, int32_t most,
                         uint64_t room)
{
    const rsti_recording *recording = &context->recording;
    const uint64_t total =
        recording->primitive_count + (uint64_t)recording->draw_count * RSTI_PIECE_COST;
    const uint64_t share = total / (uint64_t)(context->workers * JOBS_PER_THREAD);
    const uint64_t job_size = share < SMALLEST_JOB  ? SMALLEST_JOB
                              : share > LARGEST_JOB ? LARGEST_JOB
                                                    : share;

    int32_t count = 0;
    uint64_t memory = 0;
    while (cursor->draw < end && count < most && memory <= room) {
        rsti_bin_job *jobs =
            rst_reserve(&context->desc.allocator, context->jobs, &context->job_capacity,
                        (size_t)count + 1, sizeof *jobs, NULL);
        if (!jobs) return -1;
        context->jobs = jobs;
        rsti_bin_job job = {.start = *cursor};
        for (uint64_t size = 0; size < job_size && cursor->draw < end;) {
            const rsti_draw *draw = &context->draws[cursor->draw];
            const rsti_piece piece = rsti_cursor_advance(cursor, context->draws);
            const uint64_t cost = rsti_piece_cost(piece);
            uint32_t pieces = 1;
            size += cost;
            // This loop is serial, so a run of like draws of one piece each is only counted.
            if (rsti_piece_is_whole(draw->geometry, piece))
                for (; size < job_size && cursor->draw < end &&
                       is_like(&context->draws[cursor->draw], draw);
                     size += cost)
                    cursor->draw++, pieces++;
            job.piece_count += pieces;
            memory += memory_estimate(draw, piece) * pieces;
        }
        jobs[count++] = job;
    }
    return count;
}

static bool chain_bins(rsti_round *round, const rsti_bin_job *jobs, int32_t count)
{
    rsti_bins *first = NULL;
    for (int32_t i = count - 1; i >= 0; i--) {
        if (jobs[i].failed) return false;
        if (!jobs[i].first) continue;
        jobs[i].last->next = first;
        first = jobs[i].first;
    }
    round->bins = first;
    return true;
}

static bool link_rounds(rst_context *context, rsti_round *round, bool last)
{
    const rsti_attachments *attachments = round->attachments;
    const rst_pass_info pass = attachments->pass;
    round->resumes = context->pass.statistics.rounds++ > 0;
    round->suspends = !last;
    if (!round->resumes && last) return true;
    const uint64_t words = (uint64_t)pass.width * (uint64_t)pass.height *
                           (uint64_t)(pass.samples * attachments->plane_count);
    round->kept = rsti_context_buffer(context, RSTI_KEPT_PLANES, words * sizeof *round->kept);
    return round->kept != NULL;
}

// The widest instruction set that the draws and the store shader all have.
static rst_isa common_isa(const rst_context *context)
{
    const rst_store_shader *shader = context->pass.attachments.store_shader;
    rst_isa isa = context->recording.isa;
    while (shader && !shader->code[isa - RST_ISA_BASELINE])
        isa--;
    return isa;
}

static bool prepare(rst_context *context, rsti_round *round, schedule *plan)
{
    const rst_pass_info pass = context->pass.attachments.pass;
    const int32_t columns = (pass.width + RSTI_TILE_SIZE - 1) / RSTI_TILE_SIZE;
    *round =
        (rsti_round){.attachments = &context->pass.attachments,
                     .tile_columns = columns,
                     .tile_count = columns * ((pass.height + RSTI_TILE_SIZE - 1) / RSTI_TILE_SIZE),
                     .isa = common_isa(context),
                     .draws = context->draws,
                     .arena = &context->round_arena,
                     .watch = rsti_context_watch(context)};

    *plan = (schedule){.round = round,
                       .bin = rsti_bin_kernels[round->isa - RST_ISA_BASELINE],
                       .tile = rsti_tile_kernels[round->isa - RST_ISA_BASELINE]};
    // The phases take turns, so they share their scratch.
    const size_t for_tiles =
        plan->tile->scratch_size + (size_t)round->attachments->plane_count * plan->tile->plane_size;
    const size_t larger = plan->bin->scratch_size > for_tiles ? plan->bin->scratch_size : for_tiles;
    plan->scratch_size = (larger + 63) & ~(size_t)63;
    const size_t threads = (size_t)context->workers;
    plan->ranges =
        rsti_context_buffer(context, RSTI_SCRATCH, threads * (sizeof(range) + plan->scratch_size));
    if (!plan->ranges) return false;
    plan->scratch = (uint8_t *)(plan->ranges + threads);
    return true;
}

// The share of the recorded draws that lies before the cursor.
static float share_before(const rst_context *context, rsti_cursor cursor)
{
    const size_t count = context->recording.draw_count;
    if (cursor.draw == count) return 1;
    const rsti_geometry *geometry = context->draws[cursor.draw].geometry;
    const double instances = cursor.instance + (double)cursor.primitive / geometry->primitive_count;
    return (float)(((double)cursor.draw + instances / geometry->instance_count) / (double)count);
}

// Finds the run of draws that yield with the most primitives that a survey might hide, and returns
// their number.
static uint64_t choose_surveyed(const rst_context *context, rsti_survey *survey)
{
    const rsti_draw *first = context->draws, *end = first + context->recording.draw_count;
    uint64_t most = 0, count = 0;
    for (const rsti_draw *draw = first; draw < end; draw++) {
        if (!draw->pipeline->yields) {
            first = draw + 1, count = 0;
            continue;
        }
        if (draw->pipeline->hideable && rsti_draw_is_foreseeable(draw))
            count += (uint64_t)draw->geometry->primitive_count * draw->geometry->instance_count;
        if (count >= most) most = count, survey->first = first, survey->end = draw + 1;
    }
    return most;
}

// Where there are many small primitives and a few large ones, draws the depth of the large ones
// ahead, so that pieces behind them are never shaded. Without memory for that, all are.
static void run_survey(rst_context *context, rsti_round *round, schedule *plan, rsti_survey *survey)
{
    // It then takes about a tenth as long as the primitives would, at worst.
    enum { SAMPLES_FOR_EACH_PRIMITIVE = 4, HIDEABLE_FOR_EACH_OCCLUDER = 16 };
    const rst_pass_info pass = round->attachments->pass;
    const uint64_t enough = (uint64_t)round->tile_count * RSTI_TILE_SIZE * RSTI_TILE_SIZE *
                            (uint64_t)pass.samples / SAMPLES_FOR_EACH_PRIMITIVE;
    if (context->recording.primitive_count < enough || choose_surveyed(context, survey) < enough)
        return;
    rsti_cursor cursor = {(size_t)(survey->first - context->draws), 0, 0};
    const int32_t planned =
        plan_jobs(context, &cursor, (size_t)(survey->end - context->draws), INT32_MAX, UINT64_MAX);
    rsti_bin_job *jobs = context->jobs;
    round->arena->limit = context->desc.pass_memory;
    round->purpose = RSTI_TO_SCOUT;
    if (planned < 0 || !run_phase(context, plan, jobs, planned, 0, 0)) return;

    uint64_t occluder_cost = 0, hideable_cost = 0;
    int32_t count = 0;
    for (int32_t i = 0; i < planned; i++) {
        occluder_cost += jobs[i].occluder_cost, hideable_cost += jobs[i].hideable_cost;
        if (jobs[i].occluder_cost) jobs[count++] = jobs[i];
    }
    if (!count || hideable_cost < enough ||
        hideable_cost < occluder_cost * HIDEABLE_FOR_EACH_OCCLUDER)
        return;

    const size_t across = RSTI_TILE_SIZE / RSTI_CELL_SIZE;
    survey->stride = (size_t)round->tile_columns * across;
    survey->farthest = rsti_context_buffer(
        context, RSTI_SURVEYED_CELLS, (size_t)round->tile_count * across * across * sizeof(float));
    round->purpose = RSTI_TO_SURVEY;
    round->survey = survey;
    if (!survey->farthest || !run_phase(context, plan, jobs, count, 0, 0) ||
        !chain_bins(round, jobs, count) || !run_phase(context, plan, NULL, round->tile_count, 0, 0))
        round->survey = NULL;
}

bool rsti_render(rst_context *context, bool last)
{
    rsti_round round;
    schedule plan;
    if (!prepare(context, &round, &plan)) return false;
    rsti_survey survey = {context->draws, context->draws};
    run_survey(context, &round, &plan, &survey);
    round.purpose = RSTI_TO_DRAW;
    rsti_arena_reset(round.arena);

    // The estimates count every piece, and a survey mostly hides the greater part of them.
    const uint64_t room = round.survey ? context->desc.pass_memory : context->desc.pass_memory / 2;
    rsti_cursor cursor = {0, 0, 0};
    int32_t most_jobs = INT32_MAX;
    for (bool finished = false; !finished;) {
        rsti_cursor next = cursor;
        const int32_t job_count =
            plan_jobs(context, &next, context->recording.draw_count, most_jobs, room);
        if (job_count < 0) return false;
        round.arena->limit = job_count > 1 ? context->desc.pass_memory : SIZE_MAX;
        // Tiles mostly take the larger part of a round.
        const float from = share_before(context, cursor), to = share_before(context, next);
        const float middle = from + (to - from) / 8;
        const bool binned = run_phase(context, &plan, context->jobs, job_count, from, middle) &&
                            chain_bins(&round, context->jobs, job_count);
        finished = binned && next.draw == context->recording.draw_count;
        const bool ready = binned && link_rounds(context, &round, last && finished) &&
                           run_phase(context, &plan, NULL, round.tile_count, middle, to);
        rsti_arena_reset(round.arena);
        // Clipping, and primitives that reach many tiles, can take far more than the estimate.
        if (!binned && job_count > 1 && !context->watch.cancelled)
            most_jobs = job_count / 2;
        else if (ready)
            cursor = next;
        else
            return false;
    }
    return true;
}
