#include "queue.h"

#include <math.h>

// ---- Filling ----------------------------------------------------------------------------------

static const rst_material *material_of(const rsti_queue *queue, rsti_item item)
{
    const rst_material *material = rsti_item_material(queue->store, item);
    if (material) return material;
    const rst_mesh *mesh = queue->store->scene.parts[item.part].mesh;
    return rsti_mesh_has(mesh, RST_COLOR) ? &queue->plain_colored : &queue->plain;
}

static bool append(rsti_items *list, rsti_item item, const rst_allocator *allocator,
                   rst_error *error)
{
    rsti_item *items =
        rst_reserve(allocator, list->items, &list->capacity, list->count + 1, sizeof item, error);
    if (!items) return false;
    list->items = items;
    items[list->count++] = item;
    return true;
}

// `z` is in view space, where it grows toward the camera.
static bool append_blended(rsti_queue *queue, rsti_item item, double z,
                           const rst_allocator *allocator, rst_error *error)
{
    const size_t index = queue->blended.count;
    if (index == UINT32_MAX) return rst_fail(error, RST_ERROR_LIMIT, "too many blended parts");
    rsti_sort_entry *keys = rst_reserve(allocator, queue->keys, &queue->key_capacity,
                                        2 * (index + 1), sizeof *keys, error);
    if (!keys) return false;
    queue->keys = keys;
    keys[index] = (rsti_sort_entry){rsti_depth_key((float)z), (uint32_t)index};
    return append(&queue->blended, item, allocator, error);
}

static rst_material plain_material(rst_color color)
{
    rst_material material = rst_material_from_color(color, 0, 0.55f);
    material.two_sided = true;
    return material;
}

bool rsti_queue_fill(rsti_queue *queue, const rsti_store *store, const rsti_camera *camera,
                     const rst_render_settings *settings, rst_context *context, rst_error *error)
{
    const rst_allocator *allocator = &rst_context_describe(context)->allocator;
    queue->store = store;
    queue->plain = plain_material(settings->default_color);
    queue->plain_colored = plain_material((rst_color){255, 255, 255, 255});
    queue->point_size = settings->point_size;
    queue->wireframe = settings->wireframe;
    queue->solid.count = queue->blended.count = queue->culled = 0;
    queue->depths = (rsti_depth_range){INFINITY, -INFINITY};

    size_t visited = 0;
    for (rsti_item item = RSTI_BEFORE_FIRST_ITEM; rsti_next_item(store, &item);) {
        if (!rsti_poll(context, "culling", ++visited, rsti_item_progress(store, item), error))
            return false;
        rsti_affine box;
        const rsti_drawable *drawable = rsti_place_item(store, item, &box);
        box = rsti_affine_multiply(&box, &camera->view);
        box = rsti_affine_box(drawable->box, &box);
        if (!rsti_camera_sees(camera, &box, 1 + settings->point_size / 2)) {
            queue->culled++;
            continue;
        }
        rsti_include_box(&queue->depths, &box);
        const rst_material *material = material_of(queue, item);
        if (material->alpha_mode == RST_ALPHA_BLEND
                ? !append_blended(queue, item, box.rows[3].z, allocator, error)
                : !append(&queue->solid, item, allocator, error))
            return false;
    }
    const size_t count = queue->blended.count;
    if (count > 0) queue->back_to_front = rsti_sort_by_key(queue->keys, queue->keys + count, count);
    return true;
}

void rsti_queue_release(rsti_queue *queue, const rst_allocator *allocator)
{
    rst_free(allocator, queue->solid.items);
    rst_free(allocator, queue->blended.items);
    rst_free(allocator, queue->keys);
}

// ---- Drawing ----------------------------------------------------------------------------------

enum { INSTANCES_PER_DRAW = 256 };

// One draw: an item, or a run of instances of one part.
typedef struct run {
    rsti_pbr_object object;
    size_t count;
    rst_vec4 columns[INSTANCES_PER_DRAW][3];
} run;

// Takes instances while they mirror alike, since a draw culls one winding.
static void gather_instances(const rsti_store *store, const rsti_item *items, size_t limit, run *r)
{
    static const rst_vertex_layout layout = {sizeof(rst_vec4[3]),
                                             {[RST_TRANSFORM0] = {RST_FLOAT4, 0},
                                              [RST_TRANSFORM1] = {RST_FLOAT4, 16},
                                              [RST_TRANSFORM2] = {RST_FLOAT4, 32}}};
    bool run_mirrors = false;
    for (r->count = 0; r->count < limit && r->count < INSTANCES_PER_DRAW; r->count++) {
        const rsti_item item = items[r->count];
        if (item.node != items->node || item.part != items->part) break;
        const rsti_affine instance = rsti_item_instance(store, item);
        const bool mirrors = rsti_affine_determinant(&instance) < 0;
        if (r->count > 0 && mirrors != run_mirrors) break;
        run_mirrors = mirrors;
        rsti_affine_columns(&instance, r->columns[r->count]);
    }
    r->object.clockwise ^= run_mirrors;
    r->object.geometry.instance_layout = &layout;
    r->object.geometry.instances = (rst_bytes){r->columns, r->count * sizeof r->columns[0]};
}

