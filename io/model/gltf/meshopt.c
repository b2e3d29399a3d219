// EXT_ and KHR_meshopt_compression. meshoptimizer undoes the codecs. Its filters round differently
// from one processor to another, so those are worked out here, by the extension's formulas.
#include "gltf.h"

#include <rastrum/scalar.h>

#include <meshoptimizer.h>

#include <math.h>
#include <string.h>

typedef enum codec { ATTRIBUTES, TRIANGLES, INDICES } codec;
typedef enum filter { NO_FILTER, OCTAHEDRAL, QUATERNION, EXPONENTIAL, COLOR } filter;

// The vertex codec at its best spends two bits on 256 bytes.
enum { MAX_EXPANSION = 1024 };

// The first byte of a stream of vertices.
enum { VERTEX_CODEC_1 = 0xA1 };

bool rsti_gltf_can_decompress(rst_bytes packed)
{
    return MESHOPTIMIZER_VERSION >= 230 || !packed.size ||
           *(const uint8_t *)packed.data != VERTEX_CODEC_1;
}

static float load_signed(const uint8_t *element, size_t component, size_t size)
{
    const uint8_t *at = element + component * size;
    return size == 1 ? (float)(int8_t)at[0] : (float)(int16_t)(at[0] | at[1] << 8);
}

static void store_rounded(uint8_t *element, size_t component, size_t size, float value)
{
    const uint32_t bits = (uint32_t)(int32_t)roundf(value);
    for (size_t i = 0; i < size; i++)
        element[component * size + i] = (uint8_t)(bits >> 8 * i);
}

static void store_normalized(uint8_t *element, size_t component, size_t size, float value)
{
    store_rounded(element, component, size,
                  rst_clamp(value, -1, 1) * (size == 1 ? 127.0f : 32767.0f));
}

static void unfold_octahedron(uint8_t *element, size_t size)
{
    float x = load_signed(element, 0, size), y = load_signed(element, 1, size);
    const float z = load_signed(element, 2, size) - fabsf(x) - fabsf(y);
    if (z < 0) {
        x += x >= 0 ? z : -z;
        y += y >= 0 ? z : -z;
    }
    const float length = sqrtf(x * x + y * y + z * z), direction[] = {x, y, z};
    for (size_t i = 0; i < 3 && length > 0; i++)
        store_normalized(element, i, size, direction[i] / length);
}

// The largest component is left out; the last word holds its place, and the scale of the others.
static void complete_quaternion(uint8_t *element)
{
    const size_t largest = element[6] & 3u;
    const float one = (float)(int16_t)(element[6] | 3 | element[7] << 8);
    float others[3], remainder = 1;
    for (size_t i = 0; i < 3; i++) {
        others[i] = load_signed(element, i, 2) / one * 0.70710678f;
        remainder -= others[i] * others[i];
    }
    store_normalized(element, largest, 2, remainder > 0 ? sqrtf(remainder) : 0);
    for (size_t i = 0; i < 3; i++)
        store_normalized(element, (largest + 1 + i) % 4, 2, others[i]);
}

static void expand_exponent(uint8_t *element)
{
    const int32_t mantissa = (int32_t)((rsti_load32(element) & 0xFFFFFF) ^ 0x800000) - 0x800000;
    const float value = ldexpf((float)mantissa, (int8_t)element[3]);
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    for (size_t i = 0; i < 4; i++)
        element[i] = (uint8_t)(bits >> 8 * i);
}

// Luma and two signed differences (YCoCg), of as many bits as the last word has. Below its top bit,
// that word holds the alpha, which is one bit short and repeats its lowest.
static void restore_color(uint8_t *element, size_t size)
{
    const uint32_t largest = size == 1 ? 0xFF : 0xFFFF;
    const uint32_t marked = (uint32_t)(int32_t)load_signed(element, 3, size) & largest;
    uint32_t one = 1;
    while (one < marked)
        one = 2 * one + 1;
    const float luma = (float)((uint32_t)(int32_t)load_signed(element, 0, size) & largest);
    const float orange = load_signed(element, 1, size), green = load_signed(element, 2, size);
    const float levels[] = {luma + orange - green, luma + green, luma - orange - green,
                            (float)((2 * marked & one) | (marked & 1))};
    for (size_t i = 0; i < 4; i++)
        store_rounded(element, i, size, rst_clamp(levels[i] / (float)one, 0, 1) * (float)largest);
}

static void apply_filter(filter kind, uint8_t *bytes, size_t size, size_t stride)
{
    for (size_t at = 0; kind && at < size; at += kind == EXPONENTIAL ? 4 : stride) {
        if (kind == OCTAHEDRAL) unfold_octahedron(bytes + at, stride / 4);
        if (kind == QUATERNION) complete_quaternion(bytes + at);
        if (kind == EXPONENTIAL) expand_exponent(bytes + at);
        if (kind == COLOR) restore_color(bytes + at, stride / 4);
    }
}

// meshoptimizer asserts these.
static bool is_allowed(codec mode, filter kind, size_t count, size_t stride)
{
    if (mode != ATTRIBUTES)
        return (stride == 2 || stride == 4) && !kind && (mode == INDICES || count % 3 == 0);
    if (kind == OCTAHEDRAL || kind == COLOR) return stride == 4 || stride == 8;
    return kind == QUATERNION ? stride == 8 : stride && stride % 4 == 0 && stride <= 256;
}

rst_bytes rsti_gltf_decompress(gltf *g, const cJSON *extension, rst_bytes packed)
{
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL",
                                          "COLOR"};
    const codec mode = (codec)rsti_gltf_choice(g, extension, "mode", modes, 3);
    const filter kind = (filter)rsti_gltf_choice(g, extension, "filter", filters, 5);
    const size_t count = rsti_gltf_size(g, extension, "count", GLTF_REQUIRED);
    const size_t stride = rsti_gltf_size(g, extension, "byteStride", GLTF_REQUIRED);
    if (!rsti_gltf_can_decompress(packed))
        rsti_gltf_fail(
            g, RST_ERROR_UNSUPPORTED,
            "version 1 of KHR_meshopt_compression's codec is not supported by this build, "
            "which needs meshoptimizer 0.23 for it; export with EXT_meshopt_compression");
    else if (!is_allowed(mode, kind, count, stride))
        rsti_gltf_fail(g, RST_ERROR_FORMAT, "the count and stride do not suit meshopt's %s and %s",
                       modes[mode], filters[kind]);
    else if ((uint64_t)count * stride > (uint64_t)packed.size * MAX_EXPANSION)
        rsti_gltf_fail(g, RST_ERROR_FORMAT, "%zu elements are more than %zu packed bytes can hold",
                       count, packed.size);
    if (!gltf_try(g, rsti_claim_geometry(g->loader, count, stride))) return (rst_bytes){0};
    uint8_t *bytes = rsti_gltf_scratch(g, count, stride);
    if (!bytes) return (rst_bytes){0};

    const int status = (mode == ATTRIBUTES  ? meshopt_decodeVertexBuffer
                        : mode == TRIANGLES ? meshopt_decodeIndexBuffer
                                            : meshopt_decodeIndexSequence)(
        bytes, count, stride, packed.data, packed.size);
    if (status != 0) {
        rsti_gltf_fail(g, RST_ERROR_FORMAT, "the meshopt data is damaged, or of a later version");
        return (rst_bytes){0};
    }
    apply_filter(kind, bytes, count * stride, stride);
    g->data_size += count * stride;
    return (rst_bytes){bytes, count * stride};
}
