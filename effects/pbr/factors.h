// A material's numbers, as the shader takes them.
#ifndef EFFECTS_PBR_FACTORS_H
#define EFFECTS_PBR_FACTORS_H

#include "uniforms.h"

/// Fills `factors` but for those of layers, which become zero.
void rsti_fold_base(rsti_pbr_factors *factors, const rst_material *material);

/// Adds the layers that are present, and returns their bits. `unit` is that of eye space.
uint32_t rsti_fold_layers(rsti_pbr_factors *factors, const rst_material *material, double unit);

#endif
