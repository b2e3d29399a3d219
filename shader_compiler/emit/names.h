// Names that are safe in any C or C++ program.
#ifndef SHADER_COMPILER_NAMES_H
#define SHADER_COMPILER_NAMES_H

#include <stdbool.h>

/// Whether it is a keyword, or a macro or a type of the usual headers.
bool is_reserved(const char *name);

/// Whether a header of this name, on the include path, would keep any shader from compiling.
bool hides_needed_header(const char *file_name);

/// What a shader in a file of this name is called in C.
const char *shader_identifier(const char *file_name);

#endif
