// Turns bytes into a pass of rectangles, sprites and points, most of which take a direct path and
// the rest of which narrowly miss it.
#ifndef TESTS_RASTER_FLAT_SCENE_H
#define TESTS_RASTER_FLAT_SCENE_H

#include <rastrum/context.h>

/// Draws it with and without shortcuts. Returns what differs, or NULL.
const char *flat_scene_difference(rst_context *context, const uint8_t *bytes, size_t size);

#endif
