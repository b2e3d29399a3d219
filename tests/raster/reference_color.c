#include "reference_color.h"

#include "check.h"
#include "srgb.h"

#include <string.h>

/// What a few operations on floats may lose, as a share of the value.
static const double FLOAT_ERROR = 1e-6;

static bool has_red_alone(rst_pixel_format format)
{
    return format == RST_R8 || format == RST_R32F;
}

static bool stores_bytes(rst_pixel_format format)
{
    return format == RST_RGBA8 || format == RST_BGRA8 || format == RST_SRGB8 || format == RST_R8;
}

reference_target target_describe(rst_image image, int32_t index, bool has_store_shader)
{
    const bool mapped = has_store_shader && index == 0;
    return (reference_target){
        image, index, !mapped && (image.format == RST_RGBA8 || image.format == RST_BGRA8),
        !mapped && stores_bytes(image.format), !mapped && has_red_alone(image.format)};
}

static double clamp_level(double level)
{
    return fmin(fmax(level, 0), 255);
}

// ---- Reading ----------------------------------------------------------------------------------

static double half_value(uint16_t half)
{
    const int exponent = half >> 10 & 31, fraction = half & 1023;
    const double size = exponent == 31  ? INFINITY
                        : exponent == 0 ? ldexp(fraction, -24)
                                        : ldexp(1024 + fraction, exponent - 25);
    return half >> 15 ? -size : size;
}

/// As it is stored: an sRGB colour is still on its curve.
static double stored_level(rst_image image, int32_t x, int32_t y, int channel)
{
    if (channel > 0 && has_red_alone(image.format)) return channel == 3 ? 255 : 0;
    const ptrdiff_t each = stores_bytes(image.format) ? 1 : image.format == RST_RGBA16F ? 2 : 4;
    const ptrdiff_t size = has_red_alone(image.format) ? each : 4 * each;
    if (image.format == RST_BGRA8 && channel % 2 == 0) channel = 2 - channel;
    const uint8_t *p = (const uint8_t *)image.pixels +
                       y * (image.stride ? image.stride : size * image.width) + x * size +
                       channel * each;
    uint16_t half;
    float single;
    if (each == 2) return memcpy(&half, p, sizeof half), 255 * half_value(half);
    if (each == 4) return memcpy(&single, p, sizeof single), 255.0 * single;
    return *p;
}

static reference_color from_stored(const reference_target *target, const double stored[4])
{
    reference_color color = {0};
    for (int c = 0; c < 4; c++) {
        const bool curved = target->image.format == RST_SRGB8 && c < 3;
        color.levels[c] = curved ? 255 * linear_value(stored[c]) : stored[c];
        color.slack[c] = curved ? 1e-3 : 0;
    }
    return color;
}

reference_color color_of_bytes(const reference_target *target, rst_color stored)
{
    return from_stored(target, (double[]){stored.r, stored.g, stored.b, stored.a});
}

reference_color color_of_value(const reference_target *target, rst_vec4 value)
{
    reference_color color = {{255.0 * value.x, 255.0 * value.y, 255.0 * value.z, 255.0 * value.w}};
    for (int c = 0; c < 4 && target->clamps; c++)
        color.levels[c] = clamp_level(color.levels[c]);
    for (int c = 0; c < 4 && target->bytes; c++) {
        const double whole = floor(color.levels[c] + 0.5);
        color.slack[c] = fabs(color.levels[c] - whole) > 0.49;
        color.levels[c] = whole;
    }
    return color;
}

reference_color color_of_pixel(const reference_target *target, int32_t x, int32_t y)
{
    double stored[4];
    for (int c = 0; c < 4; c++)
        stored[c] = stored_level(target->image, x, y, c);
    return from_stored(target, stored);
}

// ---- Blending ---------------------------------------------------------------------------------

