#include "far_out.h"

enum { EARLY_STRAYS = 64 };

static bool is_near(const rsti_cluster *cluster, const float position[3])
{
    bool near = true;
    for (int axis = 0; axis < 3; axis++)
        near &= fabs((double)position[axis] - cluster->anchor[axis]) < cluster->reach;
    return near;
}

static void start_anew(rsti_cluster *cluster, const float position[3])
{
    cluster->strays += cluster->members;
    cluster->members = 0;
    cluster->reach = 0;
    for (int axis = 0; axis < 3; axis++) {
        cluster->anchor[axis] = position[axis];
        // A model this far out has lost 8 of a float's 24 bits, and fine facets show it.
        cluster->reach = fmax(cluster->reach, fabsf(position[axis]) / 256.0);
    }
}

bool rsti_cluster_add(rsti_cluster *cluster, const float position[3])
{
    // The anchor may itself be a stray, so it gives way while it has no majority.
    if (!is_near(cluster, position) && cluster->members <= cluster->strays)
        start_anew(cluster, position);
    if (is_near(cluster, position))
        cluster->members++;
    else
        cluster->strays++;
    const size_t most = cluster->allows_strays ? EARLY_STRAYS + cluster->members / 16 : 0;
    cluster->scattered |= cluster->strays > most;
    return !cluster->scattered;
}

bool rsti_cluster_add_corners(rsti_cluster *cluster, rsti_positions positions,
                              const uint32_t *corners, size_t count, size_t words)
{
    for (size_t i = 0; i < count && !cluster->scattered; i++)
        rsti_cluster_add(cluster, rsti_position(positions, corners[i * words]));
    return !cluster->scattered;
}

bool rsti_move_origin_to(rst_scene *scene, const rsti_cluster *cluster)
{
    if (!rsti_is_far_out(cluster) || scene->origin[0] != 0 || scene->origin[1] != 0 ||
        scene->origin[2] != 0)
        return false;
    for (int axis = 0; axis < 3; axis++)
        scene->origin[axis] = cluster->anchor[axis];
    return true;
}

static bool are_at_zero(rsti_positions positions, size_t first, size_t count)
{
    for (size_t i = first; i < first + count; i++) {
        const float *position = rsti_position(positions, i);
        if (position[0] != 0 || position[1] != 0 || position[2] != 0) return false;
    }
    return true;
}

bool rsti_move_origin(rst_scene *scene, rsti_positions positions, size_t corners_each)
{
    rsti_cluster cluster = {.allows_strays = corners_each > 0};
    size_t passed = 0;
    for (size_t i = 0; i < positions.count && !cluster.scattered; i++) {
        const float *position = rsti_position(positions, i);
        if (corners_each && are_at_zero(positions, i - i % corners_each, corners_each))
            passed++;
        else if (rsti_is_finite_position(position))
            rsti_cluster_add(&cluster, position);
    }
    return passed < positions.count - passed && rsti_move_origin_to(scene, &cluster);
}
