// Records one object: fits a copy of the shader to what its material and geometry need.
#include "factors.h"
#include "pbr_draw.h"

#include <rastrum/scalar.h>
#include <rastrum/vector.h>

#include <string.h>

// Past this, the maps' coordinates are placed at each pixel, and not interpolated one by one.
enum { MOST_VARYINGS = 32 };

// ---- On the workers ---------------------------------------------------------------------------

static void prepare_shared(const void *shared, void *uniforms)
{
    ((rsti_pbr_uniforms *)uniforms)->shared = shared;
}

// The axes, brought near unit size.
static rst_mat4 directions_of(const rsti_affine *a, double sign)
{
    rsti_affine unit = rsti_affine_scaled(a, sign / rsti_power_of_two(rsti_affine_size(a)));
    unit.rows[3] = (rst_dvec3){0, 0, 0};
    return rsti_affine_to_mat4(&unit);
}

static void prepare(const void *world, void *uniforms)
{
    rsti_pbr_uniforms *u = uniforms;
    const rsti_pbr_shared *shared = u->shared;
    const rsti_affine to_eye = rsti_affine_multiply(world, &shared->eye.from_world);
    u->to_clip = rsti_eye_to_clip(&shared->eye, &to_eye);
    u->to_eye = rsti_affine_to_mat4(&to_eye);
    if (shared->layout.normal == RSTI_NONE) return;
    u->handedness = rsti_affine_determinant(world) < 0 ? -1 : 1;
    const rsti_affine cofactors = rsti_affine_cofactors(&to_eye);
    u->normals_to_eye = directions_of(&cofactors, u->handedness);
    if (shared->layout.tangent != RSTI_NONE) u->tangents_to_eye = directions_of(&to_eye, 1);
}

// ---- Varyings and slots -----------------------------------------------------------------------

// A draw under construction.
typedef struct plan {
    const rsti_pbr_stage *stage;
    rsti_pbr_shared *shared;
    rst_shader shader;
    uint32_t present; ///< Bits `1 << semantic`.
    uint32_t slot_count;
    rst_texture_slot *slots;
} plan;

// Levels are averaged down, blended and interpolated, which together blur over nearly two pixels.
// This much finer, they blur over about one.
#define SHARPER (-0.75f)

enum { MOST_SLOTS = RST_MAP_COUNT + 2 };

static int16_t add_varying(plan *p, bool wanted, rst_semantic source, uint32_t size)
{
    if (!wanted || !(p->present & 1u << source)) return RSTI_NONE;
    p->shader.attributes |= 1u << source;
    p->shader.varying_count += size;
    return (int16_t)(p->shader.varying_count - size);
}

static int16_t add_slot(plan *p, rst_texture *texture, rst_sampler sampler)
{
    p->slots[p->slot_count] = (rst_texture_slot){texture, sampler};
    return (int16_t)p->slot_count++;
}

static bool same_placement(const rsti_placement *a, const rsti_placement *b)
{
    return a->set == b->set && rst_vec2_equals(a->u_axis, b->u_axis) &&
           rst_vec2_equals(a->v_axis, b->v_axis) && rst_vec2_equals(a->offset, b->offset);
}

static int16_t add_placement(plan *p, const rst_material_map *map)
{
    const float sine = map->rotation == 0 ? 0 : rst_sin(map->rotation);
    const float cosine = map->rotation == 0 ? 1 : rst_cos(map->rotation);
    const rsti_placement placement = {map->uv_set == 1,
                                      {cosine * map->scale.x, -sine * map->scale.x},
                                      {sine * map->scale.y, cosine * map->scale.y},
                                      map->offset};
    rsti_pbr_layout *layout = &p->shared->layout;
    for (int16_t i = 0; i < layout->placement_count; i++)
        if (same_placement(rsti_placement_at(p->shared, i), &placement)) return i;

    rsti_pbr_entry *entry = &p->shared->entries[p->shared->light_count + layout->placement_count];
    memset(entry, 0, sizeof *entry);
    entry->placement = placement;
    const uint32_t source = p->present & 1u << (placement.set ? RST_TEXCOORD1 : RST_TEXCOORD);
    p->shader.attributes |= source;
    if (source) layout->uv_sets |= placement.set ? 2 : 1;
    return layout->placement_count++;
}

