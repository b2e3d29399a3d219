// What a shader's shared object gives the runner, as `const subject subject_to_draw`.
#ifndef TESTS_LLVMPIPE_RUNNER_H
#define TESTS_LLVMPIPE_RUNNER_H

#include <rastrum/draw.h>

enum { PICTURE_COUNT = 4, PICTURE_SIZE = 512 };

// Layers and faces take the pictures in turn. Depths are the red channel.
typedef enum texture_kind { AS_FLAT, AS_CUBE, AS_ARRAY, AS_VOLUME, AS_DEPTHS } texture_kind;

typedef rst_texture_slot texture_maker(texture_kind kind, int32_t first_picture, bool is_surface);

typedef struct subject {
    const rst_shader *shader;
    bool is_surface; // A mesh in depth with mipmapped textures, and not a square on the screen.
    int32_t moment_count;
    void (*set_uniforms)(int32_t moment, void *uniforms);
    void (*set_textures)(rst_texture_slot *slots, texture_maker *make);
} subject;

#endif
