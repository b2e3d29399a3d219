/// XNA's EnvironmentMapEffect: a texture, lit per vertex, that reflects a cube map.
#ifndef RASTRUM_ENVIRONMENT_MAP_H
#define RASTRUM_ENVIRONMENT_MAP_H

#include <rastrum/effect.h>

RST_BEGIN_DECLS

/// Needs both textures, RST_NORMAL and RST_TEXCOORD.
typedef struct rst_environment_map_effect {
    rst_mat4 world, view, projection; ///< Default: identity.

    rst_vec3 diffuse_color;  ///< Default: white.
    rst_vec3 emissive_color; ///< Default: black.
    float alpha;             ///< Default: 1.

    float environment_map_amount; ///< How far the reflection replaces the surface. Default: 1.
    /// Larger values keep the reflection nearer to the silhouette; 0 spreads it evenly. Default: 1.
    float fresnel_factor;
    rst_vec3 environment_map_specular; ///< Added, times the cube map's alpha. Default: black.

    rst_lighting lighting; ///< The lights' specular colours are not used.
    rst_fog fog;
    rst_texture *texture;
    rst_sampler sampler;
    rst_texture *environment_map; ///< A cube map.
    rst_sampler environment_sampler;
} rst_environment_map_effect;

RST_API rst_environment_map_effect rst_environment_map_effect_default(void);

RST_API void rst_draw_environment_map(rst_context *context,
                                      const rst_environment_map_effect *effect,
                                      const rst_geometry *geometry, const rst_state *state);

RST_END_DECLS

#endif
