// Finds the light that reaches a batch's spots, and sums what they send to the eye.
#ifndef EFFECTS_PBR_SHADER_ILLUMINATION_H
#define EFFECTS_PBR_SHADER_ILLUMINATION_H

#include "material.h"
#include "punctual.h"
#include "shadow.h"

typedef struct illumination {
    rst_lane3 scattered[RST_BATCH_VECTORS], mirrored[RST_BATCH_VECTORS];
    rst_lane2 albedos[RST_BATCH_VECTORS]; ///< From rsti_ggx_albedo.
    rst_lane3 behind[RST_BATCH_VECTORS];  ///< For glass.
    uint32_t shadowed;                    ///< Bit i: light i has shadows, and so `unshadowed[i]`.
    rst_lane unshadowed[RST_MAX_PBR_LIGHTS][RST_BATCH_VECTORS];
    const rsti_occluder_code *occluder;
    rsti_occluder_batch occlusion;
} illumination;

static void find_shadow(const pixels *p, const rsti_pbr_light *lamp, rsti_shadow_run run,
                        rst_lane *unshadowed)
{
    const rsti_pbr_shared *u = p->u;
    const rsti_shadow_view *views = u->shadow_set ? u->shadow_set->views : &u->shadow;
    const float scale = u->shadow_set ? (float)(u->eye.unit / u->shadow_set->unit) : 1;
    shadow_places places;
    for (int32_t i = 0; i < p->batch->count; i++) {
        const rsti_spot *s = &p->spots[i];
        rst_lane3 normal = s->smooth_normal;
        // Light that shines through arrives on the far side.
        if (has(p, RSTI_TRANSMISSION | RSTI_DIFFUSE_TRANSMISSION)) {
            const ray r = ray_from(lamp, s->position);
            normal =
                rst_lane3_select(rst_lane3_dot(normal, r.to_light) < 0, opposite(normal), normal);
        }
        place_on_maps(views, run, rst_lane3_multiply_scalar(s->position, rst_lane_splat(scale)),
                      normal, &places, i);
    }
    filter_shadow(p->batch->textures[u->layout.shadow_slot], views[run.first].step, p->batch->count,
                  &places, unshadowed);
}

static void find_shadows(const pixels *p, illumination *light)
{
    const rsti_pbr_shared *u = p->u;
    light->shadowed = 0;
    for (int32_t index = 0; u->layout.shadow_slot != RSTI_NONE && index < u->light_count; index++) {
        const rsti_shadow_run run =
            u->shadow_set ? u->shadow_set->runs[index] : (rsti_shadow_run){0, index == 0};
        if (run.count == 0) continue;
        light->shadowed |= 1u << index;
        find_shadow(p, &u->entries[index].light, run, light->unshadowed[index]);
    }
}

// The sun is part of the surroundings, so its shadow takes its share out of their light. A
// reflection much brighter than what is left can only be of the sun.
__attribute__((noinline)) static void shadow_the_sun(const pixels *p, illumination *light)
{
    const rsti_shadow_set *set = p->u->shadow_set;
    rst_lane lit[RST_BATCH_VECTORS];
    find_shadow(p, &set->sun, set->sun_run, lit);
    for (int32_t i = 0; i < p->batch->count; i++) {
        const rst_lane cosine = at_least(dot_with(p->spots[i].normal, set->sun.backward), 0);
        const rst_lane3 all = light->scattered[i], sun = tinted(grey(cosine), set->sun.color);
        const rst_lane3 rest = {rst_lane_max(all.x - sun.x, 0.05f * all.x),
                                rst_lane_max(all.y - sun.y, 0.05f * all.y),
                                rst_lane_max(all.z - sun.z, 0.05f * all.z)};
        const rst_lane hidden = (1 - lit[i]) * at_most(8 * cosine, 1);
        const rst_lane kept =
            at_most(4 * brightest_of(rest) / at_least(brightest_of(light->mirrored[i]), 1e-20f), 1);
        light->scattered[i] = rst_lane3_lerp(rest, all, lit[i]);
        light->mirrored[i] = rst_lane3_multiply_scalar(light->mirrored[i], 1 - hidden * (1 - kept));
    }
}

// As it is without maps, unless the surface is both smooth and curved.
RST_INLINE bool has_even_roughness(const pixels *p)
{
    const rst_lane_int first = (rst_lane_int)p->spots[0].alpha;
    rst_lane_int differences = {0};
    for (int32_t i = 1, count = p->batch->count; i < count; i++)
        differences |= (rst_lane_int)p->spots[i].alpha ^ first;
    return rst_mask_all(differences == 0);
}

