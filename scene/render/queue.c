#include "queue.h"

#include <math.h>

// Recording a draw takes about as long as this many.
enum { PRIMITIVES_PER_DRAW = 40 };

const rst_material *rsti_queue_material(const rsti_queue *queue, rsti_item item)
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

static bool append_solid(rsti_queue *queue, rsti_item item, const rsti_drawable *drawable,
                         const rsti_affine *box, const rst_allocator *allocator, rst_error *error)
{
    const bool wide =
        queue->wireframe || !rsti_is_triangles(rsti_drawable_geometry(drawable).primitive);
    return rsti_near_first_add(&queue->near_first, item, box, wide, allocator, error) &&
           append(&queue->solid, item, allocator, error);
}

static rst_material plain_material(rst_color color)
{
    rst_material material = rst_material_from_color(color, 0, 0.55f);
    material.two_sided = true;
    return material;
}

static void note_material(rsti_queue *queue, const rst_material *material,
                          const rsti_drawable *drawable)
{
    const uint64_t cost = (uint64_t)PRIMITIVES_PER_DRAW + rsti_drawable_primitive_count(drawable);
    if (material->alpha_mode == RST_ALPHA_BLEND) queue->blended_cost += cost;
    if (rsti_is_glass(material)) queue->glass_cost += cost;
    queue->has_unlit |=
        material->unlit || !rsti_is_triangles(rsti_drawable_geometry(drawable).primitive);
}

// With one corrupt vertex very far off, rounding could move the box's near end out of the view.
static rst_box with_slack(rst_box box)
{
    const rst_dvec3 size =
        rst_dvec3_subtract(rst_dvec3_from_vec3(box.max), rst_dvec3_from_vec3(box.min));
    return rst_box_expand(box, (float)((size.x + size.y + size.z) * 0x1p-48));
}

typedef struct outlook {
    const rsti_camera *camera;
    double margin;
} outlook;

static bool may_see(const void *data, rst_box box)
{
    const outlook *o = data;
    const rsti_affine seen = rsti_affine_box(box, &o->camera->view);
    return rsti_camera_sees(o->camera, &seen, o->margin);
}

bool rsti_queue_fill(rsti_queue *queue, const rsti_store *store, const rsti_camera *camera,
                     const rst_render_settings *settings, rst_context *context, rst_error *error)
{
    const rst_allocator *allocator = &rst_context_describe(context)->allocator;
    const outlook sight = {camera, 1 + settings->point_size / 2};
    // A hierarchy is worth building if the last picture left most of the scene out.
    const bool mostly_culled = queue->culled > 64 + queue->solid.count + queue->blended.count;
    if (!rsti_select_items(&queue->selection, store, may_see, &sight, mostly_culled, context,
                           error))
        return false;
    queue->store = store;
    queue->plain = plain_material(settings->default_color);
    queue->plain_colored = plain_material((rst_color){255, 255, 255, 255});
    queue->point_size = settings->point_size;
    queue->wireframe = settings->wireframe;
    queue->solid.count = queue->blended.count = queue->near_first.count = 0;
    queue->culled = queue->selection.left_out;
    queue->blended_cost = queue->glass_cost = 0;
    queue->has_unlit = false;
    queue->depths = (rsti_depth_range){INFINITY, -INFINITY};

    size_t visited = 0;
    for (rsti_item item = RSTI_BEFORE_FIRST_ITEM;
         rsti_next_selected(&queue->selection, store, &item);) {
        if (!rsti_poll(context, "culling", ++visited, rsti_item_progress(store, item), error))
            return false;
        rsti_affine box;
        const rsti_drawable *drawable = rsti_place_item(store, item, &box);
        box = rsti_affine_multiply(&box, &camera->view);
        box = rsti_affine_box(with_slack(drawable->box), &box);
        if (!rsti_camera_sees(camera, &box, sight.margin)) {
            queue->culled++;
            continue;
        }
        rsti_include_box(&queue->depths, &box);
        const rst_material *material = rsti_queue_material(queue, item);
        note_material(queue, material, drawable);
        if (material->alpha_mode == RST_ALPHA_BLEND
                ? !append_blended(queue, item, box.rows[3].z, allocator, error)
                : !append_solid(queue, item, drawable, &box, allocator, error))
            return false;
    }
    const size_t count = queue->blended.count;
    if (count > 0) queue->back_to_front = rsti_sort_by_key(queue->keys, queue->keys + count, count);
    return rsti_near_first_sort(&queue->near_first, queue->solid.items, queue->solid.count,
                                allocator, error);
}

void rsti_queue_release(rsti_queue *queue, const rst_allocator *allocator)
{
    rst_free(allocator, queue->solid.items);
    rst_free(allocator, queue->blended.items);
    rst_free(allocator, queue->keys);
    rsti_near_first_release(&queue->near_first, allocator);
    rst_free(allocator, queue->selection.marks);
    rst_free(allocator, queue->levels);
}
