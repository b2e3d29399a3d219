#include "pipeline.h"

#include "direct.h"

#include <math.h>

typedef struct enum_field {
    const char *name;
    uint32_t value, highest;
} enum_field;

#define FIELD(object, field, highest)              \
    {                                              \
#field, (uint32_t)(object)->field, highest \
    }

static bool check_enums(const char *owner, const enum_field *fields, size_t count, rst_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (fields[i].value > fields[i].highest)
            return rst_fail(error, RST_ERROR_ARGUMENT, "%s.%s has unknown value %d", owner,
                            fields[i].name, (int)fields[i].value);
    return true;
}

static uint32_t outcomes(rst_compare compare, uint32_t by_default)
{
    static const uint8_t passing[] = {[RST_COMPARE_ALWAYS] = RSTI_ALWAYS,
                                      [RST_COMPARE_NEVER] = 0,
                                      [RST_COMPARE_LESS] = RSTI_LESS,
                                      [RST_COMPARE_LESS_EQUAL] = RSTI_LESS | RSTI_EQUAL,
                                      [RST_COMPARE_EQUAL] = RSTI_EQUAL,
                                      [RST_COMPARE_GREATER_EQUAL] = RSTI_GREATER | RSTI_EQUAL,
                                      [RST_COMPARE_GREATER] = RSTI_GREATER,
                                      [RST_COMPARE_NOT_EQUAL] = RSTI_LESS | RSTI_GREATER};
    return compare == RST_COMPARE_DEFAULT ? by_default : passing[compare];
}

bool rsti_texture_bind(struct rst_bound_texture *bound, const rst_texture_slot *slot,
                       rst_error *error)
{
    const rst_sampler *sampler = &slot->sampler;
    const enum_field fields[] = {FIELD(sampler, min_filter, RST_FILTER_POINT),
                                 FIELD(sampler, mag_filter, RST_FILTER_POINT),
                                 FIELD(sampler, mip_filter, RST_MIP_NONE),
                                 FIELD(sampler, address_u, RST_ADDRESS_BORDER),
                                 FIELD(sampler, address_v, RST_ADDRESS_BORDER),
                                 FIELD(sampler, address_w, RST_ADDRESS_BORDER),
                                 FIELD(sampler, compare, RST_COMPARE_NOT_EQUAL)};
    if (!check_enums("sampler", fields, sizeof fields / sizeof *fields, error)) return false;
    if (sampler->anisotropy < 0 || sampler->anisotropy > RST_MAX_ANISOTROPY)
        return rst_fail(error, RST_ERROR_ARGUMENT, "sampler.anisotropy %d is outside 0 to %d",
                        sampler->anisotropy, RST_MAX_ANISOTROPY);
    if (sampler->finest_level < 0)
        return rst_fail(error, RST_ERROR_ARGUMENT, "sampler.finest_level %d is negative",
                        sampler->finest_level);
    if (!isfinite(sampler->level_bias))
        return rst_fail(error, RST_ERROR_ARGUMENT, "sampler.level_bias is not finite");
    const rst_vec4 border = sampler->border_color;
    if (isnan(border.x) || isnan(border.y) || isnan(border.z) || isnan(border.w))
        return rst_fail(error, RST_ERROR_ARGUMENT, "sampler.border_color is not a number");

    const rst_texture_info *info = &slot->texture->texels->info;
    const int32_t last = info->levels - 1;
    *bound = (struct rst_bound_texture){
        .texels = slot->texture->texels,
        .sampler = *sampler,
        .comparison = outcomes(sampler->compare, RSTI_LESS | RSTI_EQUAL),
        .finest = sampler->finest_level < last ? sampler->finest_level : last};
    if (bound->finest < info->first_level) bound->finest = info->first_level;
    bound->coarsest = sampler->mip_filter == RST_MIP_NONE ? bound->finest : last;
    bound->needs_level = bound->coarsest > bound->finest || sampler->anisotropy > 1 ||
                         sampler->min_filter != sampler->mag_filter;
    return true;
}

