// The sRGB curve of IEC 61966-2-1, between linear values from 0 to 1 and levels from 0 to 255.
#ifndef TESTS_SRGB_H
#define TESTS_SRGB_H

#include <math.h>

static inline double srgb_level(double linear)
{
    linear = fmin(fmax(linear, 0), 1);
    return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055);
}

static inline double linear_value(double level)
{
    level /= 255;
    return level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
}

#endif
