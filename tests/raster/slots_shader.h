// A shader that samples several slots in one call.
#ifndef TESTS_RASTER_SLOTS_SHADER_H
#define TESTS_RASTER_SLOTS_SHADER_H

#include <rastrum/draw.h>

enum { MOST_SLOTS = 7 };

typedef struct slots_uniforms {
    int32_t first_slot, count;
    bool singly; ///< Through rst_sample and rst_derivatives instead.
} slots_uniforms;

/// A hash of every bit of the slots' texels at `uv`, and of the derivatives of `uv`.
RST_DECLARE_SHADER(slots_shader);

#endif