static bool check_shader(const rst_shader *shader, rst_error *error)
{
    if (!shader->code[0] || !shader->code[0]->vertex || !shader->code[0]->pixel)
        return rst_fail(error, RST_ERROR_ARGUMENT, "shader has no code");
    if (shader->varying_count > RST_MAX_VARYINGS)
        return rst_fail(error, RST_ERROR_LIMIT,
                        "shader.varying_count %u exceeds the limit of %d varyings",
                        shader->varying_count, RST_MAX_VARYINGS);
    if (shader->uniform_size > RST_MAX_UNIFORM_SIZE ||
        shader->parameter_size > RST_MAX_UNIFORM_SIZE)
        return rst_fail(error, RST_ERROR_LIMIT,
                        "shader.uniform_size: uniforms exceed the limit of %d bytes",
                        RST_MAX_UNIFORM_SIZE);
    if (shader->attributes >> RST_SEMANTIC_COUNT)
        return rst_fail(error, RST_ERROR_ARGUMENT, "shader.attributes names an unknown attribute");
    if ((uint32_t)shader->position_rule > RST_POSITION_BY_INSTANCE_AND_MATRIX)
        return rst_fail(error, RST_ERROR_ARGUMENT, "shader.position_rule has unknown value %d",
                        (int)shader->position_rule);
    if (shader->position_rule != RST_POSITION_ANY &&
        (uint64_t)shader->matrix_offset + sizeof(rst_mat4) > shader->uniform_size)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "shader.matrix_offset %u leaves no room for a matrix in %zu bytes",
                        shader->matrix_offset, shader->uniform_size);
    return true;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are the names of members.
#define EQUATION_FIELDS(state, equation)                                        \
    FIELD(state, equation.source, RST_FACTOR_SOURCE_ALPHA_SATURATION),          \
        FIELD(state, equation.destination, RST_FACTOR_SOURCE_ALPHA_SATURATION), \
        FIELD(state, equation.function, RST_FUNCTION_MAX)
#define STENCIL_FIELDS(state, face)                                                               \
    FIELD(state, face.compare, RST_COMPARE_NOT_EQUAL),                                            \
        FIELD(state, face.pass, RST_STENCIL_INVERT), FIELD(state, face.fail, RST_STENCIL_INVERT), \
        FIELD(state, face.depth_fail, RST_STENCIL_INVERT)
#define TARGET_FIELDS(state, target)                      \
    FIELD(state, target.blend, RST_BLEND_STRAIGHT_ALPHA), \
        FIELD(state, target.keep_channels, RST_CHANNEL_ALL)
// NOLINTEND(bugprone-macro-parentheses)

static bool check_state(const rst_state *state, rst_error *error)
{
    const enum_field fields[] = {FIELD(state, blend, RST_BLEND_STRAIGHT_ALPHA),
                                 EQUATION_FIELDS(state, color_blend),
                                 EQUATION_FIELDS(state, alpha_blend),
                                 FIELD(state, keep_channels, RST_CHANNEL_ALL),
                                 FIELD(state, depth, RST_DEPTH_DEFAULT),
                                 FIELD(state, depth_compare, RST_COMPARE_NOT_EQUAL),
                                 STENCIL_FIELDS(state, stencil.front),
                                 STENCIL_FIELDS(state, stencil.back),
                                 FIELD(state, cull, RST_CULL_COUNTER_CLOCKWISE),
                                 TARGET_FIELDS(state, more_targets[0]),
                                 TARGET_FIELDS(state, more_targets[1]),
                                 TARGET_FIELDS(state, more_targets[2])};
    if (!check_enums("state", fields, sizeof fields / sizeof *fields, error)) return false;
    if (!isfinite(state->depth_bias))
        return rst_fail(error, RST_ERROR_ARGUMENT, "state.depth_bias is not finite");
    if (!isfinite(state->slope_depth_bias))
        return rst_fail(error, RST_ERROR_ARGUMENT, "state.slope_depth_bias is not finite");
    if (!(state->point_size >= 0 && state->point_size <= RST_MAX_POINT_SIZE))
        return rst_fail(error, RST_ERROR_ARGUMENT, "state.point_size is outside 0 to %d",
                        RST_MAX_POINT_SIZE);
    if (!(state->line_width >= 0 && state->line_width <= RST_MAX_LINE_WIDTH))
        return rst_fail(error, RST_ERROR_ARGUMENT, "state.line_width is outside 0 to %d",
                        RST_MAX_LINE_WIDTH);
    const rst_viewport *viewport = &state->viewport;
    if (viewport->width < 0 || viewport->height < 0)
        return rst_fail(error, RST_ERROR_ARGUMENT, "state.viewport has negative size %dx%d",
                        viewport->width, viewport->height);
    if (!(viewport->min_depth >= 0 && viewport->min_depth <= 1 && viewport->max_depth >= 0 &&
          viewport->max_depth <= 1))
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "state.viewport: min_depth or max_depth is outside 0 to 1");
    return true;
}

