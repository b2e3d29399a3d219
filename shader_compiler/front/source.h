// One GLSL file, as glslang compiles it.
#ifndef SHADER_COMPILER_SOURCE_H
#define SHADER_COMPILER_SOURCE_H

#include "outline.h"

typedef enum stage_kind { STAGE_VERTEX, STAGE_FRAGMENT } stage_kind;

typedef struct source {
    stage_kind stage;
    outline outline;
    const uint32_t *words; ///< SPIR-V, with lines and names, not optimised.
    size_t word_count;
} source;

/// Ends the program with glslang's errors, if there are any.
source source_compile(const char *path, stage_kind stage);

#endif