static void find_reflections(const pixels *p, rst_lane3 *mirrored)
{
    const rsti_surroundings *around = &p->u->surroundings;
    const bool grained = has(p, RSTI_ANISOTROPY);
    int32_t taps = p->u->reflection_taps;
    if (grained && taps < GRAIN_TAPS) taps = GRAIN_TAPS;
    if (around->shines && !around->panorama && !grained && has_even_roughness(p)) {
        const studio_focus focus = focus_studio(p->spots[0].alpha);
        for (int32_t i = 0, count = p->batch->count; i < count; i++)
            mirrored[i] = studio_along(around, p->spots[i].mirror, &focus);
        return;
    }
    if (taps < 2 || !around->shines || !(around->panorama || grained)) {
        for (int32_t i = 0; i < p->batch->count; i++)
            mirrored[i] = light_along(around, p->spots[i].mirror, p->spots[i].alpha);
        return;
    }
    for (int32_t i = 0; i < p->batch->count; i++) {
        const rsti_spot *s = &p->spots[i];
        lobe shape;
        if (grained)
            read_grain(p, i, &shape);
        else
            shape = lobe_toward(s->normal, s->to_eye, s->alpha, s->alpha);
        gather_reflection(around, s, &shape, taps, &mirrored[i]);
    }
}

static void find_albedos(const pixels *p, rst_lane2 *restrict albedos)
{
    const int32_t count = p->batch->count;
    albedo_place places[RST_BATCH_VECTORS];
    for (int32_t i = 0; i < count; i++)
        find_albedo(&places[i], p->spots[i].facing, rst_lane_sqrt(p->spots[i].alpha));
    for (int32_t i = 0; i < count; i++)
        albedos[i] = read_albedo(rsti_ggx_albedo, &places[i]);
}

/// Whether only the punctual lights can reach a plain material.
RST_INLINE bool has_lights_alone(const pixels *p)
{
    const rsti_surroundings *around = &p->u->surroundings;
    return !around->shines && around->ambient.x == 0 && around->ambient.y == 0 &&
           around->ambient.z == 0 && !p->u->occluder && !has(p, RSTI_LAYERS);
}

static void illuminate(pixels *p, illumination *light)
{
    const rsti_pbr_shared *u = p->u;
    for (rsti_spot *s = p->spots, *end = s + p->batch->count; s < end; s++)
        s->mirror = middle_of_reflection(s->normal, s->to_eye, s->facing, s->alpha);
    for (int32_t i = 0; i < p->batch->count; i++)
        light->scattered[i] = light_on(&u->surroundings, p->spots[i].normal);
    find_reflections(p, light->mirrored);
    find_albedos(p, light->albedos);
    if (u->shadow_set && u->shadow_set->sun_run.count > 0) shadow_the_sun(p, light);
    if (has(p, RSTI_TRANSMISSION)) find_light_behind(p, light->behind);

    light->occluder = u->occluder ? u->occluder[RST_LANES / 8] : NULL;
    if (!light->occluder) return;
    light->occlusion.pixels = p->batch;
    light->occlusion.shared = u;
    light->occlusion.spots = p->spots;
    light->occlusion.dims_key = false;
    light->occluder->run(u->occluder_data, &light->occlusion);
}

// `hidden` is NULL without an occluder. `open` is from the material's map.
RST_INLINE rst_lane3 occluded(rst_lane3 light, const rsti_occlusion *hidden, rst_lane open)
{
    if (!hidden) return rst_lane3_multiply_scalar(light, open);
    const rst_lane3 darker = {rst_lane_min(hidden->open.x, open),
                              rst_lane_min(hidden->open.y, open),
                              rst_lane_min(hidden->open.z, open)};
    return add_product(hidden->bounced, light, darker);
}

RST_INLINE void gather(const pixels *p, const illumination *light, int32_t i, const stack *m,
                       uint32_t layers, gathered *found)
{
    const rsti_surroundings *around = &p->u->surroundings;
    const rsti_spot *s = &p->spots[i];
    const rsti_occlusion *diffuse = light->occluder ? &light->occlusion.diffuse[i] : NULL;
    const rsti_occlusion *specular = light->occluder ? &light->occlusion.specular[i] : NULL;
    const float strength =
        light->occluder && light->occluder->replaces_maps ? 0 : p->u->factors.occlusion_strength;
    const rst_lane open = 1 + strength * (texel_of(p, RST_MAP_OCCLUSION, i).x - 1);

    found->scattered = occluded(light->scattered[i], diffuse, open);
    found->mirrored = occluded(light->mirrored[i], specular, open);
    if (layers & RSTI_TRANSMISSION) found->through = light->behind[i];
    if (layers & RSTI_DIFFUSE_TRANSMISSION)
        found->on_back = occluded(light_on(around, opposite(s->normal)), NULL, open);
    if (layers & RSTI_SHEEN)
        found->on_sheen = occluded(light_on_sheen(p, &m->sheen, s), diffuse, open);
    if (layers & RSTI_CLEARCOAT) {
        const coat *c = &m->coat;
        const rst_lane3 mirror = middle_of_reflection(c->normal, s->to_eye, c->facing, c->alpha);
        found->on_coat = occluded(light_along(around, mirror, c->alpha), specular, open);
    }
}

RST_INLINE rst_lane3 emission_of(const pixels *p, int32_t i)
{
    return mapped_color(p, RST_MAP_EMISSIVE, i, p->u->factors.emissive);
}

