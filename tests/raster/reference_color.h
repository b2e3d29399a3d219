// The reference renderer's colours: blending, and how each format stores the result.
#ifndef TESTS_RASTER_REFERENCE_COLOR_H
#define TESTS_RASTER_REFERENCE_COLOR_H

#include <rastrum/draw.h>

/// In levels, of which 255 make 1, and in linear light where the format is sRGB.
typedef struct reference_color {
    double levels[4];
    double slack[4]; ///< How far the renderer may differ.
} reference_color;

/// What the pixel stage wrote.
typedef struct source_color {
    double levels[4];
    bool constant; ///< All of the primitive has it, so interpolation adds no error.
    bool packed;   ///< It went through 16 bits a channel.
} source_color;

typedef struct reference_target {
    rst_image image;
    int32_t index;
    bool bytes;  ///< Rounded to a level after each blend.
    bool clamps; ///< Held within 0 to 1.
    bool single; ///< Red alone is held.
} reference_target;

reference_target target_describe(rst_image image, int32_t index, bool has_store_shader);

reference_color color_of_bytes(const reference_target *target, rst_color stored);
reference_color color_of_value(const reference_target *target, rst_vec4 value);
reference_color color_of_pixel(const reference_target *target, int32_t x, int32_t y);

void color_blend(reference_color *under, const reference_target *target, const rst_state *state,
                 source_color source);

/// Whether the image holds the mean of a pixel's samples. Prints a difference.
bool color_agrees(const reference_target *target, int32_t x, int32_t y,
                  const reference_color *samples, int32_t sample_count);

/// Likewise for any one value.
bool value_agrees(const char *what, int32_t x, int32_t y, double actual, double expected,
                  double tolerance);

#endif
