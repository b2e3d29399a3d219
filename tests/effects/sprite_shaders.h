// Shaders for the sprite batch, as a user would write them.
#ifndef TESTS_EFFECTS_SPRITE_SHADERS_H
#define TESTS_EFFECTS_SPRITE_SHADERS_H

#include <rastrum/draw.h>

/// Its odd size leaves what the batch appends unaligned.
typedef struct mask_uniforms {
    uint8_t red, green, blue; ///< Added to the colour.
} mask_uniforms;

/// The sprite's colour times slot 1, plus the uniforms. Discards where slot 1 is transparent.
RST_DECLARE_SHADER(mask_shader);

/// From the row that an int32_t names on: u, v, the tint's blue and the sprite's red.
RST_DECLARE_SHADER(inputs_shader);

/// Samples the sprite's texture at an rst_vec2 from where it would.
RST_DECLARE_SHADER(shift_shader);

#endif
