// Comes before a translated shader, so that it can be built for one instruction set alone.
#include "runner.h"

#include <rastrum/glsl.h>

#undef RST_SHADER_TABLE
#define RST_SHADER_TABLE(shader, uniforms, ...)                                     \
    const rst_shader shader = {                                                     \
        .name = #shader,                                                            \
        .code = {&RST_VARIANT(shader), &RST_VARIANT(shader), &RST_VARIANT(shader)}, \
        .uniform_size = sizeof(uniforms),                                           \
        __VA_ARGS__}

// OpenGL leaves out the end of an array that is not read.
#define SET_UNIFORM(field, type, ...)                                           \
    do {                                                                        \
        static const type values[] = {__VA_ARGS__};                             \
        _Static_assert(sizeof values <= sizeof(field), #field " is too small"); \
        memcpy(&(field), values, sizeof values);                                \
    } while (0)
