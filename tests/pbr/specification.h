// The materials of glTF 2.0 and its extensions, written out as their specifications give them.
#ifndef TESTS_PBR_SPECIFICATION_H
#define TESTS_PBR_SPECIFICATION_H

#include "triple.h"

#include <rastrum/pbr.h>

/// Unit directions. The tangent is at right angles to the normal.
typedef struct directions {
    triple normal, tangent, to_eye, to_light;
} directions;

/// The BSDF of a material without maps, times the cosine of incidence. A volume is as thick as its
/// `thickness`.
triple specified_response(const rst_material *material, directions d);

/// The share of a light from below that the clear coat lets out.
double specified_coat_transmittance(const rst_material *material, directions d);

#endif
