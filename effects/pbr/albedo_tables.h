// The share of even light that a lobe reflects toward the eye, in units of 1 / 65535.
#ifndef EFFECTS_PBR_ALBEDO_TABLES_H
#define EFFECTS_PBR_ALBEDO_TABLES_H

#include <stdint.h>

/// Rows step evenly in roughness, and columns in the root of the cosine to the eye, from 0 to 1.
enum { RSTI_ALBEDO_ROWS = 12, RSTI_ALBEDO_COLUMNS = 24 };

/// GGX with height-correlated masking and Schlick's Fresnel factor, after one bounce: the low half
/// times the reflectance head-on, plus the high half times that at grazing angles.
extern const uint32_t rsti_ggx_albedo[RSTI_ALBEDO_ROWS * RSTI_ALBEDO_COLUMNS];

/// White sheen, in the low half.
extern const uint32_t rsti_sheen_albedo[RSTI_ALBEDO_ROWS * RSTI_ALBEDO_COLUMNS];

#define RSTI_SMOOTHEST_SHEEN 0.07f

/// The five numbers of Estevez and Kulla's fit of sheen's shadowing, at alpha = 1 and 0.
#define RSTI_SHEEN_FIT                                                                            \
    {                                                                                             \
        {21.5473f, 25.3245f}, {3.82987f, 3.32435f}, {0.19823f, 0.16801f}, {-1.97760f, -1.27393f}, \
        {                                                                                         \
            -4.32054f, -4.85967f                                                                  \
        }                                                                                         \
    }

#endif
