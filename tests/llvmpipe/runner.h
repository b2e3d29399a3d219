// What a shader's shared object gives the runner, as `const subject subject_to_draw`.
#ifndef TESTS_LLVMPIPE_RUNNER_H
#define TESTS_LLVMPIPE_RUNNER_H

#include <rastrum/draw.h>

enum { PICTURE_COUNT = 4, PICTURE_SIZE = 512 };

typedef struct subject {
    const rst_shader *shader;
    bool is_surface; // A mesh in depth with mipmapped textures, and not a square on the screen.
    int32_t moment_count;
    // Sets the uniforms of one moment, and puts one of `pictures` in each slot.
    void (*fill)(int32_t moment, void *uniforms, rst_texture_slot *slots,
                 const rst_texture_slot *pictures);
} subject;

#endif
