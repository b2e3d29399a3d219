/// XNA's SpriteBatch: textured rectangles, in pixels from the viewport's top left, y down.
#ifndef RASTRUM_SPRITE_H
#define RASTRUM_SPRITE_H

#include <rastrum/draw.h>

RST_BEGIN_DECLS

/// Start from rst_sprite_at or rst_sprite_in.
typedef struct rst_sprite {
    rst_texture *texture;
    rst_rect source;   ///< In texels; may reach past the texture. An empty one draws nothing.
    rst_vec2 position; ///< Where `origin` lands.
    rst_vec2 origin;   ///< In texels from the source's top left. The sprite turns about it.
    rst_vec2 size;     ///< In pixels, if `stretched`. Otherwise the size is the source's.
    rst_vec2 scale;    ///< Multiplies the size. A negative one mirrors.
    float rotation;    ///< Radians, clockwise.
    float layer_depth; ///< From 0 (front) to 1.
    rst_color tint;    ///< Multiplies the texels.
    bool stretched;
    bool flip_horizontally, flip_vertically;
} rst_sprite;

/// The whole texture, untinted and at its own size, with its top left corner at `position`.
RST_API rst_sprite rst_sprite_at(rst_texture *texture, rst_vec2 position);

/// The same, stretched to fill `destination`.
RST_API rst_sprite rst_sprite_in(rst_texture *texture, rst_rect destination);

/// Ties keep the order of submission.
typedef enum rst_sprite_sort {
    RST_SORT_DEFERRED,      ///< As submitted.
    RST_SORT_IMMEDIATE,     ///< As submitted, each at once, in order with the pass's other draws.
    RST_SORT_TEXTURE,       ///< Grouped by texture, in the order of their first use.
    RST_SORT_BACK_TO_FRONT, ///< Largest `layer_depth` first.
    RST_SORT_FRONT_TO_BACK, ///< Smallest `layer_depth` first.
} rst_sprite_sort;

/// Zero fields select the defaults. rst_sprite_batch_begin copies what they point to.
typedef struct rst_sprite_batch_desc {
    rst_sprite_sort sort;
    /// What it leaves at zero is RST_BLEND_ALPHA, RST_CULL_NONE and, unless it sets
    /// `depth_compare`, RST_DEPTH_NONE.
    const rst_state *state;
    const rst_sampler *sampler; ///< Default: RST_LINEAR_CLAMP.
    const rst_mat4 *transform;  ///< Applied to positions, in pixels: a 2D camera.

    /// Optional: one that RST_SPRITE_SHADER of <rastrum/sprite_shader.h> defined.
    const rst_shader *shader;
    rst_bytes uniforms;
    /// For the shader's slots from 1 on. Slot 0 holds each sprite's texture.
    const rst_texture_slot *textures;
    uint32_t texture_count;
} rst_sprite_batch_desc;

/// What the batch and RST_SPRITE_SHADER agree on.
enum {
    RST_SPRITE_ATTRIBUTES = 1 << RST_POSITION | 1 << RST_COLOR | 31 << RST_CUSTOM0,
    RST_SPRITE_PLACEMENT_SIZE = 96,
};

/// Collects sprites into few draws. One thread uses it at a time.
typedef struct rst_sprite_batch rst_sprite_batch;

/// The batch draws into `context`'s passes and uses its allocator. Destroy the batch first.
RST_API rst_sprite_batch *rst_sprite_batch_create(rst_context *context, rst_error *error);

/// Drops any sprites that wait. `batch` may be NULL.
RST_API void rst_sprite_batch_destroy(rst_sprite_batch *batch);

/// Call begin, draw and end inside a pass; its rst_end reports their faults. `desc` may be NULL.
RST_API void rst_sprite_batch_begin(rst_sprite_batch *batch, const rst_sprite_batch_desc *desc);

/// Retains the texture for as long as the sprite waits.
RST_API void rst_sprite_batch_draw(rst_sprite_batch *batch, rst_sprite sprite);

/// Sorts the sprites that wait and records their draws.
RST_API void rst_sprite_batch_end(rst_sprite_batch *batch);

/// The context that the batch was created with.
RST_API rst_context *rst_sprite_batch_context(const rst_sprite_batch *batch);

RST_END_DECLS

#endif
