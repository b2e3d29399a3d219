/// XNA's DualTextureEffect: twice the product of two textures, for light maps and detail.
#ifndef RASTRUM_DUAL_TEXTURE_H
#define RASTRUM_DUAL_TEXTURE_H

#include <rastrum/effect.h>

RST_BEGIN_DECLS

typedef struct rst_dual_texture_effect {
    rst_mat4 world, view, projection; ///< Default: identity.

    rst_vec3 diffuse_color; ///< Default: white.
    float alpha;            ///< Default: 1.

    bool vertex_color_enabled; ///< Needs RST_COLOR, per vertex or per instance.
    rst_fog fog;
    rst_texture *texture; ///< Required; read at RST_TEXCOORD.
    rst_sampler sampler;
    rst_texture *texture2; ///< Required; read at RST_TEXCOORD1. Mid-grey changes nothing.
    rst_sampler sampler2;
} rst_dual_texture_effect;

RST_API rst_dual_texture_effect rst_dual_texture_effect_default(void);

RST_API void rst_draw_dual_texture(rst_context *context, const rst_dual_texture_effect *effect,
                                   const rst_geometry *geometry, const rst_state *state);

RST_END_DECLS

#endif
