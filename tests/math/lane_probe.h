// Runs the functions of the public lane headers over arrays, once per instruction set.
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
    X(is_nan, rst_lane_keep(rst_lane_is_nan(a), ONE), isnan(a) != 0, 0)                            \
    X(is_inf, rst_lane_keep(rst_lane_is_inf(a), ONE), isinf(a) != 0, 0)                            \
    X(sign, rst_lane_sign(a), (a > 0) - (a < 0), 0)                                                \
    X(step, rst_lane_step(a, b), b >= a, 0)                                                        \
    X(ceil, rst_lane_ceil(a), ceil(a), 0)                                                          \
    X(trunc, rst_lane_trunc(a), trunc(a), 0)                                                       \
    X(mod, rst_lane_mod(rst_lane_round(TAME(a) * 16), rst_lane_round(TAME(b))),                    \
      modulo(nearbyint(tame(a) * 16), nearbyint(tame(b))), 0)                                      \
    X(mix, rst_lane_mix(TAME(a), TAME(b), rst_lane_saturate(c)),                                   \
      tame(a) * (1 - limit(c, 0, 1)) + tame(b) * limit(c, 0, 1), c > 0 && c < 1 ? 2e-6 : 0)        \
    X(power, rst_lane_power(rst_lane_round(TAME(a)), 0.01f * ONE),                                 \
      pow(nearbyint(limit(a, 0, 8)), 0.01), 5e-6 * exact)                                          \
    X(words, (rst_lane)rst_lane_int_gather_words(table, 4 * (WHOLE(a) & 7)),                       \
      1 + modulo(trunc(tame(a)), 8), 0)                                                            \
    X(bytes, rst_lane_from_int(rst_lane_int_gather_bytes("\374\375\376\377", WHOLE(a) & 3)),       \
      252 + modulo(trunc(tame(a)), 4), 0)                                                          \
    X(inverse_sqrt, rst_lane_inverse_sqrt(a), 1 / sqrt(a), 2e-7 * exact)                           \
    X(exp, rst_lane_exp(a), limit(exp(a), 0x1p-125, 0x1p127), 1e-5 * exact)                        \
    X(log, rst_lane_log(a), log(limit(a, 0x1p-126, 0x1p128)), 2e-5 * fabs(exact))                  \
    X(tan, rst_lane_tan(rst_lane_clamp(a, -1.5f, 4.5f)), tan(limit(a, -1.5, 4.5)),                 \
      3e-6 * (1 + exact * exact))                                                                  \
    X(atan, rst_lane_atan(a), atan(a), 2e-6 * fabs(exact))                                         \
    X(atan2, rst_lane_atan2(a, b), isinf(a) && isinf(b) ? NAN : atan2(a, b + 0.0),                 \
      2e-6 * fabs(exact) + 0x1p-149)                                                               \
    X(asin, rst_lane_asin(a), asin(limit(a, -1, 1)), 1e-6 * fabs(exact))                           \
    X(acos, rst_lane_acos(a), acos(limit(a, -1, 1)), 1e-6 * exact)                                 \
    X(sinh, rst_lane_sinh(a), sinh(limit(a, -88, 88)), 2e-5 * fabs(exact))                         \
    X(cosh, rst_lane_cosh(a), cosh(limit(a, -88, 88)), 2e-5 * exact)                               \
    X(tanh, rst_lane_tanh(a), tanh(limit(a, -88, 88)), 2e-5 * fabs(exact))                         \
    X(asinh, rst_lane_asinh(a), isnan(a) ? 0 : asinh(limit(a, -FLT_MAX, FLT_MAX)),                 \
      2e-7 + 2e-5 * fabs(exact))                                                                   \
    X(acosh, rst_lane_acosh(a), acosh(limit(a, 1, FLT_MAX)), 2e-7 + 2e-5 * exact)                  \
    X(atanh, rst_lane_atanh(a), atanh(limit(a, 0x1p-24 - 1, 1 - 0x1p-24)),                         \
      2e-7 + 2e-5 * fabs(exact))                                                                   \
    X(half, rst_lane_from_half(rst_lane_to_half(a)), nearest_half(a), 0)                           \
    X(divide2, rst_lane2_divide(rst_lane2_abs(PAIR), rst_lane2_splat((rst_vec2){2, 4})).y,         \
      fabs(tame(b)) / 4, 0x1p-149)                                                                 \
    X(distance2, rst_lane2_distance(PAIR, rst_lane2_splat((rst_vec2){2, 3})),                      \
      hypot(tame(a) - 2, tame(b) - 3), 3e-6)                                                       \
    X(between4, weigh4(rst_lane4_min(rst_lane4_max(QUAD, ZERO4), rst_lane4_splat(table[0]))),      \
      limit(a, 0, 1) + 2 * limit(b, 0, 2) + 4 * limit(c, 0, 3) + 8 * limit(-tame(a), 0, 4), 1e-5)  \
    X(lerp4, weigh4(rst_lane4_lerp(rst_lane4_floor(QUAD), QUAD, 0.25f * ONE)),                     \
      (3 * (floor(tame(a)) + 2 * floor(tame(b)) + 4 * floor(tame(c)) + 8 * floor(-tame(a))) -      \
       7 * tame(a) + 2 * tame(b) + 4 * tame(c)) / 4, 3e-5)                                         \
    X(normalize4, rst_lane4_normalize(QUAD).w,                                                     \
      -tame(a) / fmax(hypot(hypot(tame(a), tame(b)), hypot(tame(c), tame(a))), 0x1p-63), 3e-7)     \
    X(reflect, weigh(rst_lane3_reflect(VECTOR, UP)), tame(a) - 2 * tame(b) + 4 * tame(c), 1e-5)    \
    X(refract, weigh(rst_lane3_refract(falling(rst_lane_saturate(a)), UP, 1.5f * ONE)),            \
      refracted(1.5 * limit(a, 0, 1)), 1e-4)                                                       \
    X(face_forward, rst_lane3_face_forward(UP, VECTOR, UP).y, tame(b) < 0 ? 1 : -1, 0)             \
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

