// Skins and morphs parts once per update. Bounds, picking, shadows and the picture then all read
// the same posed vertices.
#include "store.h"
#include "triangle_tree.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { VERTICES_PER_JOB = 4096 };

static const rst_semantic moved_semantics[RSTI_MOVED_COUNT] = {RST_POSITION, RST_NORMAL,
                                                               RST_TANGENT};
static const rst_semantic joint_semantics[2][2] = {{RST_BONE_INDICES, RST_BONE_WEIGHTS},
                                                   {RST_CUSTOM0, RST_CUSTOM1}};
// Attributes that posed vertices carry unchanged.
static const struct {
    rst_semantic semantic;
    rst_attribute_format format;
    uint32_t size;
} carried[] = {{RST_COLOR, RST_FLOAT4, sizeof(rst_vec4)},
               {RST_TEXCOORD, RST_FLOAT2, sizeof(rst_vec2)},
               {RST_TEXCOORD1, RST_FLOAT2, sizeof(rst_vec2)}};
enum { CARRIED_COUNT = sizeof carried / sizeof carried[0] };

static bool has_joints(const rst_mesh *mesh, int32_t set)
{
    return rsti_mesh_has(mesh, joint_semantics[set][0]) &&
           rsti_mesh_has(mesh, joint_semantics[set][1]);
}

bool rsti_list_vertices(rsti_store *store, rsti_part_state *part)
{
    if (part->vertices) return true;
    const rsti_drawable *drawable = &part->drawable;
    const size_t count = drawable->points.count;
    const size_t index_count = rst_mesh_index_count(drawable->mesh) ? drawable->count : 0;
    uint32_t *vertices =
        rsti_keep_in(store, &part->rig_blocks, count, index_count, sizeof *vertices);
    if (!vertices || !rsti_drawable_renumber(drawable, vertices, vertices + count, &store->marks,
                                             &store->allocator, &store->failure))
        return false;
    part->vertices = vertices;
    if (index_count) part->indices = (rst_bytes){vertices + count, index_count * sizeof *vertices};
    return true;
}

static rst_vec4 *decode(rsti_store *store, rsti_part_state *part, rst_semantic semantic)
{
    const uint32_t count = part->drawable.points.count;
    rst_vec4 *values =
        rsti_keep_in(store, &part->rig_blocks, count, RSTI_SPARE_VERTICES, sizeof *values);
    for (uint32_t i = 0; values && i < count; i++)
        values[i] = rst_mesh_attribute(part->drawable.mesh, part->vertices[i], semantic);
    return values;
}

// Makes one vertex's weights sum to 1, and returns how many joints it needs. A vertex without
// weight follows the first joint.
static int32_t clean_influences(float joints[8], float weights[8])
{
    float sum = 0, greatest = 0;
    for (int i = 0; i < 8; i++)
        sum += weights[i];
    const bool weighted = sum > 0 && isfinite(sum);
    for (int i = 0; i < 8; i++) {
        weights[i] = weighted ? weights[i] / sum : (float)(i == 0);
        if (!weighted || weights[i] == 0) joints[i] = 0;
        if (!(joints[i] >= 0 && joints[i] < 0x1p30f)) return INT32_MAX;
        if (joints[i] > greatest) greatest = joints[i];
    }
    return (int32_t)greatest + 1;
}

static void decode_joints(rsti_store *store, rsti_part_state *part, rsti_rig *rig)
{
    const rst_mesh *mesh = part->drawable.mesh;
    rsti_deformation *d = &rig->deformation;
    rst_vec4 *joints[2], *weights[2];
    const int32_t sets = !has_joints(mesh, 0) ? 0 : has_joints(mesh, 1) ? 2 : 1;
    for (int32_t set = 0; set < sets; set++) {
        d->joints[set] = joints[set] = decode(store, part, joint_semantics[set][0]);
        d->joint_weights[set] = weights[set] = decode(store, part, joint_semantics[set][1]);
        if (!joints[set] || !weights[set]) return;
    }
    d->joint_sets = sets;
    const uint32_t count = sets ? part->drawable.points.count : 0;
    for (uint32_t i = 0; i < count; i++) {
        float vertex_joints[8] = {0}, vertex_weights[8] = {0};
        for (int32_t set = 0; set < sets; set++) {
            memcpy(&vertex_joints[4 * set], &joints[set][i], sizeof(rst_vec4));
            memcpy(&vertex_weights[4 * set], &weights[set][i], sizeof(rst_vec4));
        }
        const int32_t needed = clean_influences(vertex_joints, vertex_weights);
        if (needed > rig->joints_needed) rig->joints_needed = needed;
        for (int32_t set = 0; set < sets; set++) {
            memcpy(&joints[set][i], &vertex_joints[4 * set], sizeof(rst_vec4));
            memcpy(&weights[set][i], &vertex_weights[4 * set], sizeof(rst_vec4));
        }
    }
}

