// What a scene keeps behind its public arrays.
#ifndef SCENE_STORE_H
#define SCENE_STORE_H

#include "drawable.h"
#include "lazy.h"

#include <rastrum/animation.h>

/// Heads a list of allocations that are freed together.
typedef union rsti_block {
    union rsti_block *next;
    max_align_t alignment;
} rsti_block;

/// A node as of the last update.
typedef struct rsti_node_state {
    rsti_affine world;
    int32_t first_part, part_count;
    size_t first_posed; ///< Its parts' run in `posed`, if `deformed`.
    bool shown, deformed, removed;
    enum { RSTI_UNPLACED, RSTI_WAITING, RSTI_PLACED } progress;
    int32_t waiting_child; ///< While an update climbs to the root: the way back down.
    int32_t first_child, next_sibling;
    int32_t known_instance_count;
    rst_mat4 *known_instances;
} rsti_node_state;

/// A part's vertices, decoded for the deforming kernel on first use.
typedef struct rsti_rig {
    rsti_deformation deformation;
    rst_vertex_layout layout; ///< Of the posed vertices.
    int32_t joints_needed;
} rsti_rig;

typedef struct rsti_part_state {
    rsti_drawable drawable;
    /// Those of the mesh that the part uses, increasing, once it may be deformed. Its targets, its
    /// rig and `indices` number them by their places here.
    const uint32_t *vertices;
    rst_bytes indices;
    rsti_morph_target *targets;
    size_t target_capacity;
    int32_t target_count;
    rsti_rig *rig;
    rsti_block *target_blocks, *rig_blocks; ///< The latter hold `vertices` and `indices` too.
    rsti_lazy triangles;                    ///< Their hierarchy.
    _Atomic uint64_t texel_densities[2];    ///< The renderer's, by set of coordinates. 0: unknown.
    int32_t original;        ///< A part with the same geometry, which stands for all.
    bool changed;            ///< Since the last update.
    uint64_t revision;       ///< Of the mesh, when all this was worked out.
    bool declared_clockwise; ///< By the part as it was added, whatever its mesh.
} rsti_part_state;

/// A part as one node deforms it. Without a mesh, the part is at rest.
typedef struct rsti_posed {
    rsti_drawable drawable;
    rsti_affine world; ///< The node's, or the skin's own space.
    bool skinned;
    rsti_lazy triangles;
} rsti_posed;

/// What a channel's property held when the channel was added.
typedef struct rsti_rest_value {
    const rst_channel *channel;
    const void *bytes;
} rsti_rest_value;

typedef struct rsti_indices {
    int32_t *indices;
    int32_t count;
    size_t capacity;
} rsti_indices;

enum { RSTI_UNMEASURED, RSTI_BEING_KEPT, RSTI_MEASURED };

/// Toward the box of a run of nodes. Any reader may fill it.
typedef struct rsti_kept_reach {
    atomic_int state;
    double reach[RSTI_DIRECTIONS];
} rsti_kept_reach;

typedef struct rsti_store {
    rst_scene scene; ///< First, so that the two share an address.
    rst_allocator allocator;
    rst_error failure; ///< The first since the last update.
    bool updated;
    uint64_t updates; ///< Counts them, for those who keep what they have worked out.

    rsti_node_state *node_states;
    rsti_part_state *part_states;
    rsti_posed *posed;
    rsti_rest_value *rest_values;
    rst_variant_choice *first_materials; ///< For each choice of each variant, in turn.
    rst_vec4 *palette;
    rsti_marks marks;
    rsti_block *blocks; ///< Names, keys and whatever else lasts as long as the scene.
    size_t posed_count, rest_value_count, first_material_count;

    // What spares updates and frames the nodes and parts that have not changed.
    rst_node *known_nodes; ///< As the last update left them, if it succeeded.
    int32_t known_count, reach_count;
    rsti_indices moved; ///< The nodes that the update in hand places.
    rsti_indices
        watched; ///< Those with skins, weights or instances, which can change by themselves.
    rsti_indices originals; ///< Of the parts, if they are grouped.
    bool needs_linking, parts_grouped, parts_changed;
    rsti_lazy item_tree;
    rsti_kept_reach *reaches;

    struct {
        size_t nodes, parts, materials, lights, cameras, skins, clips, variants, tags;
        size_t node_states, part_states, posed, rest_values, first_materials, palette;
        size_t known_nodes, reaches;
    } capacity;
} rsti_store;

