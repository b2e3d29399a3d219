// Names that are safe in any C or C++ program.
#ifndef SHADER_COMPILER_NAMES_H
#define SHADER_COMPILER_NAMES_H

#include <stdbool.h>

/// Whether it is a keyword, or a macro or a type of the usual headers.
bool is_reserved(const char *name);

/// What a shader in a file of this name is called in C.
const char *shader_identifier(const char *file_name);

#endif
