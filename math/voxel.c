// Amanatides and Woo, "A fast voxel traversal algorithm for ray tracing" (1987).
#include <rastrum/dvec3.h>
#include <rastrum/voxel.h>

#include <math.h>

// Measured from the origin each time, since adding up steps would drift.
static void find_crossing(rst_voxel_walk *walk, int axis)
{
    const double direction = walk->direction[axis];
    const double boundary = walk->cell[axis] + (direction > 0 ? 1.0 : 0.0);
    walk->crossing[axis] =
        direction == 0 ? INFINITY : fabs((boundary - walk->origin[axis]) / direction);
}

rst_voxel_walk rst_voxel_walk_begin(rst_ray ray, float max_distance)
{
    rst_voxel_walk walk = {.origin = {ray.position.x, ray.position.y, ray.position.z},
                           .direction = {ray.direction.x, ray.direction.y, ray.direction.z},
                           .max_distance = max_distance,
                           .finished = !(max_distance >= 0)};
    for (int axis = 0; axis < 3; axis++) {
        const double cell = floor(walk.origin[axis]);
        if (!(cell >= INT32_MIN && cell <= INT32_MAX) || !isfinite(walk.direction[axis]))
            return (rst_voxel_walk){.finished = true};
        walk.cell[axis] = (int32_t)cell;
        find_crossing(&walk, axis);
    }
    return walk;
}

bool rst_voxel_walk_next(rst_voxel_walk *walk, rst_voxel_hit *hit)
{
    if (walk->finished) return false;
    int32_t face[3] = {0, 0, 0};
    float distance = 0;
    if (walk->started) {
        int axis = walk->crossing[1] < walk->crossing[0] ? 1 : 0;
        if (walk->crossing[2] < walk->crossing[axis]) axis = 2;
        const bool rising = walk->direction[axis] > 0;
        distance = (float)walk->crossing[axis];
        walk->finished = distance > walk->max_distance || isinf(distance) ||
                         walk->cell[axis] == (rising ? INT32_MAX : INT32_MIN);
        if (walk->finished) return false;
        face[axis] = rising ? -1 : 1;
        walk->cell[axis] -= face[axis];
        find_crossing(walk, axis);
    }
    walk->started = true;
    *hit = (rst_voxel_hit){
        {walk->cell[0], walk->cell[1], walk->cell[2]}, {face[0], face[1], face[2]}, distance};
    return true;
}

bool rst_ray_cast_voxels(rst_ray ray, float max_distance,
                         bool (*is_solid)(void *user, rst_cell cell), void *user,
                         rst_voxel_hit *hit)
{
    rst_voxel_walk walk = rst_voxel_walk_begin(ray, max_distance);
    for (rst_voxel_hit step; rst_voxel_walk_next(&walk, &step);) {
        if (!is_solid(user, step.cell)) continue;
        *hit = step;
        return true;
    }
    return false;
}

bool rst_cell_equals(rst_cell a, rst_cell b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

bool rst_frustum_may_intersect_chunk(const rst_frustum *frustum, rst_cell chunk, rst_vec3 size)
{
    return rst_frustum_may_intersect_chunk_relative(frustum, chunk, size,
                                                    (const double[]){0, 0, 0});
}

bool rst_frustum_may_intersect_chunk_relative(const rst_frustum *frustum, rst_cell chunk,
                                              rst_vec3 size, const double camera[3])
{
    const rst_dvec3 low = {(double)chunk.x * size.x - camera[0],
                           (double)chunk.y * size.y - camera[1],
                           (double)chunk.z * size.z - camera[2]};
    return rst_frustum_may_intersect_box(
        frustum, (rst_box){rst_dvec3_to_vec3(low),
                           rst_dvec3_to_vec3(rst_dvec3_add(low, rst_dvec3_from_vec3(size)))});
}
