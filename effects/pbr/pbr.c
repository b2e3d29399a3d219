// Folds the metallic-roughness effect into its shader's uniforms.
#include "pbr_draw.h"

#include <rastrum/matrix.h>
#include <rastrum/scalar.h>
#include <rastrum/vector.h>

#include <math.h>

// ---- The camera -------------------------------------------------------------------------------

rsti_eye rsti_make_eye(const rsti_affine *view, const rst_mat4 *projection)
{
    const float(*m)[4] = projection->m;
    rsti_eye eye = {.perspective = m[0][3] != 0 || m[1][3] != 0 || m[2][3] != 0};
    // About the near plane's distance, or half the height of an orthographic view.
    eye.unit = rsti_power_of_two(eye.perspective ? m[3][2] : 1.0 / m[1][1]);
    eye.from_world = rsti_affine_scaled(view, 1 / eye.unit);
    // Clip space is homogeneous, so a perspective's may be divided by the unit as well.
    const double clip_unit = eye.perspective ? eye.unit : 1;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            eye.to_clip[row][column] = m[row][column] * (row < 3 ? eye.unit : 1) / clip_unit;
    return eye;
}

rst_mat4 rsti_eye_to_clip(const rsti_eye *eye, const rsti_affine *to_eye)
{
    rst_mat4 result;
    for (int column = 0; column < 4; column++) {
        const rst_dvec3 axis = {eye->to_clip[0][column], eye->to_clip[1][column],
                                eye->to_clip[2][column]};
        for (int row = 0; row < 4; row++)
            result.m[row][column] = (float)(rst_dvec3_dot(to_eye->rows[row], axis) +
                                            (row == 3 ? eye->to_clip[3][column] : 0));
    }
    return result;
}

// ---- Lighting ---------------------------------------------------------------------------------

static rsti_pbr_light fold_light(const rst_light *light, const rsti_eye *eye)
{
    const bool directional = light->type == RST_LIGHT_DIRECTIONAL;
    const double intensity = light->intensity / RST_PI / (directional ? 1 : eye->unit * eye->unit);
    const rst_dvec3 forward =
        rsti_transform_direction(rst_dvec3_from_vec3(light->direction), &eye->from_world);
    const double inverse_range = light->range > 0 ? eye->unit / light->range : 0;
    rsti_pbr_light folded = {
        .directional = directional,
        .color = rst_dvec3_to_vec3(rst_dvec3_multiply_scalar(rst_dvec3_from_vec3(light->color),
                                                             rsti_smaller(intensity, 1e30))),
        .position = rst_dvec3_to_vec3(
            rsti_transform_point(rst_dvec3_from_vec3(light->position), &eye->from_world)),
        .backward = rst_dvec3_to_vec3(rst_dvec3_multiply_scalar(rst_dvec3_normalize(forward), -1)),
        .inverse_range_squared = (float)(inverse_range * inverse_range),
        .cone_offset = 1};
    if (light->type == RST_LIGHT_SPOT) {
        const float outer = rst_cos(light->outer_cone);
        folded.cone_scale = 1 / rst_max(rst_cos(light->inner_cone) - outer, 0.001f);
        folded.cone_offset = -outer * folded.cone_scale;
    }
    return folded;
}

static void fold_shadow(rsti_pbr_uniforms *u, const rst_shadow *shadow, const rsti_eye *eye)
{
    static const rsti_affine clip_to_map = {{{0.5, 0, 0}, {0, -0.5, 0}, {0, 0, 1}, {0.5, 0.5, 0}}};
    const rsti_affine world_to_clip = rsti_affine_from_mat4(&shadow->view_projection);
    rsti_affine to_map = RSTI_IDENTITY;
    rsti_affine_invert(&eye->from_world, &to_map);
    to_map = rsti_affine_multiply(&to_map, &world_to_clip);
    to_map = rsti_affine_multiply(&to_map, &clip_to_map);

    const rst_texture_info map = rst_texture_describe(shadow->depth);
    const float step = shadow->softness / (0.5f * (RSTI_SHADOW_TAPS - 1));
    u->shadow = (rsti_shadow_lookup){rsti_affine_to_mat4(&to_map),
                                     {step / (float)map.width, step / (float)map.height}};

    // Lifted this far, a point is above its own plane at every tap, however the plane slopes.
    const rst_dvec3 across = {to_map.rows[0].x, to_map.rows[1].x, to_map.rows[2].x};
    const rst_dvec3 down = {to_map.rows[0].y, to_map.rows[1].y, to_map.rows[2].y};
    const double texel =
        1 / rsti_smaller(rst_dvec3_length(across) * map.width, rst_dvec3_length(down) * map.height);
    u->shadow_offset = (float)(texel * 1.42 * (shadow->softness + 1));
}

