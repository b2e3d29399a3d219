/// XNA's MathHelper, and elementary functions that give the same bits on every platform.
#ifndef RASTRUM_SCALAR_H
#define RASTRUM_SCALAR_H

#include <rastrum/base.h>

RST_BEGIN_DECLS

#define RST_E 2.71828183f
#define RST_LOG10_E 0.434294482f
#define RST_LOG2_E 1.44269504f
#define RST_PI 3.14159265f
#define RST_PI_OVER_2 1.57079633f
#define RST_PI_OVER_4 0.785398163f
#define RST_TWO_PI 6.28318531f

/// NaN in either gives `b`.
RST_API float rst_min(float a, float b);
RST_API float rst_max(float a, float b);
/// NaN stays NaN. If the limits cross, `min` wins.
RST_API float rst_clamp(float value, float min, float max);
RST_API float rst_distance(float a, float b);
/// Whether the distance is below 2^-24.
RST_API bool rst_within_epsilon(float a, float b);

/// `amount` is not clamped.
RST_API float rst_lerp(float a, float b, float amount);
/// A cubic ease from `a` to `b`; `amount` is clamped to 0..1. This is not GLSL's smoothstep.
RST_API float rst_smooth_step(float a, float b, float amount);
/// `u` weighs `b`, and `v` weighs `c`.
RST_API float rst_barycentric(float a, float b, float c, float u, float v);
/// Runs from `b` to `c`.
RST_API float rst_catmull_rom(float a, float b, float c, float d, float amount);
RST_API float rst_hermite(float a, float tangent_a, float b, float tangent_b, float amount);

RST_API float rst_to_degrees(float radians);
RST_API float rst_to_radians(float degrees);
/// The same angle in -pi..pi. Infinity gives NaN.
RST_API float rst_wrap_angle(float radians);

/// Each of these is within one unit in the last place for every argument, and treats zeros,
/// infinities, NaN and arguments outside its domain as its namesake in <math.h> does.
RST_API float rst_sin(float radians);
RST_API float rst_cos(float radians);
RST_API float rst_tan(float radians);
RST_API float rst_asin(float sine);
RST_API float rst_acos(float cosine);
RST_API float rst_atan2(float y, float x);
RST_API float rst_log2(float x);
RST_API float rst_exp2(float x);
RST_API float rst_pow(float base, float exponent);

RST_END_DECLS

#endif
