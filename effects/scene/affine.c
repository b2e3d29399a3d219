#include "affine.h"

#include <float.h>
#include <math.h>

static double length(rsti_vector v)
{
    return sqrt(rsti_dot(v, v));
}

rsti_vector rsti_normalize(rsti_vector v)
{
    const double size = length(v);
    return size > 0 ? (rsti_vector){v.x / size, v.y / size, v.z / size} : (rsti_vector){0, 0, 0};
}

double rsti_power_of_two(double size)
{
    return isnormal(size) ? ldexp(1, ilogb(size)) : 1;
}

rsti_affine rsti_affine_from_mat4(const rst_mat4 *matrix)
{
    rsti_affine a;
    for (int i = 0; i < 4; i++)
        a.rows[i] = (rsti_vector){matrix->m[i][0], matrix->m[i][1], matrix->m[i][2]};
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
    const rsti_vector right = {1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)};
    const rsti_vector up = {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)};
    const rsti_vector back = {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)};
    return (rsti_affine){{rsti_scale(right, scale.x), rsti_scale(up, scale.y),
                          rsti_scale(back, scale.z), rsti_widen(translation)}};
}

rsti_affine rsti_affine_frame(rsti_vector position, rsti_vector z, rsti_vector up)
{
    z = length(z) > 0 ? rsti_normalize(z) : (rsti_vector){0, 0, 1};
    rsti_vector x = rsti_cross(rsti_normalize(up), z);
    if (!(length(x) > 1e-6))
        x = rsti_cross(fabs(z.y) < 0.9 ? (rsti_vector){0, 1, 0} : (rsti_vector){0, 0, -1}, z);
    x = rsti_normalize(x);
    return (rsti_affine){{x, rsti_cross(z, x), z, position}};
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
    return (rsti_affine){{rsti_scale(a->rows[0], factor), rsti_scale(a->rows[1], factor),
                          rsti_scale(a->rows[2], factor), rsti_scale(a->rows[3], factor)}};
}

double rsti_affine_determinant(const rsti_affine *a)
{
    return rsti_dot(a->rows[0], rsti_cross(a->rows[1], a->rows[2]));
}

rsti_affine rsti_affine_cofactors(const rsti_affine *a)
{
    return (rsti_affine){{rsti_cross(a->rows[1], a->rows[2]),
                          rsti_cross(a->rows[2], a->rows[0]),
                          rsti_cross(a->rows[0], a->rows[1]),
                          {0, 0, 0}}};
}

bool rsti_affine_invert(const rsti_affine *a, rsti_affine *inverse)
{
    const double determinant = rsti_affine_determinant(a);
    const double greatest = length(a->rows[0]) * length(a->rows[1]) * length(a->rows[2]);
    if (!(fabs(determinant) > FLT_EPSILON * greatest)) return false;

    const rsti_affine c = rsti_affine_cofactors(a);
    const rsti_affine adjugate = {{{c.rows[0].x, c.rows[1].x, c.rows[2].x},
                                   {c.rows[0].y, c.rows[1].y, c.rows[2].y},
                                   {c.rows[0].z, c.rows[1].z, c.rows[2].z},
                                   {0, 0, 0}}};
    const rsti_vector back = rsti_scale(a->rows[3], -1);
    *inverse = rsti_affine_scaled(&adjugate, 1 / determinant);
    inverse->rows[3] = rsti_transform_direction(back, inverse);
    return true;
}

double rsti_affine_size(const rsti_affine *a)
{
    double size = 0;
    for (int i = 0; i < 3; i++) {
        const rsti_vector row = a->rows[i];
        size = rsti_larger(rsti_larger(size, fabs(row.x)), rsti_larger(fabs(row.y), fabs(row.z)));
    }
    return size;
}

bool rsti_affine_is_finite(const rsti_affine *a)
{
    bool finite = true;
    for (int i = 0; i < 4; i++) {
        const rsti_vector row = a->rows[i];
        finite &= fabs(row.x) <= FLT_MAX && fabs(row.y) <= FLT_MAX && fabs(row.z) <= FLT_MAX;
    }
    return finite;
}

rsti_affine rsti_affine_box(rst_box box, const rsti_affine *a)
{
    const rsti_vector min = rsti_widen(box.min), max = rsti_widen(box.max);
    const rsti_vector half = rsti_scale(rsti_subtract(max, min), 0.5);
    return (rsti_affine){{rsti_scale(a->rows[0], half.x), rsti_scale(a->rows[1], half.y),
                          rsti_scale(a->rows[2], half.z),
                          rsti_transform_point(rsti_add(min, half), a)}};
}

double rsti_box_reach(const rsti_affine *box, rsti_vector direction)
{
    return rsti_dot(box->rows[3], direction) + fabs(rsti_dot(box->rows[0], direction)) +
           fabs(rsti_dot(box->rows[1], direction)) + fabs(rsti_dot(box->rows[2], direction));
}
