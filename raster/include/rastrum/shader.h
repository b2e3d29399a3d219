/// Writing shaders in C. Build the file with CMake's rastrum_add_shaders(), or with `rastrum-cc`,
/// which compile it for each instruction set. Compiled once, with `-ffp-contract=off
/// -fno-fast-math`, it works too, but a pass that draws with it runs on the baseline one.
///
/// Shaders are pure: they may run on any thread, repeatedly or never, and must not depend on the
/// number of lanes or on which pixels share a vector.
#ifndef RASTRUM_SHADER_H
#define RASTRUM_SHADER_H

#include <rastrum/draw.h>
#include <rastrum/lane_integer.h>
#include <rastrum/lane_math.h>
#include <rastrum/lane_vector.h>
#include <rastrum/sampling.h>

// Each instruction set has its own build of the functions below.
#define rst_sample RST_VARIANT(rst_sample)
#define rst_sample_float RST_VARIANT(rst_sample_float)
#define rst_sample_slots RST_VARIANT(rst_sample_slots)
#define rst_differentiate RST_VARIANT(rst_differentiate)
#define rst_interpolate RST_VARIANT(rst_interpolate)
#define rst_interpolate_inside RST_VARIANT(rst_interpolate_inside)
#define rst_interpolate_color RST_VARIANT(rst_interpolate_color)
#define rst_tint RST_VARIANT(rst_tint)
#define rst_derivatives RST_VARIANT(rst_derivatives)
#define rst_pixel_position RST_VARIANT(rst_pixel_position)
#define rst_front_facing RST_VARIANT(rst_front_facing)
#define rst_counter_clockwise RST_VARIANT(rst_counter_clockwise)
#define rst_pixel_centers RST_VARIANT(rst_pixel_centers)
#define rst_point_coord RST_VARIANT(rst_point_coord)
#define rst_point_size RST_VARIANT(rst_point_size)
#define rst_target_height RST_VARIANT(rst_target_height)
#define rst_depth_range RST_VARIANT(rst_depth_range)
#define rst_texel_find RST_VARIANT(rst_texel_find)

// ---- The vertex stage -------------------------------------------------------------------------

typedef struct rst_vertex_batch {
    int32_t count;                            ///< Vectors. Spare lanes repeat a vertex.
    const rst_bound_texture *const *textures; ///< By slot.
    const rst_lane *attributes[RST_SEMANTIC_COUNT][4];
    rst_lane_int instances[RST_BATCH_VECTORS];
    rst_lane4 positions[RST_BATCH_VECTORS];
    // The odd row length keeps the rows from sharing cache sets.
    rst_lane varyings[RST_BATCH_VECTORS][RST_MAX_VARYINGS + 1];
    uint32_t supplied;            ///< Bits `1u << semantic`: the attributes fetched.
    const rst_viewport *viewport; ///< The state's.

    // What rst_vertex_index and rst_write_point_size work with.
    rst_lane *point_sizes;
    const uint32_t *vertices;
    uint32_t first_vertex;
} rst_vertex_batch;

/// One vector of a batch.
typedef struct rst_vertex_input {
    const rst_vertex_batch *batch;
    int32_t index;
} rst_vertex_input;

RST_INLINE rst_lane rst_attribute1(const rst_vertex_input *in, rst_semantic semantic)
{
    return in->batch->attributes[semantic][0][in->index];
}

RST_INLINE rst_lane4 rst_attribute4(const rst_vertex_input *in, rst_semantic semantic)
{
    const rst_lane *const *components = in->batch->attributes[semantic];
    const int32_t i = in->index;
    return (rst_lane4){components[0][i], components[1][i], components[2][i], components[3][i]};
}

RST_INLINE rst_lane3 rst_attribute3(const rst_vertex_input *in, rst_semantic semantic)
{
    return rst_lane4_xyz(rst_attribute4(in, semantic));
}

RST_INLINE rst_lane2 rst_attribute2(const rst_vertex_input *in, rst_semantic semantic)
{
    const rst_lane4 value = rst_attribute4(in, semantic);
    return (rst_lane2){value.x, value.y};
}

/// Which instance each vertex belongs to, from 0.
RST_INLINE rst_lane_int rst_instance(const rst_vertex_input *in)
{
    return in->batch->instances[in->index];
}

/// Each vertex's place in the draw's vertices: with indices, its index plus `base_vertex`.
RST_INLINE rst_lane_int rst_vertex_index(const rst_vertex_input *in)
{
    const rst_lane_int kept = rst_lane_int_load(in->batch->vertices + in->index * RST_LANES);
    return (rst_lane_int)((rst_lane_uint)kept + in->batch->first_vertex);
}

