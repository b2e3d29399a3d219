// Skins and clips.
#include "material_fields.h"
#include "pointer.h"

#include <math.h>

static void add_skin(gltf *g, const cJSON *json)
{
    const cJSON *joint_list = rsti_gltf_array(g, json, "joints"), *item;
    const int32_t count = cJSON_GetArraySize(joint_list);
    if (!count) rsti_gltf_fail(g, RST_ERROR_FORMAT, "it has no joints");
    int32_t *joints = rsti_gltf_scratch(g, (size_t)count, sizeof *joints);
    if (!joints) return;
    rst_skin skin = {.joints = joints};
    cJSON_ArrayForEach (item, joint_list) {
        const int32_t joint = rsti_gltf_index_of(g, item, "joints", &g->tables[GLTF_NODES]);
        if (joint == RST_NONE) return;
        joints[skin.joint_count++] = joint;
        g->nodes[joint].pinned = true;
    }
    const gltf_accessor *matrices = rsti_gltf_accessor(
        g, rsti_gltf_index(g, json, "inverseBindMatrices", GLTF_ACCESSORS), 16, 16);
    if (matrices && matrices->count < (size_t)count)
        rsti_gltf_fail(g, RST_ERROR_FORMAT, "accessor %d has %zu matrices for %d joints",
                       matrices->index, matrices->count, count);
    skin.inverse_bind_matrices = (const rst_mat4 *)rsti_gltf_read_all(g, matrices);
    if (!g->failed) rst_scene_add_skin(g->loader->scene, &skin);
}

void rsti_gltf_add_skins(gltf *g)
{
    for (int32_t i = 0; i < g->tables[GLTF_SKINS].count && !g->failed; i++)
        add_skin(g, rsti_gltf_visit(g, GLTF_SKINS, i));
}

typedef struct clip_reader {
    gltf *g;
    gltf_table samplers;
    rsti_array channels;
    bool *strength_driven; // For each material, in the clip at hand.
} clip_reader;

static rst_bytes read_keys(gltf *g, const gltf_accessor *accessor, float scale)
{
    float *floats = rsti_gltf_read_all(g, accessor);
    if (!floats) return (rst_bytes){0};
    const size_t count = accessor->count * accessor->components;
    for (size_t i = 0; i < count; i++) {
        floats[i] *= scale;
        if (!isfinite(floats[i]))
            rsti_gltf_fail(g, RST_ERROR_FORMAT, "accessor %d has a key that is not finite",
                           accessor->index);
    }
    return (rst_bytes){floats, count * sizeof *floats};
}

// A value has `elements` of the accessor. False for a sampler without keys, as well as on failure.
static bool read_sampler(clip_reader *r, const cJSON *json, const gltf_driven *driven,
                         size_t elements, rst_channel *channel)
{
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    gltf *g = r->g;
    const int32_t index =
        rsti_gltf_index_of(g, rsti_gltf_member(json, "sampler"), "sampler", &r->samplers);
    if (index == RST_NONE) return gltf_refuse(g, "a channel has no sampler");
    const cJSON *sampler = r->samplers.items[index];
    channel->interpolation =
        (rst_interpolation)rsti_gltf_choice(g, sampler, "interpolation", interpolations, 3);

    const uint32_t components = driven->field.count ? driven->field.count : 1;
    const gltf_accessor *times =
        rsti_gltf_accessor(g, rsti_gltf_required_index(g, sampler, "input", GLTF_ACCESSORS), 1, 1);
    const gltf_accessor *values = rsti_gltf_accessor(
        g, rsti_gltf_required_index(g, sampler, "output", GLTF_ACCESSORS), components, components);
    if (!times || !values || !times->count) return false;
    const size_t per_key = (channel->interpolation == RST_INTERPOLATE_CUBIC ? 3 : 1) * elements;
    if (values->count % per_key || values->count / per_key != times->count)
        return gltf_refuse(g, "accessor %d has %zu values for %zu keys of %zu each", values->index,
                           values->count, times->count, per_key);
    channel->times = read_keys(g, times, 1);
    channel->values = read_keys(g, values, driven->scale);
    const float *seconds = channel->times.data;
    for (size_t i = 1; seconds && i < times->count; i++)
        if (seconds[i] < seconds[i - 1])
            return gltf_refuse(g, "the times in accessor %d go backward", times->index);
    return !g->failed;
}

static void add_channel(clip_reader *r, const rst_channel *channel)
{
    rsti_loader *loader = r->g->loader;
    rst_channel *added = NULL;
    if (gltf_try(r->g, rsti_claim_geometry(loader, 2, sizeof *added) &&
                           (added = rsti_array_extend(loader->allocator, &r->channels, 1,
                                                      sizeof *added, loader->error))))
        *added = *channel;
}

