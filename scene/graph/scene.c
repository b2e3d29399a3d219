// Building and destroying scenes.
#include "item_tree.h"

#include <rastrum/matrix.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool has_failed(const rsti_store *store)
{
    return store->failure.code != RST_OK;
}

bool rsti_require(rsti_store *store, bool condition, const char *format, ...)
{
    if (has_failed(store)) return false;
    if (condition) return true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(store->failure.message, sizeof store->failure.message, format, arguments);
    va_end(arguments);
    store->failure.code = RST_ERROR_ARGUMENT;
    return false;
}

bool rsti_grow(rsti_store *store, void *array, size_t *capacity, size_t count, size_t item_size)
{
    if (has_failed(store)) return false;
    if (count >= INT32_MAX)
        return rst_fail(&store->failure, RST_ERROR_LIMIT, "the scene has too many items");
    void *items;
    memcpy(&items, array, sizeof items);
    items = rst_reserve(&store->allocator, items, capacity, count + 1, item_size, &store->failure);
    if (items) memcpy(array, &items, sizeof items);
    return items != NULL;
}

bool rsti_make_room(rsti_store *store, rsti_indices *list, int32_t count)
{
    return rsti_grow(store, &list->indices, &list->capacity, (size_t)count, sizeof(int32_t));
}

static void *add_block(rsti_store *store, rsti_block **list, size_t count, size_t item_size)
{
    if (has_failed(store)) return NULL;
    const size_t header_items = (sizeof(rsti_block) + item_size - 1) / item_size;
    rsti_block *block =
        rst_allocate(&store->allocator, count + header_items, item_size, &store->failure);
    if (!block) return NULL;
    block->next = *list;
    *list = block;
    return block + 1;
}

void *rsti_keep(rsti_store *store, const void *items, size_t count, size_t spare, size_t item_size)
{
    uint8_t *kept = add_block(store, &store->blocks, count + spare, item_size);
    if (!kept) return NULL;
    const size_t copied = items ? count * item_size : 0;
    if (items) memcpy(kept, items, copied);
    memset(kept + copied, 0, (count + spare) * item_size - copied);
    return kept;
}

void *rsti_keep_in(rsti_store *store, rsti_block **list, size_t count, size_t spare,
                   size_t item_size)
{
    void *kept = add_block(store, list, count + spare, item_size);
    return kept ? memset(kept, 0, (count + spare) * item_size) : NULL;
}

void rsti_free_blocks(rsti_store *store, rsti_block **list)
{
    while (*list) {
        rsti_block *block = *list;
        *list = block->next;
        rst_free(&store->allocator, block);
    }
}

const char *rsti_keep_name(rsti_store *store, const char *name)
{
    return name && *name ? rsti_keep(store, name, strlen(name), 1, 1) : "";
}

rst_scene *rst_scene_create(const rst_allocator *allocator, rst_error *error)
{
    rsti_store *store = rst_allocate(allocator, 1, sizeof *store, error);
    if (!store) return NULL;
    *store = (rsti_store){.scene.up = {0, 1, 0}, .updated = true};
    if (allocator) store->allocator = *allocator;
    return &store->scene;
}

void rst_scene_destroy(rst_scene *scene)
{
    if (!scene) return;
    rsti_store *store = rsti_store_of(scene);
    const rst_allocator allocator = store->allocator;
    rsti_item_tree_drop(store);
    rsti_release_poses(store);
    for (int32_t i = 0; i < scene->part_count; i++)
        rsti_release_part(store, &store->part_states[i]);
    for (int32_t i = 0; i < scene->material_count; i++)
        for (int map = 0; map < RST_MAP_COUNT; map++)
            rst_texture_release(scene->materials[i].maps[map].texture);
    rsti_free_blocks(store, &store->blocks);
    void *const arrays[] = {scene->nodes,
                            scene->parts,
                            scene->materials,
                            scene->lights,
                            scene->cameras,
                            scene->skins,
                            scene->clips,
                            store->node_states,
                            store->part_states,
                            store->posed,
                            store->rest_values,
                            store->palette,
                            store->marks.zeros,
                            scene->variants,
                            scene->tags,
                            store->first_materials,
                            store->known_nodes,
                            store->moved.indices,
                            store->watched.indices,
                            store->originals.indices,
                            store->reaches,
                            store};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++)
        rst_free(&allocator, arrays[i]);
}

static bool make_room_for_material(rsti_store *store)
{
    return rsti_grow(store, &store->scene.materials, &store->capacity.materials,
                     (size_t)store->scene.material_count, sizeof(rst_material));
}

// Each addition copies its argument first, since that may be an item of the array that grows.

int32_t rst_scene_add_material(rst_scene *scene, const rst_material *material)
{
    const rst_material copy = *material;
    if (!make_room_for_material(rsti_store_of(scene))) return RST_NONE;
    for (int map = 0; map < RST_MAP_COUNT; map++)
        rst_texture_retain(copy.maps[map].texture);
    scene->materials[scene->material_count] = copy;
    return scene->material_count++;
}

bool rst_scene_replace_texture(rst_scene *scene, int32_t material, rst_map_kind map,
                               rst_texture *texture, rst_error *error)
{
    if (!rsti_is_index(material, scene->material_count))
        return rst_fail(error, RST_ERROR_ARGUMENT, "material %d does not exist", material);
    if ((uint32_t)map >= RST_MAP_COUNT)
        return rst_fail(error, RST_ERROR_ARGUMENT, "unknown map %d", (int)map);
    rst_texture **place = &scene->materials[material].maps[map].texture;
    rst_texture_retain(texture);
    rst_texture_release(*place);
    *place = texture;
    return true;
}

