/// Writing a shader for rst_sprite_batch_desc: a pixel function, to which the batch adds its own
/// vertex stage. Build the file as <rastrum/shader.h> describes.
#ifndef RASTRUM_SPRITE_SHADER_H
#define RASTRUM_SPRITE_SHADER_H

#include <rastrum/shader.h>
#include <rastrum/sprite.h>

/// A sprite's varyings: two coordinates in its texture, which is in slot 0, and its tint.
enum { RST_SPRITE_UV = 0, RST_SPRITE_TINT = 2, RST_SPRITE_VARYINGS = 6 };

/// What the batch draws without a shader: the texel times the tint.
RST_INLINE rst_lane4 rst_sprite_color(const rst_pixel_input *in, const rst_lane *varyings)
{
    return rst_lane4_multiply(rst_texel(in, 0, RST_SPRITE_UV),
                              rst_lane4_load(varyings + RST_SPRITE_TINT));
}

/// `RST_SPRITE_SHADER(name, uniforms, pixel)` defines `const rst_shader name`, with `pixel` as for
/// RST_SHADER. Further arguments set its fields, as `.discards = true`.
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

#define RST_SPRITE_SHADER_WITH(name, uniforms, pixel, ...)                                      \
    RST_SPRITE_VERTEX_STAGE(name, uniforms)                                                     \
    static rst_lane4 name##_sprite_pixel(const void *u, rst_pixel_input *in,                    \
                                         const rst_lane *varyings)                              \
    {                                                                                           \
        return pixel((const uniforms *)u, in, varyings);                                        \
    }                                                                                           \
    RST_SHADER(name, name##_uniforms_with_placement, name##_sprite_vertex, name##_sprite_pixel, \
               RST_SPRITE_FIELDS, __VA_ARGS__)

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
