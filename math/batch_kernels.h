// The array forms of one instruction set. Each takes as many whole vectors of elements as `count`
// holds, and returns how many elements that was.
#ifndef MATH_BATCH_KERNELS_H
#define MATH_BATCH_KERNELS_H

#include <rastrum/bounds.h>
#include <rastrum/cpu.h>

typedef size_t transform_kernel(const void *vectors, size_t count, const rst_mat4 *matrix,
                                void *results);
// Adds to `kept` how many are visible.
typedef size_t cull_kernel(const rst_frustum *frustum, const void *volumes, size_t count,
                           bool *visible, size_t *kept);

typedef struct batch_kernels {
    transform_kernel *points2, *directions2, *points3, *directions3, *points3_to_4, *vectors4;
    cull_kernel *boxes, *spheres;
} batch_kernels;

extern const batch_kernels *const rsti_batch_kernels[RST_ISA_COUNT];

#endif
