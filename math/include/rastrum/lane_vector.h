/// Arithmetic on rst_lane2, rst_lane3 and rst_lane4. With <rastrum/lane.h>, each N has:
///
///     rst_laneN_add, _subtract, _multiply, _divide, _min, _max (a, b)     by components
///     rst_laneN_negate, _abs, _floor, _fract, _saturate (a)               likewise
///     rst_laneN_multiply_scalar (a, factor), _add_scaled (sum, a, factor)
///     rst_laneN_lerp (a, b, amount), _select (mask, a, b), _splat (vector)
///     rst_laneN_dot, _distance (a, b), _length, _normalize (a)
///     rst_laneN_reflect (incident, normal), _refract (incident, normal, ratio)
///     rst_laneN_face_forward (normal, incident, reference)
///
/// The last three are GLSL's, and take unit normals. Total reflection refracts to zero.
#ifndef RASTRUM_LANE_VECTOR_H
#define RASTRUM_LANE_VECTOR_H

#include <rastrum/lane.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators and member names.

// A vector whose component c is `form(c, with)`.
#define RST_EACH2(form, with) ((rst_lane2){form(x, with), form(y, with)})
#define RST_EACH3(form, with) ((rst_lane3){form(x, with), form(y, with), form(z, with)})
#define RST_EACH4(form, with) \
    ((rst_lane4){form(x, with), form(y, with), form(z, with), form(w, with)})
#define RST_OF_A(c, function) function(a.c)
#define RST_OF_BOTH(c, function) function(a.c, b.c)
#define RST_BETWEEN(c, operator) (a.c operator b.c)
#define RST_TIMES(c, factor) (a.c * factor)
#define RST_CHOSEN(c, mask) rst_lane_select(mask, a.c, b.c)

#define RST_UNARY(n, name, function)                           \
    RST_INLINE rst_lane##n rst_lane##n##_##name(rst_lane##n a) \
    {                                                          \
        return RST_EACH##n(RST_OF_A, function);                \
    }

#define RST_BINARY(n, name, form, with)                                       \
    RST_INLINE rst_lane##n rst_lane##n##_##name(rst_lane##n a, rst_lane##n b) \
    {                                                                         \
        return RST_EACH##n(form, with);                                       \
    }

RST_INLINE rst_lane2 rst_lane2_splat(rst_vec2 v)
{
    return (rst_lane2){rst_lane_splat(v.x), rst_lane_splat(v.y)};
}

RST_INLINE rst_lane rst_lane2_dot(rst_lane2 a, rst_lane2 b)
{
    return a.x * b.x + a.y * b.y;
}

