#include "matrix_rows.h"

#include <rastrum/vector.h>

#include <rastrum/matrix.h>
#include <rastrum/scalar.h>

#include <math.h>

// NOLINTBEGIN(bugprone-macro-parentheses,readability-duplicate-include): a template
#define VECTOR rst_vec2
#define NAME(verb) rst_vec2_##verb
#define EACH(term, ...) term(x, __VA_ARGS__), term(y, __VA_ARGS__)
#define JOIN(op, term) term(x) op term(y)
#include "vector_common.inc"

#define VECTOR rst_vec3
#define NAME(verb) rst_vec3_##verb
#define EACH(term, ...) term(x, __VA_ARGS__), term(y, __VA_ARGS__), term(z, __VA_ARGS__)
#define JOIN(op, term) \
    term(x) op term(y) \
    op term(z)
#include "vector_common.inc"

#define VECTOR rst_vec4
#define NAME(verb) rst_vec4_##verb
#define EACH(term, ...) \
    term(x, __VA_ARGS__), term(y, __VA_ARGS__), term(z, __VA_ARGS__), term(w, __VA_ARGS__)
#define JOIN(op, term) \
    term(x) op term(y) \
    op term(z)         \
    op term(w)
#include "vector_common.inc"
// NOLINTEND(bugprone-macro-parentheses,readability-duplicate-include)

static rst_vec2 xy(rst_vec4 v)
{
    return (rst_vec2){v.x, v.y};
}

static rst_vec4 from_row(rst_mat4_row r)
{
    return (rst_vec4){r[0], r[1], r[2], r[3]};
}

rst_vec2 rst_vec2_reflect(rst_vec2 v, rst_vec2 normal)
{
    return rst_vec2_subtract(v, rst_vec2_multiply_scalar(normal, 2 * rst_vec2_dot(v, normal)));
}

rst_vec2 rst_vec2_transform(rst_vec2 point, rst_mat4 matrix)
{
    return xy(rst_vec4_transform_vec2(point, matrix));
}

rst_vec2 rst_vec2_transform_normal(rst_vec2 direction, rst_mat4 matrix)
{
    const rsti_rows rows = rsti_rows_load(&matrix);
    return xy(from_row(direction.x * rows.x + direction.y * rows.y));
}

rst_vec2 rst_vec2_transform_quat(rst_vec2 v, rst_quat rotation)
{
    return rst_vec2_transform_normal(v, rst_mat4_from_quat(rotation));
}

rst_vec3 rst_vec3_cross(rst_vec3 a, rst_vec3 b)
{
    return (rst_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

rst_vec3 rst_vec3_reflect(rst_vec3 v, rst_vec3 normal)
{
    return rst_vec3_subtract(v, rst_vec3_multiply_scalar(normal, 2 * rst_vec3_dot(v, normal)));
}

rst_vec3 rst_vec3_transform(rst_vec3 point, rst_mat4 matrix)
{
    return rst_vec4_xyz(rst_vec4_transform_vec3(point, matrix));
}

rst_vec3 rst_vec3_transform_coordinate(rst_vec3 point, rst_mat4 matrix)
{
    const rst_vec4 moved = rst_vec4_transform_vec3(point, matrix);
    return rst_vec3_divide_scalar(rst_vec4_xyz(moved), moved.w);
}

rst_vec3 rst_vec3_transform_normal(rst_vec3 direction, rst_mat4 matrix)
{
    const rsti_rows rows = rsti_rows_load(&matrix);
    return rst_vec4_xyz(from_row(rsti_rows_combine(direction.x, direction.y, direction.z, &rows)));
}

rst_vec3 rst_vec3_transform_surface_normal(rst_vec3 normal, rst_mat4 matrix)
{
    return rst_vec3_normalize(rst_vec3_transform_normal(normal, rst_mat4_normal_matrix(matrix)));
}

rst_vec3 rst_vec3_transform_quat(rst_vec3 v, rst_quat rotation)
{
    return rst_vec3_transform_normal(v, rst_mat4_from_quat(rotation));
}

rst_vec4 rst_vec4_from_vec2(rst_vec2 v, float z, float w)
{
    return (rst_vec4){v.x, v.y, z, w};
}

rst_vec4 rst_vec4_from_vec3(rst_vec3 v, float w)
{
    return (rst_vec4){v.x, v.y, v.z, w};
}

rst_vec3 rst_vec4_xyz(rst_vec4 v)
{
    return (rst_vec3){v.x, v.y, v.z};
}

rst_vec4 rst_vec4_transform(rst_vec4 v, rst_mat4 matrix)
{
    const rsti_rows rows = rsti_rows_load(&matrix);
    return from_row(rsti_rows_combine(v.x, v.y, v.z, &rows) + v.w * rows.w);
}

rst_vec4 rst_vec4_transform_vec2(rst_vec2 point, rst_mat4 matrix)
{
    const rsti_rows rows = rsti_rows_load(&matrix);
    return from_row(point.x * rows.x + point.y * rows.y + rows.w);
}

rst_vec4 rst_vec4_transform_vec3(rst_vec3 point, rst_mat4 matrix)
{
    const rsti_rows rows = rsti_rows_load(&matrix);
    return from_row(rsti_rows_combine(point.x, point.y, point.z, &rows) + rows.w);
}

rst_vec4 rst_vec4_transform_quat(rst_vec4 v, rst_quat rotation)
{
    return rst_vec4_transform(v, rst_mat4_from_quat(rotation));
}

rst_vec4 rst_vec4_transform_vec2_quat(rst_vec2 point, rst_quat rotation)
{
    return rst_vec4_transform_quat(rst_vec4_from_vec2(point, 0, 1), rotation);
}

rst_vec4 rst_vec4_transform_vec3_quat(rst_vec3 point, rst_quat rotation)
{
    return rst_vec4_transform_quat(rst_vec4_from_vec3(point, 1), rotation);
}
