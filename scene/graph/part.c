// Adding parts, and keeping them in step with their meshes.
#include "effects/sort.h"
#include "store.h"
#include "triangle_tree.h"

#include <string.h>

static bool init_state(rsti_store *store, rsti_part_state *state, const rst_part *part,
                       int32_t index, rst_error *error)
{
    *state = (rsti_part_state){.revision = rst_mesh_revision(part->mesh),
                               .original = index,
                               .declared_clockwise = part->clockwise};
    const rst_float_mode mode = rst_float_mode_enter();
    const bool ok =
        rsti_drawable_init(&state->drawable, part, &store->marks, &store->allocator, error);
    rst_float_mode_leave(mode);
    return ok || rst_fail(error, error->code, "part %d: %s", index, error->message);
}

void rsti_release_part(rsti_store *store, rsti_part_state *state)
{
    rsti_drawable_release(&state->drawable, &store->allocator);
    rsti_triangle_tree_release(&state->triangles, &store->allocator);
    rst_free(&store->allocator, state->targets);
    rsti_free_blocks(store, &state->target_blocks);
    rsti_free_blocks(store, &state->rig_blocks);
}

int32_t rst_scene_add_part(rst_scene *scene, const rst_part *part)
{
    rsti_store *store = rsti_store_of(scene);
    const rst_part copy = *part; // It may be an item of the array that grows.
    const int32_t index = scene->part_count;
    if (!rsti_grow(store, &scene->parts, &store->capacity.parts, (size_t)index, sizeof copy) ||
        !rsti_grow(store, &store->part_states, &store->capacity.part_states, (size_t)index,
                   sizeof(rsti_part_state)) ||
        !init_state(store, &store->part_states[index], &copy, index, &store->failure))
        return RST_NONE;
    scene->parts[index] = copy;
    scene->parts[index].clockwise |= rst_mesh_is_clockwise(copy.mesh);
    store->parts_grouped = false;
    return scene->part_count++;
}

// Morph targets go by places in the list of vertices, so they fit wherever that is the same.
static bool inherit_targets(rsti_store *store, rsti_part_state *heir, rsti_part_state *old)
{
    const uint32_t count = old->drawable.points.count;
    if (old->target_count == 0 || heir->drawable.points.count != count) return true;
    if (!rsti_list_vertices(store, heir)) return false;
    if (memcmp(heir->vertices, old->vertices, count * sizeof *old->vertices) != 0) return true;
    heir->targets = old->targets;
    heir->target_capacity = old->target_capacity;
    heir->target_count = old->target_count;
    heir->target_blocks = old->target_blocks;
    old->targets = NULL;
    old->target_blocks = NULL;
    return true;
}

// A failure is recorded, and changes nothing.
static bool rebuild(rsti_store *store, int32_t index, const rst_part *part)
{
    rsti_part_state *state = &store->part_states[index], fresh = {0};
    if (part->mesh && (!init_state(store, &fresh, part, index, &store->failure) ||
                       !inherit_targets(store, &fresh, state))) {
        rsti_release_part(store, &fresh);
        return false;
    }
    fresh.declared_clockwise = state->declared_clockwise;
    fresh.original = state->original;
    fresh.changed = true;
    rsti_lazy_set(&fresh.triangles, NULL);
    rsti_release_part(store, state);
    *state = fresh;
    store->parts_changed = true;
    return true;
}

static bool have_same_geometry(const rsti_part_state *a, const rsti_part_state *b)
{
    const rsti_drawable *first = &a->drawable, *second = &b->drawable;
    return first->mesh == second->mesh && first->primitive == second->primitive &&
           first->first == second->first && first->count == second->count &&
           a->revision == b->revision;
}

static uint32_t hash_geometry(const rsti_drawable *drawable)
{
    const uint64_t odd = 0x9E3779B97F4A7C15u;
    const uint64_t range = (uint64_t)drawable->first << 32 | drawable->count;
    return (uint32_t)(((uintptr_t)drawable->mesh * odd + range) * odd >> 32);
}

// Each rst_scene_add_object adds a part, so thousands may show one mesh.
static bool group_parts(rsti_store *store)
{
    const size_t count = (size_t)store->scene.part_count;
    rsti_indices *originals = &store->originals;
    if (!rsti_make_room(store, originals, store->scene.part_count)) return false;
    rsti_sort_entry *keys =
        rst_allocate(&store->allocator, count, 2 * sizeof *keys, &store->failure);
    if (!keys) return false;
    rsti_part_state *parts = store->part_states;
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (rsti_sort_entry){hash_geometry(&parts[i].drawable), i};
    const rsti_sort_entry *sorted = rsti_sort_by_key(keys, keys + count, count);
    originals->count = 0;
    for (size_t i = 0; i < count; i++) {
        rsti_part_state *part = &parts[sorted[i].index];
        if (i == 0 || !have_same_geometry(part, &parts[sorted[i - 1].index]))
            originals->indices[originals->count++] = (int32_t)sorted[i].index;
        part->original = originals->indices[originals->count - 1];
    }
    rst_free(&store->allocator, keys);
    store->parts_grouped = true;
    return true;
}

static bool is_any_stale(const rsti_store *store)
{
    const rsti_indices *originals = &store->originals;
    const int32_t count = store->parts_grouped ? originals->count : store->scene.part_count;
    for (int32_t i = 0; i < count; i++)
        if (rsti_is_stale(&store->part_states[store->parts_grouped ? originals->indices[i] : i]))
            return true;
    return false;
}

bool rsti_refresh_parts(rsti_store *store)
{
    const int32_t count = is_any_stale(store) ? store->scene.part_count : 0;
    for (int32_t i = 0; i < count; i++) {
        if (!rsti_is_stale(&store->part_states[i]) || rebuild(store, i, &store->scene.parts[i]))
            continue;
        store->parts_grouped = false;
        return false;
    }
    return store->parts_grouped || store->scene.part_count == 0 || group_parts(store);
}

bool rsti_is_up_to_date(const rsti_store *store)
{
    return store->updated && store->failure.code == RST_OK && !is_any_stale(store);
}

rsti_lazy *rsti_part_triangles(const rsti_store *store, int32_t index)
{
    rsti_part_state *part = &store->part_states[index];
    rsti_part_state *original = &store->part_states[part->original];
    return have_same_geometry(part, original) ? &original->triangles : &part->triangles;
}

bool rst_scene_replace_mesh(rst_scene *scene, int32_t part, rst_mesh *mesh, rst_error *error)
{
    if (!rsti_is_index(part, scene->part_count))
        return rst_fail(error, RST_ERROR_ARGUMENT, "part %d does not exist", part);
    rsti_store *store = rsti_store_of(scene);
    rst_part changed = scene->parts[part];
    if (rst_mesh_is_clockwise(changed.mesh))
        changed.clockwise &= store->part_states[part].declared_clockwise;
    changed.clockwise |= rst_mesh_is_clockwise(mesh);
    changed.mesh = mesh;
    changed.first = changed.count = 0;

    // This call reports for itself, and leaves an addition's failure to the next update.
    const rst_error pending = store->failure;
    store->failure.code = RST_OK;
    const bool ok = rebuild(store, part, &changed);
    if (!ok && error) *error = store->failure;
    store->failure = pending;
    if (!ok) return false;
    scene->parts[part] = changed;
    store->updated = store->parts_grouped = false;
    return true;
}