void rsti_stage_lighting(rsti_pbr_stage *stage, const rst_pbr_effect *effect)
{
    rsti_pbr_uniforms *u = &stage->uniforms;
    u->perspective = stage->eye.perspective;
    u->environment = effect->environment;
    u->studio = !rst_vec3_equals(effect->environment, RST_VEC3_ZERO);
    u->ambient = effect->ambient;
    u->gain = rst_exp2(effect->exposure);
    u->tone_curve = effect->tone_curve;
    u->light_count = (int32_t)effect->light_count;
    for (uint32_t i = 0; i < effect->light_count; i++)
        u->lights[i] = fold_light(&effect->lights[i], &stage->eye);
    stage->shadow_map = effect->shadow.depth;
    u->shadowed = effect->shadow.depth && effect->light_count > 0;
    if (u->shadowed) fold_shadow(u, &effect->shadow, &stage->eye);
}

// ---- One object -------------------------------------------------------------------------------

// Bits `1 << semantic`.
static uint32_t present_attributes(const rst_geometry *geometry)
{
    const rst_vertex_layout *layouts[] = {geometry->mesh ? rst_mesh_layout(geometry->mesh)
                                                         : geometry->layout,
                                          geometry->instance_layout};
    uint32_t present = 0;
    for (int i = 0; i < 2; i++)
        for (uint32_t semantic = 0; layouts[i] && semantic < RST_SEMANTIC_COUNT; semantic++)
            if (layouts[i]->attributes[semantic].format != RST_ABSENT) present |= 1u << semantic;
    return present;
}

// A draw under construction: the shader grows by what the material turns out to need.
typedef struct plan {
    rst_shader shader;
    rst_texture_slot slots[RSTI_PBR_SLOTS];
    uint32_t present;
} plan;

static bool has(const plan *p, rst_semantic semantic)
{
    return p->present & 1u << semantic;
}

static int32_t add_varying(plan *p, bool wanted, rst_semantic semantic, uint32_t size)
{
    if (!wanted || !has(p, semantic)) return RSTI_NO_VARYING;
    p->shader.attributes |= 1u << semantic;
    p->shader.varying_count += size;
    return (int32_t)(p->shader.varying_count - size);
}

static bool same_coordinates(const rsti_pbr_coordinates *a, const rsti_pbr_coordinates *b)
{
    return a->source == b->source && rst_vec2_equals(a->u_axis, b->u_axis) &&
           rst_vec2_equals(a->v_axis, b->v_axis) && rst_vec2_equals(a->offset, b->offset);
}

// Returns the map's first varying.
static int32_t add_map(plan *p, rsti_pbr_uniforms *u, rst_map_kind kind,
                       const rst_material_map *map)
{
    const float sine = map->rotation == 0 ? 0 : rst_sin(map->rotation);
    const float cosine = map->rotation == 0 ? 1 : rst_cos(map->rotation);
    const rst_semantic source = map->uv_set == 1 ? RST_TEXCOORD1 : RST_TEXCOORD;
    const rsti_pbr_coordinates coordinates = {source,
                                              has(p, source),
                                              {cosine * map->scale.x, -sine * map->scale.x},
                                              {sine * map->scale.y, cosine * map->scale.y},
                                              map->offset};
    int32_t index = 0;
    while (index < u->coordinate_count && !same_coordinates(&u->coordinates[index], &coordinates))
        index++;
    if (index == u->coordinate_count) {
        u->coordinates[u->coordinate_count++] = coordinates;
        p->shader.attributes |= p->present & 1u << source;
        p->shader.varying_count += 2;
    }
    p->slots[kind] = (rst_texture_slot){map->texture, map->sampler};
    return u->first_uv + 2 * index;
}

