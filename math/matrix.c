// Matrix algebra and storage.
#include "matrix_rows.h"

#include <rastrum/matrix.h>

#include <math.h>
#include <string.h>

static void row_store(rst_mat4 *matrix, int index, rst_mat4_row value)
{
    memcpy(matrix->m[index], &value, sizeof value);
}

// The parentheses keep the header's macro out.
rst_mat4(rst_mat4_multiply)(rst_mat4 a, rst_mat4 b)
{
    return rst_mat4_multiply_inline(a, b);
}

rst_mat4 rst_mat4_transform(rst_mat4 matrix, rst_quat rotation)
{
    return rst_mat4_multiply(matrix, rst_mat4_from_quat(rotation));
}

static inline rst_mat4_row column(const rst_mat4 *matrix, int index)
{
    return (rst_mat4_row){matrix->m[0][index], matrix->m[1][index], matrix->m[2][index],
                          matrix->m[3][index]};
}

rst_mat4 rst_mat4_transpose(rst_mat4 matrix)
{
    return rst_mat4_join_rows(column(&matrix, 0), column(&matrix, 1), column(&matrix, 2),
                              column(&matrix, 3));
}

// ---- Inversion --------------------------------------------------------------------------------

// Laplace's expansion by the 2x2 minors of the upper and of the lower two rows (Eberly, "The
// Laplace Expansion Theorem", 2008). A pair holds the upper value and the lower one.
typedef double pair __attribute__((vector_size(16)));

typedef struct expansion {
    pair even[4], odd[4];              // Each column's rows 0 and 2, and its rows 1 and 3.
    pair m01, m02, m03, m12, m13, m23; // The minors of two columns, with the lower first.
    double determinant;
    double uncertainty; // Rounding cannot take a zero determinant further than this.
} expansion;

static inline pair swapped(pair p)
{
    return (pair){p[1], p[0]};
}

static inline pair minors(const expansion *e, int i, int j)
{
    return swapped(e->even[i] * e->odd[j] - e->even[j] * e->odd[i]);
}

static inline __attribute__((always_inline)) expansion expand(const rst_mat4 *matrix)
{
    // Whole rows, or Clang loads across two of them and waits for the caller's stores.
    const rsti_rows rows = rsti_rows_load(matrix);
    expansion e;
#pragma GCC unroll 4
    for (int j = 0; j < 4; j++) {
        e.even[j] = (pair){rows.x[j], rows.z[j]};
        e.odd[j] = (pair){rows.y[j], rows.w[j]};
    }
    e.m01 = minors(&e, 0, 1), e.m02 = minors(&e, 0, 2), e.m03 = minors(&e, 0, 3);
    e.m12 = minors(&e, 1, 2), e.m13 = minors(&e, 1, 3), e.m23 = minors(&e, 2, 3);
    const pair a = e.m01 * swapped(e.m23), b = e.m02 * swapped(e.m13), c = e.m03 * swapped(e.m12);
    const pair sum = a - b + c;
    e.determinant = sum[0] + sum[1];
    // Products of floats are exact here, so each term is off by a few parts in 2^53.
    e.uncertainty =
        0x1p-49 * ((fabs(a[0]) + fabs(b[0]) + fabs(c[0])) + (fabs(a[1]) + fabs(b[1]) + fabs(c[1])));
    return e;
}

float rst_mat4_determinant(rst_mat4 matrix)
{
    return (float)expand(&matrix).determinant;
}

// A row of the inverse, from the three other columns and the minors that leave out each.
static inline rst_mat4_row cofactors(const expansion *e, int i, int j, int k, pair jk, pair ik,
                                     pair ij, double scale)
{
    const pair even = (e->odd[i] * jk - e->odd[j] * ik + e->odd[k] * ij) * scale;
    const pair odd = (e->even[j] * ik - e->even[i] * jk - e->even[k] * ij) * scale;
    return (rst_mat4_row){(float)even[0], (float)odd[0], (float)even[1], (float)odd[1]};
}

bool rst_mat4_invert(rst_mat4 matrix, rst_mat4 *inverse)
{
    const expansion e = expand(&matrix);
    const double scale = 1 / e.determinant;
    const rst_mat4_row a = cofactors(&e, 1, 2, 3, e.m23, e.m13, e.m12, scale);
    const rst_mat4_row b = cofactors(&e, 0, 2, 3, e.m23, e.m03, e.m02, -scale);
    const rst_mat4_row c = cofactors(&e, 0, 1, 3, e.m13, e.m03, e.m01, scale);
    const rst_mat4_row d = cofactors(&e, 0, 1, 2, e.m12, e.m02, e.m01, -scale);
    const rst_mat4_row zero_if_finite = (a * 0 + b * 0) + (c * 0 + d * 0);
    if (fabs(e.determinant) > e.uncertainty &&
        (zero_if_finite[0] + zero_if_finite[1]) + (zero_if_finite[2] + zero_if_finite[3]) == 0) {
        *inverse = rst_mat4_join_rows(a, b, c, d);
        return true;
    }
    const rst_mat4_row unknown = {NAN, NAN, NAN, NAN};
    *inverse = rst_mat4_join_rows(unknown, unknown, unknown, unknown);
    return false;
}

