// Rossignac and Borrel's vertex clustering (1993): the corners in one cell of a grid become one,
// and a triangle stays if its corners lie in three cells. The corner that stands for a cell is one
// of the part's own, so a smooth surface hardly moves.
#include "coarse.h"
#include "scene/render/painter.h"

#include <rastrum/vector.h>

#include <math.h>
#include <string.h>

enum { FEWEST_TRIANGLES = 4096, AXIS_BITS = 20, FEWEST_SLOT_BITS = 10 };
// What is thinner than a cell, such as wire or hair, collapses. A copy that has lost more of its
// area than this would cast too little shadow.
#define MOST_AREA_LOST 0.15

typedef struct clustering {
    const rst_allocator *allocator;
    rst_error *error;
    rst_vec3 origin;
    float cells_per_unit;

    uint32_t *slots; // A hash table, by cell, of vertex numbers from 1.
    int slot_bits;
    rst_vec3 *vertices;
    uint32_t *indices;
    size_t vertex_count, vertex_capacity, index_count, index_capacity;
    double area_before, area_after;
} clustering;

static inline rst_vec3 in_cells(const clustering *c, rst_vec3 point)
{
    return (rst_vec3){(point.x - c->origin.x) * c->cells_per_unit,
                      (point.y - c->origin.y) * c->cells_per_unit,
                      (point.z - c->origin.z) * c->cells_per_unit};
}

static inline uint64_t cell_of(const clustering *c, rst_vec3 point)
{
    const rst_vec3 at = in_cells(c, point);
    return (uint64_t)(int32_t)at.x | (uint64_t)(int32_t)at.y << AXIS_BITS |
           (uint64_t)(int32_t)at.z << 2 * AXIS_BITS;
}

// Twice the area, in cells. Calls of rst_vec3_cross would take most of a copy's time.
static inline float area_of(const clustering *c, const rst_vec3 corners[3])
{
    const rst_vec3 p = in_cells(c, corners[0]), q = in_cells(c, corners[1]),
                   r = in_cells(c, corners[2]);
    const float x = (q.y - p.y) * (r.z - p.z) - (q.z - p.z) * (r.y - p.y);
    const float y = (q.z - p.z) * (r.x - p.x) - (q.x - p.x) * (r.z - p.z);
    const float z = (q.x - p.x) * (r.y - p.y) - (q.y - p.y) * (r.x - p.x);
    return sqrtf(x * x + y * y + z * z);
}

// The cell's own, or the empty one where it belongs.
static uint32_t *find_slot(const clustering *c, uint64_t cell)
{
    const size_t last = ((size_t)1 << c->slot_bits) - 1;
    size_t at = (size_t)(cell * 0x9E3779B97F4A7C15u >> (64 - c->slot_bits));
    while (c->slots[at] && cell_of(c, c->vertices[c->slots[at] - 1]) != cell)
        at = (at + 1) & last;
    return &c->slots[at];
}

// For one read of triangles, with the table at most half full.
static bool make_room(clustering *c)
{
    const size_t more = 3 * (size_t)RSTI_TRIANGLES_PER_READ;
    rst_vec3 *vertices = rst_reserve(c->allocator, c->vertices, &c->vertex_capacity,
                                     c->vertex_count + more, sizeof *vertices, c->error);
    if (!vertices) return false;
    c->vertices = vertices;
    uint32_t *indices = rst_reserve(c->allocator, c->indices, &c->index_capacity,
                                    c->index_count + more, sizeof *indices, c->error);
    if (!indices) return false;
    c->indices = indices;
    if (c->slots && 2 * (c->vertex_count + more) <= (size_t)1 << c->slot_bits) return true;

    c->slot_bits = c->slots ? c->slot_bits + 1 : FEWEST_SLOT_BITS;
    rst_free(c->allocator, c->slots);
    c->slots = rst_allocate(c->allocator, (size_t)1 << c->slot_bits, sizeof *c->slots, c->error);
    if (!c->slots) return false;
    memset(c->slots, 0, sizeof *c->slots << c->slot_bits);
    for (size_t i = 0; i < c->vertex_count; i++)
        *find_slot(c, cell_of(c, vertices[i])) = (uint32_t)i + 1;
    return true;
}

static void add_triangle(clustering *c, const rst_vec3 corners[3])
{
    c->area_before += area_of(c, corners);
    const uint64_t cells[3] = {cell_of(c, corners[0]), cell_of(c, corners[1]),
                               cell_of(c, corners[2])};
    if (cells[0] == cells[1] || cells[1] == cells[2] || cells[2] == cells[0]) return;
    rst_vec3 moved[3];
    for (int i = 0; i < 3; i++) {
        uint32_t *slot = find_slot(c, cells[i]);
        if (!*slot) {
            c->vertices[c->vertex_count++] = corners[i];
            *slot = (uint32_t)c->vertex_count;
        }
        c->indices[c->index_count++] = *slot - 1;
        moved[i] = c->vertices[*slot - 1];
    }
    c->area_after += area_of(c, moved);
}

