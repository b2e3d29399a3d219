// Recording draws.
#include "context_state.h"
#include "mesh_data.h"

#include <stdarg.h>
#include <stdio.h>

static bool out_of_memory(rst_error *error)
{
    return rst_fail(error, RST_ERROR_MEMORY, "out of memory");
}

static inline void *take(rst_context *context, size_t size, rst_error *error)
{
    void *memory = rsti_arena_take(&context->draw_arena, &context->recording.stretch, size);
    if (!memory) out_of_memory(error);
    return memory;
}

void rsti_recording_reset(rst_context *context)
{
    rsti_loans_release(&context->recording.loans);
    context->recording = (rsti_recording){.isa = context->desc.isa};
    rsti_arena_reset(&context->draw_arena);
}

// Padding may make equal descriptions look different, which only costs a second record of them.
static bool same_bytes(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

static bool is_mesh_alone(const rst_geometry *given)
{
    return given->mesh && !given->vertices.data && !given->indices.data && !given->indices16.data &&
           !given->instance_layout && !given->instances.data && !given->array_count;
}

// The latest geometry has borrowed its mesh's data, so that has neither changed nor been freed. It
// is compared by fields: the caller has only just stored them, and wider loads would stall.
static inline bool is_latest_geometry(const rsti_recording *recording, const rst_geometry *given)
{
    const rst_geometry *latest = &recording->given_geometry;
    return recording->geometry && is_mesh_alone(given) &&
           given->mesh->data == recording->geometry->mesh_data &&
           given->primitive == latest->primitive && given->first == latest->first &&
           given->count == latest->count && given->base_vertex == latest->base_vertex &&
           given->instance_count == latest->instance_count;
}

static const rsti_geometry *record_geometry(rst_context *context, const rst_draw_desc *desc,
                                            rst_error *error)
{
    rsti_recording *recording = &context->recording;
    const rst_geometry *given = &desc->geometry;
    const bool last_leads = desc->shader->flat_from_last && desc->shader->flat_varyings;
    if (is_latest_geometry(recording, given) && recording->geometry->last_leads == last_leads)
        return recording->geometry;

    rsti_geometry *geometry = take(context, sizeof *geometry, error);
    if (!geometry ||
        !rsti_geometry_record(geometry, given, desc->bones_per_vertex > 0, &recording->loans,
                              &context->draw_arena, &recording->stretch, error))
        return NULL;
    geometry->last_leads = last_leads;
    if (is_mesh_alone(given)) {
        recording->geometry = geometry;
        recording->given_geometry = *given;
    }
    return geometry;
}

static const rst_state *state_or_default(const rst_state *state)
{
    static const rst_state defaults;
    return state ? state : &defaults;
}

// Chooses as XNA does where the effect has not, so that only `more_targets` are left _AUTO.
static void settle(rst_state *state)
{
    if (state->blend == RST_BLEND_AUTO) state->blend = RST_BLEND_OPAQUE;
    if (state->depth == RST_DEPTH_AUTO) state->depth = RST_DEPTH_DEFAULT;
    if (state->cull == RST_CULL_AUTO) state->cull = RST_CULL_COUNTER_CLOCKWISE;
}

static bool same_state(const rst_state *given, const rst_state *state)
{
    return same_bytes(given, state_or_default(state), sizeof *state);
}

static bool same_textures(const rsti_pipeline *pipeline, const rst_texture_slot *slots,
                          uint32_t count)
{
    if (count != pipeline->key.texture_count) return false;
    for (uint32_t i = 0; i < count; i++) {
        const struct rst_bound_texture *bound = pipeline->textures[i];
        if (!slots[i].texture != !bound) return false;
        if (bound && (slots[i].texture->texels != bound->texels ||
                      !same_bytes(&slots[i].sampler, &bound->sampler, sizeof bound->sampler)))
            return false;
    }
    return true;
}

static const char *name_of(const rst_shader *shader)
{
    return shader->name ? shader->name : "the shader";
}

static bool bind_textures(rst_context *context, rsti_pipeline *pipeline, const rst_draw_desc *desc,
                          rst_error *error)
{
    for (uint32_t i = 0; i < desc->texture_count || (uint64_t)desc->shader->textures >> i; i++) {
        const rst_texture_slot *slot =
            i < desc->texture_count && desc->textures[i].texture ? &desc->textures[i] : NULL;
        if (!slot && desc->shader->textures >> i & 1)
            return rst_fail(error, RST_ERROR_ARGUMENT, "%s: the texture in slot %u is missing",
                            name_of(desc->shader), i);
        if (!slot) continue;
        struct rst_bound_texture *bound = take(context, sizeof *bound, error);
        if (!bound) return false;
        if (!rsti_texture_bind(bound, slot, error))
            return rst_fail(error, error->code, "textures[%u].%s", i, error->message);
        if (!rsti_loans_add(&context->recording.loans, &bound->texels->contents,
                            &context->draw_arena, &context->recording.stretch))
            return out_of_memory(error);
        bound->general_path = pipeline->general_path;
        pipeline->textures[i] = bound;
    }
    return true;
}

static inline bool is_precedent(const rsti_precedent *precedent, const rst_draw_desc *desc,
                                uint32_t corner_count, bool writes_id)
{
    const rsti_pipeline *latest = precedent->pipeline;
    return latest && latest->key.corner_count == corner_count &&
           latest->key.writes_id == writes_id &&
           same_textures(latest, desc->textures, desc->texture_count) &&
           same_state(precedent->state, desc->state) &&
           same_bytes(&latest->key.shader, desc->shader, sizeof *desc->shader);
}

// Draws that take turns mostly differ in these. The hash depends on addresses, which vary from run
// to run, but a miss only records a pipeline twice and changes no pixel. Among a mere eight
// textures two often share a place, so each has room for two. A miss empties the first.
static rsti_precedent *precedent_for(rsti_recording *recording, const rst_draw_desc *desc,
                                     uint32_t corner_count, bool writes_id)
{
    const rst_state *state = state_or_default(desc->state);
    const uint64_t key = (uintptr_t)desc->shader->code[0] + desc->shader->varying_count +
                         (desc->texture_count ? (uintptr_t)desc->textures[0].texture : 0) +
                         (uintptr_t)(state->blend << 8 | state->cull << 12);
    const uint64_t place = key * 0x9E3779B97F4A7C15u >> (64 - RSTI_PIPELINE_HASH_BITS);
    rsti_precedent *first = &recording->precedents[place],
                   *second = &recording->precedents[place ^ 1];
    if (is_precedent(first, desc, corner_count, writes_id)) return first;
    if (is_precedent(second, desc, corner_count, writes_id)) return second;
    if (first->pipeline) *second = *first;
    first->pipeline = NULL;
    return first;
}

static bool check_shared_sizes(const rst_shader *shader, rst_error *error)
{
    if (shader->shared_size > RST_MAX_UNIFORM_SIZE)
        return rst_fail(error, RST_ERROR_LIMIT, "shader.shared_size exceeds the limit of %d bytes",
                        RST_MAX_UNIFORM_SIZE);
    if (!shader->shared_size && (shader->prepare_shared || shader->pixel_reads_only_shared))
        return rst_fail(error, RST_ERROR_ARGUMENT, "shader.shared_size is missing");
    if (!shader->prepare_shared && shader->shared_size > shader->uniform_size)
        return rst_fail(error, RST_ERROR_ARGUMENT, "shader.shared_size exceeds uniform_size");
    if (!shader->prepare && rsti_parameter_size(shader) > shader->uniform_size)
        return rst_fail(error, RST_ERROR_ARGUMENT, "shader.parameter_size exceeds uniform_size");
    return true;
}

static const rsti_pipeline *record_pipeline(rst_context *context, rsti_precedent *precedent,
                                            const rst_draw_desc *desc, uint32_t corner_count,
                                            bool writes_id, rst_error *error)
{
    if (precedent->pipeline) return precedent->pipeline;
    rsti_pipeline *pipeline = take(context, sizeof *pipeline, error);
    rst_state *given = take(context, sizeof *given, error);
    if (!pipeline || !given) return NULL;
    *pipeline = (rsti_pipeline){.key = {.corner_count = corner_count,
                                        .texture_count = desc->texture_count,
                                        .writes_id = writes_id},
                                .general_path = context->general_path};
    memcpy(&pipeline->key.shader, desc->shader, sizeof *desc->shader);
    memcpy(given, state_or_default(desc->state), sizeof *given);
    pipeline->key.state = *state_or_default(desc->state);
    settle(&pipeline->key.state);
    const rst_float_mode mode = rst_float_mode_enter();
    const bool built = rsti_pipeline_build(pipeline, &context->pass.attachments, error) &&
                       check_shared_sizes(desc->shader, error) &&
                       bind_textures(context, pipeline, desc, error);
    rst_float_mode_leave(mode);
    if (!built) return NULL;
    precedent->pipeline = pipeline;
    precedent->state = given;
    return pipeline;
}

static bool check_desc(const rst_draw_desc *desc, rst_error *error)
{
    if (!desc) return rst_fail(error, RST_ERROR_ARGUMENT, "the description is NULL");
    if (!desc->shader) return rst_fail(error, RST_ERROR_ARGUMENT, "shader is NULL");
    if (desc->texture_count > RST_MAX_TEXTURES)
        return rst_fail(error, RST_ERROR_LIMIT, "texture_count %u exceeds the limit of %d",
                        desc->texture_count, RST_MAX_TEXTURES);
    if (desc->texture_count && !desc->textures)
        return rst_fail(error, RST_ERROR_ARGUMENT, "textures is NULL but texture_count is %u",
                        desc->texture_count);
    if (desc->bones_per_vertex > 4)
        return rst_fail(error, RST_ERROR_ARGUMENT, "bones_per_vertex %u exceeds 4",
                        desc->bones_per_vertex);
    return true;
}

static inline bool check_bytes(rst_bytes bytes, const char *name, size_t expected, rst_error *error)
{
    return (bytes.size == expected && (bytes.data || !expected)) ||
           rst_fail(error, RST_ERROR_ARGUMENT, "%s has %zu bytes, but the shader takes %zu", name,
                    bytes.data ? bytes.size : 0, expected);
}

static bool check_inputs(const rst_draw_desc *desc, const rsti_geometry *geometry, rst_error *error)
{
    const rst_shader *shader = desc->shader;
    // A shader without uniforms also takes an empty struct, which has one byte.
    const size_t size = rsti_parameter_size(shader);
    if (!check_bytes(desc->uniforms, "uniforms", size ? size : desc->uniforms.size == 1, error) ||
        !check_bytes(desc->shared_uniforms, "shared_uniforms", shader->shared_size, error))
        return false;
    const uint32_t missing = shader->attributes & ~geometry->semantics;
    if (missing)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: layout lacks the attribute %s",
                        name_of(shader), rsti_semantic_name((rst_semantic)__builtin_ctz(missing)));
    const rst_vec4 highest = geometry->highest_bones;
    const float bones[4] = {highest.x, highest.y, highest.z, highest.w};
    for (uint32_t i = 0; i < desc->bones_per_vertex; i++) {
        if ((double)bones[i] < desc->bone_count) continue;
        if (bones[i] > 0x1p24f)
            return rst_fail(error, RST_ERROR_ARGUMENT,
                            "a bone index is negative or far beyond bone_count %u",
                            desc->bone_count);
        return rst_fail(error, RST_ERROR_ARGUMENT, "bone index %d exceeds bone_count %u",
                        (int)bones[i], desc->bone_count);
    }
    return true;
}

