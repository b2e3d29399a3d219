/// XNA's SkinnedEffect: a lit, textured mesh that follows its bones.
#ifndef RASTRUM_SKINNED_H
#define RASTRUM_SKINNED_H

#include <rastrum/effect.h>

RST_BEGIN_DECLS

enum { RST_SKINNED_MAX_BONES = 72 };

/// Needs `texture`, RST_NORMAL, RST_TEXCOORD, RST_BONE_INDICES and RST_BONE_WEIGHTS.
typedef struct rst_skinned_effect {
    rst_mat4 world, view, projection; ///< Default: identity.

    /// Affine matrices, which the draw copies. A bone index of `bone_count` or more is a bad draw.
    /// Default: NULL and 0, which stands for RST_SKINNED_MAX_BONES identities.
    const rst_mat4 *bones;
    uint32_t bone_count;
    /// 1, 2 or 4 (default); no more are read than their format holds. They are not normalised.
    uint32_t weights_per_vertex;

    rst_vec3 diffuse_color;  ///< Default: white.
    rst_vec3 emissive_color; ///< Default: black.
    rst_vec3 specular_color; ///< Default: white.
    float specular_power;    ///< Default: 16.
    float alpha;             ///< Default: 1.

    bool prefer_per_pixel_lighting;
    rst_lighting lighting;
    rst_fog fog;
    rst_texture *texture;
    rst_sampler sampler;
} rst_skinned_effect;

RST_API rst_skinned_effect rst_skinned_effect_default(void);

RST_API void rst_draw_skinned(rst_context *context, const rst_skinned_effect *effect,
                              const rst_geometry *geometry, const rst_state *state);

RST_END_DECLS

#endif
