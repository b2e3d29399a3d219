#include "gzip.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <string.h>

struct libdeflate_decompressor *rsti_create_inflater(rst_error *error)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater) rst_fail(error, RST_ERROR_MEMORY, "out of memory");
    return inflater;
}

bool rsti_refuse_unpacked_size(const rsti_loader *loader)
{
    return rst_fail(loader->error, RST_ERROR_LIMIT,
                    "too large: it unpacks to more than the limit of %" PRIu64 " bytes",
                    loader->options.limits.unpacked_bytes);
}

bool rsti_is_gzip(rst_bytes start)
{
    return start.size >= 4 && memcmp(start.data, "\x1F\x8B\x08", 3) == 0;
}

// libdeflate needs room for a whole member. The size at the file's end is only a hint: it is that
// of the last member, wraps at 4 GiB, and is noise in a truncated file. So it is approached in
// steps, of which an ordinary file needs one.
static uint64_t next_capacity(const rsti_source *source, uint64_t capacity)
{
    const uint64_t stated = rsti_load32(source->bytes + source->size - 4);
    const uint64_t step = capacity ? 4 * capacity : 32 * (uint64_t)source->size;
    return stated > capacity && stated < step ? stated : step;
}

static bool grow(rsti_loader *loader, const rsti_source *source, rsti_source *contents,
                 size_t *capacity)
{
    const uint64_t limit = loader->options.limits.unpacked_bytes;
    if (*capacity == limit) return rsti_refuse_unpacked_size(loader);
    const uint64_t wanted = next_capacity(source, *capacity);
    *capacity = (size_t)(wanted < limit ? wanted : limit);
    void *bytes = rst_allocate(loader->allocator, *capacity, 1, loader->error);
    if (!bytes) return false;
    if (contents->size) memcpy(bytes, contents->loaded, contents->size);
    rst_free(loader->allocator, contents->loaded);
    contents->bytes = contents->loaded = bytes;
    return true;
}

// Parallel compressors write many members. What follows the last is ignored, as gzip does.
bool rsti_gzip_extract(rsti_loader *loader, rsti_source *source, rsti_source *contents)
{
    *contents = rsti_source_in_memory((rst_bytes){0});
    size_t capacity = 0;
    if (!rsti_source_load(loader, source) || !grow(loader, source, contents, &capacity))
        return false;
    struct libdeflate_decompressor *inflater = rsti_create_inflater(loader->error);
    bool ok = inflater != NULL;
    for (size_t at = 0; ok && rsti_is_gzip((rst_bytes){source->bytes + at, source->size - at});) {
        size_t taken, made;
        const enum libdeflate_result result = libdeflate_gzip_decompress_ex(
            inflater, source->bytes + at, source->size - at,
            (uint8_t *)contents->loaded + contents->size, capacity - contents->size, &taken, &made);
        if (result == LIBDEFLATE_SUCCESS) {
            at += taken;
            contents->size += made;
        } else {
            ok = result == LIBDEFLATE_INSUFFICIENT_SPACE
                     ? grow(loader, source, contents, &capacity)
                     : rsti_refuse(loader->error, "the gzip file is truncated or damaged");
        }
        ok = ok && rst_report_progress(loader->options.context, "unpacking",
                                       (float)at / (float)source->size, loader->error);
    }
    libdeflate_free_decompressor(inflater);
    return ok;
}
