/// Writing a shader for rst_sprite_batch_desc: a pixel function, to which the batch adds its own
/// vertex stage. Build the file as <rastrum/shader.h> describes.
#ifndef RASTRUM_SPRITE_SHADER_H
#define RASTRUM_SPRITE_SHADER_H

#include <rastrum/shader.h>
#include <rastrum/sprite.h>

/// A sprite's varyings: two coordinates in its texture, which is in slot 0, and its tint.
enum { RST_SPRITE_UV = 0, RST_SPRITE_TINT = 2, RST_SPRITE_VARYINGS = 6 };

/// What the functions below have worked out so far. A shader pays only for those that it calls.
typedef struct rst_sprite_input {
    rst_pixel_input *in;
    bool has_uv, has_tint, has_colors;
    rst_lane_color *colors;
} rst_sprite_input;

/// Where the pixel lies in the sprite's texture.
RST_INLINE rst_lane2 rst_sprite_uv(rst_sprite_input *sprite)
{
    rst_pixel_batch *batch = sprite->in->batch;
    if (!sprite->has_uv) rst_interpolate_inside(batch, RST_SPRITE_UV, 2);
    sprite->has_uv = true;
    return rst_lane2_load(batch->varyings[sprite->in->index] + RST_SPRITE_UV);
}

RST_INLINE rst_lane4 rst_sprite_tint(rst_sprite_input *sprite)
{
    rst_pixel_batch *batch = sprite->in->batch;
    if (!sprite->has_tint) rst_interpolate(batch, RST_SPRITE_TINT, 4);
    sprite->has_tint = true;
    return rst_lane4_load(batch->varyings[sprite->in->index] + RST_SPRITE_TINT);
}

/// What the batch draws without a shader: the texel times the tint. For a target that is blended in
/// 16 bits the texel is clamped first; `rst_texel(in, 0, RST_SPRITE_UV)` never is.
RST_INLINE rst_lane4 rst_sprite_color(rst_sprite_input *sprite)
{
    rst_pixel_batch *batch = sprite->in->batch;
    if (batch->takes_floats)
        return rst_lane4_multiply(rst_texel(sprite->in, 0, RST_SPRITE_UV), rst_sprite_tint(sprite));
    if (!sprite->has_colors) {
        rst_sample(batch, 0, RST_SPRITE_UV, sprite->colors);
        rst_tint(batch, RST_SPRITE_TINT, sprite->colors);
    }
    sprite->has_colors = true;
    return rst_lane_color_unpack(sprite->colors[sprite->in->index]);
}

/// `RST_SPRITE_SHADER(name, uniforms, pixel)` defines `const rst_shader name`. Further arguments
/// set its fields, as `.discards = true`. `pixel` returns the premultiplied colour:
///
///     rst_lane4 pixel(const uniforms *u, rst_pixel_input *in, rst_sprite_input *sprite);
#define RST_SPRITE_SHADER(name, uniforms, ...) RST_SPRITE_SHADER_WITH(name, uniforms, __VA_ARGS__, )

/// The same with a pixel function that takes a whole batch, as for RST_BATCH_SHADER.
#define RST_SPRITE_BATCH_SHADER(name, uniforms, ...) \
    RST_SPRITE_BATCH_SHADER_WITH(name, uniforms, __VA_ARGS__, )

// ---- What the macros expand to ----------------------------------------------------------------

#define rst_sprite_vertex RST_VARIANT(rst_sprite_vertex)

/// `placement` is what the batch adds to the end of the uniforms, at any alignment.
RST_API rst_lane4 rst_sprite_vertex(const void *placement, const rst_vertex_input *in,
                                    rst_lane *varyings);

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and designators.
#define RST_SPRITE_VERTEX_STAGE(name, uniforms)                                           \
    typedef struct name##_uniforms_with_placement {                                       \
        uint8_t own[sizeof(uniforms)], placement[RST_SPRITE_PLACEMENT_SIZE];              \
    } name##_uniforms_with_placement;                                                     \
    static rst_lane4 name##_sprite_vertex(const name##_uniforms_with_placement *u,        \
                                          const rst_vertex_input *in, rst_lane *varyings) \
    {                                                                                     \
        return rst_sprite_vertex(u->placement, in, varyings);                             \
    }

#define RST_SPRITE_FIELDS                                                      \
    .varying_count = RST_SPRITE_VARYINGS, .attributes = RST_SPRITE_ATTRIBUTES, \
    .shared_size = RST_SPRITE_PLACEMENT_SIZE

#define RST_SPRITE_SHADER_WITH(name, uniforms, pixel, ...)                          \
    __attribute__((flatten)) static void name##_sprite_loop(const uniforms *u,      \
                                                            rst_pixel_batch *batch) \
    {                                                                               \
        rst_lane_color colors[RST_BATCH_VECTORS];                                   \
        rst_pixel_input in = {batch, 0};                                            \
        for (rst_sprite_input sprite = {&in, false, false, false, colors};          \
             in.index < batch->count; in.index++)                                   \
            rst_write_output(&in, 0, pixel(u, &in, &sprite));                       \
    }                                                                               \
    RST_SPRITE_BATCH_SHADER_WITH(name, uniforms, name##_sprite_loop, __VA_ARGS__)

#define RST_SPRITE_BATCH_SHADER_WITH(name, uniforms, pixels, ...)                \
    RST_SPRITE_VERTEX_STAGE(name, uniforms)                                      \
    static void name##_sprite_pixels(const void *u, rst_pixel_batch *batch)      \
    {                                                                            \
        pixels((const uniforms *)u, batch);                                      \
    }                                                                            \
    RST_BATCH_SHADER(name, name##_uniforms_with_placement, name##_sprite_vertex, \
                     name##_sprite_pixels, RST_SPRITE_FIELDS, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

#endif
