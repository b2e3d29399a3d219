// Nodes, with their instances, cameras and lights. Every node keeps its index; those outside the
// scene that is shown are hidden.
#include "gltf.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct camera_use {
    int32_t camera, node;
} camera_use;

static int32_t node_index(gltf *g, const cJSON *item, const char *what)
{
    return rsti_gltf_index_of(g, item, what, &g->tables[GLTF_NODES]);
}

static void link_children(gltf *g)
{
    const int32_t count = g->tables[GLTF_NODES].count;
    for (int32_t i = 0; i < count; i++)
        g->nodes[i].parent = RST_NONE;
    for (int32_t i = 0; i < count; i++) {
        const cJSON *json = rsti_gltf_visit(g, GLTF_NODES, i), *item;
        const cJSON *children = rsti_gltf_array(g, json, "children");
        g->nodes[i].mesh = rsti_gltf_index(g, json, "mesh", GLTF_MESHES);
        cJSON_ArrayForEach (item, children) {
            const int32_t child = node_index(g, item, "children");
            if (child == RST_NONE) return;
            if (g->nodes[child].parent != RST_NONE && g->nodes[child].parent != i)
                rsti_gltf_fail(g, RST_ERROR_FORMAT,
                               "its child %d already has the parent %d; nodes must form a tree, "
                               "without cycles",
                               child, g->nodes[child].parent);
            g->nodes[child].parent = i;
        }
    }
}

// Climbs from each node to one whose depth is known, so that no depth of tree needs recursion.
static void order_nodes(gltf *g)
{
    const int32_t count = g->tables[GLTF_NODES].count;
    uint32_t *depths = rsti_gltf_scratch(g, (size_t)count, sizeof *depths);
    for (int32_t i = 0, ordered = 0; i < count && depths && !g->failed; i++) {
        rsti_gltf_visit(g, GLTF_NODES, i);
        int32_t steps = 0, top = i;
        for (; top != RST_NONE && !depths[top] && steps <= count; steps++)
            top = g->nodes[top].parent;
        const uint32_t depth = (top == RST_NONE ? 0 : depths[top]) + (uint32_t)steps;
        if (steps > count)
            rsti_gltf_fail(g, RST_ERROR_FORMAT, "its ancestors form a cycle");
        else if (depth > g->loader->options.limits.node_depth)
            rsti_gltf_fail(g, RST_ERROR_LIMIT, "nested too deep: past the depth limit of %" PRIu32,
                           g->loader->options.limits.node_depth);
        for (int32_t step = 0, node = i; step < steps && !g->failed; step++) {
            depths[node] = depth - (uint32_t)step;
            g->node_order[ordered + steps - 1 - step] = node;
            node = g->nodes[node].parent;
        }
        ordered += steps;
    }
}

void rsti_gltf_read_hierarchy(gltf *g)
{
    const int32_t count = g->tables[GLTF_NODES].count, scenes = g->tables[GLTF_SCENES].count;
    const int32_t named = scenes ? rsti_gltf_index(g, g->root, "scene", GLTF_SCENES) : RST_NONE;
    if (!gltf_try(g, rsti_check_nodes(g->loader, (uint64_t)count))) return;
    link_children(g);
    order_nodes(g);
    if (g->failed) return;

    const cJSON *scene = scenes ? rsti_gltf_visit(g, GLTF_SCENES, named < 0 ? 0 : named) : NULL;
    const cJSON *roots = rsti_gltf_array(g, scene, "nodes"), *item;
    cJSON_ArrayForEach (item, roots) {
        const int32_t root = node_index(g, item, "nodes");
        if (root != RST_NONE) g->nodes[root].shown = true;
    }
    for (int32_t i = 0; i < count; i++) {
        gltf_node *node = &g->nodes[g->node_order[i]];
        node->shown |= node->parent == RST_NONE ? !scene : g->nodes[node->parent].shown;
    }
    // Some exporters list a node that has a parent. The parent must not hide it.
    for (int32_t i = count; i--;) {
        const gltf_node *node = &g->nodes[g->node_order[i]];
        if (node->parent != RST_NONE)
            g->nodes[node->parent].leads_to_shown |= node->shown || node->leads_to_shown;
    }
}

static void note_use(gltf *g, gltf_table_id table, int32_t index, int32_t use)
{
    if (use == RST_NONE) return;
    g->uses[table].next[use] = g->uses[table].first[index];
    g->uses[table].first[index] = use + 1;
}

static rst_quat or_identity(rst_quat q)
{
    return q.x == 0 && q.y == 0 && q.z == 0 && q.w == 0 ? (rst_quat){0, 0, 0, 1} : q;
}

