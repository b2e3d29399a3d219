// The surroundings as a few directional lights, for casting their shadows.
#ifndef EFFECTS_PBR_ENVIRONMENT_SPLIT_H
#define EFFECTS_PBR_ENVIRONMENT_SPLIT_H

#include <rastrum/pbr.h>

enum { RSTI_MAX_DISTANT_LIGHTS = 256 };

typedef struct rsti_distant_light {
    rst_vec3 toward;     ///< Unit, in the world: to the centre of the region's light.
    rst_vec3 irradiance; ///< On a surface that faces it.
    float radius;        ///< Radians: that of an even disc whose light spreads as widely.
    float solid_angle;   ///< Of the region.
} rsti_distant_light;

/// Of the effect it reads the surroundings, `ambient` included, and the view, which the studio
/// follows. It cuts the sphere into `count` regions, from 1 to RSTI_MAX_DISTANT_LIGHTS, which are
/// smaller where it is brighter. Returns how many lights it wrote: fewer if there is little to tell
/// apart.
int32_t rsti_surroundings_split(const rst_pbr_effect *effect, int32_t count,
                                rsti_distant_light *lights);

#endif
