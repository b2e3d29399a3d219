// A sprite is one instance of a unit square. It is recorded as it was given, and the vertex stage
// does all of the arithmetic, on the context's threads.
#ifndef EFFECTS_SPRITE_INSTANCE_H
#define EFFECTS_SPRITE_INSTANCE_H

#include <rastrum/sprite.h>

// An rst_sprite from its source on, with the slot in its padding.
typedef struct rsti_sprite_instance {
    rst_rect source;                         // RST_CUSTOM2
    rst_vec2 position, origin;               // RST_CUSTOM0
    rst_vec2 size, scale;                    // RST_CUSTOM1
    float rotation, layer_depth;             // RST_CUSTOM3
    rst_color tint;                          // RST_COLOR
    uint8_t stretched, flip_x, flip_y, slot; // RST_CUSTOM4
} rsti_sprite_instance;

_Static_assert(offsetof(rst_sprite, source) + offsetof(rsti_sprite_instance, flip_y) ==
                       offsetof(rst_sprite, flip_vertically) &&
                   offsetof(rst_sprite, source) + sizeof(rsti_sprite_instance) <=
                       sizeof(rst_sprite),
               "a sprite is recorded by copying its bytes");

// The most textures among which the sprites of one draw take turns.
enum { RSTI_MIXED_SLOTS = 8 };

typedef struct rsti_sprite_uniforms {
    rst_mat4 transform;
    int32_t viewport_width, viewport_height;
    int32_t reverse_z;
    int32_t slot_count;
    rst_vec4 texture_sizes[RSTI_MIXED_SLOTS]; // In x and y.
} rsti_sprite_uniforms;

_Static_assert(offsetof(rsti_sprite_uniforms, texture_sizes[1]) == RST_SPRITE_PLACEMENT_SIZE,
               "a user's shader gets the uniforms of one slot, as its shared ones");

RST_DECLARE_SHADER(rsti_sprite_shader);
// For sprites that take turns among several slots, and would otherwise need a draw each.
RST_DECLARE_SHADER(rsti_mixed_sprite_shader);

#endif
