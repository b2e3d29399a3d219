/// XNA's BasicEffect: vertex colours, a texture, three lights and fog, each optional.
#ifndef RASTRUM_BASIC_H
#define RASTRUM_BASIC_H

#include <rastrum/effect.h>

RST_BEGIN_DECLS

typedef struct rst_basic_effect {
    rst_mat4 world, view, projection; ///< Default: identity.

    rst_vec3 diffuse_color;  ///< Default: white.
    rst_vec3 emissive_color; ///< Default: black.
    rst_vec3 specular_color; ///< Default: white.
    float specular_power;    ///< Default: 16.
    float alpha;             ///< Default: 1.

    bool vertex_color_enabled; ///< Needs RST_COLOR, per vertex or per instance.
    bool texture_enabled;      ///< Needs `texture` and RST_TEXCOORD.
    bool lighting_enabled;     ///< Needs RST_NORMAL.
    bool prefer_per_pixel_lighting;

    rst_lighting lighting;
    rst_fog fog;
    rst_texture *texture;
    rst_sampler sampler;
} rst_basic_effect;

/// Plain white, with every switch off.
RST_API rst_basic_effect rst_basic_effect_default(void);

/// Turns lighting on, with rst_lighting_three_point().
RST_API void rst_basic_effect_enable_default_lighting(rst_basic_effect *effect);

RST_API void rst_draw_basic(rst_context *context, const rst_basic_effect *effect,
                            const rst_geometry *geometry, const rst_state *state);

RST_END_DECLS

#endif