static rst_blend_equation equation_for(const rst_state *state, rst_blend blend, int channel)
{
    static const rst_blend_equation presets[] = {
        [RST_BLEND_AUTO] = {RST_FACTOR_ONE, RST_FACTOR_ZERO},
        [RST_BLEND_OPAQUE] = {RST_FACTOR_ONE, RST_FACTOR_ZERO},
        [RST_BLEND_ALPHA] = {RST_FACTOR_ONE, RST_FACTOR_INVERSE_SOURCE_ALPHA},
        [RST_BLEND_ADDITIVE] = {RST_FACTOR_SOURCE_ALPHA, RST_FACTOR_ONE},
        [RST_BLEND_NON_PREMULTIPLIED] = {RST_FACTOR_SOURCE_ALPHA, RST_FACTOR_INVERSE_SOURCE_ALPHA},
    };
    if (blend == RST_BLEND_STRAIGHT_ALPHA)
        return presets[channel == 3 ? RST_BLEND_ALPHA : RST_BLEND_NON_PREMULTIPLIED];
    if (blend != RST_BLEND_CUSTOM) return presets[blend];
    return channel == 3 ? state->alpha_blend : state->color_blend;
}

typedef struct weight {
    double value, slack;
} weight;

static weight weight_of(rst_blend_factor factor, int channel, const reference_color *source,
                        const reference_color *under, rst_color constant)
{
    const uint8_t constants[] = {constant.r, constant.g, constant.b, constant.a};
    const double *s = source->levels, *d = under->levels, *ds = source->slack, *dd = under->slack;
    const int c = channel;
    switch (factor) {
    case RST_FACTOR_ZERO: return (weight){0};
    case RST_FACTOR_ONE: return (weight){1};
    case RST_FACTOR_SOURCE_COLOR: return (weight){s[c] / 255, ds[c] / 255};
    case RST_FACTOR_INVERSE_SOURCE_COLOR: return (weight){(255 - s[c]) / 255, ds[c] / 255};
    case RST_FACTOR_SOURCE_ALPHA: return (weight){s[3] / 255, ds[3] / 255};
    case RST_FACTOR_INVERSE_SOURCE_ALPHA: return (weight){(255 - s[3]) / 255, ds[3] / 255};
    case RST_FACTOR_DESTINATION_COLOR: return (weight){d[c] / 255, dd[c] / 255};
    case RST_FACTOR_INVERSE_DESTINATION_COLOR: return (weight){(255 - d[c]) / 255, dd[c] / 255};
    case RST_FACTOR_DESTINATION_ALPHA: return (weight){d[3] / 255, dd[3] / 255};
    case RST_FACTOR_INVERSE_DESTINATION_ALPHA: return (weight){(255 - d[3]) / 255, dd[3] / 255};
    case RST_FACTOR_CONSTANT: return (weight){constants[c] / 255.0};
    case RST_FACTOR_INVERSE_CONSTANT: return (weight){(255 - constants[c]) / 255.0};
    default:
        return c == 3 ? (weight){1}
                      : (weight){fmin(s[3], 255 - d[3]) / 255, fmax(ds[3], dd[3]) / 255};
    }
}

/// `exact` tells whether a target of bytes gets these very levels.
static reference_color taken(const reference_target *target, source_color source, bool *exact)
{
    reference_color color;
    *exact = source.constant;
    for (int c = 0; c < 4; c++) {
        double level = source.levels[c];
        if (target->clamps) level = clamp_level(level);
        const bool whole = source.constant && fabs(level - rint(level)) < 1e-3;
        *exact &= whole;
        color.levels[c] = whole && target->bytes ? rint(level) : level;
        color.slack[c] = (source.constant ? FLOAT_ERROR : 1e-4) * (255 + fabs(level)) +
                         (!source.packed    ? 0
                          : source.constant ? 0.01
                                            : 0.05);
    }
    return color;
}

static double product_slack(double level, double slack, weight by)
{
    return fabs(by.value) * slack + (fabs(level) + slack) * by.slack +
           FLOAT_ERROR * fabs(level) * (1 + fabs(by.value));
}

