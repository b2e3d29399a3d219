#include "pointer.h"
#include "io/model/text.h"
#include "material_fields.h"

static const gltf_field lens_fields[] = {
    GLTF_FIELD("perspective/yfov", rst_lens, field_of_view),
    GLTF_FIELD("perspective/aspectRatio", rst_lens, aspect_ratio),
    GLTF_FIELD("perspective/znear", rst_lens, near_plane),
    GLTF_FIELD("perspective/zfar", rst_lens, far_plane),
    GLTF_FIELD("orthographic/ymag", rst_lens, height),
    GLTF_FIELD("orthographic/znear", rst_lens, near_plane),
    GLTF_FIELD("orthographic/zfar", rst_lens, far_plane),
    {NULL},
};

static bool take_prefix(const char **path, const char *prefix)
{
    if (strncmp(*path, prefix, strlen(prefix)) != 0) return false;
    *path += strlen(prefix);
    return true;
}

static bool take_index(const char **path, int32_t count, int32_t *index)
{
    rsti_text rest = rsti_text_from(*path);
    int64_t number;
    if (!rsti_is_digit(**path) || !rsti_take_integer(&rest, &number) || number >= count)
        return false;
    *path = rest.at;
    *index = (int32_t)number;
    return true;
}

static bool find_field(const gltf_field *fields, const char *path, gltf_field *found)
{
    for (; fields->path; fields++) {
        *found = *fields;
        if (strcmp(fields->path, path) == 0) return true;
    }
    return false;
}

static bool point_into_node(const char *path, gltf_driven *driven)
{
    // In the order of rst_property.
    static const gltf_field fields[] = {{"translation", 0, 3},
                                        {"rotation", 0, 4},
                                        {"scale", 0, 3},
                                        {"weights"},
                                        {GLTF_VISIBLE, 0, 1}};
    int32_t weight;
    if (take_prefix(&path, "weights/")) {
        if (!take_index(&path, INT32_MAX / sizeof(float), &weight) || *path) return false;
        driven->property = RST_PROPERTY_WEIGHTS;
        driven->field = (gltf_field){NULL, (uint32_t)((size_t)weight * sizeof(float)), 1};
        return true;
    }
    for (size_t property = 0; property < RSTI_COUNT_OF(fields); property++) {
        driven->property = (rst_property)property;
        driven->field = fields[property];
        if (strcmp(path, fields[property].path) == 0) return true;
    }
    return false;
}

static bool point_into_material(const char *path, gltf_driven *driven)
{
    if (strcmp(path, GLTF_EMISSIVE_STRENGTH) == 0) {
        driven->property = RST_PROPERTY_EMISSIVE_STRENGTH;
        driven->field.count = 1;
        return true;
    }
    driven->property = RST_PROPERTY_MATERIAL;
    for (size_t map = 0; map < RST_MAP_COUNT; map++) {
        const char *rest = path;
        if (!take_prefix(&rest, rsti_gltf_map_paths[map]) || !take_prefix(&rest, "/") ||
            !find_field(rsti_gltf_map_fields, rest, &driven->field))
            continue;
        driven->field.offset +=
            (uint32_t)(offsetof(rst_material, maps) + map * sizeof(rst_material_map));
        return true;
    }
    return find_field(rsti_gltf_material_fields, path, &driven->field);
}

static bool point_into_item(const char *path, gltf_driven *driven)
{
    switch (driven->table) {
    case GLTF_NODES: return point_into_node(path, driven);
    case GLTF_MESHES:
        return point_into_node(path, driven) && driven->property == RST_PROPERTY_WEIGHTS;
    case GLTF_MATERIALS: return point_into_material(path, driven);
    case GLTF_LIGHTS:
        driven->property = RST_PROPERTY_LIGHT;
        return find_field(rsti_gltf_light_fields, path, &driven->field);
    default:
        driven->property = RST_PROPERTY_LENS;
        if (strcmp(path, "orthographic/ymag") == 0) driven->scale = 2;
        // A picture's width follows from its height and its shape.
        if (strcmp(path, "orthographic/xmag") == 0) driven->index = RST_NONE;
        return driven->index == RST_NONE || find_field(lens_fields, path, &driven->field);
    }
}

static bool follow_pointer(const gltf *g, const char *path, gltf_driven *driven)
{
    static const gltf_table_id tables[] = {GLTF_NODES, GLTF_MESHES, GLTF_MATERIALS, GLTF_LIGHTS,
                                           GLTF_CAMERAS};
    take_prefix(&path, "/extensions/KHR_lights_punctual");
    for (size_t i = 0; i < RSTI_COUNT_OF(tables); i++) {
        const gltf_table *table = &g->tables[driven->table = tables[i]];
        const char *rest = path;
        if (take_prefix(&rest, "/") && take_prefix(&rest, table->name) && take_prefix(&rest, "/"))
            return take_index(&rest, table->count, &driven->index) && take_prefix(&rest, "/") &&
                   point_into_item(rest, driven);
    }
    return false;
}

gltf_driven rsti_gltf_read_target(gltf *g, const cJSON *target)
{
    gltf_driven driven = {GLTF_NODES, rsti_gltf_index(g, target, "node", GLTF_NODES), .scale = 1};
    const char *pointer =
        rsti_gltf_string(g, rsti_gltf_extension(target, "KHR_animation_pointer"), "pointer", NULL);
    if (pointer ? follow_pointer(g, pointer, &driven)
                : point_into_node(rsti_gltf_string(g, target, "path", ""), &driven))
        return driven;
    if (pointer && !strstr(pointer, "/extras/") && !g->failed)
        rsti_warn(g->loader, "the animation of \"%.200s\" is left out", pointer);
    return (gltf_driven){.index = RST_NONE};
}