static void read_transform(gltf *g, const cJSON *json, gltf_node *state, rst_node *node)
{
    rsti_gltf_floats(g, json, "scale", &node->scale, 3);
    rsti_gltf_floats(g, json, "rotation", &node->rotation, 4);
    rsti_gltf_floats(g, json, "translation", &node->translation, 3);
    rsti_gltf_doubles(g, json, "translation", state->translation, 3);
    node->rotation = or_identity(node->rotation);
    // Columns for column vectors lie in memory as rows for row vectors do.
    double matrix[16] = {[0] = 1, [5] = 1, [10] = 1};
    rsti_gltf_doubles(g, json, "matrix", matrix, 16);
    for (int column = 0; column < 3; column++) {
        for (int row = 0; row < 4; row++)
            node->matrix.m[row][column] = (float)matrix[4 * row + column];
        state->matrix_translation[column] = matrix[12 + column];
    }
}

// Finds the accessors, in the order of a node's scale, rotation and translation.
static size_t count_instances(gltf *g, const cJSON *attributes, const gltf_accessor *accessors[3])
{
    static const char *const names[] = {"SCALE", "ROTATION", "TRANSLATION"};
    size_t count = 0;
    for (uint32_t i = 0; i < 3; i++) {
        const int32_t index = rsti_gltf_index(g, attributes, names[i], GLTF_ACCESSORS);
        accessors[i] = rsti_gltf_accessor(g, index, 3 + i % 2, 3 + i % 2);
        if (!accessors[i]) continue;
        if (!accessors[i]->count || (count && count != accessors[i]->count))
            rsti_gltf_fail(g, RST_ERROR_FORMAT,
                           "its instance accessors are empty or of unequal length");
        count = accessors[i]->count;
    }
    return count;
}

static void read_instances(gltf *g, const gltf_accessor *accessors[3], size_t count, rst_node *node)
{
    if (!gltf_try(g, rsti_claim_geometry(g->loader, count, 2 * sizeof(rst_mat4)))) return;
    node->instances = rsti_gltf_scratch(g, count, sizeof(rst_mat4));
    node->instance_count = (int32_t)count;
    rst_node instance = rst_node_default();
    void *const fields[] = {&instance.scale, &instance.rotation, &instance.translation};
    for (size_t i = 0; i < count && node->instances; i++) {
        for (size_t j = 0; j < 3; j++)
            if (accessors[j])
                rsti_gltf_read(accessors[j], (gltf_selection){.first = i, .count = 1}, fields[j],
                               0);
        instance.rotation = or_identity(instance.rotation);
        node->instances[i] = rst_node_local(&instance);
    }
}

static void read_weights(gltf *g, const cJSON *json, int32_t mesh, rst_node *node)
{
    node->weight_count = g->meshes[mesh].target_count;
    if (!node->weight_count ||
        !gltf_try(g, rsti_claim_geometry(g->loader, (uint64_t)node->weight_count, 8)))
        return;
    node->weights = rsti_gltf_scratch(g, (size_t)node->weight_count, sizeof(float));
    if (!rsti_gltf_member(json, "weights")) json = g->tables[GLTF_MESHES].items[mesh];
    if (node->weights)
        rsti_gltf_floats(g, json, "weights", node->weights, (size_t)node->weight_count);
}

static void attach_mesh(gltf *g, const cJSON *json, int32_t index, rst_node *node, uint64_t *drawn)
{
    rsti_loader *loader = g->loader;
    const gltf_mesh *mesh = &g->meshes[index];
    if (!mesh->part_count) return;
    node->first_part = mesh->first_part;
    node->part_count = mesh->part_count;
    node->skin = rsti_gltf_index(g, json, "skin", GLTF_SKINS);
    read_weights(g, json, index, node);

    const gltf_accessor *accessors[3];
    const cJSON *instancing = rsti_gltf_extension(json, "EXT_mesh_gpu_instancing");
    const size_t instances =
        count_instances(g, rsti_gltf_member(instancing, "attributes"), accessors);
    const uint64_t copies = instances ? instances : 1;
    const bool posed = node->skin != RST_NONE || node->weight_count;
    if (gltf_try(g, rsti_claim_primitives(loader, mesh->primitives, copies) &&
                        rsti_check_nodes(loader, *drawn += copies * (uint64_t)mesh->part_count) &&
                        rsti_claim_geometry(loader, mesh->vertex_bytes, posed)) &&
        instances)
        read_instances(g, accessors, instances, node);
}

const gltf_field rsti_gltf_light_fields[] = {
    GLTF_FIELD("color", rst_light, color),
    GLTF_FIELD("intensity", rst_light, intensity),
    GLTF_FIELD("range", rst_light, range),
    GLTF_FIELD("spot/innerConeAngle", rst_light, inner_cone),
    GLTF_FIELD("spot/outerConeAngle", rst_light, outer_cone),
    {NULL},
};

