// Turns the meshes that are shown into parts.
#include "primitive.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct attribute_kind {
    const char *name;
    rst_semantic semantic;
    uint32_t least, most;
} attribute_kind;

// The first three are those that morph.
static const attribute_kind attribute_kinds[] = {
    {"POSITION", RST_POSITION, 3, 3},     {"NORMAL", RST_NORMAL, 3, 3},
    {"TANGENT", RST_TANGENT, 3, 4},       {"COLOR_0", RST_COLOR, 3, 4},
    {"TEXCOORD_0", RST_TEXCOORD, 2, 2},   {"TEXCOORD_1", RST_TEXCOORD1, 2, 2},
    {"JOINTS_0", RST_BONE_INDICES, 4, 4}, {"WEIGHTS_0", RST_BONE_WEIGHTS, 4, 4},
    {"JOINTS_1", RST_CUSTOM0, 4, 4},      {"WEIGHTS_1", RST_CUSTOM1, 4, 4},
};

static void check_length(gltf *g, const gltf_primitive *primitive, const gltf_accessor *accessor)
{
    const gltf_accessor *positions = primitive->attributes[RST_POSITION];
    if (accessor && positions && accessor->count < positions->count)
        rsti_gltf_fail(g, RST_ERROR_FORMAT, "accessor %d has %zu elements for %zu vertices",
                       accessor->index, accessor->count, positions->count);
}

static void plan_attribute(gltf *g, const cJSON *json, const cJSON *draco, attribute_kind kind,
                           gltf_primitive *primitive)
{
    char name[32];
    if (primitive->material != RST_NONE &&
        (kind.semantic == RST_TEXCOORD || kind.semantic == RST_TEXCOORD1)) {
        snprintf(name, sizeof name, "TEXCOORD_%" PRIu32,
                 g->uv_sets[primitive->material].sets[kind.semantic == RST_TEXCOORD1]);
        kind.name = name;
    }
    const int32_t index =
        rsti_gltf_index(g, rsti_gltf_member(json, "attributes"), kind.name, GLTF_ACCESSORS);
    const size_t id =
        rsti_gltf_size(g, rsti_gltf_member(draco, "attributes"), kind.name, INT32_MAX);
    const bool packed = id < INT32_MAX;
    primitive->draco_ids[kind.semantic] = packed ? (int32_t)id : RST_NONE;
    primitive->attributes[kind.semantic] =
        (packed ? rsti_gltf_describe : rsti_gltf_accessor)(g, index, kind.least, kind.most);
    check_length(g, primitive, primitive->attributes[kind.semantic]);
}

static void plan_targets(gltf *g, const cJSON *json, gltf_primitive *primitive)
{
    const gltf_table table = rsti_gltf_table(g, json, "targets");
    gltf_target *targets =
        table.count ? rsti_gltf_scratch(g, (size_t)table.count, sizeof *targets) : NULL;
    if (!targets) return;
    primitive->targets = targets;
    primitive->target_count = (size_t)table.count;
    for (size_t i = 0; i < primitive->target_count; i++) {
        for (size_t j = 0; j < 3; j++) {
            const attribute_kind *kind = &attribute_kinds[j];
            if (!primitive->attributes[kind->semantic]) continue;
            const int32_t index = rsti_gltf_index(g, table.items[i], kind->name, GLTF_ACCESSORS);
            targets[i].deltas[j] = rsti_gltf_deltas(g, index, 3, kind->most);
            check_length(g, primitive, targets[i].deltas[j]);
        }
    }
}

// False for a primitive with nothing to draw, as well as on failure.
static bool plan_primitive(gltf *g, const cJSON *json, gltf_primitive *primitive)
{
    const size_t mode = rsti_gltf_size(g, json, "mode", GLTF_TRIANGLES);
    if (mode > GLTF_TRIANGLE_FAN) return gltf_refuse(g, "unknown mode %zu", mode);
    primitive->mode = (gltf_mode)mode;
    primitive->material = rsti_gltf_index(g, json, "material", GLTF_MATERIALS);

    const char *const draco_name = "KHR_draco_mesh_compression";
    const cJSON *draco =
        rst_model_supports_extension(draco_name) ? rsti_gltf_extension(json, draco_name) : NULL;
    const gltf_view *packed =
        draco ? rsti_gltf_view(g, rsti_gltf_required_index(g, draco, "bufferView", GLTF_VIEWS))
              : NULL;
    if (packed) primitive->draco = packed->bytes;
    for (size_t i = 0; i < RSTI_COUNT_OF(attribute_kinds); i++)
        plan_attribute(g, json, draco, attribute_kinds[i], primitive);
    if (!primitive->attributes[RST_NORMAL]) primitive->attributes[RST_TANGENT] = NULL;

    const int32_t index = rsti_gltf_index(g, json, "indices", GLTF_ACCESSORS);
    primitive->indices = (draco ? rsti_gltf_describe : rsti_gltf_accessor)(g, index, 1, 1);
    const gltf_component type = primitive->indices ? primitive->indices->type : GLTF_UINT32;
    if (type != GLTF_UINT8 && type != GLTF_UINT16 && type != GLTF_UINT32)
        return gltf_refuse(g, "accessor %d holds indices, so it must be unsigned", index);
    if (g->failed || !primitive->attributes[RST_POSITION]) return false;
    plan_targets(g, json, primitive);
    return !g->failed && rsti_gltf_shape_count(primitive) > 0;
}

