#include "indices.h"

#include <rastrum/lane.h>

bool rsti_index_array_check(rst_bytes indices, rst_bytes indices16, rsti_index_array *array,
                            rst_error *error)
{
    const bool narrow = indices16.data || indices16.size;
    if (narrow && (indices.data || indices.size))
        return rst_fail(error, RST_ERROR_ARGUMENT, "both indices and indices16 are given");
    const rst_bytes bytes = narrow ? indices16 : indices;
    const char *name = narrow ? "indices16" : "indices";
    const uint32_t width = narrow ? 2 : 4;
    if (!bytes.data && bytes.size)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s is NULL but has a size", name);
    if (bytes.size % width)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: %zu bytes are not a multiple of %u", name,
                        bytes.size, width);
    if (bytes.size / width > INT32_MAX / 2)
        return rst_fail(error, RST_ERROR_LIMIT, "%s: %zu exceed the limit of %d", name,
                        bytes.size / width, INT32_MAX / 2);
    *array = (rsti_index_array){bytes.data, (uint32_t)(bytes.size / width), width};
    return true;
}

void rsti_index_array_copy(uint32_t *copy, rsti_index_array array, uint32_t first, uint32_t count)
{
    const uint8_t *start = array.data + (size_t)first * array.width;
    if (array.width == sizeof *copy) {
        if (start != (uint8_t *)copy) memcpy(copy, start, (size_t)count * sizeof *copy);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            uint16_t index;
            memcpy(&index, start + (size_t)i * sizeof index, sizeof index);
            copy[i] = index;
        }
    }
    memset(copy + count, 0, RSTI_INDEX_PADDING * sizeof *copy);
}

rsti_span rsti_index_span(const uint32_t *indices, uint32_t count)
{
    rsti_span span = {indices[0], indices[0]};
    uint32_t i = 0;
    if (count >= 4 * RST_LANES) {
        // Flipping the top bit lets signed comparisons order unsigned numbers.
        rst_lane_int low = rst_lane_int_splat(INT32_MAX), high = rst_lane_int_splat(INT32_MIN);
        for (; i + 2 * RST_LANES <= count; i += 2 * RST_LANES) {
            const rst_lane_int a = rst_lane_int_load(indices + i) ^ INT32_MIN;
            const rst_lane_int b = rst_lane_int_load(indices + i + RST_LANES) ^ INT32_MIN;
            low = rst_lane_int_min(low, rst_lane_int_min(a, b));
            high = rst_lane_int_max(high, rst_lane_int_max(a, b));
        }
        for (int lane = 0; lane < RST_LANES; lane++) {
            const uint32_t lowest = (uint32_t)(low[lane] ^ INT32_MIN);
            const uint32_t highest = (uint32_t)(high[lane] ^ INT32_MIN);
            span.low = lowest < span.low ? lowest : span.low;
            span.high = highest > span.high ? highest : span.high;
        }
    }
    for (; i < count; i++) {
        span.low = indices[i] < span.low ? indices[i] : span.low;
        span.high = indices[i] > span.high ? indices[i] : span.high;
    }
    return span;
}
