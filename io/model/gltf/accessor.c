#include "gltf.h"

#include <inttypes.h>
#include <string.h>

// Zeros cost a file nothing, so an accessor without a view may always be this long.
enum { FREE_ZEROS = 1 << 20, MAX_ELEMENT_SIZE = 64 };

static size_t component_size(gltf_component type)
{
    return type <= GLTF_UINT8 ? 1 : type <= GLTF_UINT16 ? 2 : 4;
}

static size_t element_size(const gltf_accessor *accessor)
{
    return accessor->components * component_size(accessor->type);
}

static gltf_component read_component_type(gltf *g, const cJSON *json)
{
    const size_t type = rsti_gltf_size(g, json, "componentType", GLTF_REQUIRED);
    if ((type >= GLTF_INT8 && type <= GLTF_UINT16) || type == GLTF_UINT32 || type == GLTF_FLOAT)
        return (gltf_component)type;
    rsti_gltf_fail(g, RST_ERROR_FORMAT, "unknown componentType %zu", type);
    return GLTF_FLOAT;
}

const gltf_accessor *rsti_gltf_describe(gltf *g, int32_t index, uint32_t least, uint32_t most)
{
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"};
    static const uint32_t components[] = {1, 2, 3, 4, 4, 9, 16};
    if (index == RST_NONE || g->failed) return NULL;
    gltf_accessor *accessor = &g->accessors[index];
    if (!accessor->components) {
        const gltf_place caller = g->place;
        const cJSON *json = rsti_gltf_visit(g, GLTF_ACCESSORS, index);
        accessor->index = index;
        accessor->components = components[rsti_gltf_choice(g, json, "type", types, 7)];
        accessor->type = read_component_type(g, json);
        accessor->count = rsti_gltf_size(g, json, "count", GLTF_REQUIRED);
        accessor->normalized = rsti_gltf_flag(g, json, "normalized");
        g->place = caller;
    }
    if (accessor->components < least || accessor->components > most)
        rsti_gltf_fail(g, RST_ERROR_FORMAT,
                       "accessor %d has %" PRIu32 " components, where %" PRIu32 " are needed",
                       index, accessor->components, most);
    return g->failed ? NULL : accessor;
}

// The last element needs no padding up to the stride.
static bool place_in_view(gltf *g, const cJSON *json, gltf_accessor *accessor)
{
    const size_t offset = rsti_gltf_size(g, json, "byteOffset", 0), size = element_size(accessor);
    const int32_t index = rsti_gltf_required_index(g, json, "bufferView", GLTF_VIEWS);
    const gltf_view *view = rsti_gltf_view(g, index);
    if (!view) return false;
    accessor->stride = view->stride ? view->stride : size;
    if (accessor->stride < size)
        return gltf_refuse(g, "its elements are larger than the stride of buffer view %d", index);
    const uint64_t span =
        accessor->count ? (uint64_t)(accessor->count - 1) * accessor->stride + size : 0;
    if (offset + span > view->bytes.size)
        return gltf_refuse(g, "%zu elements from offset %zu exceed the %zu bytes of buffer view %d",
                           accessor->count, offset, view->bytes.size, index);
    accessor->data = (const uint8_t *)view->bytes.data + offset;
    return true;
}

static bool read_sparse(gltf *g, const cJSON *json, const gltf_accessor *accessor,
                        gltf_sparse *sparse)
{
    const cJSON *index_json = rsti_gltf_member(json, "indices");
    const size_t count = rsti_gltf_size(g, json, "count", GLTF_REQUIRED);
    const gltf_component type = read_component_type(g, index_json);
    *sparse = (gltf_sparse){{.count = count, .components = 1, .type = type}, *accessor};
    sparse->values.count = count;
    if (type != GLTF_UINT8 && type != GLTF_UINT16 && type != GLTF_UINT32)
        return gltf_refuse(g, "sparse indices must be unsigned integers");
    if (!place_in_view(g, index_json, &sparse->indices) ||
        !place_in_view(g, rsti_gltf_member(json, "values"), &sparse->values) ||
        !gltf_try(g, rsti_claim_geometry(g->loader, count, element_size(accessor))))
        return false;
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = rsti_gltf_integer(&sparse->indices, i);
        if (index >= accessor->count)
            return gltf_refuse(g, "sparse index %" PRIu32 " is out of range for %zu elements",
                               index, accessor->count);
    }
    return true;
}

static void substitute(gltf *g, const cJSON *json, gltf_accessor *accessor)
{
    gltf_sparse sparse;
    const size_t size = element_size(accessor);
    if (!read_sparse(g, json, accessor, &sparse) ||
        !gltf_try(g, rsti_claim_geometry(g->loader, accessor->count, size)))
        return;
    uint8_t *dense = rsti_gltf_scratch(g, accessor->count, size);
    if (!dense) return;
    for (size_t i = 0; accessor->stride && i < accessor->count; i++)
        memcpy(dense + i * size, accessor->data + i * accessor->stride, size);
    for (size_t i = 0; i < sparse.values.count; i++)
        memcpy(dense + rsti_gltf_integer(&sparse.indices, i) * size,
               sparse.values.data + i * sparse.values.stride, size);
    accessor->data = dense;
    accessor->stride = size;
}

