#include "affine.h"

#include <float.h>
#include <math.h>

double rsti_power_of_two(double size)
{
    return isnormal(size) ? ldexp(1, ilogb(size)) : 1;
}

rsti_affine rsti_affine_from_mat4(const rst_mat4 *matrix)
{
    rsti_affine a;
    for (int i = 0; i < 4; i++)
        a.rows[i] = (rst_dvec3){matrix->m[i][0], matrix->m[i][1], matrix->m[i][2]};
    return a;
}

rst_mat4 rsti_affine_to_mat4(const rsti_affine *a)
{
    rst_mat4 matrix;
    for (int i = 0; i < 4; i++) {
        matrix.m[i][0] = (float)a->rows[i].x;
        matrix.m[i][1] = (float)a->rows[i].y;
        matrix.m[i][2] = (float)a->rows[i].z;
        matrix.m[i][3] = i == 3 ? 1 : 0;
    }
    return matrix;
}

void rsti_affine_columns(const rsti_affine *a, rst_vec4 columns[3])
{
    const rst_mat4 matrix = rsti_affine_to_mat4(a);
    for (int c = 0; c < 3; c++)
        columns[c] = (rst_vec4){matrix.m[0][c], matrix.m[1][c], matrix.m[2][c], matrix.m[3][c]};
}

rsti_affine rsti_affine_compose(rst_vec3 scale, rst_quat rotation, rst_vec3 translation)
{
    const double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    const double norm = x * x + y * y + z * z + w * w, s = norm == 0 ? 0 : 2 / norm;
    const rst_dvec3 right = {1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)};
    const rst_dvec3 up = {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)};
    const rst_dvec3 back = {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)};
    return (rsti_affine){
        {rst_dvec3_multiply_scalar(right, scale.x), rst_dvec3_multiply_scalar(up, scale.y),
         rst_dvec3_multiply_scalar(back, scale.z), rst_dvec3_from_vec3(translation)}};
}

rsti_affine rsti_affine_frame(rst_dvec3 position, rst_dvec3 z, rst_dvec3 up)
{
    z = rst_dvec3_length(z) > 0 ? rst_dvec3_normalize(z) : (rst_dvec3){0, 0, 1};
    rst_dvec3 x = rst_dvec3_cross(rst_dvec3_normalize(up), z);
    if (!(rst_dvec3_length(x) > 1e-6))
        x = rst_dvec3_cross(fabs(z.y) < 0.9 ? (rst_dvec3){0, 1, 0} : (rst_dvec3){0, 0, -1}, z);
    x = rst_dvec3_normalize(x);
    return (rsti_affine){{x, rst_dvec3_cross(z, x), z, position}};
}

rsti_affine rsti_affine_multiply(const rsti_affine *first, const rsti_affine *second)
{
    return (rsti_affine){{rsti_transform_direction(first->rows[0], second),
                          rsti_transform_direction(first->rows[1], second),
                          rsti_transform_direction(first->rows[2], second),
                          rsti_transform_point(first->rows[3], second)}};
}

rsti_affine rsti_affine_scaled(const rsti_affine *a, double factor)
{
    return (rsti_affine){{rst_dvec3_multiply_scalar(a->rows[0], factor),
                          rst_dvec3_multiply_scalar(a->rows[1], factor),
                          rst_dvec3_multiply_scalar(a->rows[2], factor),
                          rst_dvec3_multiply_scalar(a->rows[3], factor)}};
}

double rsti_affine_determinant(const rsti_affine *a)
{
    return rst_dvec3_dot(a->rows[0], rst_dvec3_cross(a->rows[1], a->rows[2]));
}

rsti_affine rsti_affine_cofactors(const rsti_affine *a)
{
    return (rsti_affine){{rst_dvec3_cross(a->rows[1], a->rows[2]),
                          rst_dvec3_cross(a->rows[2], a->rows[0]),
                          rst_dvec3_cross(a->rows[0], a->rows[1]),
                          {0, 0, 0}}};
}

bool rsti_affine_invert(const rsti_affine *a, rsti_affine *inverse)
{
    const double determinant = rsti_affine_determinant(a);
    const double greatest =
        rst_dvec3_length(a->rows[0]) * rst_dvec3_length(a->rows[1]) * rst_dvec3_length(a->rows[2]);
    if (!(fabs(determinant) > FLT_EPSILON * greatest)) return false;

    const rsti_affine c = rsti_affine_cofactors(a);
    const rsti_affine adjugate = {{{c.rows[0].x, c.rows[1].x, c.rows[2].x},
                                   {c.rows[0].y, c.rows[1].y, c.rows[2].y},
                                   {c.rows[0].z, c.rows[1].z, c.rows[2].z},
                                   {0, 0, 0}}};
    const rst_dvec3 back = rst_dvec3_multiply_scalar(a->rows[3], -1);
    *inverse = rsti_affine_scaled(&adjugate, 1 / determinant);
    inverse->rows[3] = rsti_transform_direction(back, inverse);
    return true;
}

double rsti_affine_size(const rsti_affine *a)
{
    double size = 0;
    for (int i = 0; i < 3; i++) {
        const rst_dvec3 row = a->rows[i];
        size = rsti_larger(rsti_larger(size, fabs(row.x)), rsti_larger(fabs(row.y), fabs(row.z)));
    }
    return size;
}

bool rsti_affine_is_finite(const rsti_affine *a)
{
    bool finite = true;
    for (int i = 0; i < 4; i++) {
        const rst_dvec3 row = a->rows[i];
        finite &= fabs(row.x) <= FLT_MAX && fabs(row.y) <= FLT_MAX && fabs(row.z) <= FLT_MAX;
    }
    return finite;
}

rsti_affine rsti_affine_box(rst_box box, const rsti_affine *a)
{
    const rst_dvec3 min = rst_dvec3_from_vec3(box.min), max = rst_dvec3_from_vec3(box.max);
    const rst_dvec3 half = rst_dvec3_multiply_scalar(rst_dvec3_subtract(max, min), 0.5);
    return (rsti_affine){{rst_dvec3_multiply_scalar(a->rows[0], half.x),
                          rst_dvec3_multiply_scalar(a->rows[1], half.y),
                          rst_dvec3_multiply_scalar(a->rows[2], half.z),
                          rsti_transform_point(rst_dvec3_add(min, half), a)}};
}

double rsti_box_reach(const rsti_affine *box, rst_dvec3 direction)
{
    return rst_dvec3_dot(box->rows[3], direction) + fabs(rst_dvec3_dot(box->rows[0], direction)) +
           fabs(rst_dvec3_dot(box->rows[1], direction)) +
           fabs(rst_dvec3_dot(box->rows[2], direction));
}