static void fold_material(plan *p, rsti_pbr_uniforms *u, const rsti_pbr_object *object)
{
    const rst_material *m = object->material;
    const bool triangles = rsti_is_triangles(object->geometry.primitive);
    const bool colored = !object->coverage_only || m->alpha_mode == RST_ALPHA_MASK;
    const bool bumped = m->maps[RST_MAP_NORMAL].texture != NULL;
    u->lit = !object->coverage_only && !m->unlit && (triangles || has(p, RST_NORMAL));
    u->position = add_varying(p, u->lit, RST_POSITION, 3);
    u->normal = add_varying(p, u->lit, RST_NORMAL, 3);
    u->tangent = add_varying(p, u->normal != RSTI_NO_VARYING && bumped, RST_TANGENT, 4);
    u->color = add_varying(p, colored, RST_COLOR, 4);
    u->first_uv = (int32_t)p->shader.varying_count;
    u->coordinate_count = 0;
    for (rst_map_kind kind = 0; kind < RST_MAP_TRANSMISSION; kind++) {
        const bool used = m->maps[kind].texture && (kind == RST_MAP_BASE_COLOR ? colored : u->lit);
        u->map_uv[kind] = used ? add_map(p, u, kind, &m->maps[kind]) : RSTI_NO_VARYING;
    }
    p->shader.discards = m->alpha_mode == RST_ALPHA_MASK;

    u->srgb_colors = object->srgb_colors;
    u->base_color = m->base_color;
    // What cannot be lit for want of normals still glows.
    u->emissive =
        m->unlit || (!u->lit && m->maps[RST_MAP_EMISSIVE].texture) ? RST_VEC3_ZERO : m->emissive;
    u->metallic = m->metallic;
    u->roughness = m->roughness;
    u->normal_scale = m->normal_scale;
    u->occlusion_strength = m->occlusion_strength;
    u->alpha_cutoff = m->alpha_cutoff;
    u->alpha_mode = m->alpha_mode;
}

// The axes, brought near unit size.
static rst_mat4 directions_of(const rsti_affine *a, double sign)
{
    rsti_affine unit = rsti_affine_scaled(a, sign / rsti_power_of_two(rsti_affine_size(a)));
    unit.rows[3] = (rst_dvec3){0, 0, 0};
    return rsti_affine_to_mat4(&unit);
}

static void fold_transform(plan *p, rsti_pbr_stage *stage, const rsti_affine *world)
{
    rsti_pbr_uniforms *u = &stage->uniforms;
    const rsti_affine to_eye = rsti_affine_multiply(world, &stage->eye.from_world);
    u->to_clip = rsti_eye_to_clip(&stage->eye, &to_eye);
    u->to_eye = rsti_affine_to_mat4(&to_eye);
    u->handedness = rsti_affine_determinant(world) < 0 ? -1 : 1;
    if (u->normal != RSTI_NO_VARYING) {
        const rsti_affine cofactors = rsti_affine_cofactors(&to_eye);
        u->normals_to_eye = directions_of(&cofactors, u->handedness);
    }
    if (u->tangent != RSTI_NO_VARYING) u->tangents_to_eye = directions_of(&to_eye, 1);

    const uint32_t columns = 1u << RST_TRANSFORM0 | 1u << RST_TRANSFORM1 | 1u << RST_TRANSFORM2;
    u->instanced = p->present & columns;
    if (u->instanced) p->shader.attributes |= columns;
}

static void fold_sides(rsti_pbr_uniforms *u, const rsti_pbr_object *object, rst_state *state)
{
    const bool front_is_clockwise = object->clockwise != (u->handedness < 0);
    const bool two_sided = object->material->two_sided;
    if (object->faces == RSTI_FACES_OF_MATERIAL && two_sided)
        state->cull = RST_CULL_NONE;
    else if (object->faces != RSTI_FACES_OF_STATE)
        state->cull = front_is_clockwise == (object->faces == RSTI_FACES_BACK)
                          ? RST_CULL_CLOCKWISE
                          : RST_CULL_COUNTER_CLOCKWISE;

    if (state->wireframe || !rsti_is_triangles(object->geometry.primitive))
        u->flip = RSTI_FLIP_AWAY;
    else if (two_sided)
        u->flip = front_is_clockwise ? RSTI_FLIP_COUNTER_CLOCKWISE : RSTI_FLIP_CLOCKWISE;
    else
        u->flip = RSTI_FLIP_NEVER;
}

