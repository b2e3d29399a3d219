// From a triangle's properties to its look, colours and coordinates, by the rules of the Materials
// and Properties Extension. Every property is taken as a stack of layers, if only of one.
#include "3mf.h"

#include <rastrum/color.h>

// Each combination of colours and textures in layers is blended into a texture of its own.
enum { MAX_BLENDS = 64 };

typedef struct stack {
    rsti_3mf_look look;
    rsti_3mf_item corners[RSTI_3MF_MAX_LAYERS + 1][3]; // A colour or coordinates, for each layer.
} stack;

static const rsti_3mf_item *item_of(const rsti_3mf_resource *group, size_t index)
{
    return group && index < group->items.count ? (rsti_3mf_item *)group->items.items + index : NULL;
}

static void apply_finish(rsti_3mf_look *look, const rsti_3mf_resource *group, uint32_t index)
{
    const rsti_3mf_item *item = item_of(group->display, index);
    if (item) look->finish = item->finish;
}

// False if the group or an index does not exist.
static bool push_layer(stack *s, const rsti_3mf_resource *group, const uint32_t indices[3],
                       bool multiplies)
{
    rsti_3mf_look *look = &s->look;
    rsti_3mf_item *corners = s->corners[look->layer_count];
    const bool is_material = group && group->kind <= RSTI_3MF_COMPOSITES;
    for (int i = 0; i < 3; i++) {
        const rsti_3mf_item *item = item_of(group, indices[is_material ? 0 : i]);
        if (!item) return false;
        corners[i] = *item;
    }
    rsti_3mf_layer layer = {.multiplies = multiplies};
    if (group->kind == RSTI_3MF_COORDINATES) {
        layer.texture = group->sources[0];
        if (!layer.texture) return false;
        if (!layer.texture->file.bytes) return true;
    } else if (!look->layer_count) {
        look->on_material = is_material;
        const bool is_clear = group->display && group->display->kind == RSTI_3MF_TRANSLUCENT;
        for (int i = 0; i < 3; i++)
            corners[i].color.a = !is_material ? 255 : is_clear ? 128 : corners[i].color.a;
        look->is_translucent = corners[0].color.a < 255;
        apply_finish(look, group, indices[0]);
    }
    if (!layer.texture) layer.color = corners[0].color;
    look->layers[look->layer_count++] = layer;
    return true;
}

static bool push_property(stack *s, const rsti_3mf_resource *group, const uint32_t indices[3])
{
    if (!group || group->kind != RSTI_3MF_LAYERS) return push_layer(s, group, indices, false);
    for (uint32_t layer = 0; layer < group->source_count; layer++) {
        uint32_t own[3];
        for (int i = 0; i < 3; i++) {
            const rsti_3mf_item *item =
                item_of(group, (size_t)indices[i] * group->source_count + layer);
            if (!item) return false;
            own[i] = item->index;
        }
        if (!push_layer(s, group->sources[layer], own, group->multiplies[layer])) return false;
    }
    apply_finish(&s->look, group, indices[0]);
    return true;
}

static void remove_layer(stack *s, uint32_t layer)
{
    const size_t above = --s->look.layer_count - layer;
    memmove(&s->look.layers[layer], &s->look.layers[layer + 1], above * sizeof *s->look.layers);
    memmove(s->corners[layer], s->corners[layer + 1], above * sizeof *s->corners);
    s->look.layers[s->look.layer_count] = (rsti_3mf_layer){0};
}

// Beyond the edges of a texture that does not repeat lies the object's own colour.
static bool put_on_object_color(rsti_3mf *reader, const rsti_3mf_object *object, stack *s)
{
    rsti_3mf_resource *group;
    if (!rsti_3mf_use_resource(reader, (rsti_3mf_id){object->id.file, object->group},
                               RSTI_3MF_BASE_MATERIALS, RSTI_3MF_COLORS, &group))
        return false;
    const rsti_3mf_item *item = item_of(group, object->index);
    rsti_3mf_look *look = &s->look;
    memmove(&look->layers[1], look->layers, look->layer_count * sizeof *look->layers);
    memmove(s->corners[1], s->corners, look->layer_count++ * sizeof *s->corners);
    look->layers[0] = (rsti_3mf_layer){.color = item ? item->color : RSTI_3MF_GREY};
    look->layers[0].color.a = 255;
    for (int i = 0; i < 3; i++)
        s->corners[0][i].color = look->layers[0].color;
    look->on_material = true;
    return true;
}

static void warn_of_layers(rsti_3mf *reader)
{
    if (!reader->warned_of_layers)
        rsti_warn(reader->loader, "layers that vary independently beneath a texture are not "
                                  "supported; drawn simplified");
    reader->warned_of_layers = true;
}

static void keep_only(stack *s, rsti_3mf_resource *texture)
{
    const rsti_3mf_finish finish = s->look.finish;
    s->look = rsti_3mf_plain_look();
    s->look.finish = finish;
    s->look.layers[0] = (rsti_3mf_layer){texture};
}

