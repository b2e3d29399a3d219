// The scene's loops over vertices, built for each instruction set.
#ifndef SCENE_KERNELS_H
#define SCENE_KERNELS_H

#include <rastrum/context.h>
#include <rastrum/types.h>

/// Three floats every `stride` bytes.
typedef struct rsti_points {
    const uint8_t *data;
    size_t stride;
    uint32_t count;
} rsti_points;

/// How many directions are measured at once: enough for a box.
enum { RSTI_DIRECTIONS = 6 };

/// Arrays that the deforming kernel reads or writes have this many spare vertices at their end: the
/// widest vector, and one for loading 16 bytes of a 12-byte item.
enum { RSTI_SPARE_VERTICES = 17 };

/// What skins and morph targets move.
typedef enum rsti_moved {
    RSTI_MOVED_POSITION,
    RSTI_MOVED_NORMAL,
    RSTI_MOVED_TANGENT,
    RSTI_MOVED_COUNT
} rsti_moved;

typedef struct rsti_deltas {
    const rst_vec3 *values;
    const uint32_t
        *places; ///< The vertex of each, increasing. NULL: there is one for every vertex.
    uint32_t count;
} rsti_deltas;

typedef struct rsti_morph_target {
    rsti_deltas deltas[RSTI_MOVED_COUNT];
} rsti_morph_target;

/// Where the increasing `numbers` reach `least`; `count` if they never do.
static inline uint32_t rsti_first_from(const uint32_t *numbers, uint32_t count, uint32_t least)
{
    uint32_t low = 0;
    while (low < count) {
        const uint32_t middle = low + (count - low) / 2;
        if (numbers[middle] < least)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

typedef struct rsti_deformation {
    const rst_vec4 *rest[RSTI_MOVED_COUNT]; ///< NULL for what the mesh lacks.
    const rsti_morph_target *targets;
    const float *target_weights;
    int32_t target_count;

    const rst_vec4 *joints[2], *joint_weights[2]; ///< By vertex. The weights sum to 1.
    int32_t joint_sets;                           ///< 0 without a skin.
    const rst_vec4 *palette;                      ///< Three columns for each joint.
    int32_t joint_count;

    uint8_t *posed; ///< Each vertex starts with a vec4 for each of `rest` that is there.
    size_t stride;
} rsti_deformation;

typedef struct rsti_kernels {
    /// The greatest dot product of any point with each direction. False for a non-finite point.
    bool (*reach)(rsti_points points, const rst_vec3 directions[RSTI_DIRECTIONS],
                  float reach[RSTI_DIRECTIONS]);
    /// Closes up the triangles that have area, and returns their number. `scale` brings their
    /// edges to where products neither underflow nor overflow.
    uint32_t (*drop_degenerate)(rst_vec3 (*corners)[3], uint32_t count, float scale);
    /// `first` is a multiple of the widest vector.
    void (*deform)(const rsti_deformation *deformation, uint32_t first, uint32_t count);
} rsti_kernels;

/// `context` may be NULL.
const rsti_kernels *rsti_scene_kernels(const rst_context *context);

#endif