static const void *copy_bytes(rst_context *context, rst_bytes bytes, rst_error *error)
{
    void *copy = take(context, bytes.size, error);
    return copy && bytes.size ? memcpy(copy, bytes.data, bytes.size) : copy;
}

static bool record_uniforms(rst_context *context, rsti_precedent *precedent,
                            const rst_draw_desc *desc, rsti_draw *draw, rst_error *error)
{
    const rst_bytes given = desc->shared_uniforms;
    rst_bytes *latest = &precedent->shared_uniforms;
    if (given.size &&
        (given.size != latest->size || !same_bytes(given.data, latest->data, given.size))) {
        const void *copy = copy_bytes(context, given, error);
        if (!copy) return false;
        *latest = (rst_bytes){copy, given.size};
    }
    draw->shared = given.size ? latest->data : NULL;
    draw->parameters = copy_bytes(context, desc->uniforms, error);
    return draw->parameters != NULL;
}

static bool append(rst_context *context, const rsti_draw *draw, rst_error *error)
{
    rsti_recording *recording = &context->recording;
    const uint64_t primitives =
        (uint64_t)draw->geometry->primitive_count * draw->geometry->instance_count;
    if (primitives && draw->pipeline->bounds.left <= draw->pipeline->bounds.right) {
        if (recording->draw_count == context->draw_capacity) {
            rsti_draw *draws =
                rst_reserve(&context->desc.allocator, context->draws, &context->draw_capacity,
                            recording->draw_count + 1, sizeof *draws, error);
            if (!draws) return false;
            context->draws = draws;
        }
        context->draws[recording->draw_count++] = *draw;
        recording->primitive_count += primitives;
        if (draw->pipeline->isa < recording->isa) recording->isa = draw->pipeline->isa;
    }
    context->pass.statistics.draws++;
    context->pass.statistics.primitives += primitives;
    context->pass.draw_number++;
    return true;
}

