// A matrix row in one register. Every platform has four lanes, so nothing here is dispatched.
#ifndef MATH_ROW_H
#define MATH_ROW_H

#include <rastrum/types.h>

#include <string.h>

typedef float row __attribute__((vector_size(16)));

static inline row row_load(const rst_mat4 *matrix, int index)
{
    row value;
    memcpy(&value, matrix->m[index], sizeof value);
    return value;
}

static inline void row_store(rst_mat4 *matrix, int index, row value)
{
    memcpy(matrix->m[index], &value, sizeof value);
}

// Summed in the order of rst_lane3_transform_normal, so that both give the same bits.
static inline row row_combine(float x, float y, float z, const rst_mat4 *matrix)
{
    return x * row_load(matrix, 0) + y * row_load(matrix, 1) + z * row_load(matrix, 2);
}

#endif
