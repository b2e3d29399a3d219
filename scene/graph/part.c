// Adding parts, and keeping them in step with their meshes.
#include "store.h"

#include <string.h>

static bool init_state(rsti_store *store, rsti_part_state *state, const rst_part *part,
                       int32_t index, rst_error *error)
{
    *state = (rsti_part_state){.revision = rst_mesh_revision(part->mesh),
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
    rsti_release_part(store, state);
    *state = fresh;
    return true;
}

bool rsti_refresh_parts(rsti_store *store)
{
    for (int32_t i = 0; i < store->scene.part_count; i++)
        if (rsti_is_stale(&store->part_states[i]) && !rebuild(store, i, &store->scene.parts[i]))
            return false;
    return true;
}

bool rsti_is_up_to_date(const rsti_store *store)
{
    bool current = store->updated && store->failure.code == RST_OK;
    for (int32_t i = 0; current && i < store->scene.part_count; i++)
        current = !rsti_is_stale(&store->part_states[i]);
    return current;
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
    store->updated = false;
    return true;
}