// `index` is of the scene's node, material, light or camera.
static void read_channel_for(clip_reader *r, const cJSON *json, const gltf_driven *driven,
                             int32_t index)
{
    gltf *g = r->g;
    const bool of_node = driven->property < RST_PROPERTY_MATERIAL;
    // After a failed addition the scene is incomplete, and its update will say why.
    if (of_node && index >= g->loader->scene->node_count) return;
    rst_channel channel = {
        .node = of_node ? index : RST_NONE,
        .property = driven->property,
        .field = {of_node ? 0 : index, driven->field.offset, driven->field.count}};
    size_t elements = 1;
    if (driven->property == RST_PROPERTY_WEIGHTS) {
        const size_t weights = (size_t)g->loader->scene->nodes[index].weight_count;
        if (driven->field.offset / sizeof(float) >= weights) return;
        if (!driven->field.count) elements = weights;
    }
    if (!read_sampler(r, json, driven, elements, &channel)) return;
    if (of_node) g->nodes[index].pinned = g->nodes[index].moving = true;
    add_channel(r, &channel);
}

static void read_channel(clip_reader *r, const cJSON *json, gltf_driven driven)
{
    gltf *g = r->g;
    if (driven.property == RST_PROPERTY_MATERIAL && !r->strength_driven[driven.index] &&
        driven.field.offset == offsetof(rst_material, emissive))
        driven.scale =
            rsti_gltf_emissive_strength(g, g->tables[GLTF_MATERIALS].items[driven.index]);
    const gltf_uses *uses = &g->uses[driven.table];
    if (!uses->first) {
        read_channel_for(r, json, &driven, driven.index);
        return;
    }
    if (!gltf_try(g, rsti_poll_loader(g->loader))) return;
    for (int32_t use = uses->first[driven.index]; use && !g->failed; use = uses->next[use - 1])
        read_channel_for(r, json, &driven, use - 1);
}

// The scene keeps only the product of an emissive factor and its strength. A clip that drives the
// strength therefore sets the bare factor first, and multiplies last.
static void set_bare_factor(clip_reader *r, int32_t material)
{
    static const float start = 0;
    float *factor = rsti_gltf_scratch(r->g, 3, sizeof *factor);
    if (!factor) return;
    rsti_gltf_floats(r->g, r->g->tables[GLTF_MATERIALS].items[material], "emissiveFactor", factor,
                     3);
    r->strength_driven[material] = true;
    add_channel(r, &(rst_channel){.node = RST_NONE,
                                  .property = RST_PROPERTY_MATERIAL,
                                  .times = {&start, sizeof start},
                                  .values = {factor, 3 * sizeof *factor},
                                  .field = {material, offsetof(rst_material, emissive), 3}});
}

static bool drives_strength(const gltf_driven *driven)
{
    return driven->property == RST_PROPERTY_EMISSIVE_STRENGTH;
}

static void read_channels(clip_reader *r, const gltf_table *table)
{
    gltf *g = r->g;
    gltf_driven *driven = rsti_gltf_scratch(g, (size_t)table->count, sizeof *driven);
    if (!driven) return;
    for (int32_t i = 0; i < table->count; i++) {
        driven[i] = rsti_gltf_read_target(g, rsti_gltf_member(table->items[i], "target"));
        if (drives_strength(&driven[i])) set_bare_factor(r, driven[i].index);
    }
    for (int32_t i = 0; i < table->count && !g->failed; i++)
        if (driven[i].index != RST_NONE && !drives_strength(&driven[i]))
            read_channel(r, table->items[i], driven[i]);
    for (int32_t i = 0; i < table->count && !g->failed; i++) {
        if (!drives_strength(&driven[i])) continue;
        read_channel(r, table->items[i], driven[i]);
        r->strength_driven[driven[i].index] = false;
    }
}

void rsti_gltf_read_clips(gltf *g)
{
    const int32_t count = g->tables[GLTF_ANIMATIONS].count;
    clip_reader r = {.g = g};
    g->clips = rsti_gltf_scratch(g, (size_t)count, sizeof *g->clips);
    r.strength_driven = rsti_gltf_scratch(g, (size_t)g->tables[GLTF_MATERIALS].count, sizeof(bool));
    for (int32_t i = 0; i < count && !g->failed; i++) {
        const cJSON *json = rsti_gltf_visit(g, GLTF_ANIMATIONS, i);
        r.samplers = rsti_gltf_table(g, json, "samplers");
        const gltf_table table = rsti_gltf_table(g, json, "channels");
        r.channels.count = 0;
        read_channels(&r, &table);
        rst_channel *channels = rsti_gltf_scratch(g, r.channels.count, sizeof *channels);
        for (size_t j = 0; channels && j < r.channels.count; j++)
            channels[j] = ((const rst_channel *)r.channels.items)[j];
        g->clips[i] = (rst_clip){rsti_gltf_name(json), channels, (int32_t)r.channels.count};
    }
    rst_free(g->loader->allocator, r.channels.items);
}

void rsti_gltf_add_clips(gltf *g)
{
    for (int32_t i = 0; i < g->tables[GLTF_ANIMATIONS].count; i++)
        rst_scene_add_clip(g->loader->scene, &g->clips[i]);
}
