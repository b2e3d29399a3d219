// Recording draws.
#include "attribute.h"
#include "context_state.h"

#include <stdarg.h>
#include <stdio.h>

static bool out_of_memory(rst_error *error)
{
    return rst_fail(error, RST_ERROR_MEMORY, "out of memory");
}

static void *take(rst_context *context, size_t size, rst_error *error)
{
    void *memory = rsti_arena_take(&context->draw_arena, &context->recording.stretch, size);
    if (!memory) out_of_memory(error);
    return memory;
}

static bool retain(rst_context *context, rst_mesh *mesh, rsti_texels *texels, rst_error *error)
{
    rsti_retained *entry = take(context, sizeof *entry, error);
    if (!entry) return false;
    *entry = (rsti_retained){context->recording.retained, rst_mesh_retain(mesh),
                             texels ? rsti_texels_retain(texels) : NULL};
    context->recording.retained = entry;
    return true;
}

void rsti_recording_reset(rst_context *context)
{
    for (const rsti_retained *entry = context->recording.retained; entry; entry = entry->next) {
        rst_mesh_release(entry->mesh);
        rsti_texels_release(entry->texels);
    }
    context->recording = (rsti_recording){.isa = context->desc.isa};
    rsti_arena_reset(&context->draw_arena);
}