rst_mat4 rst_mat4_inverse(rst_mat4 matrix)
{
    rst_mat4 inverse;
    rst_mat4_invert(matrix, &inverse);
    return inverse;
}

static rst_mat4 upper_3x3(rst_mat4 matrix)
{
    for (int i = 0; i < 3; i++)
        matrix.m[i][3] = 0;
    row_store(&matrix, 3, (rst_mat4_row){0, 0, 0, 1});
    return matrix;
}

rst_mat4 rst_mat4_normal_matrix(rst_mat4 matrix)
{
    return upper_3x3(rst_mat4_transpose(rst_mat4_inverse(upper_3x3(matrix))));
}

rst_mat4 rst_mat4_reparent(rst_mat4 child_world, rst_mat4 parent_world)
{
    return rst_mat4_multiply(child_world, rst_mat4_inverse(parent_world));
}

// ---- Element by element -----------------------------------------------------------------------

rst_mat4 rst_mat4_add(rst_mat4 a, rst_mat4 b)
{
    for (int i = 0; i < 4; i++)
        row_store(&a, i, rst_mat4_row_load(&a, i) + rst_mat4_row_load(&b, i));
    return a;
}

rst_mat4 rst_mat4_subtract(rst_mat4 a, rst_mat4 b)
{
    return rst_mat4_add(a, rst_mat4_negate(b));
}

rst_mat4 rst_mat4_divide(rst_mat4 a, rst_mat4 b)
{
    for (int i = 0; i < 4; i++)
        row_store(&a, i, rst_mat4_row_load(&a, i) / rst_mat4_row_load(&b, i));
    return a;
}

rst_mat4 rst_mat4_multiply_scalar(rst_mat4 matrix, float factor)
{
    for (int i = 0; i < 4; i++)
        row_store(&matrix, i, rst_mat4_row_load(&matrix, i) * factor);
    return matrix;
}

rst_mat4 rst_mat4_divide_scalar(rst_mat4 matrix, float divisor)
{
    for (int i = 0; i < 4; i++)
        row_store(&matrix, i, rst_mat4_row_load(&matrix, i) / divisor);
    return matrix;
}

rst_mat4 rst_mat4_negate(rst_mat4 matrix)
{
    return rst_mat4_multiply_scalar(matrix, -1);
}

rst_mat4 rst_mat4_lerp(rst_mat4 a, rst_mat4 b, float amount)
{
    return rst_mat4_add(a, rst_mat4_multiply_scalar(rst_mat4_subtract(b, a), amount));
}

bool rst_mat4_equals(rst_mat4 a, rst_mat4 b)
{
    for (int i = 0; i < 16; i++)
        if (a.m[i / 4][i % 4] != b.m[i / 4][i % 4]) return false;
    return true;
}

// ---- Parts ------------------------------------------------------------------------------------

static rst_vec3 direction(const float values[4], float sign)
{
    return (rst_vec3){sign * values[0], sign * values[1], sign * values[2]};
}

rst_vec3 rst_mat4_right(rst_mat4 matrix)
{
    return direction(matrix.m[0], 1);
}

rst_vec3 rst_mat4_left(rst_mat4 matrix)
{
    return direction(matrix.m[0], -1);
}

rst_vec3 rst_mat4_up(rst_mat4 matrix)
{
    return direction(matrix.m[1], 1);
}

rst_vec3 rst_mat4_down(rst_mat4 matrix)
{
    return direction(matrix.m[1], -1);
}

rst_vec3 rst_mat4_backward(rst_mat4 matrix)
{
    return direction(matrix.m[2], 1);
}

rst_vec3 rst_mat4_forward(rst_mat4 matrix)
{
    return direction(matrix.m[2], -1);
}

rst_vec3 rst_mat4_get_translation(rst_mat4 matrix)
{
    return direction(matrix.m[3], 1);
}

void rst_mat4_to_column_major(rst_mat4 matrix, float values[16])
{
    memcpy(values, &matrix, sizeof matrix);
}

rst_mat4 rst_mat4_from_column_major(const float values[16])
{
    rst_mat4 matrix;
    memcpy(&matrix, values, sizeof matrix);
    return matrix;
}

void rst_mat4_pack_3x4(rst_mat4 matrix, rst_vec4 columns[3])
{
    const rst_mat4 transposed = rst_mat4_transpose(matrix);
    memcpy(columns, &transposed, 3 * sizeof *columns);
}
