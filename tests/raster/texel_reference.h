// Textures with a copy of their texels in doubles, and Direct3D 11.3's section 7.18 applied to it.
#ifndef TESTS_RASTER_TEXEL_REFERENCE_H
#define TESTS_RASTER_TEXEL_REFERENCE_H

#include "fixture.h"
#include "texel_shader.h"

enum { TEXTURE_FORMATS = RST_TEXTURE_R8 + 1, MOST_LEVELS = 15 };

/// As a shader sees it.
typedef struct texel {
    double channels[4];
} texel;

typedef struct known_texture {
    rst_texture *texture;
    rst_texture_info info;
    double
        range; ///< The difference between the least and the greatest value that a texel can have.
    texel *levels[MOST_LEVELS];
} known_texture;

/// Width, height, and layers or faces.
typedef struct extent {
    int32_t sizes[3];
} extent;

bool holds_bytes(rst_texture_format format);
extent extent_of(rst_texture_info info, int32_t level);
rst_texture_region region_of(rst_texture_info info, int32_t level, int32_t layer);

/// Every level and layer is random. Floats run from -2 to 6.
known_texture known_texture_create(random_state *random, rst_texture_desc desc);
/// Takes the copy from what the texture holds now.
void known_texture_read(known_texture *k);
void known_texture_destroy(const known_texture *k);

texel known_texel(const known_texture *k, int32_t level, int32_t x, int32_t y, int32_t layer);

/// What the sampler should give: at `request.at.w` as the level, or by the gradients. False if a
/// choice of texel, level or count of taps is too close to call.
bool expected_texel(const known_texture *k, rst_sampler sampler, texel_request request,
                    bool gradients, texel *result);

/// Each face's outward, rightward and downward directions, from Direct3D's table.
extern const int face_axes[6][3][3];

#endif