// Padding may make equal descriptions look different, which only costs a second record of them.
static bool same_bytes(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

static const rsti_geometry *record_geometry(rst_context *context, const rst_draw_desc *desc,
                                            rst_error *error)
{
    rsti_recording *recording = &context->recording;
    const rst_geometry *given = &desc->geometry;
    const bool immutable = given->mesh && !given->instance_layout;
    if (immutable && recording->geometry &&
        same_bytes(given, &recording->given_geometry, sizeof *given))
        return recording->geometry;

    rsti_geometry *geometry = take(context, sizeof *geometry, error);
    if (!geometry ||
        !rsti_geometry_record(geometry, given, desc->bones_per_vertex > 0, &context->draw_arena,
                              &recording->stretch, error) ||
        (given->mesh && !retain(context, given->mesh, NULL, error)))
        return NULL;
    if (immutable) {
        recording->geometry = geometry;
        memcpy(&recording->given_geometry, given, sizeof *given);
    }
    return geometry;
}

static const rst_texture_slot *filled_slot(const rst_draw_desc *desc, uint32_t slot)
{
    return slot < desc->texture_count && desc->textures[slot].texture ? &desc->textures[slot]
                                                                      : NULL;
}

static bool same_textures(const rsti_pipeline *pipeline, const rst_draw_desc *desc)
{
    for (uint32_t i = 0; i < RST_MAX_TEXTURES; i++) {
        const rst_texture_slot *slot = filled_slot(desc, i);
        const struct rst_bound_texture *bound = pipeline->textures[i];
        if (!slot != !bound) return false;
        if (slot && (slot->texture->texels != bound->texels ||
                     !same_bytes(&slot->sampler, &bound->sampler, sizeof slot->sampler)))
            return false;
    }
    return true;
}

static bool bind_textures(rst_context *context, rsti_pipeline *pipeline, const rst_draw_desc *desc,
                          rst_error *error)
{
    for (uint32_t i = 0; i < RST_MAX_TEXTURES; i++) {
        const rst_texture_slot *slot = filled_slot(desc, i);
        if (!slot && desc->shader->textures >> i & 1)
            return rst_fail(error, RST_ERROR_ARGUMENT, "the texture in slot %u is missing", i);
        if (!slot) continue;
        struct rst_bound_texture *bound = take(context, sizeof *bound, error);
        if (!bound) return false;
        if (!rsti_texture_bind(bound, slot, error))
            return rst_fail(error, error->code, "textures[%u].%s", i, error->message);
        if (!retain(context, NULL, bound->texels, error)) return false;
        pipeline->textures[i] = bound;
    }
    return true;
}

static const rsti_pipeline *record_pipeline(rst_context *context, const rst_draw_desc *desc,
                                            uint32_t corner_count, bool writes_id, rst_error *error)
{
    static const rst_state defaults;
    const rst_state *state = desc->state ? desc->state : &defaults;
    const rsti_pipeline *latest = context->recording.pipeline;
    if (latest && latest->key.corner_count == corner_count && latest->key.writes_id == writes_id &&
        same_bytes(&latest->key.shader, desc->shader, sizeof *desc->shader) &&
        same_bytes(&latest->key.state, state, sizeof *state) && same_textures(latest, desc))
        return latest;

    rsti_pipeline *pipeline = take(context, sizeof *pipeline, error);
    if (!pipeline) return NULL;
    *pipeline = (rsti_pipeline){.key = {.corner_count = corner_count, .writes_id = writes_id}};
    memcpy(&pipeline->key.shader, desc->shader, sizeof *desc->shader);
    memcpy(&pipeline->key.state, state, sizeof *state);
    const rst_float_mode mode = rst_float_mode_enter();
    const bool built = rsti_pipeline_build(pipeline, &context->pass.target, error) &&
                       bind_textures(context, pipeline, desc, error);
    rst_float_mode_leave(mode);
    if (built) context->recording.pipeline = pipeline;
    return built ? pipeline : NULL;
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

static bool check_inputs(const rst_draw_desc *desc, const rsti_geometry *geometry, rst_error *error)
{
    const rst_shader *shader = desc->shader;
    const size_t expected = shader->prepare ? shader->parameter_size : shader->uniform_size;
    if (desc->uniforms.size != expected || (expected && !desc->uniforms.data))
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "uniforms has %zu bytes, but the shader takes %zu",
                        desc->uniforms.data ? desc->uniforms.size : 0, expected);
    const uint32_t missing =
        shader->attributes & ~(geometry->semantics | geometry->instance_semantics);
    if (missing)
        return rst_fail(error, RST_ERROR_ARGUMENT, "layout lacks the attribute %s",
                        rsti_semantic_name((rst_semantic)__builtin_ctz(missing)));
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

static bool append(rst_context *context, rsti_draw draw, rst_bytes parameters, rst_error *error)
{
    rsti_recording *recording = &context->recording;
    if (recording->draw_count == context->draw_capacity) {
        rsti_draw *draws =
            rst_reserve(&context->desc.allocator, context->draws, &context->draw_capacity,
                        recording->draw_count + 1, sizeof *draws, error);
        if (!draws) return false;
        context->draws = draws;
    }
    void *copy = take(context, parameters.size, error);
    if (!copy) return false;
    draw.parameters = parameters.size ? memcpy(copy, parameters.data, parameters.size) : copy;
    context->draws[recording->draw_count++] = draw;
    if (draw.pipeline->isa < recording->isa) recording->isa = draw.pipeline->isa;
    return true;
}

static bool record(rst_context *context, const rst_draw_desc *desc, bool writes_id,
                   rst_error *error)
{
    if (context->recording.draw_count && context->draw_arena.used > context->desc.pass_memory / 2) {
        context->pass.valid = rsti_render(context, false);
        rsti_recording_reset(context);
        if (!context->pass.valid) return out_of_memory(error);
    }
    if (!check_desc(desc, error)) return false;
    const rsti_geometry *geometry = record_geometry(context, desc, error);
    if (!geometry) return false;
    const rsti_pipeline *pipeline =
        record_pipeline(context, desc, geometry->corner_count, writes_id, error);
    if (!pipeline || !check_inputs(desc, geometry, error)) return false;

    const uint64_t primitives = (uint64_t)geometry->primitive_count * geometry->instance_count;
    if (primitives && pipeline->bounds.left <= pipeline->bounds.right) {
        if (!append(context, (rsti_draw){pipeline, geometry, NULL}, desc->uniforms, error))
            return false;
        context->recording.primitive_count += primitives;
    }
    context->pass.statistics.draws++;
    context->pass.statistics.primitives += primitives;
    return true;
}

void rsti_record(rst_context *context, const rst_draw_desc *desc, bool writes_id)
{
    if (!context || !context->pass.valid) return;
    rst_error error;
    if (record(context, desc, writes_id, &error))
        context->pass.draw_number++;
    else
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