static inline rsti_store *rsti_store_of(rst_scene *scene)
{
    return (rsti_store *)scene;
}

static inline const rsti_store *rsti_const_store_of(const rst_scene *scene)
{
    return (const rsti_store *)scene;
}

static inline bool rsti_is_index(int32_t index, int32_t count)
{
    return index >= 0 && index < count;
}

// ---- Building (scene.c) -----------------------------------------------------------------------
// These record a failure in the store, and do nothing once there is one.

/// Records a failure unless `condition` holds. True if there has been none.
bool rsti_require(rsti_store *store, bool condition, const char *format, ...) RST_PRINTF(3);

/// Makes room for one more item in the array whose pointer is at `array`.
bool rsti_grow(rsti_store *store, void *array, size_t *capacity, size_t count, size_t item_size);

/// Makes room for one more index than `count`.
bool rsti_make_room(rsti_store *store, rsti_indices *list, int32_t count);

/// Memory that lasts as long as the scene: a copy of `items`, or zeros for NULL, and then `spare`
/// items of zeros.
void *rsti_keep(rsti_store *store, const void *items, size_t count, size_t spare, size_t item_size);

const char *rsti_keep_name(rsti_store *store, const char *name);

/// `count` items of zeros and `spare` more, which last until `list` is freed.
void *rsti_keep_in(rsti_store *store, rsti_block **list, size_t count, size_t spare,
                   size_t item_size);

void rsti_free_blocks(rsti_store *store, rsti_block **list);

// ---- Parts (part.c) ---------------------------------------------------------------------------

/// Whether its mesh has been updated since. Its points may then have moved in memory.
static inline bool rsti_is_stale(const rsti_part_state *part)
{
    return part->revision != rst_mesh_revision(part->drawable.mesh);
}

bool rsti_refresh_parts(rsti_store *store);

/// Whether the last update succeeded, and nothing has been added or replaced since.
bool rsti_is_up_to_date(const rsti_store *store);

void rsti_release_part(rsti_store *store, rsti_part_state *state);

/// Where the hierarchy over its triangles is kept.
rsti_lazy *rsti_part_triangles(const rsti_store *store, int32_t index);

// ---- Changes (changes.c) ----------------------------------------------------------------------
// In the order of an update.

/// Makes the node count as changed.
void rsti_touch_node(rsti_store *store, int32_t node);

/// Fills `moved` with the nodes that are new or changed, in order. The parts have been refreshed.
bool rsti_list_changed_nodes(rsti_store *store, rst_context *context);

/// Adds their descendants, and leaves all of those unplaced.
void rsti_list_descendants(rsti_store *store);

/// For a node that has been placed.
void rsti_remember_node(rsti_store *store, int32_t index);

/// Renews the links to children, and `watched`, if need be.
bool rsti_link_nodes(rsti_store *store);

/// After posing: checks the instances, and brings what is kept of items' boxes up to date.
bool rsti_follow_moves(rsti_store *store);

// ---- Posing (pose.c) --------------------------------------------------------------------------

/// Fills the part's `vertices` and `indices`, the first time.
bool rsti_list_vertices(rsti_store *store, rsti_part_state *part);

/// Deforms the parts of the nodes that are shown. The nodes have been placed and checked.
bool rsti_pose(rsti_store *store, rst_context *context);

void rsti_release_poses(rsti_store *store);

// ---- Walking (query.c) ------------------------------------------------------------------------

/// One instance of one part of one node.
typedef struct rsti_item {
    int32_t node, part, instance;
} rsti_item;

#define RSTI_BEFORE_FIRST_ITEM ((rsti_item){RST_NONE, 0, 0})

