// Arithmetic on the rows of a matrix.
#ifndef MATH_MATRIX_ROWS_H
#define MATH_MATRIX_ROWS_H

#include <rastrum/matrix_inline.h>

typedef struct rsti_rows {
    rst_mat4_row x, y, z, w;
} rsti_rows;

static inline rsti_rows rsti_rows_load(const rst_mat4 *matrix)
{
    return RST_LITERAL(rsti_rows, rst_mat4_row_load(matrix, 0), rst_mat4_row_load(matrix, 1),
                       rst_mat4_row_load(matrix, 2), rst_mat4_row_load(matrix, 3));
}

// Summed in the order of rst_lane3_transform_normal, so that both give the same bits.
static inline rst_mat4_row rsti_rows_combine(float x, float y, float z, const rsti_rows *rows)
{
    return x * rows->x + y * rows->y + z * rows->z;
}

#endif