// An empty result has `right < left`.
static rsti_box narrowed(rsti_box box, rst_rect rect)
{
    const int64_t right = (int64_t)rect.x + rect.width - 1,
                  bottom = (int64_t)rect.y + rect.height - 1;
    if (rect.x > box.left) box.left = rect.x;
    if (rect.y > box.top) box.top = rect.y;
    if (right < box.right) box.right = right < 0 ? -1 : (int32_t)right;
    if (bottom < box.bottom) box.bottom = bottom < 0 ? -1 : (int32_t)bottom;
    return box.left > box.right || box.top > box.bottom ? (rsti_box){0, 0, -1, -1} : box;
}

static void build_viewport(rsti_pipeline *pipeline, rst_pass_info pass)
{
    const rst_state *state = &pipeline->key.state;
    const rst_viewport viewport = state->viewport;
    rst_rect rect = {viewport.x, viewport.y, viewport.width, viewport.height};
    if (!(rect.x | rect.y | rect.width | rect.height))
        rect = (rst_rect){0, 0, pass.width, pass.height};
    pipeline->bounds = narrowed((rsti_box){0, 0, pass.width - 1, pass.height - 1}, rect);
    if (state->scissor_enabled) pipeline->bounds = narrowed(pipeline->bounds, state->scissor);

    const double half = RSTI_SUBPIXELS / 2.0;
    pipeline->scale[0] = (float)(rect.width * half);
    pipeline->scale[1] = (float)(rect.height * -half);
    pipeline->offset[0] = (float)((2.0 * rect.x + rect.width) * half);
    pipeline->offset[1] = (float)((2.0 * rect.y + rect.height) * half);

    pipeline->depth_sign = pass.reverse_z ? -1 : 1;
    const bool whole_range = viewport.min_depth == 0 && viewport.max_depth == 0;
    const float start = pipeline->depth_sign * viewport.min_depth;
    const float end = pipeline->depth_sign * (whole_range ? 1 : viewport.max_depth);
    pipeline->scale[2] = end - start;
    pipeline->offset[2] = start;
    pipeline->depth_low = start < end ? start : end;
    pipeline->depth_high = start < end ? end : start;
}

static void build_shape(rsti_pipeline *pipeline, rst_pass_info pass)
{
    const rst_state *state = &pipeline->key.state;
    const uint32_t corners = pipeline->key.corner_count;
    pipeline->multisampled = pass.samples > 1 && !state->no_antialiasing;
    pipeline->wireframe = state->wireframe && corners == 3;
    if (corners == 1) {
        pipeline->sized_points = pipeline->key.shader.writes_point_size;
        const float size = pipeline->sized_points  ? RST_MAX_POINT_SIZE
                           : state->point_size > 0 ? state->point_size
                                                   : 1;
        pipeline->shape = RSTI_POINT;
        pipeline->reach = pipeline->point_reach = (int32_t)(size * (RSTI_SUBPIXELS / 2.0f) + 0.5f);
    } else if (corners == 2 || pipeline->wireframe) {
        // Without antialiasing, a thinner rectangle would leave gaps.
        const bool wide = pipeline->multisampled || state->line_width > 1;
        const float width = state->line_width > 0 ? state->line_width : 1.4f;
        pipeline->shape = wide ? RSTI_WIDE_LINE : RSTI_LINE;
        pipeline->line_reach = width * (RSTI_SUBPIXELS / 2.0f);
        pipeline->reach = wide ? (int32_t)pipeline->line_reach + 1 : RSTI_SUBPIXELS / 2;
    }
    if (pipeline->multisampled) pipeline->reach += RSTI_SAMPLE_REACH;
}

static void build_tests(rsti_pipeline *pipeline, rst_pass_info pass)
{
    const rst_state *state = &pipeline->key.state;
    uint32_t comparison =
        outcomes(state->depth_compare, RSTI_EQUAL | (pass.reverse_z ? RSTI_GREATER : RSTI_LESS));
    if (pass.reverse_z)
        comparison = (comparison & RSTI_EQUAL) | (comparison & RSTI_LESS ? RSTI_GREATER : 0) |
                     (comparison & RSTI_GREATER ? RSTI_LESS : 0);
    pipeline->depth_comparison = state->depth == RST_DEPTH_NONE ? RSTI_ALWAYS : comparison;
    pipeline->writes_depth = state->depth == RST_DEPTH_DEFAULT;
    pipeline->biased = state->depth_bias != 0 || state->slope_depth_bias != 0;
    pipeline->clamps_depth = pipeline->biased || state->depth_clamp;

    for (int side = 0; side < 2; side++) {
        const rst_stencil_face face =
            side && state->stencil.two_sided ? state->stencil.back : state->stencil.front;
        pipeline->stencil[side] = (rsti_stencil_face){
            outcomes(face.compare, RSTI_ALWAYS), face.pass, face.fail, face.depth_fail,
            face.pass != RST_STENCIL_KEEP || face.fail != RST_STENCIL_KEEP ||
                face.depth_fail != RST_STENCIL_KEEP};
        pipeline->uses_stencil |= pipeline->stencil[side].comparison != RSTI_ALWAYS ||
                                  face.pass != RST_STENCIL_KEEP ||
                                  face.depth_fail != RST_STENCIL_KEEP;
    }
}

