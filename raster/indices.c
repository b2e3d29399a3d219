#include "indices.h"

#include <string.h>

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
}