void rsti_draw_pbr_object(rst_context *context, rsti_pbr_stage *stage,
                          const rsti_pbr_object *object)
{
    rsti_pbr_uniforms *u = &stage->uniforms;
    plan p = {.shader = rsti_pbr_shader, .present = present_attributes(&object->geometry)};
    p.shader.name = "pbr";
    p.shader.attributes = 1u << RST_POSITION;
    rst_state state = object->state;
    fold_material(&p, u, object);
    fold_transform(&p, stage, object->world);
    fold_sides(u, object, &state);
    if (u->lit && u->shadowed)
        p.slots[RSTI_SHADOW_SLOT] = (rst_texture_slot){stage->shadow_map, RST_LINEAR_CLAMP};

    uint32_t slot_count = RSTI_PBR_SLOTS;
    while (slot_count > 0 && !p.slots[slot_count - 1].texture)
        slot_count--;
    p.shader.uniform_size =
        offsetof(rsti_pbr_uniforms, lights) + (size_t)u->light_count * sizeof(rsti_pbr_light);
    rst_draw(context, &(rst_draw_desc){.shader = &p.shader,
                                       .uniforms = {u, p.shader.uniform_size},
                                       .geometry = object->geometry,
                                       .state = &state,
                                       .textures = p.slots,
                                       .texture_count = slot_count});
}

// ---- The public effect ------------------------------------------------------------------------

// NULL if there is none.
static const char *effect_fault(const rst_pbr_effect *effect, const rst_geometry *geometry)
{
    if (!effect || !geometry) return "the effect or the geometry is NULL";
    const rst_mat4 zero = {{{0}}};
    if (rst_mat4_equals(effect->world, zero) || rst_mat4_equals(effect->view, zero) ||
        rst_mat4_equals(effect->projection, zero))
        return "a matrix is all zeros; start from rst_pbr_effect_default()";
    if (effect->light_count > RST_MAX_PBR_LIGHTS) return "more than RST_MAX_PBR_LIGHTS lights";
    if (effect->light_count > 0 && !effect->lights) return "the lights are NULL";
    if (effect->shadow.depth &&
        rst_texture_describe(effect->shadow.depth).format != RST_TEXTURE_DEPTH)
        return "the shadow map is not a depth texture";
    return NULL;
}

void rst_draw_pbr(rst_context *context, const rst_pbr_effect *effect, const rst_geometry *geometry,
                  const rst_state *state)
{
    const rst_float_mode mode = rst_float_mode_enter();
    const char *fault = effect_fault(effect, geometry);
    if (fault) {
        rst_reject_draw(context, RST_ERROR_ARGUMENT, "pbr: %s", fault);
    } else {
        const rsti_affine world = rsti_affine_from_mat4(&effect->world);
        const rsti_affine view = rsti_affine_from_mat4(&effect->view);
        rsti_pbr_stage stage = {.eye = rsti_make_eye(&view, &effect->projection)};
        rsti_stage_lighting(&stage, effect);

        rsti_pbr_object object = {.world = &world,
                                  .material = &effect->material,
                                  .geometry = *geometry,
                                  .clockwise =
                                      effect->clockwise || rst_mesh_is_clockwise(geometry->mesh),
                                  .srgb_colors = effect->srgb_colors};
        if (state) object.state = *state;
        if (object.state.cull != RST_CULL_AUTO) object.faces = RSTI_FACES_OF_STATE;
        if (effect->material.alpha_mode == RST_ALPHA_BLEND &&
            object.state.blend == RST_BLEND_AUTO) {
            object.state.blend = RST_BLEND_ALPHA;
            if (object.state.depth == RST_DEPTH_AUTO) object.state.depth = RST_DEPTH_READ;
        }
        rsti_draw_pbr_object(context, &stage, &object);
    }
    rst_float_mode_leave(mode);
}