// Leaves `*mesh` NULL if a copy would be unfaithful, or would keep more than half of the triangles.
static bool cluster(clustering *c, const rsti_drawable *drawable, rst_context *context,
                    rst_mesh **mesh)
{
    const uint32_t total = rsti_drawable_primitive_count(drawable);
    size_t reads = 0;
    for (uint32_t first = 0, count; first < total; first += count) {
        if (!make_room(c) || !rsti_poll(context, "shadowing", ++reads, 0, c->error)) return false;
        rst_vec3 corners[RSTI_TRIANGLES_PER_READ][3];
        count = total - first < RSTI_TRIANGLES_PER_READ ? total - first : RSTI_TRIANGLES_PER_READ;
        rsti_drawable_triangles(drawable, first, count, corners);
        for (uint32_t i = 0; i < count; i++)
            add_triangle(c, corners[i]);
        if (c->index_count / 3 > total / 2) return true;
    }
    if (c->area_after <= c->area_before * (1 - MOST_AREA_LOST) || !c->index_count) return true;
    const rst_mesh_desc desc = {.layout = &rst_layout_p,
                                .vertices = {c->vertices, c->vertex_count * sizeof *c->vertices},
                                .indices = {c->indices, c->index_count * sizeof *c->indices},
                                .allocator = *c->allocator};
    *mesh = rst_mesh_create(&desc, c->error);
    return *mesh != NULL;
}

static bool copy_part(rsti_coarse_part *part, const rsti_drawable *drawable, double cell,
                      rst_context *context, rst_error *error)
{
    clustering c = {.allocator = &rst_context_describe(context)->allocator,
                    .error = error,
                    .origin = drawable->box.min,
                    .cells_per_unit = (float)(part->stretch / cell)};
    const rst_vec3 size = in_cells(&c, drawable->box.max);
    const bool fits = size.x + size.y + size.z < 1 << AXIS_BITS;
    const bool ok = !fits || cluster(&c, drawable, context, &part->mesh);
    rst_free(c.allocator, c.slots);
    rst_free(c.allocator, c.vertices);
    rst_free(c.allocator, c.indices);
    return ok;
}

static bool may_have_copy(const rsti_store *store, rsti_item item)
{
    const rsti_drawable *drawable = &store->part_states[item.part].drawable;
    const rst_material *material = rsti_item_material(store, item);
    return !store->node_states[item.node].deformed && rsti_is_triangles(drawable->primitive) &&
           rsti_drawable_primitive_count(drawable) >= FEWEST_TRIANGLES &&
           (!material || (material->alpha_mode == RST_ALPHA_OPAQUE && !rsti_is_glass(material)));
}

bool rsti_coarse_make(rsti_coarse *coarse, const rsti_store *store, double cell,
                      rst_context *context, rst_error *error)
{
    const int32_t count = store->scene.part_count;
    rsti_coarse_part *parts = rst_allocate(&rst_context_describe(context)->allocator, (size_t)count,
                                           sizeof *parts, error);
    if (!parts) return false;
    memset(parts, 0, (size_t)count * sizeof *parts);
    *coarse = (rsti_coarse){parts, count, cell};
    for (rsti_item item = RSTI_BEFORE_FIRST_ITEM; rsti_next_item(store, &item);) {
        if (!may_have_copy(store, item)) continue;
        rsti_affine world;
        rsti_place_item(store, item, &world);
        for (int axis = 0; axis < 3; axis++)
            parts[item.part].stretch =
                rsti_larger(parts[item.part].stretch, rst_dvec3_length(world.rows[axis]));
    }
    for (int32_t i = 0; i < count; i++)
        if (parts[i].stretch > 0 &&
            !copy_part(&parts[i], &store->part_states[i].drawable, cell, context, error))
            return false;
    return true;
}

void rsti_coarse_paint(const rsti_coarse *coarse, rsti_painter *painter, rsti_items *solid)
{
    if (!coarse->parts) return;
    const rsti_store *store = painter->queue->store;
    size_t kept = 0;
    for (size_t i = 0; i < solid->count; i++) {
        const rsti_item item = solid->items[i];
        rst_mesh *mesh = may_have_copy(store, item) ? coarse->parts[item.part].mesh : NULL;
        if (!mesh) {
            solid->items[kept++] = item;
            continue;
        }
        rsti_affine world;
        rsti_place_item(store, item, &world);
        rsti_pbr_object object = {.world = &world,
                                  .material = &painter->queue->plain,
                                  .geometry = {.mesh = mesh},
                                  .state = painter->state,
                                  .faces = RSTI_FACES_OF_STATE,
                                  .output = RSTI_PBR_COVERAGE};
        object.state.keep_channels = RST_CHANNEL_ALL;
        rsti_draw_pbr_object(painter->context, &painter->stage, &object);
    }
    solid->count = kept;
}

void rsti_coarse_release(rsti_coarse *coarse, const rst_allocator *allocator)
{
    for (int32_t i = 0; i < coarse->part_count; i++)
        rst_mesh_release(coarse->parts[i].mesh);
    rst_free(allocator, coarse->parts);
    *coarse = (rsti_coarse){0};
}