/// The first item that the nodes from `first` up to `end` show. False if there is none.
bool rsti_first_item(const rsti_store *store, int32_t first, int32_t end, rsti_item *item);

bool rsti_next_item_before(const rsti_store *store, int32_t end, rsti_item *item);

/// Steps to the next item that is shown. False after the last.
static inline bool rsti_next_item(const rsti_store *store, rsti_item *item)
{
    return rsti_next_item_before(store, store->scene.node_count, item);
}

/// How many items each of the node's parts makes.
static inline int32_t rsti_copies(const rsti_store *store, int32_t node)
{
    const int32_t instances = store->scene.nodes[node].instance_count;
    return instances > 0 ? instances : 1;
}

/// Roughly how far such a walk has come, from 0 to 1.
static inline float rsti_item_progress(const rsti_store *store, rsti_item item)
{
    const int32_t instances = store->scene.nodes[item.node].instance_count;
    const float within = instances > 0 ? (float)item.instance / (float)instances : 0;
    return ((float)item.node + within) / (float)store->scene.node_count;
}

/// For loops of quick steps, which `step` counts from 1: reports progress once in a while. False if
/// the work is cancelled.
static inline bool rsti_poll(rst_context *context, const char *activity, size_t step, float done,
                             rst_error *error)
{
    return step % 4096 != 0 || rst_report_progress(context, activity, done, error);
}

/// The item's posed drawable. `world` receives its node's transform, without the instance's.
const rsti_drawable *rsti_item_drawable(const rsti_store *store, rsti_item item,
                                        const rsti_affine **world);

/// Where the hierarchy over that drawable's triangles is kept.
rsti_lazy *rsti_item_triangles(const rsti_store *store, rsti_item item);

/// What goes before that transform. The item's node has instances.
rsti_affine rsti_item_instance(const rsti_store *store, rsti_item item);

/// The item's posed drawable, with the two combined.
const rsti_drawable *rsti_place_item(const rsti_store *store, rsti_item item, rsti_affine *world);

/// NULL if the item's part has none, which makes it two-sided.
const rst_material *rsti_item_material(const rsti_store *store, rsti_item item);

/// Raises `reach` to the greatest dot product of any of the drawable's points, transformed, with
/// each direction.
void rsti_extend_reach(const rsti_drawable *drawable, const rsti_affine *transform,
                       rst_context *context, const rst_dvec3 directions[RSTI_DIRECTIONS],
                       double reach[RSTI_DIRECTIONS]);

/// Toward a box's least x, y and z, and then its greatest.
extern const rst_dvec3 rsti_box_directions[RSTI_DIRECTIONS];

static inline void rsti_box_from_reach(const double reach[RSTI_DIRECTIONS], rst_dvec3 *min,
                                       rst_dvec3 *max)
{
    // Subtracting from zero never gives a negative zero, which would be printed as one.
    *min = (rst_dvec3){0 - reach[0], 0 - reach[1], 0 - reach[2]};
    *max = (rst_dvec3){reach[3], reach[4], reach[5]};
}

/// The greatest dot product of any shown vertex, taken into `space`, with each direction.
/// False if nothing is shown.
bool rsti_scene_reach(const rsti_store *store, rst_context *context, const rsti_affine *space,
                      const rst_dvec3 directions[RSTI_DIRECTIONS], double reach[RSTI_DIRECTIONS]);

/// The smallest box in `space` around what is shown. False if nothing is.
bool rsti_scene_box(const rsti_store *store, rst_context *context, const rsti_affine *space,
                    rst_dvec3 *min, rst_dvec3 *max);

// ---- The kept box (world_box.c) ---------------------------------------------------------------

bool rsti_reserve_reaches(rsti_store *store);

void rsti_forget_reach(rsti_store *store, int32_t node);

/// As rsti_scene_box in the world, for a scene that is up to date.
bool rsti_world_box(const rsti_store *store, rst_context *context, rst_dvec3 *min, rst_dvec3 *max);

#endif
