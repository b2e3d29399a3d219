// Vertex attribute formats: their sizes, and their conversion to floats.
#ifndef RASTER_ATTRIBUTE_H
#define RASTER_ATTRIBUTE_H

#include "math/lane_halves.h"
#include <rastrum/mesh.h>

// Attributes are read 16 bytes at a time, so our copies of vertices end with this much room.
enum { RSTI_VERTEX_PADDING = 16 };

typedef enum rsti_number {
    RSTI_FLOAT,
    RSTI_HALF,
    RSTI_UNORM,
    RSTI_SNORM,
    RSTI_UINT,
    RSTI_SINT,
} rsti_number;

typedef struct rsti_format {
    rsti_number number;
    uint8_t bits, components;
} rsti_format;

extern const rsti_format rsti_formats[RST_ATTRIBUTE_FORMAT_COUNT];

const char *rsti_semantic_name(rst_semantic semantic);

// Bits `1u << semantic` of the attributes that a layout has.
uint32_t rsti_layout_semantics(const rst_vertex_layout *layout);

// Checks a layout and an array of its vertices, and counts them. Names are for messages.
bool rsti_vertices_check(const rst_vertex_layout *layout, const char *layout_name,
                         rst_bytes vertices, const char *vertices_name, uint32_t *count,
                         rst_error *error);

// Lane 0 of rsti_attribute_decode, for one vertex of a padded array.
rst_vec4 rsti_attribute_read(const void *vertex, rst_attribute attribute);

// What components 0 to 3 of the bone indices reach, or infinity if any is negative or NaN.
rst_vec4 rsti_highest_bones(const rst_vertex_layout *layout, const uint8_t *vertices,
                            uint32_t count);

// `words` holds the first 16 bytes of the attribute.
RST_INLINE rst_lane rsti_attribute_decode(const rst_lane_int words[4], rsti_format format,
                                          int component)
{
    if (format.number == RSTI_FLOAT) return (rst_lane)words[component];
    const int start = component * format.bits, spare = 32 - format.bits;
    const rst_lane_uint top = (rst_lane_uint)words[start / 32] << (spare - start % 32);
    const rst_lane_int as_unsigned = (rst_lane_int)(top >> spare);
    const rst_lane_int as_signed = (rst_lane_int)top >> spare;
    const float highest = (float)(UINT32_MAX >> spare),
                highest_signed = (float)(INT32_MAX >> spare);
    switch (format.number) {
    case RSTI_HALF: return rsti_widen_low_halves(as_unsigned);
    case RSTI_UNORM: return rst_lane_from_int(as_unsigned) / highest;
    case RSTI_SNORM:
        return rst_lane_max(rst_lane_from_int(as_signed) / highest_signed, rst_lane_splat(-1));
    case RSTI_UINT: return rst_lane_from_int(as_unsigned);
    default: return rst_lane_from_int(as_signed);
    }
}

#endif