/// Needs `.writes_point_size = true`. The size is clamped from 1 to RST_MAX_POINT_SIZE pixels.
RST_INLINE void rst_write_point_size(const rst_vertex_input *in, rst_lane size)
{
    in->batch->point_sizes[in->index] = size;
}

/// The depths to which a state's viewport maps the near (x) and far (y) planes.
RST_INLINE rst_vec2 rst_viewport_depth_range(const rst_viewport *viewport)
{
    const bool whole = viewport->min_depth == 0 && viewport->max_depth == 0;
    return (rst_vec2){viewport->min_depth, whole ? 1 : viewport->max_depth};
}

// ---- The pixel stage, by batches --------------------------------------------------------------

/// What rst_texel has sampled for a whole batch: as colours or, if those are NULL, as floats.
typedef struct rst_sampled_texels {
    int32_t slot, first;
    const rst_lane_color *colors;
    const rst_lane4 *floats;
} rst_sampled_texels;

/// Pixels of one draw, in no particular arrangement.
typedef struct rst_pixel_batch {
    /// Vectors. Spare lanes repeat a pixel or lie just outside the primitive, and are not written.
    int32_t count;
    int32_t varying_count;
    const rst_bound_texture *const *textures; ///< By slot.
    rst_lane_color colors[RST_BATCH_VECTORS]; ///< The shader's result, premultiplied.
    rst_mask discarded[RST_BATCH_VECTORS];    ///< Starts clear. Needs `.discards`.
    rst_lane depths[RST_BATCH_VECTORS];       ///< Starts as the pixels' own. Needs `.writes_depth`.
    rst_lane varyings[RST_BATCH_VECTORS][RST_MAX_VARYINGS + 1]; ///< Filled by rst_interpolate.

    // What rst_write_output works with.
    int32_t output_count;
    bool takes_floats, wrote_floats; ///< Of the first output.
    rst_lane4 outputs[RST_MAX_COLOR_TARGETS][RST_BATCH_VECTORS];

    // What rst_texel works with.
    uint32_t recent_bits; ///< Which of `recent` are filled.
    rst_sampled_texels recent[32];
} rst_pixel_batch;

/// Fills `count` varyings of `batch->varyings`, from `first` on, with perspective correction.
RST_API void rst_interpolate(rst_pixel_batch *batch, int32_t first, int32_t count);

/// The same for texture coordinates. With four samples a pixel's centre may lie outside its
/// triangle; this keeps each value between those of the corners, and so within an atlas's cell.
RST_API void rst_interpolate_inside(rst_pixel_batch *batch, int32_t first, int32_t count);

/// The four varyings from `first` on, packed. Quick where a primitive has a single colour.
RST_API void rst_interpolate_color(rst_pixel_batch *batch, int32_t first, rst_lane_color *colors);

/// Multiplies `colors` by what rst_interpolate_color gives.
RST_API void rst_tint(rst_pixel_batch *batch, int32_t first, rst_lane_color *colors);

/// Samples a slot at the two varyings from `first` on (three for a cube map or a texture with
/// layers), choosing the mip level from their derivatives. They need no rst_interpolate, and
/// are kept inside as by rst_interpolate_inside, unless they are a direction.
RST_API void rst_sample(rst_pixel_batch *batch, int32_t slot, int32_t first,
                        rst_lane_color *texels);

/// The same, not clamped.
RST_API void rst_sample_float(rst_pixel_batch *batch, int32_t slot, int32_t first,
                              rst_lane4 *texels);

/// The x and y of rst_pixel_position, for the whole batch.
RST_API void rst_pixel_centers(rst_pixel_batch *batch, rst_lane2 *centers);

RST_API int32_t rst_target_height(const rst_pixel_batch *batch);

/// rst_viewport_depth_range of the draw.
RST_API rst_vec2 rst_depth_range(const rst_pixel_batch *batch);

/// rst_sample for `count` slots from `slot` on, each into its row of `texels`. Neighbours that have
/// one size and sampler, as a material's maps often do, share the work of finding their texels.
RST_API void rst_sample_slots(rst_pixel_batch *batch, int32_t slot, int32_t count, int32_t first,
                              rst_lane_color (*texels)[RST_BATCH_VECTORS]);

/// rst_derivatives for every vector.
RST_API void rst_differentiate(rst_pixel_batch *batch, int32_t varying, rst_lane2 *derivatives);

// ---- The pixel stage, by vectors --------------------------------------------------------------

/// One vector of a batch. A batch shader makes one as `{batch, i}`.
typedef struct rst_pixel_input {
    rst_pixel_batch *batch;
    int32_t index;
} rst_pixel_input;

/// The exact change of a varying per pixel, rightward (x) and downward (y).
RST_API rst_lane2 rst_derivatives(const rst_pixel_input *in, int32_t varying);