static bool claim_primitive(rsti_loader *loader, const gltf_primitive *primitive, gltf_mesh *mesh)
{
    const size_t shapes = rsti_gltf_shape_count(primitive);
    const size_t corners = shapes * rsti_gltf_corners_each(primitive->mode);
    const size_t vertices = rsti_min(corners, primitive->attributes[RST_POSITION]->count);
    size_t vertex_size = 0;
    for (size_t semantic = 0; semantic < RST_SEMANTIC_COUNT; semantic++)
        if (primitive->attributes[semantic])
            vertex_size += primitive->attributes[semantic]->components * sizeof(float);
    size_t delta_count = 0;
    for (size_t i = 0; i < 3 * primitive->target_count; i++) {
        const gltf_accessor *deltas = primitive->targets[i / 3].deltas[i % 3];
        delta_count += deltas && !deltas->sparse;
    }
    mesh->primitives += shapes;
    mesh->vertex_bytes += (uint64_t)vertices * vertex_size;
    return rsti_claim_geometry(loader, corners, sizeof(uint32_t)) &&
           rsti_claim_geometry(loader, vertices, vertex_size + delta_count * sizeof(rst_vec3));
}

static void plan_mesh(gltf *g, int32_t index)
{
    rsti_loader *loader = g->loader;
    gltf_mesh *mesh = &g->meshes[index];
    *mesh = (gltf_mesh){.planned = true, .first_part = (int32_t)g->primitives.count};
    const gltf_table table =
        rsti_gltf_table(g, rsti_gltf_visit(g, GLTF_MESHES, index), "primitives");
    for (int32_t i = 0; i < table.count && !g->failed; i++) {
        gltf_primitive primitive = {.json = table.items[i], .mesh_index = index, .number = i},
                       *added = NULL;
        if (!plan_primitive(g, table.items[i], &primitive) ||
            !gltf_try(g, claim_primitive(loader, &primitive, mesh) &&
                             (added = rsti_array_extend(loader->allocator, &g->primitives, 1,
                                                        sizeof *added, loader->error))))
            continue;
        *added = primitive;
        mesh->part_count++;
        if (primitive.material != RST_NONE) g->material_used[primitive.material] = true;
        if ((int32_t)primitive.target_count > mesh->target_count)
            mesh->target_count = (int32_t)primitive.target_count;
    }
}

void rsti_gltf_plan_meshes(gltf *g)
{
    for (int32_t i = 0; i < g->tables[GLTF_NODES].count && !g->failed; i++) {
        const gltf_node *node = &g->nodes[i];
        if (node->shown && node->mesh != RST_NONE && !g->meshes[node->mesh].planned)
            plan_mesh(g, node->mesh);
    }
}

static bool decode_job(void *data, size_t index, rst_error *error)
{
    const gltf *g = data;
    gltf_primitive *primitive = (gltf_primitive *)g->primitives.items + index;
    return rsti_gltf_decode_primitive(g->loader->allocator, primitive, error) ||
           rst_fail(error, error->code, "meshes[%d].primitives[%d]: %s", primitive->mesh_index,
                    primitive->number, error->message);
}

void rsti_gltf_add_parts(gltf *g)
{
    rsti_loader *loader = g->loader;
    g->failed = !rsti_run_jobs(loader, g->primitives.count, decode_job, g);
    for (size_t i = 0; i < g->primitives.count; i++) {
        const gltf_primitive *primitive = (gltf_primitive *)g->primitives.items + i;
        const rst_part part = {.mesh = primitive->mesh,
                               .material = primitive->material,
                               .primitive = rsti_gltf_list_of(primitive->mode)};
        const int32_t index = g->failed ? RST_NONE : rst_scene_add_part(loader->scene, &part);
        if (index != RST_NONE && primitive->target_count)
            g->failed = !rsti_gltf_add_targets(loader, primitive, index);
        rst_mesh_release(primitive->mesh);
        rst_free(loader->allocator, (void *)primitive->selection.list);
    }
}
