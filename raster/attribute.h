// Vertex attribute formats: their sizes, and their conversion to floats.
#ifndef RASTER_ATTRIBUTE_H
#define RASTER_ATTRIBUTE_H

#include "math/lane_halves.h"
#include <rastrum/mesh.h>

// Attributes are read 16 bytes at a time, so our copies of vertices end with this much room.
enum { RSTI_VERTEX_PADDING = 16 };

typedef enum rsti_component_type {
    RSTI_FLOAT,
    RSTI_HALF,
    RSTI_UNORM,
    RSTI_SNORM,
    RSTI_UINT,
    RSTI_SINT,
} rsti_component_type;

// What an attribute format means.
typedef struct rsti_encoding {
    rsti_component_type type;
    uint8_t bits, components;
} rsti_encoding;

extern const rsti_encoding rsti_encodings[RST_ATTRIBUTE_FORMAT_COUNT];

static inline uint32_t rsti_attribute_size(rst_attribute_format format)
{
    return rsti_encodings[format].bits / 8u * rsti_encodings[format].components;
}

const char *rsti_semantic_name(rst_semantic semantic);

// Bits `1u << semantic` of the attributes that a layout has.
uint32_t rsti_layout_semantics(const rst_vertex_layout *layout);

// The kernels address vertices with 32 bits.
bool rsti_vertex_bytes_check(uint64_t size, const char *name, rst_error *error);

// Checks a layout and an array of its vertices, and counts them. Names are for messages.
bool rsti_vertices_check(const rst_vertex_layout *layout, const char *layout_name,
                         rst_bytes vertices, const char *vertices_name, uint32_t *count,
                         rst_error *error);

// Checks a caller's arrays, and finds the one `length` that they must have: 0 without any.
bool rsti_arrays_check(const rst_attribute_array *arrays, uint32_t count, uint32_t *length,
                       rst_error *error);

// Copies `count` values from `first` on to `copy`, `stride` bytes apart.
void rsti_array_copy(uint8_t *copy, uint32_t stride, const rst_attribute_array *array,
                     uint32_t first, uint32_t count);

// One attribute of interleaved vertices. The result has a stride, and no size.
static inline rst_attribute_array rsti_array_within(const rst_vertex_layout *layout,
                                                    const uint8_t *vertices, rst_semantic semantic)
{
    const rst_attribute attribute = layout->attributes[semantic];
    const uint8_t *values = attribute.format == RST_ABSENT ? NULL : vertices + attribute.offset;
    return (rst_attribute_array){semantic, attribute.format, {values, 0}, layout->stride};
}

// Lane 0 of rsti_attribute_decode, for one vertex of a padded array.
rst_vec4 rsti_attribute_read(const void *vertex, rst_attribute attribute);

// What components 0 to 3 of the bone indices reach, or infinity if any is negative or NaN.
rst_vec4 rsti_highest_bones(rst_attribute_array array, uint32_t count);

// `words` holds the first 16 bytes of the attribute.
RST_INLINE rst_lane rsti_attribute_decode(const rst_lane_int words[4], rsti_encoding format,
                                          int component)
{
    if (format.type == RSTI_FLOAT) return (rst_lane)words[component];
    const int start = component * format.bits, spare = 32 - format.bits;
    const rst_lane_uint top = (rst_lane_uint)words[start / 32] << (spare - start % 32);
    const rst_lane_int as_unsigned = (rst_lane_int)(top >> spare);
    const rst_lane_int as_signed = (rst_lane_int)top >> spare;
    const float highest = (float)(UINT32_MAX >> spare),
                highest_signed = (float)(INT32_MAX >> spare);
    switch (format.type) {
    case RSTI_HALF: return rst_lane_from_half((rst_lane_uint)as_unsigned);
    case RSTI_UNORM: return rst_lane_from_int(as_unsigned) / highest;
    case RSTI_SNORM:
        return rst_lane_max(rst_lane_from_int(as_signed) / highest_signed, rst_lane_splat(-1));
    case RSTI_UINT: return rst_lane_from_int(as_unsigned);
    default: return rst_lane_from_int(as_signed);
    }
}

#endif
