/// What the C that rastrum-shader writes needs besides <rastrum/shader.h>. It changes with that
/// program, so translate shaders again for each version of the library.
#ifndef RASTRUM_GLSL_H
#define RASTRUM_GLSL_H

#include <rastrum/shader.h>

// Each instruction set has its own build of the functions below.
#define rst_look_up RST_VARIANT(rst_look_up)
#define rst_lookup_needs_gradients RST_VARIANT(rst_lookup_needs_gradients)
#define rst_lookup_level_limit RST_VARIANT(rst_lookup_level_limit)
#define rst_lookup_size RST_VARIANT(rst_lookup_size)

/// A lookup's kind is one shape, with any of the bits after them. Without a level or gradients it
/// reads level 0. A comparison reads the finest level allowed, and gives its result in x.
enum {
    RST_LOOKUP_FLAT,
    RST_LOOKUP_CUBE,
    RST_LOOKUP_ARRAY,
    RST_LOOKUP_VOLUME,
    RST_LOOKUP_LEVEL = 4,
    RST_LOOKUP_GRADIENTS = 8,
    RST_LOOKUP_COMPARE = 16,
};

/// The arguments of one of GLSL's texture functions, for a batch.
typedef struct rst_lookup {
    union {
        struct {
            rst_lane2 uv[RST_BATCH_VECTORS], uv_dx[RST_BATCH_VECTORS], uv_dy[RST_BATCH_VECTORS];
        };
        struct {
            rst_lane3 uvw[RST_BATCH_VECTORS], uvw_dx[RST_BATCH_VECTORS], uvw_dy[RST_BATCH_VECTORS];
        };
        rst_lane_texel places[RST_BATCH_VECTORS]; ///< For rst_fetch.
    };
    rst_lane level[RST_BATCH_VECTORS], reference[RST_BATCH_VECTORS];
} rst_lookup;

/// Samples `count` vectors, as the functions of <rastrum/sampling.h> that do not clamp.
RST_API void rst_look_up(const rst_bound_texture *texture, int32_t count, uint32_t kind,
                         const rst_lookup *lookup, rst_lane4 *texels);

/// If not, rst_look_up reads no gradients.
RST_API bool rst_lookup_needs_gradients(const rst_bound_texture *texture);

/// The finest level that its sampler reads, or the coarsest. Zero for NULL.
RST_API int32_t rst_lookup_level_limit(const rst_bound_texture *texture, bool coarsest);

/// The width (axis 0), height (1) or layers (2) of level 0. Zero for NULL.
RST_API int32_t rst_lookup_size(const rst_bound_texture *texture, int32_t axis);

RST_INLINE rst_vec2 rst_vertex_depth_range(const rst_vertex_batch *batch)
{
    return rst_viewport_depth_range(batch->viewport);
}

/// The vertex stage of a fragment shader that has none. Positions are in clip space; without any,
/// the first three vertices cover the target. The varyings are a sprite's: texture coordinates,
/// by default from (0, 0) at the top left to (1, 1), and a colour, by default white.
RST_INLINE rst_lane4 rst_screen_vertex(const rst_vertex_input *in, rst_lane *varyings)
{
    const uint32_t supplied = in->batch->supplied;
    const rst_lane one = rst_lane_splat(1);
    rst_lane4 position = rst_attribute4(in, RST_POSITION);
    if (!(supplied >> RST_POSITION & 1)) {
        position.x = rst_lane_keep(rst_vertex_index(in) == 1, 4 * one) - 1;
        position.y = 1 - rst_lane_keep(rst_vertex_index(in) == 2, 4 * one);
    }
    rst_lane2_store(varyings, supplied >> RST_TEXCOORD & 1 ? rst_attribute2(in, RST_TEXCOORD)
                                                           : (rst_lane2){0.5f + 0.5f * position.x,
                                                                         0.5f - 0.5f * position.y});
    rst_lane4_store(varyings + 2, supplied >> RST_COLOR & 1 ? rst_attribute4(in, RST_COLOR)
                                                            : (rst_lane4){one, one, one, one});
    return position;
}

#endif