/// The pixel's centre (x, y: half-integers from the target's top left) and its depth (z).
RST_API rst_lane3 rst_pixel_position(const rst_pixel_input *in);

/// Holds for clockwise triangles, and for lines and points.
RST_API rst_mask rst_front_facing(const rst_pixel_input *in);

/// Holds for counter-clockwise triangles, and for lines and points.
RST_API rst_mask rst_counter_clockwise(const rst_pixel_input *in);

/// Where the pixel's centre lies in its point, from 0 to 1 from the top left. Zeros for other
/// primitives.
RST_API rst_lane2 rst_point_coord(const rst_pixel_input *in);

/// The side of that point, in pixels. 1 for other primitives.
RST_API rst_lane rst_point_size(const rst_pixel_input *in);

/// For rst_texel: samples, or finds what was sampled, and notes it in `recent[place]`.
RST_API rst_lane4 rst_texel_find(rst_pixel_input in, int32_t slot, int32_t first, uint32_t place);

/// As rst_sample_float, at the same speed: the first call samples the whole batch.
RST_INLINE rst_lane4 rst_texel(const rst_pixel_input *in, int32_t slot, int32_t first)
{
    // An odd factor gives each slot a place of its own, and also each set of varyings.
    const uint32_t place = ((uint32_t)slot + 5 * (uint32_t)first) % 32;
    const rst_sampled_texels *recent = &in->batch->recent[place];
    if (!(in->batch->recent_bits >> place & 1) || recent->slot != slot || recent->first != first)
        return rst_texel_find(*in, slot, first, place);
    return recent->colors ? rst_lane_color_unpack(recent->colors[in->index])
                          : recent->floats[in->index];
}

/// NULL for an empty slot, or a number that is no slot.
RST_INLINE const rst_bound_texture *rst_slot_texture(const rst_pixel_input *in, int32_t slot)
{
    return (uint32_t)slot < RST_MAX_TEXTURES ? in->batch->textures[slot] : NULL;
}

/// A flat texture at coordinates that the shader computes, and at a mip level. This and the next
/// two work a vector at a time; <rastrum/sampling.h> is quicker for a whole batch.
RST_INLINE rst_lane4 rst_texel_at(const rst_pixel_input *in, int32_t slot, rst_lane2 uv,
                                  rst_lane level)
{
    rst_lane4 texel;
    rst_sample_at_float(rst_slot_texture(in, slot), 1, &uv, &level, &texel);
    return texel;
}

/// `ddx` and `ddy`, the changes of `uv` from one pixel to the next, choose the level.
RST_INLINE rst_lane4 rst_texel_gradient(const rst_pixel_input *in, int32_t slot, rst_lane2 uv,
                                        rst_lane2 ddx, rst_lane2 ddy)
{
    rst_lane4 texel;
    rst_sample_gradient_float(rst_slot_texture(in, slot), 1, &uv, &ddx, &ddy, &texel);
    return texel;
}

/// One texel, unfiltered. Outside the texture it is zeros.
RST_INLINE rst_lane4 rst_texel_fetch(const rst_pixel_input *in, int32_t slot, rst_lane_texel place)
{
    rst_lane4 texel;
    rst_fetch(rst_slot_texture(in, slot), 1, &place, &texel);
    return texel;
}

/// The width and height of level 0. Zeros for an empty slot.
RST_INLINE rst_vec2 rst_texture_size(const rst_pixel_input *in, int32_t slot)
{
    const rst_texture_info info = rst_bound_texture_describe(rst_slot_texture(in, slot));
    return (rst_vec2){(float)info.width, (float)info.height};
}

/// Gives a colour target its value: premultiplied, and clamped only if the target's format is.
/// Target 0 must be written for every vector, here or in `colors`. The others start as zeros, and
/// one that the pass lacks is ignored.
RST_INLINE void rst_write_output(rst_pixel_input *in, int32_t target, rst_lane4 value)
{
    rst_pixel_batch *batch = in->batch;
    if (target == 0 && !batch->takes_floats) {
        batch->colors[in->index] = rst_lane_color_pack(value);
    } else if ((uint32_t)target < RST_MAX_COLOR_TARGETS) {
        batch->outputs[target][in->index] = value;
        batch->wrote_floats |= target == 0;
    }
}

/// Needs `.discards = true`. A discarded pixel writes nothing.
RST_INLINE void rst_discard(rst_pixel_input *in, rst_mask where)
{
    in->batch->discarded[in->index] |= where;
}

/// Needs `.writes_depth = true`. The depth is clamped to the viewport's range.
RST_INLINE void rst_write_depth(rst_pixel_input *in, rst_lane depth)
{
    in->batch->depths[in->index] = depth;
}

