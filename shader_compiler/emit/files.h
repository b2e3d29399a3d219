// The two files that a translation gives.
#ifndef SHADER_COMPILER_FILES_H
#define SHADER_COMPILER_FILES_H

#include "lower/program.h"

#define GENERATED_NOTICE "// Made by rastrum-shader. Edit the GLSL, not this file."

/// `name` is the shader's identifier in C.
const char *header_text(const program *p, const char *name);
const char *source_text(const program *p, const char *name, const char *header_file);

#endif
