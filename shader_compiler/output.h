// Writing the results.
#ifndef SHADER_COMPILER_OUTPUT_H
#define SHADER_COMPILER_OUTPUT_H

#include <stddef.h>

typedef struct output_file {
    const char *name, *contents;
} output_file;

/// Creates the folder, and writes each file whole. It will not replace one that it did not make.
void write_files(const char *folder, const output_file *files, size_t count);

#endif