static void append_attribute(rst_vertex_layout *layout, rst_semantic semantic,
                             rst_attribute_format format, uint32_t size)
{
    layout->attributes[semantic] = (rst_attribute){format, layout->stride};
    layout->stride += size;
}

static rsti_rig *create_rig(rsti_store *store, rsti_part_state *part)
{
    if (!rsti_list_vertices(store, part)) return NULL;
    const rst_mesh *mesh = part->drawable.mesh;
    rsti_rig *rig = rsti_keep_in(store, &part->rig_blocks, 1, 0, sizeof *rig);
    if (!rig) return NULL;
    rsti_deformation *d = &rig->deformation;
    for (int i = 0; i < RSTI_MOVED_COUNT; i++) {
        if (!rsti_mesh_has(mesh, moved_semantics[i])) continue;
        d->rest[i] = decode(store, part, moved_semantics[i]);
        append_attribute(&rig->layout, moved_semantics[i], RST_FLOAT4, sizeof(rst_vec4));
    }
    for (int i = 0; i < CARRIED_COUNT; i++)
        if (rsti_mesh_has(mesh, carried[i].semantic))
            append_attribute(&rig->layout, carried[i].semantic, carried[i].format, carried[i].size);
    decode_joints(store, part, rig);

    const uint32_t count = part->drawable.points.count;
    d->stride = rig->layout.stride;
    d->posed = rsti_keep_in(store, &part->rig_blocks, count, RSTI_SPARE_VERTICES, d->stride);
    if (!d->posed) return NULL;
    for (int i = 0; i < CARRIED_COUNT; i++) {
        if (!rsti_mesh_has(mesh, carried[i].semantic)) continue;
        uint8_t *place = d->posed + rig->layout.attributes[carried[i].semantic].offset;
        for (uint32_t vertex = 0; vertex < count; vertex++) {
            const rst_vec4 value =
                rst_mesh_attribute(mesh, part->vertices[vertex], carried[i].semantic);
            memcpy(place + vertex * d->stride, &value, carried[i].size);
        }
    }
    return rig;
}

static rsti_affine joint_transform(const rsti_store *store, const rst_skin *skin, int32_t joint)
{
    const rsti_affine *world = &store->node_states[skin->joints[joint]].world;
    if (!skin->inverse_bind_matrices) return *world;
    const rsti_affine bind = rsti_affine_from_mat4(&skin->inverse_bind_matrices[joint]);
    return rsti_affine_multiply(&bind, world);
}

// Skins into a space at the skeleton's own place and scale, which keeps floats precise. The space
// is mirrored along with the skeleton, so that front faces stay in front. `space` takes it to the
// world.
static bool fill_palette(rsti_store *store, int32_t skin_index, rsti_affine *space)
{
    const rst_skin *skin = &store->scene.skins[skin_index];
    rst_vec4 *palette =
        rst_reserve(&store->allocator, store->palette, &store->capacity.palette,
                    3 * (size_t)skin->joint_count, sizeof *palette, &store->failure);
    if (!palette) return false;
    store->palette = palette;

    double size = 0;
    int32_t mirrored = 0;
    for (int32_t j = 0; j < skin->joint_count; j++) {
        const rsti_affine joint = joint_transform(store, skin, j);
        if (!rsti_affine_is_finite(&joint))
            return rsti_require(store, false, "skin %d: joint %d is not finite", skin_index, j);
        size = rsti_larger(size, rsti_affine_size(&joint));
        mirrored += rsti_affine_determinant(&joint) < 0;
    }
    const double scale = rsti_power_of_two(size) * (mirrored > skin->joint_count / 2 ? -1 : 1);
    const rst_dvec3 origin = store->node_states[skin->joints[0]].world.rows[3];
    *space = (rsti_affine){{{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}, origin}};

    for (int32_t j = 0; j < skin->joint_count; j++) {
        rsti_affine joint = joint_transform(store, skin, j);
        joint.rows[3] = rst_dvec3_subtract(joint.rows[3], origin);
        joint = rsti_affine_scaled(&joint, 1 / scale);
        rsti_affine_columns(&joint, &palette[3 * j]);
    }
    return true;
}

typedef struct deform_work {
    const rsti_kernels *kernels;
    rsti_deformation deformation;
    uint32_t vertex_count;
    rst_context *context;
    float done; // Of the whole scene.
    rst_error *error;
    atomic_bool cancelled;
} deform_work;