static rst_target_blend blend_for(const rst_state *state, int32_t target)
{
    const rst_target_blend first = {state->blend, state->keep_channels};
    rst_target_blend own = target ? state->more_targets[target - 1] : first;
    if (!own.blend && !own.keep_channels) return first;
    if (!own.blend) own.blend = first.blend;
    return own;
}

void color_blend(reference_color *under, const reference_target *target, const rst_state *state,
                 source_color source)
{
    const rst_target_blend how = blend_for(state, target->index);
    bool exact;
    const reference_color new = taken(target, source, &exact);
    reference_color old = *under;
    if (target->single) old.levels[3] = 255, old.slack[3] = 0;
    for (int c = 0; c < 4; c++) {
        if (how.keep_channels >> c & 1) continue;
        const rst_blend_equation e = equation_for(state, how.blend, c);
        const bool weighs = e.function != RST_FUNCTION_MIN && e.function != RST_FUNCTION_MAX;
        const rst_color k = state->blend_constant;
        const weight fs = weighs ? weight_of(e.source, c, &new, &old, k) : (weight){1};
        const weight fd = weighs ? weight_of(e.destination, c, &new, &old, k) : (weight){1};
        const double a = new.levels[c] * fs.value, b = old.levels[c] * fd.value;
        const double results[] = {a + b, a - b, b - a, fmin(a, b), fmax(a, b)};
        const double level = results[e.function];
        if (target->bytes) {
            const bool rounds =
                !exact || (fs.value != 0 && fs.value != 1) || (fd.value != 0 && fd.value != 1);
            under->levels[c] = floor(clamp_level(level) + 0.5);
            under->slack[c] = fmin(ceil(old.slack[c] * fd.value) + rounds, 255);
        } else {
            under->levels[c] = target->clamps ? clamp_level(level) : level;
            under->slack[c] = product_slack(new.levels[c], new.slack[c], fs) +
                              product_slack(old.levels[c], old.slack[c], fd);
        }
    }
}

// ---- Comparing --------------------------------------------------------------------------------

bool value_agrees(const char *what, int32_t x, int32_t y, double actual, double expected,
                  double tolerance)
{
    if (actual == expected || fabs(actual - expected) <= tolerance) return true;
    print_error("%s at (%d, %d) is %.9g, not within %g of %.9g\n", what, x, y, actual, tolerance,
                expected);
    return false;
}

bool color_agrees(const reference_target *target, int32_t x, int32_t y,
                  const reference_color *samples, int32_t sample_count)
{
    static const char *const names[] = {"red", "green", "blue", "alpha"};
    const rst_pixel_format format = target->image.format;
    bool ok = true;
    for (int c = 0; c < (has_red_alone(format) ? 1 : 4); c++) {
        double mean = 0, slack = 0;
        for (int32_t i = 0; i < sample_count; i++)
            mean += samples[i].levels[c] / sample_count,
                slack += samples[i].slack[c] / sample_count;
        if (!target->bytes) slack += FLOAT_ERROR * (255 + fabs(mean));
        if (format == RST_SRGB8 && c < 3) {
            const double low = srgb_level((mean - slack) / 255),
                         high = srgb_level((mean + slack) / 255);
            mean = (low + high) / 2, slack = (high - low) / 2 + 0.01;
        }
        if (stores_bytes(format)) mean = clamp_level(mean), slack += 0.5;
        if (format == RST_RGBA16F) slack += (fabs(mean) + slack) * 0x1p-11;
        if (format == RST_RGBA16F && fabs(mean) >= 65520 * 255) mean *= INFINITY;
        ok &= value_agrees(names[c], x, y, stored_level(target->image, x, y, c), mean, slack);
    }
    if (!ok) print_error("in colour target %d, of format %d\n", target->index, format);
    return ok;
}
