// Runs the functions of <rastrum/lane.h> over arrays, once per instruction set.
#ifndef TESTS_LANE_PROBE_H
#define TESTS_LANE_PROBE_H

#include <rastrum/cpu.h>
#include <rastrum/types.h>

// Each has a lane expression in a, b and c, what it should give for the doubles a, b and c, and
// the error allowed in terms of those and of `exact`. Results in whole numbers are converted.
// clang-format off
#define LANE_OPERATIONS(X)                                                                         \
    X(min, rst_lane_min(a, b), a < b ? a : b, 0)                                                   \
    X(max, rst_lane_max(a, b), a > b ? a : b, 0)                                                   \
    X(abs, rst_lane_abs(a), fabs(a), 0)                                                            \
    X(sqrt, rst_lane_sqrt(a), (float)sqrt(a), 0)                                                   \
    X(round, rst_lane_round(a), nearbyint(a), 0)                                                   \
    X(floor, rst_lane_floor(a), floor(a), 0)                                                       \
    X(fract, rst_lane_fract(a), (float)(a - floor(a)), 0)                                          \
    X(clamp, rst_lane_clamp(a, -2, 3), limit(a, -2, 3), 0)                                         \
    X(saturate, rst_lane_saturate(a), limit(a, 0, 1), 0)                                           \
    X(select, rst_lane_select(a < b, c, a), a < b ? c : a, 0)                                      \
    X(keep, rst_lane_keep(a < b, c), a < b ? c : 0, 0)                                             \
    X(bits, rst_lane_keep(rst_mask_from_bits(rst_mask_bits(a < b)), c), a < b ? c : 0, 0)          \
    X(to_int, rst_lane_from_int(rst_lane_to_int(a)), trunc(limit(a, -0x1p31, 0x1.fffffep30)), 0)   \
    X(int_min, rst_lane_from_int(rst_lane_int_min(WHOLE(a), WHOLE(b))),                            \
      trunc(fmin(tame(a), tame(b))), 0)                                                            \
    X(int_max, rst_lane_from_int(rst_lane_int_max(WHOLE(a), WHOLE(b))),                            \
      trunc(fmax(tame(a), tame(b))), 0)                                                            \
    X(lerp, rst_lane_lerp(TAME(a), TAME(b), TAME(c)),                                              \
      tame(a) + (tame(b) - tame(a)) * tame(c), 2e-5)                                               \
    X(smooth_step, rst_lane_smooth_step(rst_lane_splat(-1), rst_lane_splat(3), a),                 \
      ease(limit((a + 1) / 4, 0, 1)), 3e-7)                                                        \
    X(log2, rst_lane_log2(a), log2(limit(a, 0x1p-126, 0x1p128)), 2e-5 * fabs(exact))               \
    X(exp2, rst_lane_exp2(a), exp2(limit(a, -125, 127)), 4e-6 * exact)                             \
    X(pow, rst_lane_pow(rst_lane_clamp(a, 0.01f, 8), TAME(b)),                                     \
      pow(limit(a, 0.01f, 8), tame(b)), exact * (5e-6 + 2.1e-5 * fabs(log(exact))))                \
    X(sin, rst_lane_sin(a), sin(a), 1e-6 + 2e-7 * fabs(a))                                         \
    X(cos, rst_lane_cos(a), cos(a), 1e-6 + 2e-7 * fabs(a))                                         \
    X(dot, rst_lane3_dot(VECTOR, rst_lane3_splat((rst_vec3){2, 3, 5})),                            \
      2 * tame(a) + 3 * tame(b) + 5 * tame(c), 1e-5)                                               \
    X(cross, weigh(rst_lane3_cross(VECTOR, rst_lane3_splat((rst_vec3){2, 3, 5}))),                 \
      2 * tame(a) - 3 * tame(b) + tame(c), 5e-5)                                                   \
    X(length, rst_lane3_length(VECTOR), hypot(hypot(tame(a), tame(b)), tame(c)), 2e-6)             \
    X(normalize, rst_lane3_normalize(VECTOR).y,                                                    \
      tame(b) / fmax(hypot(hypot(tame(a), tame(b)), tame(c)), 0x1p-63), 3e-7)                      \
    X(transform, weigh4(rst_lane4_transform_lane3(VECTOR, &counting)),                             \
      49 * tame(a) + 109 * tame(b) + 169 * tame(c) + 229, 1e-3)                                    \
    X(gather, weigh4(rst_lane4_gather(table, 3, rst_lane_to_int(a))),                              \
      49 + 60 * trunc(limit(a, 0, 2)), 0)                                                          \
    X(pack, weigh4(rst_lane_color_unpack(rst_lane_color_pack((rst_lane4){a, b, c, -a}))),          \
      limit(a, 0, 1) + 2 * limit(b, 0, 1) + 4 * limit(c, 0, 1) + 8 * limit(-a, 0, 1), 15.1 / 65280) \
    X(modulate, rst_lane_from_int(rst_lane_color_alpha(rst_lane_color_multiply(ALPHA(a), ALPHA(b)))), \
      channel(a) * channel(b) / 65280, channel(a) == 0 || channel(b) == 0 || b >= 1 ? 0 : 2)
// clang-format on

#define LANE_ENUMERATOR(name, ...) LANE_##name,
typedef enum lane_operation {
    LANE_OPERATIONS(LANE_ENUMERATOR) LANE_OPERATION_COUNT
} lane_operation;

typedef struct lane_probe {
    // `count` is a multiple of 16.
    void (*run)(lane_operation operation, const float *a, const float *b, const float *c,
                size_t count, float *results);
    // Bit 0 is rst_mask_any and bit 1 is rst_mask_all, for a mask of the lanes below `lanes`.
    int (*any_and_all)(int32_t lanes);
    int32_t lanes;
} lane_probe;

extern const lane_probe *const lane_probes[RST_ISA_COUNT];

#endif
