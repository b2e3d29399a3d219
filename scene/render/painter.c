#include "painter.h"
#include "levels.h"

#include <rastrum/scalar.h>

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

static bool is_chosen(rsti_choice choice, const rsti_pbr_object *object)
{
    const bool triangles = rsti_is_triangles(object->geometry.primitive);
    const bool glass = rsti_is_glass(object->material);
    switch (choice) {
    case RSTI_CHOOSE_TRIANGLES: return triangles;
    case RSTI_CHOOSE_OCCLUDERS: return triangles && !glass;
    case RSTI_CHOOSE_NO_GLASS: return !glass;
    case RSTI_CHOOSE_GLASS: return glass;
    default: return true;
    }
}

static rsti_faces faces_of(const rsti_painter *painter, const rst_material *material)
{
    if (painter->both_sides || painter->state.wireframe) return RSTI_FACES_OF_STATE;
    const bool volume = painter->choice == RSTI_CHOOSE_GLASS && material->volume.thickness > 0;
    return volume ? RSTI_FACES_FRONT : RSTI_FACES_OF_MATERIAL;
}

// Starts a run of at most `limit` items. False if the painter leaves it out.
static bool start_run(const rsti_painter *painter, const rsti_item *items, size_t limit, run *r)
{
    const rsti_item item = *items;
    const rsti_store *store = painter->queue->store;
    const rst_part *part = &store->scene.parts[item.part];
    const rst_material *material = rsti_queue_material(painter->queue, item);
    const rsti_affine *world;
    const rsti_drawable *drawable = rsti_item_drawable(store, item, &world);
    r->object = (rsti_pbr_object){.world = world,
                                  .material = material,
                                  .geometry = rsti_drawable_geometry(drawable),
                                  .state = painter->state,
                                  .faces = faces_of(painter, material),
                                  .clockwise = part->clockwise,
                                  .srgb_colors = part->srgb_colors,
                                  .finest_levels = rsti_levels_of(painter->queue, item)};
    r->object.state.id = (uint32_t)item.node + 1;
    r->count = 1;
    if (!is_chosen(painter->choice, &r->object)) return false;
    if (store->scene.nodes[item.node].instance_count > 0) gather_instances(store, items, limit, r);
    return true;
}

// Whether there is such an item, and the pass has not been cancelled.
static bool is_wanted(rst_context *context, size_t item, size_t count)
{
    return item < count &&
           rsti_poll(context, "recording", item + 1, (float)item / (float)count, NULL);
}

// With more lights than a draw takes, each item gets those that matter most to it.
static void light_item(rsti_painter *painter, rsti_item item)
{
    if (!rsti_lights_overflow(painter->lights)) return;
    rsti_affine world;
    const rsti_drawable *drawable = rsti_place_item(painter->queue->store, item, &world);
    const rsti_affine box = rsti_affine_box(drawable->box, &world);
    rsti_lights_stage(painter->lights, &box, &painter->stage);
}

void rsti_painter_open(rsti_painter *painter, rst_context *context, const rsti_queue *queue,
                       const rsti_camera *camera, const rsti_window *window)
{
    // The width that lines have by default, once they are smoothed.
    const float line_width = 1.4f;
    const rst_mat4 projection =
        rsti_camera_projection(camera, rst_pass_describe(context).reverse_z);
    const float point_size = queue->point_size > 0 ? queue->point_size : 1;
    painter->context = context;
    painter->queue = queue;
    painter->lights = NULL;
    painter->choice = RSTI_CHOOSE_ALL;
    painter->both_sides = false;
    painter->state =
        (rst_state){.wireframe = queue->wireframe,
                    .cull = RST_CULL_NONE,
                    .viewport = window->viewport,
                    .point_size = rst_min(point_size * window->scale, RST_MAX_POINT_SIZE),
                    .line_width = window->scale > 1 ? line_width * window->scale : 0};
    rsti_stage_open(&painter->stage, context, &camera->view, &projection);
}

void rsti_paint_solid(rsti_painter *painter)
{
    const rsti_items *list = &painter->queue->solid;
    const bool singly = rsti_lights_overflow(painter->lights);
    run r;
    for (size_t i = 0; is_wanted(painter->context, i, list->count); i += r.count) {
        if (!start_run(painter, &list->items[i], singly ? 1 : list->count - i, &r)) continue;
        light_item(painter, list->items[i]);
        rsti_draw_pbr_object(painter->context, &painter->stage, &r.object);
    }
}

void rsti_paint_blended(rsti_painter *painter)
{
    const rsti_queue *queue = painter->queue;
    run r;
    for (size_t i = 0; is_wanted(painter->context, i, queue->blended.count); i++) {
        const rsti_item *item = &queue->blended.items[queue->back_to_front[i].index];
        if (!start_run(painter, item, 1, &r)) continue;
        light_item(painter, *item);
        r.object.state.blend = RST_BLEND_ALPHA;
        r.object.state.depth = RST_DEPTH_READ;
        // Far side first, which is right for a convex shape where both share a layer.
        if (r.object.faces == RSTI_FACES_OF_MATERIAL && r.object.material->two_sided &&
            rsti_is_triangles(r.object.geometry.primitive)) {
            r.object.faces = RSTI_FACES_BACK;
            rsti_draw_pbr_object(painter->context, &painter->stage, &r.object);
            r.object.faces = RSTI_FACES_FRONT;
        }
        rsti_draw_pbr_object(painter->context, &painter->stage, &r.object);
    }
}

void rsti_paint_shapes(rsti_painter *painter, const rsti_items *list, rsti_pbr_output output,
                       float cutoff)
{
    run r;
    for (size_t i = 0; is_wanted(painter->context, i, list->count); i += r.count) {
        if (!start_run(painter, &list->items[i], list->count - i, &r)) continue;
        const rst_material *material = r.object.material;
        if (material->alpha_mode == RST_ALPHA_BLEND && material->base_color.w < cutoff) continue;
        r.object.output = output;
        r.object.blend_cutoff = cutoff;
        if (output == RSTI_PBR_COVERAGE) r.object.state.keep_channels = RST_CHANNEL_ALL;
        rsti_draw_pbr_object(painter->context, &painter->stage, &r.object);
    }
}

void rsti_paint_all_shapes(rsti_painter *painter, rsti_pbr_output output)
{
    rsti_paint_shapes(painter, &painter->queue->solid, output, 0.5f);
    rsti_paint_shapes(painter, &painter->queue->blended, output, 0.5f);
}

void rsti_queue_draw_solid(const rsti_queue *queue, rst_context *context,
                           const rsti_pbr_stage *stage, const rsti_lights *lights)
{
    rsti_painter painter = {context, queue, lights, RSTI_CHOOSE_OCCLUDERS, .stage = *stage};
    rsti_paint_solid(&painter);
}

void rsti_queue_draw_occluders(const rsti_queue *queue, rst_context *context,
                               const rsti_camera *camera)
{
    const rsti_window window = rsti_whole_window(camera);
    rsti_painter painter;
    rsti_painter_open(&painter, context, queue, camera, &window);
    painter.choice = RSTI_CHOOSE_OCCLUDERS;
    rsti_paint_all_shapes(&painter, RSTI_PBR_COVERAGE);
}
