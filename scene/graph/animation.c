// Clips: checking their keys, and sampling them as appendix C of the glTF specification does.
#include "store.h"

#include <rastrum/quaternion.h>
#include <rastrum/scalar.h>

#include <math.h>
#include <string.h>

// What a channel drives, and how many floats each of its values has.
typedef struct driven {
    void *place;
    size_t size, width;
} driven;

static driven floats_at(void *holder, size_t offset, size_t count)
{
    return (driven){(uint8_t *)holder + offset, count * sizeof(float), count};
}

static driven find_driven(rst_scene *scene, const rst_channel *channel)
{
    const rst_channel_field field = channel->field;
    rst_node *node =
        channel->property < RST_PROPERTY_MATERIAL ? &scene->nodes[channel->node] : NULL;
    switch (channel->property) {
    case RST_PROPERTY_TRANSLATION: return floats_at(&node->translation, 0, 3);
    case RST_PROPERTY_ROTATION: return floats_at(&node->rotation, 0, 4);
    case RST_PROPERTY_SCALE: return floats_at(&node->scale, 0, 3);
    case RST_PROPERTY_WEIGHTS:
        return floats_at(node->weights, field.offset,
                         field.count ? field.count : (size_t)node->weight_count);
    case RST_PROPERTY_VISIBLE: return (driven){&node->hidden, sizeof node->hidden, 1};
    case RST_PROPERTY_MATERIAL:
        return floats_at(&scene->materials[field.index], field.offset, field.count);
    case RST_PROPERTY_LIGHT:
        return floats_at(&scene->lights[field.index].light, field.offset, field.count);
    case RST_PROPERTY_LENS:
        return floats_at(&scene->cameras[field.index].lens, field.offset, field.count);
    default: return (driven){&scene->materials[field.index].emissive, sizeof(rst_vec3), 1};
    }
}

static bool lies_in(rst_channel_field field, size_t start, size_t end)
{
    return field.count && field.offset % sizeof(float) == 0 && field.offset >= start &&
           field.offset + (uint64_t)field.count * sizeof(float) <= end;
}

// The scene holds references to the textures, so no key may fall on one.
static bool lies_in_material(rst_channel_field field)
{
    size_t start = 0;
    for (size_t map = 0; map < RST_MAP_COUNT; map++) {
        const size_t texture = offsetof(rst_material, maps) + map * sizeof(rst_material_map) +
                               offsetof(rst_material_map, texture);
        if (lies_in(field, start, texture)) return true;
        start = texture + sizeof(rst_texture *);
    }
    return lies_in(field, start, sizeof(rst_material));
}

// NULL if what the channel drives exists.
static const char *target_fault(const rst_scene *scene, const rst_channel *channel)
{
    const rst_channel_field field = channel->field;
    const char *const misplaced = "its field does not lie in what it drives";
    switch (channel->property) {
    case RST_PROPERTY_MATERIAL:
    case RST_PROPERTY_EMISSIVE_STRENGTH:
        if (!rsti_is_index(field.index, scene->material_count))
            return "its material does not exist";
        return channel->property != RST_PROPERTY_MATERIAL || lies_in_material(field) ? NULL
                                                                                     : misplaced;
    case RST_PROPERTY_LIGHT:
        if (!rsti_is_index(field.index, scene->light_count)) return "its light does not exist";
        return lies_in(field, offsetof(rst_light, color), sizeof(rst_light)) ? NULL : misplaced;
    case RST_PROPERTY_LENS:
        if (!rsti_is_index(field.index, scene->camera_count)) return "its camera does not exist";
        return lies_in(field, 0, sizeof(rst_lens)) ? NULL : misplaced;
    default: break;
    }
    if (!rsti_is_index(channel->node, scene->node_count)) return "its node does not exist";
    if ((uint32_t)channel->property > RST_PROPERTY_VISIBLE) return "unknown property";
    if (channel->property != RST_PROPERTY_WEIGHTS) return NULL;
    const size_t size = (size_t)scene->nodes[channel->node].weight_count * sizeof(float);
    if (!size) return "its node has no weights";
    return (!field.offset && !field.count) || lies_in(field, 0, size) ? NULL : misplaced;
}

