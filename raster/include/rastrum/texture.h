/// Textures and samplers. Any thread or context may draw with a texture, but an update must not
/// race with another call that names it. Recorded draws keep the texels that they saw.
#ifndef RASTRUM_TEXTURE_H
#define RASTRUM_TEXTURE_H

#include <rastrum/image.h>

RST_BEGIN_DECLS

typedef struct rst_texture rst_texture;

typedef enum rst_texture_format {
    RST_TEXTURE_RGBA8,
    RST_TEXTURE_SRGB8, ///< Red, green and blue are decoded to linear light before filtering.
    RST_TEXTURE_DEPTH, ///< One float, from RST_FLOAT32 images; sampled as (d, d, d, 1).
    RST_TEXTURE_RGBA16F,
    RST_TEXTURE_RGBA32F,
    RST_TEXTURE_R32F, ///< Sampled as (r, 0, 0, 1).
    RST_TEXTURE_R8,   ///< Likewise.
} rst_texture_format;

typedef enum rst_cube_face {
    RST_FACE_POSITIVE_X,
    RST_FACE_NEGATIVE_X,
    RST_FACE_POSITIVE_Y,
    RST_FACE_NEGATIVE_Y,
    RST_FACE_POSITIVE_Z,
    RST_FACE_NEGATIVE_Z,
} rst_cube_face;

enum { RST_MAX_CUBE_SIZE = 4096, RST_MAX_LAYERS = 2048 };

/// Zero fields select the defaults.
typedef struct rst_texture_desc {
    /// Level 0, of any size; it is copied, and converted as by rst_image_copy. With NULL pixels
    /// only the size counts, and the texels start as zeros. Every face or layer starts as this
    /// image.
    rst_image image;
    rst_texture_format format;
    bool mipmaps; ///< Keep the chain of halved levels, down to 1x1.
    bool cube;    ///< Six square faces.
    /// Store straight images (RST_RGBA8_STRAIGHT, DXT) as they are. By default they are
    /// premultiplied.
    bool keep_straight;
    rst_allocator allocator;
    int32_t layers; ///< From 1 to RST_MAX_LAYERS makes an array, sampled with three coordinates.
    bool volume; ///< Makes it a 3D texture instead: its layers are filtered, and halved by levels.
    /// With `mipmaps`: up to this many of the finest levels are not kept, which saves their memory
    /// and time. At most five are left out, while both sides halve evenly, and none of a volume.
    /// The texture keeps its size, and draws as the whole one would with that `finest_level`.
    int32_t first_level;
} rst_texture_desc;

typedef struct rst_texture_info {
    int32_t width, height, levels;
    rst_texture_format format;
    bool cube;
    int32_t layers; ///< Of level 0. Zero unless an array or a volume.
    bool volume;
    int32_t first_level; ///< The finest that is kept.
} rst_texture_info;

/// A place in a texture. All zeros is the top left corner of level 0.
typedef struct rst_texture_region {
    int32_t x, y;
    int32_t level;
    rst_cube_face face;
    int32_t layer;
} rst_texture_region;

RST_API rst_texture *rst_texture_create(const rst_texture_desc *desc, rst_error *error);

/// Textures are counted: creation gives one reference, and the last release frees. NULL is fine.
RST_API rst_texture *rst_texture_retain(rst_texture *texture);
RST_API void rst_texture_release(rst_texture *texture);

RST_API rst_texture_info rst_texture_describe(const rst_texture *texture);

/// Copies `image` to `region` (may be NULL), and remakes what the smaller levels show of it.
/// To supply a chain of your own, update its levels from the largest to the smallest.
RST_API bool rst_texture_update(rst_texture *texture, const rst_texture_region *region,
                                rst_image image, rst_error *error);

/// Fills `image` with the texels at `region` (may be NULL).
RST_API bool rst_texture_read(const rst_texture *texture, const rst_texture_region *region,
                              rst_image image, rst_error *error);

typedef enum rst_filter {
    RST_FILTER_LINEAR,
    RST_FILTER_POINT,
} rst_filter;

typedef enum rst_mip_filter {
    RST_MIP_LINEAR,
    RST_MIP_POINT,
    RST_MIP_NONE, ///< Always the finest level allowed.
} rst_mip_filter;

typedef enum rst_address {
    RST_ADDRESS_WRAP,
    RST_ADDRESS_CLAMP,
    RST_ADDRESS_MIRROR,
    RST_ADDRESS_BORDER, ///< Every texel outside is the sampler's `border_color`.
} rst_address;

/// A test of an incoming value against a stored one.
typedef enum rst_compare {
    RST_COMPARE_DEFAULT, ///< Each field of this type says what its default is.
    RST_COMPARE_ALWAYS,
    RST_COMPARE_NEVER,
    RST_COMPARE_LESS,
    RST_COMPARE_LESS_EQUAL,
    RST_COMPARE_EQUAL,
    RST_COMPARE_GREATER_EQUAL,
    RST_COMPARE_GREATER,
    RST_COMPARE_NOT_EQUAL,
} rst_compare;

enum { RST_MAX_ANISOTROPY = 16 };

/// All zeros is trilinear and wrapping.
typedef struct rst_sampler {
    rst_filter min_filter, mag_filter;
    rst_mip_filter mip_filter;
    rst_address address_u, address_v; ///< Cube maps ignore these and filter across their edges.
    int32_t anisotropy;               ///< The most taps along a slanted footprint. Default: 1.
    int32_t finest_level;             ///< XNA's MaxMipLevel.
    float level_bias;
    rst_compare compare;   ///< For depth textures read with a reference. Default: less or equal.
    rst_address address_w; ///< Through the layers of a volume.
    /// As a texel would be sampled: premultiplied and linear. It is clamped for an 8-bit texture,
    /// and one with a single channel takes only x.
    rst_vec4 border_color;
} rst_sampler;

#define RST_SAMPLER_PRESET(filter, mip, address, anisotropy)                          \
    RST_LITERAL(rst_sampler, filter, filter, mip, address, address, anisotropy, 0, 0, \
                RST_COMPARE_DEFAULT, address, {0, 0, 0, 0})
#define RST_LINEAR_WRAP RST_SAMPLER_PRESET(RST_FILTER_LINEAR, RST_MIP_LINEAR, RST_ADDRESS_WRAP, 1)
#define RST_LINEAR_CLAMP RST_SAMPLER_PRESET(RST_FILTER_LINEAR, RST_MIP_LINEAR, RST_ADDRESS_CLAMP, 1)
#define RST_POINT_WRAP RST_SAMPLER_PRESET(RST_FILTER_POINT, RST_MIP_POINT, RST_ADDRESS_WRAP, 1)
#define RST_POINT_CLAMP RST_SAMPLER_PRESET(RST_FILTER_POINT, RST_MIP_POINT, RST_ADDRESS_CLAMP, 1)
#define RST_ANISOTROPIC_WRAP \
    RST_SAMPLER_PRESET(RST_FILTER_LINEAR, RST_MIP_LINEAR, RST_ADDRESS_WRAP, 4)
#define RST_ANISOTROPIC_CLAMP \
    RST_SAMPLER_PRESET(RST_FILTER_LINEAR, RST_MIP_LINEAR, RST_ADDRESS_CLAMP, 4)

RST_END_DECLS

#endif
