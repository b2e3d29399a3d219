/// rst_mat4_multiply as inline code, which <rastrum/matrix.h> selects where it can: a call spends
/// over a third of its time on copying matrices. It needs GCC or Clang.
#ifndef RASTRUM_MATRIX_INLINE_H
#define RASTRUM_MATRIX_INLINE_H

#include <rastrum/types.h>

/// A matrix row in one register. Every platform has four lanes, so nothing here is dispatched.
typedef float rst_mat4_row __attribute__((vector_size(16)));

/// RST_SEAL(row) hides where a value came from, and costs no instruction. Where RST_SEALS is 1,
/// operations on either side cannot be fused, reordered, folded or moved past a change of
/// floating-point mode, whatever the compiler's flags.
#if defined(__x86_64__) && defined(__SSE2__)
#define RST_SEALS 1
#define RST_SEAL(row) __asm__ volatile("" : "+x"(row))
#elif defined(__aarch64__) && defined(__ARM_NEON)
#define RST_SEALS 1
#define RST_SEAL(row) __asm__ volatile("" : "+w"(row))
#else
#define RST_SEALS 0
#define RST_SEAL(row) (void)(row)
#endif

/// Row `index`, from 0 to 3.
static inline rst_mat4_row rst_mat4_row_load(const rst_mat4 *matrix, int index)
{
    rst_mat4_row row;
    __builtin_memcpy(&row, matrix->m[index], sizeof row);
    RST_SEAL(row);
    return row;
}

/// `v` times the matrix of these rows, summed from left to right as rst_lane3_transform does.
static inline rst_mat4_row rst_mat4_row_transform(rst_mat4_row v, const rst_mat4_row rows[4])
{
    rst_mat4_row sum = v[0] * rows[0], y = v[1] * rows[1], z = v[2] * rows[2], w = v[3] * rows[3];
    RST_SEAL(sum);
    RST_SEAL(y);
    sum += y;
    RST_SEAL(sum);
    RST_SEAL(z);
    sum += z;
    RST_SEAL(sum);
    RST_SEAL(w);
    sum += w;
    RST_SEAL(sum);
    return sum;
}

static inline rst_mat4 rst_mat4_join_rows(rst_mat4_row a, rst_mat4_row b, rst_mat4_row c,
                                          rst_mat4_row d)
{
    return RST_LITERAL(rst_mat4, {{a[0], a[1], a[2], a[3]},
                                  {b[0], b[1], b[2], b[3]},
                                  {c[0], c[1], c[2], c[3]},
                                  {d[0], d[1], d[2], d[3]}});
}

static inline rst_mat4 rst_mat4_multiply_inline(rst_mat4 a, rst_mat4 b)
{
    const rst_mat4_row then[4] = {rst_mat4_row_load(&b, 0), rst_mat4_row_load(&b, 1),
                                  rst_mat4_row_load(&b, 2), rst_mat4_row_load(&b, 3)};
    return rst_mat4_join_rows(rst_mat4_row_transform(rst_mat4_row_load(&a, 0), then),
                              rst_mat4_row_transform(rst_mat4_row_load(&a, 1), then),
                              rst_mat4_row_transform(rst_mat4_row_load(&a, 2), then),
                              rst_mat4_row_transform(rst_mat4_row_load(&a, 3), then));
}

#endif