// Bits `1 << kind`.
static uint32_t wanted_maps(uint32_t features, rsti_pbr_output output)
{
    static const struct {
        uint32_t feature;
        rst_map_kind first, last;
    } needs[] = {
        {RSTI_TRANSMISSION, RST_MAP_TRANSMISSION, RST_MAP_TRANSMISSION},
        {RSTI_VOLUME, RST_MAP_THICKNESS, RST_MAP_THICKNESS},
        {RSTI_SPECULAR, RST_MAP_SPECULAR, RST_MAP_SPECULAR_COLOR},
        {RSTI_CLEARCOAT, RST_MAP_CLEARCOAT, RST_MAP_CLEARCOAT_NORMAL},
        {RSTI_SHEEN, RST_MAP_SHEEN_COLOR, RST_MAP_SHEEN_ROUGHNESS},
        {RSTI_IRIDESCENCE, RST_MAP_IRIDESCENCE, RST_MAP_IRIDESCENCE_THICKNESS},
        {RSTI_ANISOTROPY, RST_MAP_ANISOTROPY, RST_MAP_ANISOTROPY},
        {RSTI_DIFFUSE_TRANSMISSION, RST_MAP_DIFFUSE_TRANSMISSION,
         RST_MAP_DIFFUSE_TRANSMISSION_COLOR},
        {RSTI_SPECULAR_GLOSSINESS, RST_MAP_SPECULAR_GLOSSINESS, RST_MAP_SPECULAR_GLOSSINESS}};
    const bool shaded = output == RSTI_PBR_LIGHT;
    uint32_t maps = 0;
    if (shaded || features & (RSTI_CUT_OUT | RSTI_CUT_BLENDED)) maps |= 1u << RST_MAP_BASE_COLOR;
    if (output == RSTI_PBR_SURFACE) maps |= 1u << RST_MAP_NORMAL;
    if (!shaded || !(features & RSTI_LIT)) return maps;
    maps |= 1u << RST_MAP_NORMAL | 1u << RST_MAP_EMISSIVE | 1u << RST_MAP_OCCLUSION;
    if (!(features & RSTI_SPECULAR_GLOSSINESS)) maps |= 1u << RST_MAP_METALLIC_ROUGHNESS;
    for (size_t i = 0; features & RSTI_LAYERS && i < sizeof needs / sizeof *needs; i++)
        if (features & needs[i].feature) maps |= (2u << needs[i].last) - (1u << needs[i].first);
    return maps;
}

// Occlusion often lies in the picture of roughness and metal, which is then sampled once.
static int16_t add_map_slot(plan *p, int kind, rst_texture *texture, rst_sampler sampler)
{
    rsti_pbr_layout *layout = &p->shared->layout;
    for (int32_t slot = 0; slot < layout->map_slots; slot++)
        if (p->slots[slot].texture == texture &&
            layout->placements[layout->maps[slot]] == layout->placements[kind] &&
            // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bytes are enough.
            memcmp(&p->slots[slot].sampler, &sampler, sizeof sampler) == 0)
            return (int16_t)slot;
    layout->maps[layout->map_slots++] = (uint8_t)kind;
    return add_slot(p, texture, sampler);
}

