#include "attribute.h"

#include <math.h>
#include <rastrum/cpu.h>

#define AT(type, field, format)       \
    {                                 \
        format, offsetof(type, field) \
    }

const rst_vertex_layout rst_layout_p = {sizeof(rst_vec3), {[RST_POSITION] = {RST_FLOAT3, 0}}};
const rst_vertex_layout rst_layout_pc = {sizeof(rst_vertex_pc),
                                         {[RST_POSITION] = AT(rst_vertex_pc, position, RST_FLOAT3),
                                          [RST_COLOR] = AT(rst_vertex_pc, color, RST_UNORM8X4)}};
const rst_vertex_layout rst_layout_pt = {sizeof(rst_vertex_pt),
                                         {[RST_POSITION] = AT(rst_vertex_pt, position, RST_FLOAT3),
                                          [RST_TEXCOORD] = AT(rst_vertex_pt, uv, RST_FLOAT2)}};
const rst_vertex_layout rst_layout_pct = {
    sizeof(rst_vertex_pct),
    {[RST_POSITION] = AT(rst_vertex_pct, position, RST_FLOAT3),
     [RST_COLOR] = AT(rst_vertex_pct, color, RST_UNORM8X4),
     [RST_TEXCOORD] = AT(rst_vertex_pct, uv, RST_FLOAT2)}};
const rst_vertex_layout rst_layout_pnt = {
    sizeof(rst_vertex_pnt),
    {[RST_POSITION] = AT(rst_vertex_pnt, position, RST_FLOAT3),
     [RST_NORMAL] = AT(rst_vertex_pnt, normal, RST_FLOAT3),
     [RST_TEXCOORD] = AT(rst_vertex_pnt, uv, RST_FLOAT2)}};

const rsti_encoding rsti_encodings[RST_ATTRIBUTE_FORMAT_COUNT] = {
    [RST_FLOAT1] = {RSTI_FLOAT, 32, 1},    [RST_FLOAT2] = {RSTI_FLOAT, 32, 2},
    [RST_FLOAT3] = {RSTI_FLOAT, 32, 3},    [RST_FLOAT4] = {RSTI_FLOAT, 32, 4},
    [RST_HALF2] = {RSTI_HALF, 16, 2},      [RST_HALF4] = {RSTI_HALF, 16, 4},
    [RST_UNORM8X4] = {RSTI_UNORM, 8, 4},   [RST_SNORM8X4] = {RSTI_SNORM, 8, 4},
    [RST_UINT8X4] = {RSTI_UINT, 8, 4},     [RST_SINT8X4] = {RSTI_SINT, 8, 4},
    [RST_UNORM16X2] = {RSTI_UNORM, 16, 2}, [RST_UNORM16X4] = {RSTI_UNORM, 16, 4},
    [RST_SNORM16X2] = {RSTI_SNORM, 16, 2}, [RST_SNORM16X4] = {RSTI_SNORM, 16, 4},
    [RST_UINT16X2] = {RSTI_UINT, 16, 2},   [RST_UINT16X4] = {RSTI_UINT, 16, 4},
    [RST_SINT16X2] = {RSTI_SINT, 16, 2},   [RST_SINT16X4] = {RSTI_SINT, 16, 4},
    [RST_SINT32X1] = {RSTI_SINT, 32, 1},   [RST_SINT32X4] = {RSTI_SINT, 32, 4},
};

const char *rsti_semantic_name(rst_semantic semantic)
{
    static const char *const names[RST_SEMANTIC_COUNT] = {
        "RST_POSITION",   "RST_NORMAL",     "RST_COLOR",        "RST_TEXCOORD",
        "RST_TEXCOORD1",  "RST_TANGENT",    "RST_BONE_INDICES", "RST_BONE_WEIGHTS",
        "RST_TRANSFORM0", "RST_TRANSFORM1", "RST_TRANSFORM2",   "RST_CUSTOM0",
        "RST_CUSTOM1",    "RST_CUSTOM2",    "RST_CUSTOM3",      "RST_CUSTOM4"};
    return names[semantic];
}

uint32_t rsti_layout_semantics(const rst_vertex_layout *layout)
{
    uint32_t bits = 0;
    for (int i = 0; i < RST_SEMANTIC_COUNT; i++)
        bits |= (uint32_t)(layout->attributes[i].format != RST_ABSENT) << i;
    return bits;
}

static bool check_layout(const rst_vertex_layout *layout, const char *name, rst_error *error)
{
    if (!layout) return rst_fail(error, RST_ERROR_ARGUMENT, "%s is NULL", name);
    if (layout->stride < 1 || layout->stride > RST_MAX_VERTEX_STRIDE)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: stride %u is outside 1 to %d", name,
                        layout->stride, RST_MAX_VERTEX_STRIDE);
    for (rst_semantic i = 0; i < RST_SEMANTIC_COUNT; i++) {
        const rst_attribute attribute = layout->attributes[i];
        if (attribute.format == RST_ABSENT) continue;
        if ((uint32_t)attribute.format >= RST_ATTRIBUTE_FORMAT_COUNT)
            return rst_fail(error, RST_ERROR_ARGUMENT, "%s: attribute %s has unknown format %d",
                            name, rsti_semantic_name(i), (int)attribute.format);
        if ((uint64_t)attribute.offset + rsti_attribute_size(attribute.format) > layout->stride)
            return rst_fail(error, RST_ERROR_ARGUMENT,
                            "%s: attribute %s at offset %u ends past the stride of %u bytes", name,
                            rsti_semantic_name(i), attribute.offset, layout->stride);
    }
    return true;
}