static size_t key_count(const rst_channel *channel)
{
    return channel->times.size / sizeof(float);
}

// NULL if the channel is sound.
static const char *shape_fault(rst_scene *scene, const rst_channel *channel)
{
    const char *fault = target_fault(scene, channel);
    if (fault) return fault;
    if ((uint32_t)channel->interpolation > RST_INTERPOLATE_CUBIC) return "unknown interpolation";
    const size_t width = find_driven(scene, channel).width;
    if (!channel->times.data || key_count(channel) == 0 || channel->times.size % sizeof(float))
        return "it has no keys";
    const size_t key_size =
        width * sizeof(float) * (channel->interpolation == RST_INTERPOLATE_CUBIC ? 3 : 1);
    if (!channel->values.data || channel->values.size % key_size ||
        channel->values.size / key_size != key_count(channel))
        return "the number of values does not match the number of times";
    return NULL;
}

static const char *key_fault(const rst_channel *channel)
{
    const float *times = channel->times.data, *values = channel->values.data;
    for (size_t i = 0; i < key_count(channel); i++) {
        if (!isfinite(times[i])) return "a time is not finite";
        if (i > 0 && times[i] < times[i - 1]) return "the times decrease";
    }
    for (size_t i = 0; i < channel->values.size / sizeof(float); i++)
        if (!isfinite(values[i])) return "a value is not finite";
    return NULL;
}

static bool keep_channel(rsti_store *store, rst_channel *channel, int32_t index)
{
    rst_scene *scene = &store->scene;
    const char *fault = shape_fault(scene, channel);
    if (!fault) {
        channel->times.data = rsti_keep(store, channel->times.data, channel->times.size, 0, 1);
        channel->values.data = rsti_keep(store, channel->values.data, channel->values.size, 0, 1);
        if (!channel->times.data || !channel->values.data) return false;
        fault = key_fault(channel);
    }
    if (fault)
        return rsti_require(store, false, "clip %d, channel %d: %s", scene->clip_count, index,
                            fault);

    const driven target = find_driven(scene, channel);
    const void *rest = rsti_keep(store, target.place, target.size, 0, 1);
    if (!rsti_grow(store, &store->rest_values, &store->capacity.rest_values,
                   store->rest_value_count, sizeof(rsti_rest_value)))
        return false;
    store->rest_values[store->rest_value_count++] = (rsti_rest_value){channel, rest};
    return true;
}

int32_t rst_scene_add_clip(rst_scene *scene, const rst_clip *clip)
{
    rsti_store *store = rsti_store_of(scene);
    const int32_t count = clip->channel_count;
    if (!rsti_require(store, count == 0 || (count > 0 && clip->channels),
                      "clip %d: the channels do not match their count", scene->clip_count))
        return RST_NONE;
    rst_channel *channels = rsti_keep(store, clip->channels, (size_t)count, 0, sizeof *channels);
    rst_clip copy = {rsti_keep_name(store, clip->name), channels, count, 0};

    const size_t rest_value_count = store->rest_value_count;
    bool ok = rsti_grow(store, &scene->clips, &store->capacity.clips, (size_t)scene->clip_count,
                        sizeof copy);
    for (int32_t i = 0; ok && i < count; i++) {
        ok = keep_channel(store, &channels[i], i);
        const float *times = channels[i].times.data;
        if (ok) copy.duration = rst_max(copy.duration, times[key_count(&channels[i]) - 1]);
    }
    if (!ok) {
        store->rest_value_count = rest_value_count;
        return RST_NONE;
    }
    scene->clips[scene->clip_count] = copy;
    return scene->clip_count++;
}

int32_t rst_scene_find_clip(const rst_scene *scene, const char *name)
{
    for (int32_t i = 0; name && i < scene->clip_count; i++)
        if (strcmp(scene->clips[i].name, name) == 0) return i;
    return RST_NONE;
}

// A moment between two keys' values.
typedef struct span {
    const float *from, *to;
    size_t width;
    float amount, seconds;
    bool cubic;
} span;

