#include "source.h"
#include "io/file/file_system.h"
#include "text.h"

enum { READ_SIZE = 4 << 20 };

bool rsti_source_open(rsti_source *source, const char *path, rst_error *error)
{
    *source = (rsti_source){0};
    source->descriptor = rsti_file_open(path, &source->size, error);
    return source->descriptor >= 0;
}

bool rsti_source_open_model(rsti_source *source, const char *path, const rst_model_options *options,
                            rst_error *error)
{
    const rsti_file_kind kind = rsti_file_kind_of(path);
    if (kind != RSTI_FILE_PIPE && kind != RSTI_FILE_DEVICE)
        return rsti_source_open(source, path, error);
    *source = rsti_source_in_memory(
        rsti_file_read_stream(path, &options->allocator, options->context, error));
    source->loaded = (void *)source->bytes;
    return source->bytes != NULL;
}

bool rsti_source_read(const rsti_source *source, size_t offset, size_t size, void *destination,
                      rst_error *error)
{
    if (!source->bytes)
        return rsti_file_read_at(source->descriptor, offset, size, destination, error);
    memcpy(destination, source->bytes + offset, size);
    return true;
}

static bool load_piece(void *data, size_t index, rst_error *error)
{
    const rsti_source *source = data;
    const size_t offset = index * READ_SIZE;
    return rsti_source_read(source, offset, rsti_min(source->size - offset, READ_SIZE),
                            (uint8_t *)source->loaded + offset, error);
}

bool rsti_source_load(rsti_loader *loader, rsti_source *source)
{
    if (source->bytes) return true;
    source->loaded = rst_allocate(loader->allocator, source->size, 1, loader->error);
    if (!source->loaded ||
        !rsti_run_jobs(loader, (source->size + READ_SIZE - 1) / READ_SIZE, load_piece, source))
        return false;
    source->bytes = source->loaded;
    rsti_file_close(source->descriptor);
    source->descriptor = -1;
    return true;
}

void rsti_source_close(const rst_allocator *allocator, rsti_source *source)
{
    rsti_file_close(source->descriptor);
    rst_free(allocator, source->loaded);
    *source = (rsti_source){.descriptor = -1};
}

bool rsti_check_not_placeholder(rst_bytes start, rst_error *error)
{
    rsti_text text = rsti_text_of(start);
    rsti_skip_blanks(&text);
    if (rsti_starts_with(text, "version https://git-lfs"))
        return rsti_refuse(error, "a Git LFS pointer stands in for the file; run \"git lfs pull\"");
    if (rsti_starts_with(text, "<!doctype html") || rsti_starts_with(text, "<html"))
        return rsti_refuse(error, "an HTML page stands in for the file; download the raw file");
    return true;
}
