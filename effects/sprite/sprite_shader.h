// A sprite is one instance of a unit square. It is recorded as it was given, and the vertex stage
// does all of the arithmetic, on the context's threads.
#ifndef EFFECTS_SPRITE_SHADER_H
#define EFFECTS_SPRITE_SHADER_H

#include <rastrum/draw.h>

typedef struct rsti_sprite_instance {
    rst_vec2 position, origin;               // RST_CUSTOM0
    rst_vec2 size, scale;                    // RST_CUSTOM1
    rst_rect source;                         // RST_CUSTOM2
    float rotation, layer_depth;             // RST_CUSTOM3
    uint8_t flip_x, flip_y, stretched, slot; // RST_CUSTOM4
    rst_color tint;                          // RST_COLOR
} rsti_sprite_instance;

typedef struct rsti_sprite_uniforms {
    rst_mat4 transform;
    int32_t viewport_width, viewport_height;
    bool reverse_z;
    int32_t slot_count;
    rst_vec4 texture_sizes[RST_MAX_TEXTURES]; // In x and y.
} rsti_sprite_uniforms;

RST_DECLARE_SHADER(rsti_sprite_shader);
// For sprites that take turns among several slots, and would otherwise need a draw each.
RST_DECLARE_SHADER(rsti_mixed_sprite_shader);

#endif
