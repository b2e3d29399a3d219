#include <rastrum/scalar.h>

#include <math.h>

static const double pi = 3.14159265358979323846;

float rst_min(float a, float b)
{
    return a < b ? a : b;
}

float rst_max(float a, float b)
{
    return a > b ? a : b;
}

float rst_clamp(float value, float min, float max)
{
    return rst_max(min, rst_min(max, value));
}

float rst_distance(float a, float b)
{
    return fabsf(a - b);
}

bool rst_within_epsilon(float a, float b)
{
    return rst_distance(a, b) < 0x1p-24f;
}

float rst_lerp(float a, float b, float amount)
{
    return a + (b - a) * amount;
}

float rst_smooth_step(float a, float b, float amount)
{
    return rst_hermite(a, 0, b, 0, rst_clamp(amount, 0, 1));
}

float rst_barycentric(float a, float b, float c, float u, float v)
{
    return a + (b - a) * u + (c - a) * v;
}

// Weighing each input separately makes both ends exact.
static float cubic(double a, double tangent_a, double b, double tangent_b, double t)
{
    const double ease = t * t * (3 - 2 * t), rest = 1 - t;
    return (float)(a * (1 - ease) + b * ease + t * rest * (tangent_a * rest - tangent_b * t));
}

float rst_catmull_rom(float a, float b, float c, float d, float amount)
{
    return cubic(b, ((double)c - a) / 2, c, ((double)d - b) / 2, amount);
}

float rst_hermite(float a, float tangent_a, float b, float tangent_b, float amount)
{
    return cubic(a, tangent_a, b, tangent_b, amount);
}

float rst_to_degrees(float radians)
{
    return (float)(radians * (180 / pi));
}

float rst_to_radians(float degrees)
{
    return (float)(degrees * (pi / 180));
}

float rst_wrap_angle(float radians)
{
    if (radians > -RST_PI && radians <= RST_PI) return radians;
    // IEEE 754 defines the remainder exactly, so every libm agrees.
    return (float)remainder(radians, 2 * pi);
}
