#include <rastrum/hash.h>

#include <rastrum/color.h>

#include <string.h>

// Multiplying by the golden ratio carries bits up, and the shift brings them down again.
static uint32_t mix(uint32_t hash, uint32_t word)
{
    const uint64_t golden = 0x9E3779B97F4A7C15u;
    const uint64_t spread = ((uint64_t)hash << 32 | word) * golden + golden;
    return (uint32_t)((spread ^ spread >> 32) * golden >> 32);
}

static uint32_t hash_words(const void *value, size_t size, bool are_floats)
{
    uint32_t hash = 0;
    for (size_t offset = 0; offset < size; offset += sizeof hash) {
        uint32_t word;
        memcpy(&word, (const uint8_t *)value + offset, sizeof word);
        const bool negative_zero = are_floats && word == 0x80000000u;
        hash = mix(hash, negative_zero ? 0 : word);
    }
    return hash;
}

#define HASH_FLOATS(value) hash_words(&(value), sizeof(value), true)
#define HASH_INTEGERS(value) hash_words(&(value), sizeof(value), false)

uint32_t rst_vec2_hash(rst_vec2 v)
{
    return HASH_FLOATS(v);
}

uint32_t rst_vec3_hash(rst_vec3 v)
{
    return HASH_FLOATS(v);
}

uint32_t rst_vec4_hash(rst_vec4 v)
{
    return HASH_FLOATS(v);
}

uint32_t rst_quat_hash(rst_quat q)
{
    return HASH_FLOATS(q);
}

uint32_t rst_mat4_hash(rst_mat4 matrix)
{
    return HASH_FLOATS(matrix);
}

uint32_t rst_plane_hash(rst_plane plane)
{
    return HASH_FLOATS(plane);
}

uint32_t rst_ray_hash(rst_ray ray)
{
    return HASH_FLOATS(ray);
}

uint32_t rst_box_hash(rst_box box)
{
    return HASH_FLOATS(box);
}

uint32_t rst_sphere_hash(rst_sphere sphere)
{
    return HASH_FLOATS(sphere);
}

uint32_t rst_point_hash(rst_point point)
{
    return HASH_INTEGERS(point);
}

uint32_t rst_rect_hash(rst_rect rect)
{
    return HASH_INTEGERS(rect);
}

uint32_t rst_cell_hash(rst_cell cell)
{
    return HASH_INTEGERS(cell);
}

uint32_t rst_frustum_hash(const rst_frustum *frustum)
{
    return rst_mat4_hash(frustum->matrix);
}

uint32_t rst_color_hash(rst_color color)
{
    return mix(0, rst_color_to_packed(color));
}

uint32_t rst_viewport_hash(rst_viewport viewport)
{
    return mix(rst_rect_hash((rst_rect){viewport.x, viewport.y, viewport.width, viewport.height}),
               rst_vec2_hash((rst_vec2){viewport.min_depth, viewport.max_depth}));
}

uint32_t rst_curve_key_hash(rst_curve_key key)
{
    return mix(rst_vec4_hash((rst_vec4){key.position, key.value, key.tangent_in, key.tangent_out}),
               (uint32_t)key.continuity);
}