static void add_maps(plan *p, const rsti_pbr_object *object, uint32_t wanted)
{
    const rst_material *material = object->material;
    rsti_pbr_layout *layout = &p->shared->layout;
    for (; wanted; wanted &= wanted - 1) {
        const int kind = __builtin_ctz(wanted);
        const rst_material_map *map = &material->maps[kind];
        if (!map->texture) continue;
        rst_sampler sampler = map->sampler;
        // Whoever asks for sharp texels does not want them averaged.
        if (sampler.anisotropy == 0 && sampler.min_filter == RST_FILTER_LINEAR) {
            sampler.anisotropy = p->stage->anisotropy;
            if (sampler.anisotropy > 0) sampler.level_bias += SHARPER;
        }
        if (object->finest_levels && object->finest_levels[kind] > sampler.finest_level &&
            sampler.finest_level >= 0)
            sampler.finest_level = object->finest_levels[kind];
        layout->placements[kind] = add_placement(p, map);
        layout->slots[kind] = add_map_slot(p, kind, map->texture, sampler);
    }
    if (!(p->shared->features & RSTI_ANISOTROPY)) return;
    // Without tangents, the grain follows the coordinates of the normal map, or else its own.
    layout->tangent_map =
        layout->slots[RST_MAP_NORMAL] != RSTI_NONE ? RST_MAP_NORMAL : RST_MAP_ANISOTROPY;
    if (layout->placements[layout->tangent_map] == RSTI_NONE)
        layout->placements[RST_MAP_ANISOTROPY] =
            add_placement(p, &(rst_material_map){.scale = {1, 1}});
}

static void lay_out(plan *p, const rsti_pbr_object *object)
{
    rsti_pbr_shared *shared = p->shared;
    rsti_pbr_layout *layout = &shared->layout;
    memset(layout, RSTI_NONE, sizeof *layout);
    layout->uv_sets = layout->placement_count = 0;
    layout->map_slots = 0;
    const uint32_t wanted = wanted_maps(shared->features, shared->output);
    add_maps(p, object, wanted);

    const bool lit = shared->features & RSTI_LIT;
    const bool needs_tangent = shared->features & RSTI_ANISOTROPY ||
                               layout->slots[RST_MAP_NORMAL] != RSTI_NONE ||
                               layout->slots[RST_MAP_CLEARCOAT_NORMAL] != RSTI_NONE;
    layout->position = add_varying(p, lit, RST_POSITION, 3);
    layout->normal = add_varying(p, lit, RST_NORMAL, 3);
    layout->tangent = add_varying(p, layout->normal != RSTI_NONE && needs_tangent, RST_TANGENT, 4);
    layout->color = add_varying(p, wanted & 1u << RST_MAP_BASE_COLOR, RST_COLOR, 4);
    layout->thickness = add_varying(p, shared->features & RSTI_VOLUME, RST_POSITION, 1);
    layout->first_uv = (int16_t)p->shader.varying_count;
    p->shader.varying_count += 2 * (uint32_t)layout->placement_count;
    if (p->shader.varying_count > MOST_VARYINGS) {
        p->shader.varying_count = (uint32_t)layout->first_uv + 4;
        shared->features |= RSTI_PLACED_PER_PIXEL;
    }
}

static void add_lighting(plan *p)
{
    const rsti_pbr_stage *stage = p->stage;
    rsti_pbr_shared *shared = p->shared;
    shared->reflection_taps = stage->reflection_taps;
    shared->occluder = stage->occluder.variants;
    shared->occluder_data = stage->occluder.data;
    if (stage->shadow_map)
        shared->layout.shadow_slot = add_slot(p, stage->shadow_map, RST_LINEAR_CLAMP);
    if (stage->backdrop && shared->features & RSTI_TRANSMISSION)
        shared->layout.backdrop_slot = add_slot(p, stage->backdrop, RST_LINEAR_CLAMP);
}

// ---- The object -------------------------------------------------------------------------------