bool rsti_vertex_bytes_check(uint64_t size, const char *name, rst_error *error)
{
    return size <= UINT32_MAX - RST_MAX_VERTEX_STRIDE ||
           rst_fail(error, RST_ERROR_LIMIT, "%s: %.0f bytes exceed the limit of 4 GiB", name,
                    (double)size);
}

bool rsti_vertices_check(const rst_vertex_layout *layout, const char *layout_name,
                         rst_bytes vertices, const char *vertices_name, uint32_t *count,
                         rst_error *error)
{
    if (!check_layout(layout, layout_name, error)) return false;
    if (!vertices.data && vertices.size)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s is NULL but has a size", vertices_name);
    if (!rsti_vertex_bytes_check(vertices.size, vertices_name, error)) return false;
    if (vertices.size % layout->stride)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "%s: %zu bytes are not a multiple of the stride, %u", vertices_name,
                        vertices.size, layout->stride);
    *count = (uint32_t)(vertices.size / layout->stride);
    return true;
}

static uint32_t stride_of(const rst_attribute_array *array)
{
    return array->stride ? array->stride : rsti_attribute_size(array->format);
}

// NULL if there is none. `taken` has the bits of the semantics before it.
static const char *array_fault(const rst_attribute_array *array, uint32_t taken)
{
    if ((uint32_t)array->semantic >= RST_SEMANTIC_COUNT) return "semantic is unknown";
    if (taken >> array->semantic & 1) return "semantic is that of an earlier array";
    if (array->format == RST_ABSENT || (uint32_t)array->format >= RST_ATTRIBUTE_FORMAT_COUNT)
        return "format is missing or unknown";
    if (!array->values.data && array->values.size) return "values is NULL but has a size";
    const uint32_t size = rsti_attribute_size(array->format), stride = stride_of(array);
    if (stride < size) return "stride is less than the size of a value";
    if (stride > RST_MAX_VERTEX_STRIDE) return "stride exceeds RST_MAX_VERTEX_STRIDE";
    const size_t rest = array->values.size % stride;
    return rest && rest < size ? "values ends within a value" : NULL;
}

bool rsti_arrays_check(const rst_attribute_array *arrays, uint32_t count, uint32_t *length,
                       rst_error *error)
{
    if (count && !arrays)
        return rst_fail(error, RST_ERROR_ARGUMENT, "arrays is NULL but array_count is %u", count);
    *length = 0;
    for (uint32_t i = 0, taken = 0; i < count; i++) {
        const rst_attribute_array *array = &arrays[i];
        const char *fault = array_fault(array, taken);
        if (fault) return rst_fail(error, RST_ERROR_ARGUMENT, "arrays[%u].%s", i, fault);
        if (!rsti_vertex_bytes_check(array->values.size, "arrays", error)) return false;
        const uint32_t stride = stride_of(array);
        const uint32_t held = (uint32_t)((array->values.size + stride - 1) / stride);
        if (i > 0 && held != *length)
            return rst_fail(error, RST_ERROR_ARGUMENT,
                            "arrays[%u] has %u values, but arrays[0] has %u", i, held, *length);
        *length = held;
        taken |= 1u << array->semantic;
    }
    return true;
}

RST_INLINE void copy_as(uint8_t *to, size_t to_stride, const uint8_t *from, size_t from_stride,
                        uint32_t count, size_t size)
{
    for (uint32_t i = 0; i < count; i++) {
        uint8_t value[16];
        memcpy(value, from + i * from_stride, size);
        memcpy(to + i * to_stride, value, size);
    }
}

void rsti_array_copy(uint8_t *copy, uint32_t stride, const rst_attribute_array *array,
                     uint32_t first, uint32_t count)
{
    if (!count) return;
    const size_t size = rsti_attribute_size(array->format), step = stride_of(array);
    const uint8_t *values = (const uint8_t *)array->values.data + first * step;
    if (step == size && stride == size) {
        memmove(copy, values, count * size);
        return;
    }
    // A constant size makes each copy one or two moves.
    switch (size) {
    case 4: copy_as(copy, stride, values, step, count, 4); break;
    case 8: copy_as(copy, stride, values, step, count, 8); break;
    case 12: copy_as(copy, stride, values, step, count, 12); break;
    default: copy_as(copy, stride, values, step, count, 16); break;
    }
}

rst_vec4 rsti_attribute_read(const void *vertex, rst_attribute attribute)
{
    const rsti_encoding format = rsti_encodings[attribute.format];
    float value[4] = {0, 0, 0, 1};
    if (format.components) {
        rst_lane_int words[4];
        rsti_load4_strided(words, (const uint8_t *)vertex + attribute.offset, 0);
        for (int i = 0; i < format.components; i++)
            value[i] = rsti_attribute_decode(words, format, i)[0];
    }
    return (rst_vec4){value[0], value[1], value[2], value[3]};
}

rst_vec4 rsti_highest_bones(rst_attribute_array array, uint32_t count)
{
    const uint8_t *values = array.values.data;
    const rst_attribute attribute = {array.format, 0};
    const rst_float_mode mode = rst_float_mode_enter();
    rst_lane highest = {0};
    for (uint32_t i = 0; attribute.format != RST_ABSENT && i < count; i++) {
        const rst_vec4 read = rsti_attribute_read(values + (size_t)i * array.stride, attribute);
        const rst_lane bones = {read.x, read.y, read.z, read.w};
        highest =
            rst_lane_max(rst_lane_select(bones >= 0, bones, rst_lane_splat(INFINITY)), highest);
    }
    rst_float_mode_leave(mode);
    return (rst_vec4){highest[0], highest[1], highest[2], highest[3]};
}
