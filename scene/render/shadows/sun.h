// Finds the sun in an environment.
#ifndef SCENE_SHADOWS_SUN_H
#define SCENE_SHADOWS_SUN_H

#include <rastrum/pbr.h>

typedef struct rsti_sun {
    float share;         ///< Of the light on level ground. Zero: there is no sun.
    rst_vec3 toward;     ///< Unit, in the world.
    rst_vec3 irradiance; ///< On a surface that faces it.
} rsti_sun;

/// The small part of the effect's panorama that gives most light to ground that faces `up`, if it
/// gives enough for a plain shadow.
rsti_sun rsti_find_sun(const rst_pbr_effect *effect, rst_vec3 up);

#endif
