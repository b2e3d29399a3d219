#include <rastrum/batch.h>

#include "batch_kernels.h"

#include <rastrum/matrix.h>
#include <rastrum/vector.h>

static const batch_kernels *widest(void)
{
    return rsti_batch_kernels[rst_isa_widest() - RST_ISA_BASELINE];
}

void rst_vec2_transform_array(const rst_vec2 *points, size_t count, rst_mat4 matrix,
                              rst_vec2 *results)
{
    for (size_t i = widest()->points2(points, count, &matrix, results); i < count; i++)
        results[i] = rst_vec2_transform(points[i], matrix);
}

void rst_vec2_transform_normal_array(const rst_vec2 *directions, size_t count, rst_mat4 matrix,
                                     rst_vec2 *results)
{
    for (size_t i = widest()->directions2(directions, count, &matrix, results); i < count; i++)
        results[i] = rst_vec2_transform_normal(directions[i], matrix);
}

void rst_vec3_transform_array(const rst_vec3 *points, size_t count, rst_mat4 matrix,
                              rst_vec3 *results)
{
    for (size_t i = widest()->points3(points, count, &matrix, results); i < count; i++)
        results[i] = rst_vec3_transform(points[i], matrix);
}

void rst_vec3_transform_normal_array(const rst_vec3 *directions, size_t count, rst_mat4 matrix,
                                     rst_vec3 *results)
{
    for (size_t i = widest()->directions3(directions, count, &matrix, results); i < count; i++)
        results[i] = rst_vec3_transform_normal(directions[i], matrix);
}

void rst_vec4_transform_array(const rst_vec4 *vectors, size_t count, rst_mat4 matrix,
                              rst_vec4 *results)
{
    for (size_t i = widest()->vectors4(vectors, count, &matrix, results); i < count; i++)
        results[i] = rst_vec4_transform(vectors[i], matrix);
}

void rst_vec4_transform_vec3_array(const rst_vec3 *points, size_t count, rst_mat4 matrix,
                                   rst_vec4 *results)
{
    for (size_t i = widest()->points3_to_4(points, count, &matrix, results); i < count; i++)
        results[i] = rst_vec4_transform_vec3(points[i], matrix);
}

void rst_vec2_transform_quat_array(const rst_vec2 *vectors, size_t count, rst_quat rotation,
                                   rst_vec2 *results)
{
    rst_vec2_transform_normal_array(vectors, count, rst_mat4_from_quat(rotation), results);
}

void rst_vec3_transform_quat_array(const rst_vec3 *vectors, size_t count, rst_quat rotation,
                                   rst_vec3 *results)
{
    rst_vec3_transform_normal_array(vectors, count, rst_mat4_from_quat(rotation), results);
}

void rst_vec4_transform_quat_array(const rst_vec4 *vectors, size_t count, rst_quat rotation,
                                   rst_vec4 *results)
{
    rst_vec4_transform_array(vectors, count, rst_mat4_from_quat(rotation), results);
}

size_t rst_frustum_may_intersect_box_array(const rst_frustum *frustum, const rst_box *boxes,
                                           size_t count, bool *visible)
{
    size_t kept = 0;
    for (size_t i = widest()->boxes(frustum, boxes, count, visible, &kept); i < count; i++) {
        visible[i] = rst_frustum_may_intersect_box(frustum, boxes[i]);
        kept += visible[i];
    }
    return kept;
}

size_t rst_frustum_may_intersect_sphere_array(const rst_frustum *frustum, const rst_sphere *spheres,
                                              size_t count, bool *visible)
{
    size_t kept = 0;
    for (size_t i = widest()->spheres(frustum, spheres, count, visible, &kept); i < count; i++) {
        visible[i] = rst_frustum_may_intersect_sphere(frustum, spheres[i]);
        kept += visible[i];
    }
    return kept;
}