static void add_light(gltf *g, int32_t index, int32_t node)
{
    static const char *const types[] = {"directional", "point", "spot"};
    const cJSON *json = rsti_gltf_visit(g, GLTF_LIGHTS, index);
    rst_light light =
        rst_light_default((rst_light_type)rsti_gltf_choice(g, json, "type", types, 3));
    light.intensity = 1;
    rsti_gltf_fields(g, json, rsti_gltf_light_fields, &light);
    note_use(g, GLTF_LIGHTS, index, rst_scene_add_light(g->loader->scene, node, &light));
}

static void add_camera(gltf *g, camera_use use)
{
    static const char *const types[] = {"perspective", "orthographic"};
    const cJSON *json = rsti_gltf_visit(g, GLTF_CAMERAS, use.camera);
    const size_t type = rsti_gltf_choice(g, json, "type", types, 2);
    const cJSON *lens = rsti_gltf_member(json, types[type]);
    rst_scene_camera camera = {.name = rsti_gltf_name(json), .node = use.node};
    if (!camera.name) camera.name = rsti_gltf_name(g->tables[GLTF_NODES].items[use.node]);
    camera.lens.field_of_view = type ? 0 : rsti_gltf_float(g, lens, "yfov", 0);
    camera.lens.height = type ? 2 * rsti_gltf_float(g, lens, "ymag", 0) : 0;
    camera.lens.near_plane = rsti_gltf_float(g, lens, "znear", 0);
    camera.lens.far_plane = rsti_gltf_float(g, lens, "zfar", 0);
    camera.lens.height = fabsf(camera.lens.height);
    const float aspect_ratio =
        type ? fabsf(2 * rsti_gltf_float(g, lens, "xmag", 0)) / camera.lens.height
             : rsti_gltf_float(g, lens, "aspectRatio", 0);
    if (aspect_ratio > 0 && isfinite(aspect_ratio)) camera.lens.aspect_ratio = aspect_ratio;
    const bool sees = type ? camera.lens.height > 0 && camera.lens.near_plane >= 0
                           : camera.lens.field_of_view > 0 && camera.lens.field_of_view < 3.1415f &&
                                 camera.lens.near_plane > 0;
    if (sees && (camera.lens.far_plane == 0 || camera.lens.far_plane > camera.lens.near_plane))
        note_use(g, GLTF_CAMERAS, use.camera, rst_scene_add_camera(g->loader->scene, &camera));
    else if (!g->failed)
        rsti_remark(g->loader, "cameras[%d] has an impossible lens, and is left out", use.camera);
}

static int by_camera(const void *first, const void *second)
{
    const camera_use *a = first, *b = second;
    return a->camera != b->camera ? a->camera - b->camera : a->node - b->node;
}

void rsti_gltf_add_nodes(gltf *g)
{
    const int32_t count = g->tables[GLTF_NODES].count;
    camera_use *cameras = rsti_gltf_scratch(g, (size_t)count, sizeof *cameras);
    if (!cameras) return;
    size_t camera_count = 0;
    uint64_t drawn = 0;
    for (int32_t i = 0; i < count && !g->failed; i++) {
        const cJSON *json = rsti_gltf_visit(g, GLTF_NODES, i);
        gltf_node *state = &g->nodes[i];
        rst_node node = rst_node_default();
        node.name = rsti_gltf_name(json);
        node.parent = state->parent;
        node.hidden = (!state->shown && !state->leads_to_shown) ||
                      cJSON_IsFalse(rsti_gltf_follow(json, GLTF_VISIBLE));
        read_transform(g, json, state, &node);
        if (state->shown && state->mesh != RST_NONE)
            attach_mesh(g, json, state->mesh, &node, &drawn);
        const int32_t camera = rsti_gltf_index(g, json, "camera", GLTF_CAMERAS);
        const int32_t light = rsti_gltf_index(g, rsti_gltf_extension(json, "KHR_lights_punctual"),
                                              "light", GLTF_LIGHTS);
        if (g->failed) return;
        const int32_t added = rst_scene_add_node(g->loader->scene, &node);
        if (node.weight_count && !rsti_gltf_member(json, "weights"))
            note_use(g, GLTF_MESHES, state->mesh, added);
        state->pinned = node.part_count || camera != RST_NONE || light != RST_NONE;
        if (camera != RST_NONE) cameras[camera_count++] = (camera_use){camera, i};
        if (light != RST_NONE && state->shown) add_light(g, light, i);
    }
    qsort(cameras, camera_count, sizeof *cameras, by_camera);
    for (size_t i = 0; i < camera_count && !g->failed; i++)
        add_camera(g, cameras[i]);
}