static span find_span(const rst_channel *channel, size_t width, float seconds)
{
    const float *times = channel->times.data;
    const size_t count = key_count(channel);
    size_t key = 0;
    for (size_t end = count; end - key > 1;) {
        const size_t middle = key + (end - key) / 2;
        if (times[middle] <= seconds)
            key = middle;
        else
            end = middle;
    }
    const bool cubic = channel->interpolation == RST_INTERPOLATE_CUBIC;
    const size_t step = cubic ? 3 * width : width;
    const float *value = (const float *)channel->values.data + key * step + (cubic ? width : 0);
    if (channel->interpolation == RST_INTERPOLATE_STEP || key + 1 == count ||
        !(seconds > times[key]))
        return (span){value, value, width};
    const float length = times[key + 1] - times[key];
    return (span){value, value + step, width, (seconds - times[key]) / length, length, cubic};
}

static float sample_component(const span *s, size_t i)
{
    if (!s->cubic) return rst_lerp(s->from[i], s->to[i], s->amount);
    const float out_tangent = (s->from + s->width)[i], in_tangent = (s->to - s->width)[i];
    return rst_hermite(s->from[i], out_tangent * s->seconds, s->to[i], in_tangent * s->seconds,
                       s->amount);
}

static rst_quat unit_rotation(rst_quat q)
{
    return rst_quat_length_squared(q) > 0 ? rst_quat_normalize(q) : RST_QUAT_IDENTITY;
}

static rst_quat turn_toward(rst_quat from, rst_quat to, float amount)
{
    return rst_quat_slerp(unit_rotation(from), unit_rotation(to), amount);
}

static rst_quat sample_rotation(const span *s)
{
    if (s->cubic)
        return unit_rotation((rst_quat){sample_component(s, 0), sample_component(s, 1),
                                        sample_component(s, 2), sample_component(s, 3)});
    return turn_toward((rst_quat){s->from[0], s->from[1], s->from[2], s->from[3]},
                       (rst_quat){s->to[0], s->to[1], s->to[2], s->to[3]}, s->amount);
}

static void apply_channel(rst_scene *scene, const rst_channel *channel, float seconds, float amount)
{
    const driven target = find_driven(scene, channel);
    const span s = find_span(channel, target.width, seconds);
    float *values = target.place;
    if (channel->property == RST_PROPERTY_ROTATION) {
        rst_quat *rotation = target.place;
        const rst_quat sampled = sample_rotation(&s);
        *rotation = amount == 1 ? sampled : turn_toward(*rotation, sampled, amount);
    } else if (channel->property == RST_PROPERTY_VISIBLE) {
        if (amount >= 0.5f) *(bool *)target.place = sample_component(&s, 0) == 0;
    } else if (channel->property == RST_PROPERTY_EMISSIVE_STRENGTH) {
        for (size_t i = 0; i < 3; i++)
            values[i] *= amount * sample_component(&s, 0) + (1 - amount);
    } else {
        for (size_t i = 0; i < target.width; i++) {
            const float value = sample_component(&s, i);
            values[i] = amount == 1 ? value : rst_lerp(values[i], value, amount);
        }
    }
}

void rst_scene_blend(rst_scene *scene, int32_t clip, float seconds, float amount)
{
    if (clip == RST_NONE) return;
    if (!rsti_require(rsti_store_of(scene), rsti_is_index(clip, scene->clip_count),
                      "clip %d does not exist", clip))
        return;
    const rst_float_mode mode = rst_float_mode_enter();
    for (int32_t i = 0; i < scene->clips[clip].channel_count; i++)
        apply_channel(scene, &scene->clips[clip].channels[i], seconds, amount);
    rst_float_mode_leave(mode);
}

void rst_scene_animate(rst_scene *scene, int32_t clip, float seconds)
{
    const rsti_store *store = rsti_store_of(scene);
    // Backward, so that the earliest record wins over one taken while a clip was applied.
    for (size_t i = store->rest_value_count; i-- > 0;) {
        const rsti_rest_value *rest = &store->rest_values[i];
        const driven target = find_driven(scene, rest->channel);
        memcpy(target.place, rest->bytes, target.size);
    }
    rst_scene_blend(scene, clip, seconds, 1);
}