// Starts a run of at most `limit` items.
static void start_run(const rsti_queue *queue, const rsti_item *items, size_t limit, run *r)
{
    const rsti_item item = *items;
    const rst_scene *scene = &queue->store->scene;
    const rst_part *part = &scene->parts[item.part];
    const rsti_affine *world;
    const rsti_drawable *drawable = rsti_item_drawable(queue->store, item, &world);
    r->object =
        (rsti_pbr_object){.world = world,
                          .material = material_of(queue, item),
                          .geometry = rsti_drawable_geometry(drawable),
                          .state = {.wireframe = queue->wireframe,
                                    .cull = RST_CULL_NONE,
                                    .point_size = queue->point_size,
                                    .id = (uint32_t)item.node + 1},
                          .faces = queue->wireframe ? RSTI_FACES_OF_STATE : RSTI_FACES_OF_MATERIAL,
                          .clockwise = part->clockwise,
                          .srgb_colors = part->srgb_colors};
    r->count = 1;
    if (scene->nodes[item.node].instance_count > 0) gather_instances(queue->store, items, limit, r);
}

// Whether there is such an item, and the pass has not been cancelled.
static bool is_wanted(rst_context *context, size_t item, size_t count)
{
    return item < count &&
           rsti_poll(context, "recording", item + 1, (float)item / (float)count, NULL);
}

// With more lights than a draw takes, each item gets those that matter most to it.
static void light_item(const rsti_queue *queue, rsti_item item, const rsti_lights *lights,
                       rsti_pbr_stage *stage)
{
    if (!rsti_lights_overflow(lights)) return;
    rsti_affine world;
    const rsti_drawable *drawable = rsti_place_item(queue->store, item, &world);
    const rsti_affine box = rsti_affine_box(drawable->box, &world);
    rsti_lights_stage(lights, &box, stage);
}

void rsti_queue_draw_solid(const rsti_queue *queue, rst_context *context, rsti_pbr_stage *stage,
                           const rsti_lights *lights)
{
    run r;
    for (size_t i = 0; is_wanted(context, i, queue->solid.count); i += r.count) {
        const rsti_item *item = &queue->solid.items[i];
        start_run(queue, item, rsti_lights_overflow(lights) ? 1 : queue->solid.count - i, &r);
        light_item(queue, *item, lights, stage);
        rsti_draw_pbr_object(context, stage, &r.object);
    }
}

static void draw_coverage(rst_context *context, rsti_pbr_stage *stage, rsti_pbr_object object,
                          float blend_cutoff)
{
    object.output = RSTI_PBR_COVERAGE;
    object.blend_cutoff = blend_cutoff;
    object.state.keep_channels = RST_CHANNEL_ALL;
    rsti_draw_pbr_object(context, stage, &object);
}

void rsti_queue_draw_blended(const rsti_queue *queue, rst_context *context, rsti_pbr_stage *stage,
                             const rsti_lights *lights)
{
    // Exporters mark whole models as blended. Their opaque pixels hide what is behind them, so
    // that the order of parts and triangles matters only where something shows through.
    const float opaque = 0.998f;
    run r;
    for (size_t i = 0; is_wanted(context, i, queue->blended.count); i++) {
        start_run(queue, &queue->blended.items[i], 1, &r);
        if (r.object.material->base_color.w >= opaque)
            draw_coverage(context, stage, r.object, opaque);
    }
    for (size_t i = 0; is_wanted(context, i, queue->blended.count); i++) {
        const rsti_item *item = &queue->blended.items[queue->back_to_front[i].index];
        start_run(queue, item, 1, &r);
        light_item(queue, *item, lights, stage);
        r.object.state.blend = RST_BLEND_ALPHA;
        r.object.state.depth = RST_DEPTH_READ;
        // Far side first, which is the right order for a convex shape.
        if (r.object.material->two_sided && !queue->wireframe &&
            rsti_is_triangles(r.object.geometry.primitive)) {
            r.object.faces = RSTI_FACES_BACK;
            rsti_draw_pbr_object(context, stage, &r.object);
            r.object.faces = RSTI_FACES_FRONT;
        }
        rsti_draw_pbr_object(context, stage, &r.object);
    }
}

static bool occludes(const rsti_pbr_object *object)
{
    return rsti_is_triangles(object->geometry.primitive) && !rsti_is_glass(object->material);
}

static void draw_all_coverage(const rsti_queue *queue, rst_context *context,
                              const rsti_camera *camera, bool both_sides, bool only_occluders)
{
    const rst_mat4 projection =
        rsti_camera_projection(camera, rst_pass_describe(context).reverse_z);
    rsti_pbr_stage stage;
    rsti_stage_open(&stage, context, &camera->view, &projection);
    const rsti_items *lists[] = {&queue->solid, &queue->blended};
    run r;
    for (int list = 0; list < 2; list++) {
        for (size_t i = 0; is_wanted(context, i, lists[list]->count); i += r.count) {
            start_run(queue, &lists[list]->items[i], lists[list]->count - i, &r);
            if (both_sides) r.object.faces = RSTI_FACES_OF_STATE;
            if (!only_occluders || occludes(&r.object))
                draw_coverage(context, &stage, r.object, 0.5f);
        }
    }
}

void rsti_queue_draw_coverage(const rsti_queue *queue, rst_context *context,
                              const rsti_camera *camera, bool both_sides)
{
    draw_all_coverage(queue, context, camera, both_sides, false);
}

void rsti_queue_draw_occluders(const rsti_queue *queue, rst_context *context,
                               const rsti_camera *camera, bool both_sides)
{
    draw_all_coverage(queue, context, camera, both_sides, true);
}
