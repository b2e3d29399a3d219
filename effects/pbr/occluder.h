// How a renderer tells the PBR shader what stands between a surface and its surroundings. It
// supplies a kernel, built for each instruction set, that the pixel stage calls once for a batch:
//
//     const rsti_occluder_code RST_VARIANT(name) = {run, false};
//     RST_VARIANT_TABLE(rsti_occluder_code, variants, name);
#ifndef EFFECTS_PBR_OCCLUDER_H
#define EFFECTS_PBR_OCCLUDER_H

#include "uniforms.h"

#include <rastrum/shader.h>

/// A vector of points to be lit, in eye space. Directions are unit.
typedef struct rsti_spot {
    rst_lane4 color; ///< The base colour: linear and straight.
    rst_lane3 position, to_eye;
    rst_lane3 smooth_normal; ///< Of the side that is seen, before any normal map.
    rst_lane side;           ///< -1 where that is the back, otherwise 1.
    rst_lane3 normal;
    rst_lane3 mirror; ///< The middle of the directions that it reflects.
    rst_lane facing;  ///< The cosine between `normal` and `to_eye`, above zero.
    rst_lane alpha;   ///< The roughness squared: about half the reflection's width, in radians.
    rst_lane metallic;
} rsti_spot;

/// The light that arrives is that of the surroundings times `open`, plus `bounced`.
typedef struct rsti_occlusion {
    rst_lane3 open;
    rst_lane3 bounced; ///< Before exposure, as the radiance of even light that would do as much.
} rsti_occlusion;

typedef struct rsti_occluder_batch {
    rst_pixel_batch *pixels; ///< For the count of vectors, and rst_pixel_position.
    const rsti_pbr_shared *shared;
    const rsti_spot *spots;
    rsti_occlusion diffuse[RST_BATCH_VECTORS];  ///< The result around `normal`, by the cosine.
    rsti_occlusion specular[RST_BATCH_VECTORS]; ///< The result around `mirror`.
    /// Set it, and fill `key`, to say how much of a first light without a shadow map arrives.
    bool dims_key;
    rst_lane key[RST_BATCH_VECTORS];
} rsti_occluder_batch;

struct rsti_occluder_code {
    void (*run)(const void *data, rsti_occluder_batch *batch);
    /// It sees all that a material's occlusion map would. Otherwise the darker of the two counts.
    bool replaces_maps;
};

#endif