rst_node rst_node_default(void)
{
    return (rst_node){.name = "",
                      .parent = RST_NONE,
                      .scale = {1, 1, 1},
                      .rotation = {0, 0, 0, 1},
                      .matrix = RST_MAT4_IDENTITY,
                      .skin = RST_NONE,
                      .world = RST_MAT4_IDENTITY};
}

static bool make_room_for_node(rsti_store *store)
{
    const size_t count = (size_t)store->scene.node_count;
    return rsti_grow(store, &store->scene.nodes, &store->capacity.nodes, count, sizeof(rst_node)) &&
           rsti_grow(store, &store->node_states, &store->capacity.node_states, count,
                     sizeof(rsti_node_state));
}

int32_t rst_scene_add_node(rst_scene *scene, const rst_node *node)
{
    rsti_store *store = rsti_store_of(scene);
    rst_node copy = *node;
    const size_t index = (size_t)scene->node_count;
    if (!rsti_require(store, copy.weight_count == 0 || (copy.weight_count > 0 && copy.weights),
                      "node %zu: the weights do not match their count", index) ||
        !rsti_require(store,
                      copy.instance_count == 0 || (copy.instance_count > 0 && copy.instances),
                      "node %zu: the instances do not match their count", index))
        return RST_NONE;

    const size_t weights = (size_t)copy.weight_count, instances = (size_t)copy.instance_count;
    copy.name = rsti_keep_name(store, copy.name);
    copy.weights = weights ? rsti_keep(store, copy.weights, weights, 0, sizeof(float)) : NULL;
    copy.instances =
        instances ? rsti_keep(store, copy.instances, instances, 0, sizeof(rst_mat4)) : NULL;
    if (!make_room_for_node(store)) return RST_NONE;
    scene->nodes[index] = copy;
    store->node_states[index] = (rsti_node_state){.world = RSTI_IDENTITY, .first_child = RST_NONE};
    store->updated = false;
    return scene->node_count++;
}

int32_t rst_scene_add_object(rst_scene *scene, int32_t parent, rst_mesh *mesh,
                             const rst_material *material, rst_mat4 matrix)
{
    rst_node node = rst_node_default();
    node.parent = parent;
    node.matrix = matrix;
    if (!mesh) return rst_scene_add_node(scene, &node);

    // With room made for the other two, only the part can fail, and then nothing has been added.
    rsti_store *store = rsti_store_of(scene);
    const rst_material copy = material ? *material : (rst_material){0};
    if (!make_room_for_node(store) || (material && !make_room_for_material(store))) return RST_NONE;
    const rst_part part = {mesh, material ? scene->material_count : RST_NONE, .clockwise = true};
    node.first_part = rst_scene_add_part(scene, &part);
    node.part_count = 1;
    if (material) rst_scene_add_material(scene, &copy);
    return rst_scene_add_node(scene, &node);
}

int32_t rst_scene_add_light(rst_scene *scene, int32_t node, const rst_light *light)
{
    rsti_store *store = rsti_store_of(scene);
    const rst_scene_light copy = {node, *light};
    if (!rsti_grow(store, &scene->lights, &store->capacity.lights, (size_t)scene->light_count,
                   sizeof copy))
        return RST_NONE;
    scene->lights[scene->light_count] = copy;
    return scene->light_count++;
}

int32_t rst_scene_add_camera(rst_scene *scene, const rst_scene_camera *camera)
{
    rsti_store *store = rsti_store_of(scene);
    rst_scene_camera copy = *camera;
    copy.name = rsti_keep_name(store, copy.name);
    if (!rsti_grow(store, &scene->cameras, &store->capacity.cameras, (size_t)scene->camera_count,
                   sizeof copy))
        return RST_NONE;
    scene->cameras[scene->camera_count] = copy;
    return scene->camera_count++;
}

int32_t rst_scene_add_skin(rst_scene *scene, const rst_skin *skin)
{
    rsti_store *store = rsti_store_of(scene);
    rst_skin copy = *skin;
    // The deforming kernel reaches a joint's 48 bytes by a 32-bit offset.
    if (!rsti_require(store,
                      copy.joints && copy.joint_count > 0 && copy.joint_count <= INT32_MAX / 48,
                      "skin %d has no joints, or too many", scene->skin_count))
        return RST_NONE;
    const size_t count = (size_t)copy.joint_count;
    copy.joints = rsti_keep(store, copy.joints, count, 0, sizeof(int32_t));
    if (copy.inverse_bind_matrices)
        copy.inverse_bind_matrices =
            rsti_keep(store, copy.inverse_bind_matrices, count, 0, sizeof(rst_mat4));
    if (!rsti_grow(store, &scene->skins, &store->capacity.skins, (size_t)scene->skin_count,
                   sizeof copy))
        return RST_NONE;
    scene->skins[scene->skin_count] = copy;
    return scene->skin_count++;
}

int32_t rst_scene_add_tag(rst_scene *scene, const char *name, const char *value)
{
    rsti_store *store = rsti_store_of(scene);
    const rst_scene_tag tag = {rsti_keep_name(store, name), rsti_keep_name(store, value)};
    if (!rsti_grow(store, &scene->tags, &store->capacity.tags, (size_t)scene->tag_count,
                   sizeof tag))
        return RST_NONE;
    scene->tags[scene->tag_count] = tag;
    return scene->tag_count++;
}
