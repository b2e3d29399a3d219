// Skins and clips.
#include "gltf.h"

#include <rastrum/animation.h>

#include <math.h>
#include <string.h>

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

static rst_bytes read_keys(gltf *g, const gltf_accessor *accessor)
{
    const float *floats = rsti_gltf_read_all(g, accessor);
    if (!floats) return (rst_bytes){0};
    const size_t count = accessor->count * accessor->components;
    for (size_t i = 0; i < count; i++)
        if (!isfinite(floats[i]))
            rsti_gltf_fail(g, RST_ERROR_FORMAT, "accessor %d has a key that is not finite",
                           accessor->index);
    return (rst_bytes){floats, count * sizeof *floats};
}

// False for a channel that drives nothing here, as well as on failure.
static bool read_target(gltf *g, const cJSON *json, rst_channel *channel)
{
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    const cJSON *target = rsti_gltf_member(json, "target");
    const char *path = rsti_gltf_string(g, target, "path", "");
    channel->node = rsti_gltf_index(g, target, "node", GLTF_NODES);
    if (channel->node == RST_NONE || channel->node >= g->loader->scene->node_count) return false;
    for (size_t property = 0; property < RSTI_COUNT_OF(paths); property++) {
        channel->property = (rst_property)property;
        if (strcmp(path, paths[property]) == 0)
            return property != RST_PROPERTY_WEIGHTS ||
                   g->loader->scene->nodes[channel->node].weight_count;
    }
    return false;
}

static bool read_channel(gltf *g, const cJSON *json, const gltf_table *samplers,
                         rst_channel *channel)
{
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    if (!read_target(g, json, channel)) return false;
    const int32_t index =
        rsti_gltf_index_of(g, rsti_gltf_member(json, "sampler"), "sampler", samplers);
    if (index == RST_NONE) return gltf_refuse(g, "a channel has no sampler");
    const cJSON *sampler = samplers->items[index];
    channel->interpolation =
        (rst_interpolation)rsti_gltf_choice(g, sampler, "interpolation", interpolations, 3);

    const bool weights = channel->property == RST_PROPERTY_WEIGHTS;
    const uint32_t components = weights ? 1 : channel->property == RST_PROPERTY_ROTATION ? 4 : 3;
    const gltf_accessor *times =
        rsti_gltf_accessor(g, rsti_gltf_required_index(g, sampler, "input", GLTF_ACCESSORS), 1, 1);
    const gltf_accessor *values = rsti_gltf_accessor(
        g, rsti_gltf_required_index(g, sampler, "output", GLTF_ACCESSORS), components, components);
    if (!times || !values || !times->count) return false;
    const size_t per_key =
        (channel->interpolation == RST_INTERPOLATE_CUBIC ? 3 : 1) *
        (weights ? (size_t)g->loader->scene->nodes[channel->node].weight_count : 1);
    if (values->count % per_key || values->count / per_key != times->count)
        return gltf_refuse(g, "accessor %d has %zu values for %zu keys of %zu each", values->index,
                           values->count, times->count, per_key);
    channel->times = read_keys(g, times);
    channel->values = read_keys(g, values);
    const float *seconds = channel->times.data;
    for (size_t i = 1; seconds && i < times->count; i++)
        if (seconds[i] < seconds[i - 1])
            return gltf_refuse(g, "the times in accessor %d go backward", times->index);
    g->nodes[channel->node].pinned = g->nodes[channel->node].moving = true;
    return !g->failed;
}

void rsti_gltf_add_clips(gltf *g)
{
    for (int32_t i = 0; i < g->tables[GLTF_ANIMATIONS].count && !g->failed; i++) {
        const cJSON *json = rsti_gltf_visit(g, GLTF_ANIMATIONS, i);
        const gltf_table samplers = rsti_gltf_table(g, json, "samplers");
        const gltf_table table = rsti_gltf_table(g, json, "channels");
        rst_channel *channels = rsti_gltf_scratch(g, (size_t)table.count, sizeof *channels);
        rst_clip clip = {.name = rsti_gltf_name(json), .channels = channels};
        for (int32_t j = 0; j < table.count && channels && !g->failed; j++)
            clip.channel_count +=
                read_channel(g, table.items[j], &samplers, &channels[clip.channel_count]);
        if (!g->failed) rst_scene_add_clip(g->loader->scene, &clip);
    }
}
