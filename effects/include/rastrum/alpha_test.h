/// XNA's AlphaTestEffect: an unlit texture with holes, for foliage and fences.
#ifndef RASTRUM_ALPHA_TEST_H
#define RASTRUM_ALPHA_TEST_H

#include <rastrum/effect.h>

RST_BEGIN_DECLS

/// Needs `texture` and RST_TEXCOORD.
typedef struct rst_alpha_test_effect {
    rst_mat4 world, view, projection; ///< Default: identity.

    rst_vec3 diffuse_color; ///< Default: white.
    float alpha;            ///< Default: 1.

    /// A pixel is kept if its alpha, rounded to a byte, compares so with `reference_alpha`.
    /// Others write no colour, depth or stencil. Default: greater than 0.
    rst_compare alpha_function;
    int32_t reference_alpha;

    bool vertex_color_enabled; ///< Needs RST_COLOR, per vertex or per instance.
    rst_fog fog;
    rst_texture *texture;
    rst_sampler sampler;
} rst_alpha_test_effect;

RST_API rst_alpha_test_effect rst_alpha_test_effect_default(void);

RST_API void rst_draw_alpha_test(rst_context *context, const rst_alpha_test_effect *effect,
                                 const rst_geometry *geometry, const rst_state *state);

RST_END_DECLS

#endif