const gltf_accessor *rsti_gltf_accessor(gltf *g, int32_t index, uint32_t least, uint32_t most)
{
    static const uint8_t zeros[MAX_ELEMENT_SIZE];
    if (!rsti_gltf_describe(g, index, least, most)) return NULL;
    gltf_accessor *accessor = &g->accessors[index];
    if (accessor->data) return accessor;
    const gltf_place caller = g->place;
    const cJSON *json = rsti_gltf_visit(g, GLTF_ACCESSORS, index);
    const cJSON *sparse = rsti_gltf_member(json, "sparse");
    accessor->data = zeros;
    if (rsti_gltf_member(json, "bufferView"))
        place_in_view(g, json, accessor);
    else if (accessor->count > FREE_ZEROS + g->data_size)
        rsti_gltf_fail(g, RST_ERROR_FORMAT,
                       "%zu elements without a buffer view are more than the file can account for",
                       accessor->count);
    if (sparse && !g->failed) substitute(g, sparse, accessor);
    g->place = caller;
    return g->failed ? NULL : accessor;
}

static bool increases(const gltf_accessor *indices)
{
    for (size_t i = 1; i < indices->count; i++)
        if (rsti_gltf_integer(indices, i) <= rsti_gltf_integer(indices, i - 1)) return false;
    return true;
}

const gltf_accessor *rsti_gltf_deltas(gltf *g, int32_t index, uint32_t least, uint32_t most)
{
    if (!rsti_gltf_describe(g, index, least, most)) return NULL;
    gltf_accessor *accessor = &g->accessors[index];
    if (accessor->sparse) return accessor;
    // One that has a stride has been made dense already.
    const cJSON *json = g->tables[GLTF_ACCESSORS].items[index];
    if (!rsti_gltf_member(json, "bufferView") && !accessor->stride) {
        const gltf_place caller = g->place;
        json = rsti_gltf_member(rsti_gltf_visit(g, GLTF_ACCESSORS, index), "sparse");
        gltf_sparse *sparse = rsti_gltf_scratch(g, 1, sizeof *sparse);
        if (sparse && (!json || read_sparse(g, json, accessor, sparse)) &&
            increases(&sparse->indices))
            accessor->sparse = sparse;
        g->place = caller;
    }
    return accessor->sparse ? accessor : rsti_gltf_accessor(g, index, least, most);
}

static inline float load_component(const uint8_t *at, gltf_component type)
{
    switch (type) {
    case GLTF_INT8: return (int8_t)at[0];
    case GLTF_UINT8: return at[0];
    case GLTF_INT16: return (int16_t)(at[0] | at[1] << 8);
    case GLTF_UINT16: return (float)(at[0] | at[1] << 8);
    case GLTF_UINT32: return (float)rsti_load32(at);
    default: {
        const uint32_t bits = rsti_load32(at);
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    }
}

// It is compiled once for each type.
static inline __attribute__((always_inline)) void read_as(gltf_component type, float largest,
                                                          gltf_accessor accessor,
                                                          gltf_selection selection, uint8_t *output,
                                                          size_t stride)
{
    for (size_t i = 0; i < selection.count; i++, output += stride) {
        const size_t index = selection.list ? selection.list[i] : selection.first + i;
        const uint8_t *element = accessor.data + index * accessor.stride;
        for (size_t j = 0; j < accessor.components; j++) {
            float value = load_component(element + j * component_size(type), type);
            if (type < GLTF_UINT32 && accessor.normalized)
                value = value < -largest ? -1 : value / largest;
            memcpy(output + j * sizeof value, &value, sizeof value);
        }
    }
}

void rsti_gltf_read(const gltf_accessor *accessor, gltf_selection selection, void *floats,
                    size_t stride)
{
    switch (accessor->type) {
    case GLTF_INT8: read_as(GLTF_INT8, 127, *accessor, selection, floats, stride); break;
    case GLTF_UINT8: read_as(GLTF_UINT8, 255, *accessor, selection, floats, stride); break;
    case GLTF_INT16: read_as(GLTF_INT16, 32767, *accessor, selection, floats, stride); break;
    case GLTF_UINT16: read_as(GLTF_UINT16, 65535, *accessor, selection, floats, stride); break;
    case GLTF_UINT32: read_as(GLTF_UINT32, 1, *accessor, selection, floats, stride); break;
    case GLTF_FLOAT: read_as(GLTF_FLOAT, 1, *accessor, selection, floats, stride); break;
    }
}

float *rsti_gltf_read_all(gltf *g, const gltf_accessor *accessor)
{
    if (!accessor) return NULL;
    const size_t stride = accessor->components * sizeof(float);
    if (!gltf_try(g, rsti_claim_geometry(g->loader, accessor->count, stride))) return NULL;
    float *floats = rsti_gltf_scratch(g, accessor->count, stride);
    if (floats)
        rsti_gltf_read(accessor, (gltf_selection){.count = accessor->count}, floats, stride);
    return floats;
}
