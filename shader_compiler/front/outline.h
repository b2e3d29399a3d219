// What SPIR-V does not keep of a file: where names are declared, and the pragmas.
#ifndef SHADER_COMPILER_OUTLINE_H
#define SHADER_COMPILER_OUTLINE_H

#include "base/failure.h"
#include "base/memory.h"

#include <stdbool.h>

/// Departures from OpenGL's conventions, each set by `#pragma rastrum(NAME)`.
typedef struct conventions {
    bool upside_down, depth_zero_to_one, front_clockwise;
} conventions;

typedef struct mention {
    const char *name;
    place place;
    size_t order;
    bool global;      ///< Outside all brackets.
    bool has_binding; ///< Its declaration says `binding`.
} mention;

typedef struct outline {
    const char *path;
    LIST(mention) mentions;
    conventions conventions;
} outline;

/// Ends the program at an unknown pragma, or a character that is not GLSL's.
outline outline_read(const char *path, const char *preprocessed);

/// The first global mention of a name, or else the first of any kind, or else the file's start.
mention outline_find(const outline *from, const char *name);

#endif