RST_INLINE rst_lane rst_lane4_dot(rst_lane4 a, rst_lane4 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

RST_BINARY(2, multiply, RST_BETWEEN, *)

// What <rastrum/lane.h> has for rst_lane3.
#define RST_ARITHMETIC(n)                                                                          \
    RST_BINARY(n, add, RST_BETWEEN, +)                                                             \
    RST_BINARY(n, subtract, RST_BETWEEN, -)                                                        \
    RST_UNARY(n, saturate, rst_lane_saturate)                                                      \
    RST_INLINE rst_lane##n rst_lane##n##_multiply_scalar(rst_lane##n a, rst_lane factor)           \
    {                                                                                              \
        return RST_EACH##n(RST_TIMES, factor);                                                     \
    }                                                                                              \
    RST_INLINE rst_lane##n rst_lane##n##_add_scaled(rst_lane##n sum, rst_lane##n a,                \
                                                    rst_lane factor)                               \
    {                                                                                              \
        return rst_lane##n##_add(sum, RST_EACH##n(RST_TIMES, factor));                             \
    }                                                                                              \
    RST_INLINE rst_lane##n rst_lane##n##_lerp(rst_lane##n a, rst_lane##n b, rst_lane amount)       \
    {                                                                                              \
        return rst_lane##n##_add_scaled(a, rst_lane##n##_subtract(b, a), amount);                  \
    }                                                                                              \
    RST_INLINE rst_lane##n rst_lane##n##_select(rst_mask mask, rst_lane##n a, rst_lane##n b)       \
    {                                                                                              \
        return RST_EACH##n(RST_CHOSEN, mask);                                                      \
    }                                                                                              \
    RST_INLINE rst_lane rst_lane##n##_length(rst_lane##n a)                                        \
    {                                                                                              \
        return rst_lane_sqrt(rst_lane##n##_dot(a, a));                                             \
    }                                                                                              \
    RST_INLINE rst_lane##n rst_lane##n##_normalize(rst_lane##n a)                                  \
    {                                                                                              \
        const rst_lane squared = rst_lane_max(rst_lane##n##_dot(a, a), rst_lane_splat(0x1p-126f)); \
        return rst_lane##n##_multiply_scalar(a, 1 / rst_lane_sqrt(squared));                       \
    }

#define RST_GEOMETRY(n)                                                                         \
    RST_BINARY(n, divide, RST_BETWEEN, /)                                                       \
    RST_BINARY(n, min, RST_OF_BOTH, rst_lane_min)                                               \
    RST_BINARY(n, max, RST_OF_BOTH, rst_lane_max)                                               \
    RST_UNARY(n, negate, -)                                                                     \
    RST_UNARY(n, abs, rst_lane_abs)                                                             \
    RST_UNARY(n, floor, rst_lane_floor)                                                         \
    RST_UNARY(n, fract, rst_lane_fract)                                                         \
    RST_INLINE rst_lane rst_lane##n##_distance(rst_lane##n a, rst_lane##n b)                    \
    {                                                                                           \
        return rst_lane##n##_length(rst_lane##n##_subtract(a, b));                              \
    }                                                                                           \
    RST_INLINE rst_lane##n rst_lane##n##_reflect(rst_lane##n incident, rst_lane##n normal)      \
    {                                                                                           \
        const rst_lane along = rst_lane##n##_dot(normal, incident);                             \
        return rst_lane##n##_add_scaled(incident, normal, -2 * along);                          \
    }                                                                                           \
    RST_INLINE rst_lane##n rst_lane##n##_refract(rst_lane##n incident, rst_lane##n normal,      \
                                                 rst_lane ratio)                                \
    {                                                                                           \
        const rst_lane along = rst_lane##n##_dot(normal, incident);                             \
        const rst_lane square = 1 - ratio * ratio * (1 - along * along);                        \
        const rst_lane##n bent =                                                                \
            rst_lane##n##_add_scaled(rst_lane##n##_multiply_scalar(incident, ratio), normal,    \
                                     -(ratio * along + rst_lane_sqrt(square)));                 \
        return rst_lane##n##_select(square >= 0, bent, (rst_lane##n){.x = {0}});                \
    }                                                                                           \
    RST_INLINE rst_lane##n rst_lane##n##_face_forward(rst_lane##n normal, rst_lane##n incident, \
                                                      rst_lane##n reference)                    \
    {                                                                                           \
        return rst_lane##n##_select(rst_lane##n##_dot(reference, incident) < 0, normal,         \
                                    rst_lane##n##_negate(normal));                              \
    }

RST_ARITHMETIC(2)
RST_ARITHMETIC(4)
RST_GEOMETRY(2)
RST_GEOMETRY(3)
RST_GEOMETRY(4)
// NOLINTEND(bugprone-macro-parentheses)

#undef RST_EACH2
#undef RST_EACH3
#undef RST_EACH4
#undef RST_OF_A
#undef RST_OF_BOTH
#undef RST_BETWEEN
#undef RST_TIMES
#undef RST_CHOSEN
#undef RST_UNARY
#undef RST_BINARY
#undef RST_ARITHMETIC
#undef RST_GEOMETRY

#endif
