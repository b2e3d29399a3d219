// Keeps morph targets for the vertices that a part uses and, where few of them move, for those
// alone.
#include "store.h"

static bool moves(rst_vec3 delta)
{
    return delta.x != 0 || delta.y != 0 || delta.z != 0;
}

// Lists what moves of the part, or only counts it if `places` is NULL.
static uint32_t gather(const rsti_part_state *part, const rst_vec3 *deltas, rst_bytes sparse,
                       uint32_t *places, rst_vec3 *values)
{
    const uint32_t *vertices = sparse.data, part_size = part->drawable.points.count;
    const size_t count = vertices ? sparse.size / sizeof *vertices : part_size;
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place =
            vertices ? rsti_first_from(part->vertices, part_size, vertices[i]) : i;
        if (vertices && (place == part_size || part->vertices[place] != vertices[i])) continue;
        const rst_vec3 delta = deltas[vertices ? i : part->vertices[i]];
        if (!moves(delta)) continue;
        if (places) places[found] = place;
        if (places) values[found] = delta;
        found++;
    }
    return found;
}

static bool are_increasing_vertices(const rst_mesh *mesh, rst_bytes sparse)
{
    const uint32_t *vertices = sparse.data;
    for (size_t i = 0; vertices && i < sparse.size / sizeof *vertices; i++)
        if (vertices[i] >= rst_mesh_vertex_count(mesh) || (i && vertices[i] <= vertices[i - 1]))
            return false;
    return true;
}

static rsti_deltas keep_deltas(rsti_store *store, rsti_part_state *part, const rst_vec3 *deltas,
                               rst_bytes sparse)
{
    const rsti_deltas none = {0};
    if (!deltas || !rsti_require(store, are_increasing_vertices(part->drawable.mesh, sparse),
                                 "a morph target's vertices must increase, and be in the mesh"))
        return none;
    const uint32_t part_size = part->drawable.points.count;
    const uint32_t count = gather(part, deltas, sparse, NULL, NULL);
    if (!count) return none;
    if (sparse.data || count <= part_size / 4) {
        uint32_t *places = rsti_keep_in(store, &part->target_blocks, count, 0, sizeof *places);
        rst_vec3 *values = rsti_keep_in(store, &part->target_blocks, count, 0, sizeof *values);
        if (values) gather(part, deltas, sparse, places, values);
        return (rsti_deltas){values, places, count};
    }
    rst_vec3 *values =
        rsti_keep_in(store, &part->target_blocks, part_size, RSTI_SPARE_VERTICES, sizeof *values);
    for (uint32_t i = 0; values && i < part_size; i++)
        values[i] = deltas[part->vertices[i]];
    return (rsti_deltas){values, NULL, part_size};
}

int32_t rst_scene_add_morph_target(rst_scene *scene, int32_t part, const rst_morph_target *target)
{
    rsti_store *store = rsti_store_of(scene);
    if (!rsti_require(store, rsti_is_index(part, scene->part_count),
                      "a morph target's part %d does not exist", part))
        return RST_NONE;
    rsti_part_state *state = &store->part_states[part];
    if (!rsti_list_vertices(store, state)) return RST_NONE;
    const rst_float_mode mode = rst_float_mode_enter();
    const rsti_morph_target copy = {
        {keep_deltas(store, state, target->positions, target->position_vertices),
         keep_deltas(store, state, target->normals, target->normal_vertices),
         keep_deltas(store, state, target->tangents, target->tangent_vertices)}};
    rst_float_mode_leave(mode);
    if (!rsti_grow(store, &state->targets, &state->target_capacity, (size_t)state->target_count,
                   sizeof copy))
        return RST_NONE;
    state->targets[state->target_count] = copy;
    return state->target_count++;
}