// Half of the pass's memory is for what is recorded, and half for a round.
static bool is_full(rst_context *context)
{
    const size_t most = context->desc.pass_memory / 2;
    // Abandoned copies pile up only as the draws borrow new ones. Counting whenever those add
    // up to an eighth of the limit misses little, and stays rare where nothing is abandoned.
    rsti_loans *loans = &context->recording.loans;
    if (loans->added_size > most / 8) rsti_loans_count(loans);
    return context->draw_arena.used + context->recording.draw_count * sizeof(rsti_draw) +
               loans->abandoned_size >
           most;
}

static bool is_time_to_poll(rst_context *context)
{
    enum { DRAWS_BETWEEN_POLLS = 64 };
    return rsti_context_watch(context) && context->pass.draw_number % DRAWS_BETWEEN_POLLS == 0;
}

static bool record(rst_context *context, const rst_draw_desc *desc, bool writes_id,
                   rst_error *error)
{
    rsti_recording *recording = &context->recording;
    if (is_full(context)) {
        context->pass.valid = !recording->draw_count || rsti_render(context, false);
        rsti_recording_reset(context);
        if (!context->pass.valid) return out_of_memory(error);
    }
    if (!check_desc(desc, error)) return false;
    rsti_draw draw = {.geometry = record_geometry(context, desc, error)};
    if (!draw.geometry) return false;
    rsti_precedent *precedent =
        precedent_for(recording, desc, draw.geometry->corner_count, writes_id);
    draw.pipeline =
        record_pipeline(context, precedent, desc, draw.geometry->corner_count, writes_id, error);
    return draw.pipeline && check_inputs(desc, draw.geometry, error) &&
           record_uniforms(context, precedent, desc, &draw, error) && append(context, &draw, error);
}

void rsti_record(rst_context *context, const rst_draw_desc *desc, bool writes_id)
{
    if (!context || !context->pass.valid) return;
    if (is_time_to_poll(context) && !rsti_watch_poll(&context->watch)) {
        context->pass.valid = false;
        return;
    }
    rst_error error;
    if (!record(context, desc, writes_id, &error))
        rst_reject_draw(context, error.code, "%s", error.message);
}

void rst_draw(rst_context *context, const rst_draw_desc *desc)
{
    rsti_record(context, desc, true);
}

void rst_reject_draw(rst_context *context, rst_error_code code, const char *format, ...)
{
    if (!context || !context->pass.open) return;
    rst_error error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    rst_fail(&error, code == RST_OK ? RST_ERROR_ARGUMENT : code, "draw %zu: %s",
             context->pass.draw_number++, error.message);
    rsti_pass_fail(context, &error);
}