static void build_early_tests(rsti_pipeline *pipeline)
{
    // A late draw may skip only what is sure to fail later, with no effect on the stencil.
    const bool unsure = pipeline->uses_stencil || pipeline->key.shader.writes_depth ||
                        pipeline->depth_comparison == (RSTI_LESS | RSTI_GREATER);
    pipeline->early_comparison =
        pipeline->late && unsure ? RSTI_ALWAYS : pipeline->depth_comparison;
    pipeline->writes_depth_early = pipeline->writes_depth && !pipeline->late;
    pipeline->claims = pipeline->hides && !pipeline->late;
}

static void build_hiding(rsti_pipeline *pipeline, const rsti_attachments *attachments)
{
    if (pipeline->general_path) return;
    const bool triangles = pipeline->shape == RSTI_TRIANGLE;
    const bool only_nearer = !(pipeline->depth_comparison & RSTI_GREATER);
    const bool replaces_all = (pipeline->hides || !pipeline->outputs.count) &&
                              pipeline->writes_id == attachments->items[RSTI_IDS].stored;
    if (triangles) pipeline->position_rule = pipeline->key.shader.position_rule;
    pipeline->yields = !pipeline->uses_stencil && !pipeline->key.state.samples_passed &&
                       (!pipeline->writes_depth || (only_nearer && replaces_all));
    pipeline->hideable = pipeline->yields && triangles && only_nearer && !pipeline->clamps_depth &&
                         !pipeline->key.shader.writes_depth;
    pipeline->occludes = pipeline->hideable && pipeline->writes_depth_early &&
                         pipeline->depth_comparison == (RSTI_LESS | RSTI_EQUAL) &&
                         pipeline->multisampled == (attachments->pass.samples > 1);
}

static uint32_t attachments_used(const rsti_pipeline *pipeline)
{
    const bool uses_depth = pipeline->writes_depth || pipeline->depth_comparison != RSTI_ALWAYS;
    return (uint32_t)uses_depth << RSTI_DEPTH | (uint32_t)pipeline->uses_stencil << RSTI_STENCIL |
           (uint32_t)pipeline->writes_id << RSTI_IDS | pipeline->outputs.attachments;
}

bool rsti_pipeline_build(rsti_pipeline *pipeline, const rsti_attachments *attachments,
                         rst_error *error)
{
    const rst_shader *shader = &pipeline->key.shader;
    const rst_state *state = &pipeline->key.state;
    if (!check_shader(shader, error) || !check_state(state, error)) return false;
    pipeline->isa = RST_ISA_BASELINE;
    while (pipeline->isa < RST_ISA_AVX512 && shader->code[pipeline->isa + 1 - RST_ISA_BASELINE])
        pipeline->isa++;
    build_viewport(pipeline, attachments->pass);
    build_shape(pipeline, attachments->pass);
    build_tests(pipeline, attachments->pass);
    rsti_outputs_build(&pipeline->outputs, state, attachments);

    pipeline->writes_id = attachments->items[RSTI_IDS].stored && pipeline->key.writes_id;
    pipeline->attachments = attachments_used(pipeline);
    pipeline->hides = pipeline->outputs.replace;
    pipeline->discards = shader->discards || state->alpha_to_coverage;
    pipeline->late = pipeline->discards || shader->writes_depth;
    pipeline->shades = pipeline->late || pipeline->outputs.attachments;
    // A query counts what passes in the order of drawing.
    pipeline->reorders = pipeline->late && !shader->writes_depth &&
                         (pipeline->hides || !pipeline->outputs.count) && pipeline->writes_depth &&
                         !pipeline->uses_stencil && !state->samples_passed &&
                         pipeline->depth_comparison == (RSTI_LESS | RSTI_EQUAL);
    build_early_tests(pipeline);
    build_hiding(pipeline, attachments);
    pipeline->varying_count = pipeline->shades ? shader->varying_count : 0;
    pipeline->vertex_size = (4 + pipeline->varying_count) * (uint32_t)sizeof(float);
    rsti_direct_paths_choose(pipeline, attachments->pass);
    return true;
}
