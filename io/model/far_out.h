// Finds the models that lie so far from zero, as survey data does, that floats lose their detail.
#ifndef MODEL_FAR_OUT_H
#define MODEL_FAR_OUT_H

#include "polygon.h"

/// Watches whether a model's positions stay near one of them. It starts as all zeros.
typedef struct rsti_cluster {
    float anchor[3];
    double reach; ///< Along each axis.
    size_t members, strays;
    bool allows_strays; ///< May be set at the start: a few positions can then lie anywhere.
    bool scattered;
} rsti_cluster;

/// False once too many positions are not near, as is soon the case in an ordinary model.
bool rsti_cluster_add(rsti_cluster *cluster, const float position[3]);

/// The same for the positions that `count` corners index, of `words` uint32_t each.
bool rsti_cluster_add_corners(rsti_cluster *cluster, rsti_positions positions,
                              const uint32_t *corners, size_t count, size_t words);

static inline bool rsti_is_far_out(const rsti_cluster *cluster)
{
    return cluster->members > 8 * cluster->strays && !cluster->scattered;
}

/// If the cluster is far out and the scene's origin is still zero, moves the origin to its anchor
/// and returns true. The reader then reads the positions again, subtracting in doubles.
bool rsti_move_origin_to(rst_scene *scene, const rsti_cluster *cluster);

/// The same for all finite `positions`. If they make shapes of `corners_each` in turn (0: they do
/// not), strays do not count, nor shapes wholly at zero: writers leave those for missing data.
bool rsti_move_origin(rst_scene *scene, rsti_positions positions, size_t corners_each);

#endif
