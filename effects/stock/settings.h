// Comparing two effects, to tell whether a draw repeats the one before. Padding is left out,
// because it may be uninitialised, and memory checkers would report a comparison of it.
#ifndef EFFECTS_SETTINGS_H
#define EFFECTS_SETTINGS_H

#include <rastrum/effect.h>
#include <rastrum/lane.h>

// An rst_repeat_desc with the first `count` of the slots that follow. The file's `same_settings`
// must compare all of the effect but its textures, its samplers and the world matrix, which is what
// may change.
#define RSTI_REQUEST(effect_name, effect, given_geometry, given_state, count, ...)      \
    {                                                                                   \
        .name = (effect_name), .settings = RST_BYTES(*(effect)), .same = same_settings, \
        .geometry = (given_geometry), .state = (given_state),                           \
        .textures = (const rst_texture_slot[]){__VA_ARGS__}, .texture_count = (count),  \
        .changes = RST_BYTES((effect)->world)                                           \
    }

// The fields from `first` to `last`, which span a vector or more and have no padding between them.
#define RSTI_SAME_FIELDS(type, a, b, first, last) \
    rsti_same_span(a, b, offsetof(type, first), offsetof(type, last) + sizeof((type *)0)->last)

RST_INLINE bool rsti_same_span(const void *a, const void *b, size_t start, size_t end)
{
    const uint8_t *x = a, *y = b;
    const size_t last = end - sizeof(rst_lane_int);
    rst_lane_int differences = rst_lane_int_load(x + last) ^ rst_lane_int_load(y + last);
#pragma GCC unroll 16
    for (size_t at = start; at < last; at += sizeof differences)
        differences |= rst_lane_int_load(x + at) ^ rst_lane_int_load(y + at);
    return rst_mask_all(differences == 0);
}

RST_INLINE bool rsti_same_fog(const rst_fog *a, const rst_fog *b)
{
    return a->enabled == b->enabled && (!a->enabled || RSTI_SAME_FIELDS(rst_fog, a, b, color, end));
}

// But for the ambient colour, which is too short to compare alone.
RST_INLINE bool rsti_same_lights(const rst_lighting *a, const rst_lighting *b)
{
#pragma GCC unroll 4
    for (int i = 0; i < RST_DIRECTIONAL_LIGHTS; i++)
        if (a->lights[i].enabled != b->lights[i].enabled ||
            !RSTI_SAME_FIELDS(rst_directional_light, &a->lights[i], &b->lights[i], direction,
                              specular_color))
            return false;
    return true;
}

#endif
