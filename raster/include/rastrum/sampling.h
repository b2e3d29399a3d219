/// Sampling textures at coordinates that a shader computes, in either stage. <rastrum/shader.h>
/// includes this, and adds sampling at varyings.
///
/// Each function takes `count` vectors, at most RST_BATCH_VECTORS: a whole batch at once is much
/// faster than one at a time. Any coordinate is safe. A NULL texture, or one of the wrong kind,
/// gives zeros.
///
/// All serve every format. Those that give rst_lane_color clamp to 0..1, and are the fastest for
/// 8-bit textures; those that give rst_lane4 do not clamp.
#ifndef RASTRUM_SAMPLING_H
#define RASTRUM_SAMPLING_H

#include <rastrum/lane.h>
#include <rastrum/texture.h>

/// The most vectors in a batch of vertices or pixels.
enum { RST_BATCH_VECTORS = 256 / RST_LANES };

// Each instruction set has its own build of the functions below.
#define rst_sample_at RST_VARIANT(rst_sample_at)
#define rst_sample_at_float RST_VARIANT(rst_sample_at_float)
#define rst_sample_gradient RST_VARIANT(rst_sample_gradient)
#define rst_sample_gradient_float RST_VARIANT(rst_sample_gradient_float)
#define rst_sample_cube RST_VARIANT(rst_sample_cube)
#define rst_sample_cube_float RST_VARIANT(rst_sample_cube_float)
#define rst_sample_layers RST_VARIANT(rst_sample_layers)
#define rst_sample_layers_float RST_VARIANT(rst_sample_layers_float)
#define rst_sample_gradient3 RST_VARIANT(rst_sample_gradient3)
#define rst_sample_gradient3_float RST_VARIANT(rst_sample_gradient3_float)
#define rst_sample_depth RST_VARIANT(rst_sample_depth)
#define rst_sample_compare RST_VARIANT(rst_sample_compare)
#define rst_sample_compare_layers RST_VARIANT(rst_sample_compare_layers)
#define rst_sample_compare_cube RST_VARIANT(rst_sample_compare_cube)
#define rst_fetch RST_VARIANT(rst_fetch)

/// A slot's texture with its sampler.
typedef struct rst_bound_texture rst_bound_texture;

/// Its size and format. All zeros for NULL.
RST_API rst_texture_info rst_bound_texture_describe(const rst_bound_texture *texture);

/// `levels` holds mip levels, before the sampler's bias; NULL means 0.
RST_API void rst_sample_at(const rst_bound_texture *texture, int32_t count, const rst_lane2 *uv,
                           const rst_lane *levels, rst_lane_color *texels);
RST_API void rst_sample_at_float(const rst_bound_texture *texture, int32_t count,
                                 const rst_lane2 *uv, const rst_lane *levels, rst_lane4 *texels);

/// `ddx` and `ddy` are the changes of `uv` from one pixel to the next.
RST_API void rst_sample_gradient(const rst_bound_texture *texture, int32_t count,
                                 const rst_lane2 *uv, const rst_lane2 *ddx, const rst_lane2 *ddy,
                                 rst_lane_color *texels);
RST_API void rst_sample_gradient_float(const rst_bound_texture *texture, int32_t count,
                                       const rst_lane2 *uv, const rst_lane2 *ddx,
                                       const rst_lane2 *ddy, rst_lane4 *texels);

RST_API void rst_sample_cube(const rst_bound_texture *texture, int32_t count,
                             const rst_lane3 *directions, const rst_lane *levels,
                             rst_lane_color *texels);
RST_API void rst_sample_cube_float(const rst_bound_texture *texture, int32_t count,
                                   const rst_lane3 *directions, const rst_lane *levels,
                                   rst_lane4 *texels);

/// For a texture with layers. In a volume z runs from 0 to 1, like x and y; in an array it is the
/// layer's number, and the nearest layer is taken.
RST_API void rst_sample_layers(const rst_bound_texture *texture, int32_t count,
                               const rst_lane3 *uvw, const rst_lane *levels,
                               rst_lane_color *texels);
RST_API void rst_sample_layers_float(const rst_bound_texture *texture, int32_t count,
                                     const rst_lane3 *uvw, const rst_lane *levels,
                                     rst_lane4 *texels);

/// rst_sample_gradient for a cube map, a volume or an array.
RST_API void rst_sample_gradient3(const rst_bound_texture *texture, int32_t count,
                                  const rst_lane3 *uvw, const rst_lane3 *ddx, const rst_lane3 *ddy,
                                  rst_lane_color *texels);
RST_API void rst_sample_gradient3_float(const rst_bound_texture *texture, int32_t count,
                                        const rst_lane3 *uvw, const rst_lane3 *ddx,
                                        const rst_lane3 *ddy, rst_lane4 *texels);

/// The finest allowed level of an RST_TEXTURE_DEPTH or RST_TEXTURE_R32F texture.
RST_API void rst_sample_depth(const rst_bound_texture *texture, int32_t count, const rst_lane2 *uv,
                              rst_lane *depths);

/// Compares z with those texels at (x, y) by the sampler's `compare`, and filters the results.
RST_API void rst_sample_compare(const rst_bound_texture *texture, int32_t count,
                                const rst_lane3 *references, rst_lane *passed);

/// The same for an array, such as the cascades of a shadow.
RST_API void rst_sample_compare_layers(const rst_bound_texture *texture, int32_t count,
                                       const rst_lane3 *references, const rst_lane *layers,
                                       rst_lane *passed);

/// The same for a cube map, such as the shadow of a point light.
RST_API void rst_sample_compare_cube(const rst_bound_texture *texture, int32_t count,
                                     const rst_lane3 *directions, const rst_lane *references,
                                     rst_lane *passed);

typedef struct rst_lane_texel {
    rst_lane_int x, y;
    rst_lane_int layer; ///< Or a cube map's face.
    rst_lane_int level;
} rst_lane_texel;

/// Reads single texels of any texture, whatever the sampler says. Outside it they are zeros.
RST_API void rst_fetch(const rst_bound_texture *texture, int32_t count,
                       const rst_lane_texel *places, rst_lane4 *texels);

#endif