// Each has a lane expression in the signed i and j or the unsigned u and v, which have the same
// bits, and one in 64 bits whose low half it should give.
#define LANE_INTEGER_OPERATIONS(X)                                                                 \
    X(int_abs, rst_lane_int_abs(i), llabs(i))                                                      \
    X(int_sign, rst_lane_int_sign(j), j < 0 ? -1 : j > 0)                                          \
    X(shift_left, rst_lane_int_shift_left(i, j), u << v % 32)                                      \
    X(shift_right, rst_lane_int_shift_right(i, j), floor(ldexp((double)i, -(int)(v % 32))))        \
    X(int_divide, rst_lane_int_divide(i, j), j ? i / j : 0)                                        \
    X(int_remainder, rst_lane_int_remainder(i, j), j ? i % j : i)                                  \
    X(uint_min, rst_lane_uint_min(u, v), u < v ? u : v)                                            \
    X(uint_max, rst_lane_uint_max(u, v), u > v ? u : v)                                            \
    X(uint_shift, rst_lane_uint_shift_right(u, v), u >> v % 32)                                    \
    X(uint_divide, rst_lane_uint_divide(u, v), v ? u / v : 0)                                      \
    X(uint_remainder, rst_lane_uint_remainder(u, v), v ? u % v : u)                                \
    X(from_uint, rst_lane_from_uint(u), bits_of((float)u))                                         \
    X(to_uint, rst_lane_to_uint((rst_lane)i), limit(float_of(u), 0, 0x1.fffffep31))                \
    X(to_bits, rst_lane_to_bits((rst_lane)i), isnan(float_of(u)) ? 0x7FC00000 : u)
// clang-format on

#define LANE_ENUMERATOR(name, ...) LANE_##name,
typedef enum lane_operation {
    LANE_OPERATIONS(LANE_ENUMERATOR) LANE_OPERATION_COUNT
} lane_operation;

typedef enum lane_integer_operation {
    LANE_INTEGER_OPERATIONS(LANE_ENUMERATOR) LANE_INTEGER_OPERATION_COUNT
} lane_integer_operation;

typedef struct lane_probe {
    // `count` is a multiple of 16.
    void (*run)(lane_operation operation, const float *a, const float *b, const float *c,
                size_t count, float *results);
    void (*run_integers)(lane_integer_operation operation, const uint32_t *u, const uint32_t *v,
                         size_t count, uint32_t *results);
    // Bit 0 is rst_mask_any and bit 1 is rst_mask_all, for a mask of the lanes below `lanes`.
    int (*any_and_all)(int32_t lanes);
    int32_t lanes;
} lane_probe;

extern const lane_probe *const lane_probes[RST_ISA_COUNT];

#endif
