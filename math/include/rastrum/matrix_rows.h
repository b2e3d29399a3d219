/// Internal: arithmetic on matrix rows. It is in a header so that <rastrum/matrix.h> can inline
/// rst_mat4_multiply, a call of which spends over a third of its time on copying matrices.
#ifndef RASTRUM_MATRIX_ROWS_H
#define RASTRUM_MATRIX_ROWS_H

#include <rastrum/types.h>

/// A matrix row in one register. Every platform has four lanes, so nothing here is dispatched.
typedef float rsti_row __attribute__((vector_size(16)));

#if defined(__x86_64__) && defined(__SSE2__)
#define RSTI_ROW_REGISTER "+x"
#elif defined(__aarch64__) && defined(__ARM_NEON)
#define RSTI_ROW_REGISTER "+w"
#endif

/// Hides where a value came from, and costs no instruction. Whatever the caller's flags, operations
/// on either side cannot be fused, reordered, folded or moved past a change of floating-point mode.
static inline rsti_row rsti_row_sealed(rsti_row value)
{
#ifdef RSTI_ROW_REGISTER
    __asm__ volatile("" : RSTI_ROW_REGISTER(value));
#endif
    return value;
}

static inline rsti_row rsti_row_load(const rst_mat4 *matrix, int index)
{
    rsti_row value;
    __builtin_memcpy(&value, matrix->m[index], sizeof value);
    return rsti_row_sealed(value);
}

static inline rsti_row rsti_row_scaled(rsti_row value, float factor)
{
    const rsti_row factors = {factor, factor, factor, factor};
    return rsti_row_sealed(factors * value);
}

typedef struct rsti_rows {
    rsti_row x, y, z, w;
} rsti_rows;

static inline rsti_rows rsti_rows_load(const rst_mat4 *matrix)
{
    return RST_LITERAL(rsti_rows, rsti_row_load(matrix, 0), rsti_row_load(matrix, 1),
                       rsti_row_load(matrix, 2), rsti_row_load(matrix, 3));
}

/// Summed in the order of rst_lane3_transform_normal, so that both give the same bits.
static inline rsti_row rsti_rows_combine(float x, float y, float z, const rsti_rows *rows)
{
    const rsti_row sum = rsti_row_sealed(rsti_row_scaled(rows->x, x) + rsti_row_scaled(rows->y, y));
    return rsti_row_sealed(sum + rsti_row_scaled(rows->z, z));
}

static inline rsti_row rsti_row_transform(rsti_row v, const rsti_rows *rows)
{
    return rsti_row_sealed(rsti_rows_combine(v[0], v[1], v[2], rows) +
                           rsti_row_scaled(rows->w, v[3]));
}

static inline rst_mat4 rsti_mat4_from_rows(rsti_row a, rsti_row b, rsti_row c, rsti_row d)
{
    return RST_LITERAL(rst_mat4, {{a[0], a[1], a[2], a[3]},
                                  {b[0], b[1], b[2], b[3]},
                                  {c[0], c[1], c[2], c[3]},
                                  {d[0], d[1], d[2], d[3]}});
}

static inline rst_mat4 rsti_mat4_product(rst_mat4 a, rst_mat4 b)
{
    const rsti_rows first = rsti_rows_load(&a), then = rsti_rows_load(&b);
    return rsti_mat4_from_rows(
        rsti_row_transform(first.x, &then), rsti_row_transform(first.y, &then),
        rsti_row_transform(first.z, &then), rsti_row_transform(first.w, &then));
}

#endif