static void deform_job(void *data, int32_t index)
{
    deform_work *work = data;
    rst_error error;
    if (atomic_load(&work->cancelled)) return;
    if (!rst_report_progress(work->context, "posing", work->done, &error)) {
        if (!atomic_exchange(&work->cancelled, true)) *work->error = error;
        return;
    }
    const uint32_t first = (uint32_t)index * VERTICES_PER_JOB, left = work->vertex_count - first;
    work->kernels->deform(&work->deformation, first,
                          left < VERTICES_PER_JOB ? left : VERTICES_PER_JOB);
}

static bool deform_drawable(rsti_store *store, rst_context *context, const rsti_part_state *part,
                            const rsti_deformation *deformation, float done,
                            rsti_drawable *drawable)
{
    deform_work work = {rsti_scene_kernels(context),
                        *deformation,
                        part->drawable.points.count,
                        context,
                        done,
                        &store->failure,
                        false};
    rst_parallel_for(context, (int32_t)((work.vertex_count - 1) / VERTICES_PER_JOB + 1), deform_job,
                     &work);
    if (atomic_load(&work.cancelled)) return false;

    const rst_mesh_desc desc = {
        .layout = &part->rig->layout,
        .vertices = {deformation->posed, work.vertex_count * deformation->stride},
        .indices = part->indices,
        .allocator = store->allocator};
    rst_mesh *mesh = rst_mesh_create(&desc, &store->failure);
    const bool ok = mesh && rsti_drawable_init_posed(drawable, &part->drawable, mesh, context,
                                                     &store->allocator, &store->failure);
    rst_mesh_release(mesh);
    return ok;
}

// `skin_space` is NULL for a node without a skin.
static bool pose_part(rsti_store *store, rst_context *context, int32_t node_index,
                      int32_t part_index, const rsti_affine *skin_space, rsti_posed *posed)
{
    const rst_node *node = &store->scene.nodes[node_index];
    rsti_part_state *part = &store->part_states[part_index];
    const bool skinned =
        skin_space && part->drawable.count > 0 && has_joints(part->drawable.mesh, 0);
    int32_t targets =
        part->target_count < node->weight_count ? part->target_count : node->weight_count;
    while (targets > 0 && node->weights[targets - 1] == 0)
        targets--;
    if (part->drawable.count == 0 || (!skinned && targets == 0)) return true;

    if (!part->rig) part->rig = create_rig(store, part);
    if (!part->rig) return false;
    rsti_deformation deformation = part->rig->deformation;
    deformation.targets = part->targets;
    deformation.target_weights = node->weights;
    deformation.target_count = targets;
    if (skinned) {
        deformation.palette = store->palette;
        deformation.joint_count = store->scene.skins[node->skin].joint_count;
        if (part->rig->joints_needed > deformation.joint_count)
            return rsti_require(store, false, "a vertex names a joint beyond the %d of skin %d",
                                deformation.joint_count, node->skin);
    } else {
        deformation.joint_sets = 0;
    }
    posed->world = skinned ? *skin_space : store->node_states[node_index].world;
    posed->skinned = skinned;
    return deform_drawable(store, context, part, &deformation,
                           (float)node_index / (float)store->scene.node_count, &posed->drawable);
}

bool rsti_pose(rsti_store *store, rst_context *context)
{
    rst_error *error = &store->failure;
    int32_t palette_skin = RST_NONE;
    rsti_affine skin_space;
    for (int32_t k = 0; k < store->watched.count; k++) {
        const int32_t i = store->watched.indices[k];
        const rst_node *node = &store->scene.nodes[i];
        rsti_node_state *state = &store->node_states[i];
        const bool has_skin = node->skin != RST_NONE;
        state->deformed = state->shown && (has_skin || node->weight_count > 0);
        state->first_posed = store->posed_count;
        if (!state->deformed) continue;
        if (has_skin && node->skin != palette_skin) {
            if (!fill_palette(store, node->skin, &skin_space)) return false;
            palette_skin = node->skin;
        }
        for (int32_t part = node->first_part; part - node->first_part < node->part_count; part++) {
            if (!rsti_grow(store, &store->posed, &store->capacity.posed, store->posed_count,
                           sizeof(rsti_posed)))
                return false;
            rsti_posed *posed = &store->posed[store->posed_count++];
            *posed = (rsti_posed){0};
            rsti_lazy_set(&posed->triangles, NULL);
            if (!pose_part(store, context, i, part, has_skin ? &skin_space : NULL, posed))
                return error->code != RST_ERROR_CANCELLED &&
                       rst_fail(error, error->code, "node %d, part %d, as posed: %s", i, part,
                                error->message);
        }
    }
    return true;
}

void rsti_release_poses(rsti_store *store)
{
    for (size_t i = 0; i < store->posed_count; i++) {
        rsti_drawable_release(&store->posed[i].drawable, &store->allocator);
        rsti_triangle_tree_release(&store->posed[i].triangles, &store->allocator);
    }
    store->posed_count = 0;
}