// ---- Defining a shader ------------------------------------------------------------------------

/// Defines `const rst_shader name`. The last arguments set its fields, as `.varying_count = 2`.
///
///     rst_lane4 vertex(const uniforms *u, const rst_vertex_input *in, rst_lane *varyings);
///     rst_lane4 pixel(const uniforms *u, rst_pixel_input *in, const rst_lane *varyings);
///
/// `vertex` sets every varying and returns the clip-space position; `pixel` returns the
/// premultiplied colour of the first target.
#define RST_SHADER(name, uniforms, vertex, pixel, ...)                             \
    __attribute__((flatten)) static void name##_pixel_loop(const uniforms *u,      \
                                                           rst_pixel_batch *batch) \
    {                                                                              \
        rst_interpolate(batch, 0, batch->varying_count);                           \
        for (rst_pixel_input in = {batch, 0}; in.index < batch->count; in.index++) \
            rst_write_output(&in, 0, pixel(u, &in, batch->varyings[in.index]));    \
    }                                                                              \
    RST_BATCH_SHADER(name, uniforms, vertex, name##_pixel_loop, __VA_ARGS__)

/// The same with a pixel function that takes a whole batch and fills its `colors`, or calls
/// rst_write_output. It suits shaders that sample at computed coordinates.
///
///     void pixels(const uniforms *u, rst_pixel_batch *batch);
#define RST_BATCH_SHADER(name, uniforms, vertex, pixels, ...)                               \
    __attribute__((flatten)) static void name##_vertex_stage(const void *u, void *vertices) \
    {                                                                                       \
        rst_vertex_batch *batch = vertices;                                                 \
        for (rst_vertex_input in = {batch, 0}; in.index < batch->count; in.index++)         \
            batch->positions[in.index] =                                                    \
                vertex((const uniforms *)u, &in, batch->varyings[in.index]);                \
    }                                                                                       \
    static void name##_pixel_stage(const void *u, void *batch)                              \
    {                                                                                       \
        pixels((const uniforms *)u, batch);                                                 \
    }                                                                                       \
    const rst_shader_code RST_VARIANT(name) = {name##_vertex_stage, name##_pixel_stage};    \
    RST_SHADER_TABLE(name, uniforms, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses,readability-redundant-declaration)
#if RST_LANES == 4
#define RST_SHADER_TABLE(shader, uniforms, ...)                         \
    extern const rst_shader_code RST_VARIANT_NAMES(shader);             \
    const rst_shader shader = {.name = #shader,                         \
                               .code = {RST_VARIANT_ADDRESSES(shader)}, \
                               .uniform_size = sizeof(uniforms),        \
                               __VA_ARGS__}
#else
#define RST_SHADER_TABLE(shader, uniforms, ...) _Static_assert(true, #shader)
#endif
// NOLINTEND(bugprone-macro-parentheses,readability-redundant-declaration)

// ---- The store stage --------------------------------------------------------------------------

/// Samples on their way out of a tile. The first value of each is replaced by the result.
typedef struct rst_store_batch {
    int32_t count; ///< Vectors.
    rst_lane4 values[RST_BATCH_VECTORS][RST_MAX_COLOR_TARGETS];
} rst_store_batch;

/// Defines `const rst_store_shader name`, for rst_pass_desc.
///
///     rst_lane4 store(const uniforms *u, const rst_lane4 *targets);
///
/// `targets` holds one sample of each colour target: zeros for one that the pass lacks, and
/// (red, 0, 0, 1) for one with a single channel. Equal samples may be mapped only once.
#define RST_STORE_SHADER(name, uniforms, store)                                           \
    __attribute__((flatten)) static void name##_store_stage(const void *u, void *samples) \
    {                                                                                     \
        rst_store_batch *batch = samples;                                                 \
        for (int32_t i = 0; i < batch->count; i++)                                        \
            batch->values[i][0] = store((const uniforms *)u, batch->values[i]);           \
    }                                                                                     \
    const rst_store_code RST_VARIANT(name) = {name##_store_stage};                        \
    RST_STORE_SHADER_TABLE(name)

// NOLINTBEGIN(bugprone-macro-parentheses,readability-redundant-declaration)
#if RST_LANES == 4
#define RST_STORE_SHADER_TABLE(shader)                     \
    extern const rst_store_code RST_VARIANT_NAMES(shader); \
    const rst_store_shader shader = {{RST_VARIANT_ADDRESSES(shader)}}
#else
#define RST_STORE_SHADER_TABLE(shader) _Static_assert(true, #shader)
#endif
// NOLINTEND(bugprone-macro-parentheses,readability-redundant-declaration)

#endif