static bool is_even(const rsti_3mf_item corners[3])
{
    return rst_color_equals(corners[0].color, corners[1].color) &&
           rst_color_equals(corners[0].color, corners[2].color);
}

static bool same_coordinates(const rsti_3mf_item a[3], const rsti_3mf_item b[3])
{
    for (int i = 0; i < 3; i++)
        if (a[i].uv.x != b[i].uv.x || a[i].uv.y != b[i].uv.y) return false;
    return true;
}

// The layers become one texture, laid out as the topmost.
static bool shade_textured(rsti_3mf *reader, stack *s, uint32_t top, rsti_3mf_shade *shade)
{
    rsti_3mf_look *look = &s->look;
    rsti_3mf_resource *texture = look->layers[top].texture;
    shade->is_textured = shade->has_colors = true;
    rsti_3mf_item uvs[3];
    memcpy(uvs, s->corners[top], sizeof uvs);
    const bool is_tinted = look->layer_count == 2 && look->layers[1].multiplies &&
                           !look->on_material && !look->layers[1 - top].texture;
    for (int i = 0; i < 3; i++) {
        shade->uvs[i] = uvs[i].uv;
        shade->colors[i] = is_tinted ? s->corners[1 - top][i].color : RST_WHITE;
    }
    if (is_tinted) keep_only(s, texture);
    for (uint32_t i = look->layer_count; look->layer_count > 1 && i--;) {
        const bool is_textured = look->layers[i].texture != NULL;
        if (is_textured ? same_coordinates(s->corners[i], uvs) : is_even(s->corners[i])) continue;
        warn_of_layers(reader);
        if (is_textured) remove_layer(s, i);
    }
    if (look->layer_count > 1 && rsti_3mf_find_look(reader, look) == RST_NONE &&
        reader->blend_count++ >= MAX_BLENDS) {
        warn_of_layers(reader);
        keep_only(s, texture);
    }
    if (look->layer_count == 1) keep_only(s, texture);
    return rsti_3mf_material_of(reader, look, &shade->material);
}

static bool shade_colored(rsti_3mf *reader, const stack *s, bool is_flat, rsti_3mf_shade *shade)
{
    for (int i = 0; i < 3; i++) {
        rst_vec4 colors[RSTI_3MF_MAX_LAYERS + 1];
        for (uint32_t layer = 0; s->look.layer_count > 1 && layer < s->look.layer_count; layer++)
            colors[layer] = rsti_3mf_to_linear(s->corners[layer][i].color);
        shade->colors[i] = s->look.layer_count > 1
                               ? rsti_3mf_to_srgb(rsti_3mf_blend_colors(&s->look, colors))
                               : s->corners[0][i].color;
    }
    rsti_3mf_look look = rsti_3mf_plain_look();
    look.finish = s->look.finish;
    look.is_translucent = s->look.is_translucent;
    shade->has_colors = !is_flat || !rst_color_equals(shade->colors[0], shade->colors[1]) ||
                        !rst_color_equals(shade->colors[0], shade->colors[2]);
    if (!shade->has_colors) look.layers[0].color = shade->colors[0];
    return rsti_3mf_material_of(reader, &look, &shade->material);
}

bool rsti_3mf_shade_triangle(rsti_3mf *reader, const rsti_3mf_object *object,
                             const rsti_3mf_traits *traits, bool is_flat, rsti_3mf_shade *shade)
{
    *shade = (rsti_3mf_shade){.material = RST_NONE};
    const rsti_3mf_id id = {object->id.file,
                            traits->group == RSTI_3MF_ABSENT ? object->group : traits->group};
    if (id.number == RSTI_3MF_ABSENT) return true;
    uint32_t indices[3];
    memcpy(indices, traits->indices, sizeof indices);
    if (indices[0] == RSTI_3MF_ABSENT)
        indices[0] =
            id.number == object->group && object->index != RSTI_3MF_ABSENT ? object->index : 0;
    if (indices[1] == RSTI_3MF_ABSENT || indices[2] == RSTI_3MF_ABSENT)
        indices[1] = indices[2] = indices[0];

    rsti_3mf_resource *group;
    if (!rsti_3mf_use_resource(reader, id, RSTI_3MF_BASE_MATERIALS, RSTI_3MF_LAYERS, &group))
        return false;
    stack s;
    s.look = (rsti_3mf_look){.finish = RSTI_3MF_PLASTIC};
    if (!push_property(&s, group, indices)) {
        if (!reader->warned_of_property)
            rsti_warn(reader->loader,
                      "object %u uses a property that is not defined; drawn "
                      "without it",
                      (unsigned)object->id.number);
        return reader->warned_of_property = true;
    }
    if (!s.look.layer_count) return true;
    const rsti_3mf_resource *lowest = s.look.layers[0].texture;
    if (lowest && (lowest->ends[0] || lowest->ends[1]) && !put_on_object_color(reader, object, &s))
        return false;
    for (uint32_t layer = s.look.layer_count; layer--;)
        if (s.look.layers[layer].texture) return shade_textured(reader, &s, layer, shade);
    return shade_colored(reader, &s, is_flat, shade);
}