static void fold_material(plan *p, const rsti_pbr_object *object)
{
    const rst_material *m = object->material;
    rsti_pbr_shared *shared = p->shared;
    rsti_pbr_factors *factors = &shared->factors;
    const bool light = object->output == RSTI_PBR_LIGHT;
    const bool has_normals =
        rsti_is_triangles(object->geometry.primitive) || p->present & 1u << RST_NORMAL;
    const bool lit = light ? has_normals && !m->unlit : rsti_needs_normals(object->output);
    rsti_fold_base(factors, m);
    // What cannot be lit for want of normals still glows.
    if (m->unlit || (!lit && m->maps[RST_MAP_EMISSIVE].texture)) factors->emissive = RST_VEC3_ZERO;

    uint32_t features = lit ? RSTI_LIT : 0;
    if (lit && light) features |= rsti_fold_layers(factors, m, shared->eye.unit);
    if (object->srgb_colors) features |= RSTI_SRGB_COLORS;
    if (m->alpha_mode == RST_ALPHA_MASK) features |= RSTI_CUT_OUT;
    if (m->alpha_mode == RST_ALPHA_BLEND) features |= light ? RSTI_BLENDED : RSTI_CUT_BLENDED;
    if (features & RSTI_CUT_BLENDED) factors->alpha_cutoff = object->blend_cutoff;
    if (p->stage->samples > 1 && !object->state.no_antialiasing) features |= RSTI_MULTISAMPLED;
    shared->features = features;
    shared->output = object->output;
}

static rsti_flip fold_sides(const rsti_pbr_object *object, rst_state *state)
{
    const bool front_is_clockwise =
        object->clockwise != (rsti_affine_determinant(object->world) < 0);
    const bool two_sided = object->material->two_sided;
    if (object->faces == RSTI_FACES_OF_MATERIAL && two_sided)
        state->cull = RST_CULL_NONE;
    else if (object->faces != RSTI_FACES_OF_STATE)
        state->cull = front_is_clockwise == (object->faces == RSTI_FACES_BACK)
                          ? RST_CULL_CLOCKWISE
                          : RST_CULL_COUNTER_CLOCKWISE;

    if (state->wireframe || !rsti_is_triangles(object->geometry.primitive)) return RSTI_FLIP_AWAY;
    if (!two_sided) return RSTI_FLIP_NEVER;
    return front_is_clockwise ? RSTI_FLIP_COUNTER_CLOCKWISE : RSTI_FLIP_CLOCKWISE;
}

void rsti_draw_pbr_object(rst_context *context, rsti_pbr_stage *stage,
                          const rsti_pbr_object *object)
{
    rsti_pbr_shared *shared = &stage->shared;
    rst_texture_slot slots[MOST_SLOTS];
    plan p = {stage, shared, rsti_pbr_shader, rst_geometry_attributes(&object->geometry), 0, slots};
    p.shader.attributes = 1u << RST_POSITION;
    fold_material(&p, object);
    lay_out(&p, object);
    if (shared->features & RSTI_LIT && object->output == RSTI_PBR_LIGHT) add_lighting(&p);

    const uint32_t columns = 7u << RST_TRANSFORM0;
    p.shader.matrix_offset = offsetof(rsti_pbr_uniforms, to_clip);
    p.shader.position_rule = RST_POSITION_BY_MATRIX;
    if (p.present & columns) {
        p.shader.position_rule = RST_POSITION_BY_INSTANCE_AND_MATRIX;
        shared->features |= RSTI_INSTANCED;
        p.shader.attributes |= columns;
    }
    rst_state state = object->state;
    shared->flip = fold_sides(object, &state);
    state.alpha_to_coverage |= rsti_cuts_samples(shared);

    const int32_t entries = shared->light_count + shared->layout.placement_count;
    p.shader.name = "pbr";
    shared->slab = stage->slab;
    p.shader.discards =
        shared->features & (RSTI_CUT_OUT | RSTI_CUT_BLENDED) || rsti_has_slab(shared);
    p.shader.writes_depth = object->output == RSTI_PBR_DEPTH;
    p.shader.prepare = prepare;
    p.shader.parameter_size = sizeof *object->world;
    p.shader.prepare_shared = prepare_shared;
    p.shader.shared_size =
        offsetof(rsti_pbr_shared, entries) + (size_t)entries * sizeof *shared->entries;
    p.shader.pixel_reads_only_shared = true;
    rst_draw(context, &(rst_draw_desc){.shader = &p.shader,
                                       .uniforms = {object->world, p.shader.parameter_size},
                                       .geometry = object->geometry,
                                       .state = &state,
                                       .textures = slots,
                                       .texture_count = p.slot_count,
                                       .shared_uniforms = {shared, p.shader.shared_size}});
}