RST_INLINE void sum_surroundings_as(const pixels *p, const illumination *light, rst_lane4 *colors,
                                    uint32_t layers)
{
    const bool has_metal = p->u->factors.metallic > 0;
    for (int32_t i = 0; i < p->batch->count; i++) {
        const rsti_spot *s = &p->spots[i];
        stack m = {0};
        gathered found = {0};
        read_stack(p, i, layers, 1, &m);
        gather(p, light, i, &m, layers, &found);
        rst_lane3 glow = emission_of(p, i);
        if (layers & RSTI_CLEARCOAT) glow = rst_lane3_multiply_scalar(glow, 1 - m.coat.cover);
        colors[i] =
            rst_lane4_from_lane3(rst_lane3_add(glow, under_surroundings(&m, s, layers, has_metal,
                                                                        light->albedos[i], &found)),
                                 s->color.w);
    }
}

RST_INLINE ray arriving_ray(const pixels *p, const illumination *light, int32_t index, int32_t i)
{
    ray r = ray_from(&p->u->entries[index].light, p->spots[i].position);
    if (light->shadowed >> index & 1)
        r.strength *= light->unshadowed[index][i];
    else if (index == 0 && light->occluder && light->occlusion.dims_key)
        r.strength *= light->occlusion.key[i];
    return r;
}

RST_INLINE rst_lane3 with_light(const pixels *p, int32_t index, rst_lane strength,
                                rst_lane3 reflected, rst_lane3 sum)
{
    return add_product(sum, reflected, tinted(grey(strength), p->u->entries[index].light.color));
}

RST_INLINE void set_light(rst_lane4 *color, rst_lane3 light)
{
    color->x = light.x, color->y = light.y, color->z = light.z;
}

RST_INLINE void add_lights_on_layers(const pixels *p, const illumination *light, rst_lane4 *colors)
{
    const uint32_t layers = p->u->features;
    for (int32_t i = 0; i < p->batch->count; i++) {
        stack m = {0};
        read_stack(p, i, layers, SPREAD_FOR_LIGHTS, &m);
        rst_lane3 sum = rst_lane4_xyz(colors[i]);
        for (int32_t index = 0; index < p->u->light_count; index++) {
            const ray r = arriving_ray(p, light, index, i);
            sum = with_light(p, index, r.strength,
                             under_light(&m, &p->spots[i], layers, r.to_light), sum);
        }
        set_light(&colors[i], sum);
    }
}

// Vectors that the light misses are left out.
RST_INLINE void add_light_on_plain(const pixels *p, const illumination *light, int32_t index,
                                   rst_lane4 *restrict colors)
{
    rst_lane3 halves[RST_BATCH_VECTORS];
    rst_lane incidences[RST_BATCH_VECTORS], strengths[RST_BATCH_VECTORS],
        highlights[RST_BATCH_VECTORS];
    uint64_t reached = 0;
    for (int32_t i = 0, count = p->batch->count; i < count; i++) {
        const ray r = arriving_ray(p, light, index, i);
        const glint g = glint_of(&p->spots[i], 0, r.to_light);
        halves[i] = g.half, incidences[i] = g.incidence, strengths[i] = r.strength;
        reached |= (uint64_t)rst_mask_any((g.incidence > 0) & (r.strength > 0)) << i;
    }
    for (uint64_t left = reached; left; left &= left - 1) {
        const int i = __builtin_ctzll(left);
        highlights[i] =
            round_highlight(&p->spots[i], &(glint){.half = halves[i], .incidence = incidences[i]});
    }
    const stack m = {.dielectric = plain_dielectric(p)};
    const bool has_metal = p->u->factors.metallic > 0;
    for (uint64_t left = reached; left; left &= left - 1) {
        const int i = __builtin_ctzll(left);
        const glint g = {.half = halves[i], .incidence = incidences[i]};
        const rst_lane3 before = rst_lane4_xyz(colors[i]);
        const rst_lane3 after =
            with_light(p, index, strengths[i],
                       base_under_light(&m, &p->spots[i], 0, has_metal, &g, highlights[i]), before);
        set_light(&colors[i],
                  rst_lane3_select((g.incidence > 0) & (strengths[i] > 0), after, before));
    }
}

/// Fills `colors` with radiance and straight alpha.
__attribute__((noinline)) static void sum_light(pixels *p, rst_lane4 *colors)
{
    illumination light;
    light.occluder = NULL;
    find_shadows(p, &light);
    const bool layered = has(p, RSTI_LAYERS);
    if (has_lights_alone(p)) {
        for (int32_t i = 0; i < p->batch->count; i++)
            colors[i] = rst_lane4_from_lane3(emission_of(p, i), p->spots[i].color.w);
    } else {
        illuminate(p, &light);
        if (layered)
            sum_surroundings_as(p, &light, colors, p->u->features);
        else
            sum_surroundings_as(p, &light, colors, 0);
    }
    if (p->u->light_count == 0) return;
    for (int32_t i = 0; i < p->batch->count; i++)
        p->spots[i].alpha = widened(p->spots[i].alpha, (SPREAD_FOR_LIGHTS - 1) * p->curves[i]);
    if (layered) add_lights_on_layers(p, &light, colors);
    for (int32_t index = 0; !layered && index < p->u->light_count; index++)
        add_light_on_plain(p, &light, index, colors);
}

#endif
