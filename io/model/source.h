// A file's bytes, on disk or in memory.
#ifndef MODEL_SOURCE_H
#define MODEL_SOURCE_H

#include "loader.h"

/// Files are read rather than mapped: a mapped file that shrinks kills the process.
typedef struct rsti_source {
    size_t size;
    const uint8_t *bytes; ///< NULL while they are only on disk.
    int descriptor;       ///< Or -1.
    void *loaded;         ///< From the loader's allocator.
} rsti_source;

static inline rsti_source rsti_source_in_memory(rst_bytes file)
{
    return (rsti_source){.size = file.size, .bytes = file.data, .descriptor = -1};
}

/// Opens a regular file. The message is the bare cause. A failure needs no closing.
bool rsti_source_open(rsti_source *source, const char *path, rst_error *error);

/// The same, but it also reads a pipe or a device, with the options' allocator and context.
bool rsti_source_open_model(rsti_source *source, const char *path, const rst_model_options *options,
                            rst_error *error);

/// Copies a range, which must lie inside. Jobs may call it.
bool rsti_source_read(const rsti_source *source, size_t offset, size_t size, void *destination,
                      rst_error *error);

/// Sets `bytes`, reading on all threads.
bool rsti_source_load(rsti_loader *loader, rsti_source *source);

/// Frees the bytes, as soon as a reader is done with them. It may be called again.
void rsti_source_close(const rst_allocator *allocator, rsti_source *source);

/// Refuses what stands in for a file that never arrived, given the start of it.
bool rsti_check_not_placeholder(rst_bytes start, rst_error *error);

#endif
