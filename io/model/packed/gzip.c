#include "gzip.h"
#include "io/image/deflate/deflate.h"

#include <inttypes.h>
#include <string.h>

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

// Inflating needs room for a whole member. The size at the file's end is only a hint: it is that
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

// Where the packed data starts, which may be past the end.
static size_t header_size(const uint8_t *bytes, size_t size)
{
    enum {
        FIXED_SIZE = 10,
        HAS_SUM = 2,
        HAS_EXTRA = 4,
        HAS_NAME = 8,
        HAS_COMMENT = 16,
        RESERVED = 32
    };
    const uint8_t flags = bytes[3];
    if (size < FIXED_SIZE + 2 || flags >= RESERVED) return SIZE_MAX;
    size_t at = FIXED_SIZE;
    if (flags & HAS_EXTRA) at += 2 + (bytes[at] | (size_t)bytes[at + 1] << 8);
    for (int text = HAS_NAME; text <= HAS_COMMENT; text *= 2)
        while (flags & text && at < size && bytes[at++])
            continue;
    return at + (flags & HAS_SUM ? 2 : 0);
}

static rsti_inflation inflate_member(const uint8_t *bytes, size_t size, void *output, size_t room)
{
    enum { TRAILER_SIZE = 8 };
    const size_t start = header_size(bytes, size);
    if (start > size || size - start < TRAILER_SIZE) return (rsti_inflation){RSTI_INFLATE_DAMAGED};
    rsti_inflation done =
        rsti_inflate((rst_bytes){bytes + start, size - start - TRAILER_SIZE}, output, room);
    if (done.status != RSTI_INFLATED) return done;
    const uint8_t *trailer = bytes + start + done.taken;
    if (rsti_load32(trailer) != rsti_crc32(output, done.made) ||
        rsti_load32(trailer + 4) != (uint32_t)done.made)
        done.status = RSTI_INFLATE_DAMAGED;
    done.taken += start + TRAILER_SIZE;
    return done;
}

// Parallel compressors write many members. What follows the last is ignored, as gzip does.
bool rsti_gzip_extract(rsti_loader *loader, rsti_source *source, rsti_source *contents)
{
    *contents = rsti_source_in_memory((rst_bytes){0});
    size_t capacity = 0;
    if (!rsti_source_load(loader, source) || !grow(loader, source, contents, &capacity))
        return false;
    bool ok = true;
    for (size_t at = 0; ok && rsti_is_gzip((rst_bytes){source->bytes + at, source->size - at});) {
        const rsti_inflation done =
            inflate_member(source->bytes + at, source->size - at,
                           (uint8_t *)contents->loaded + contents->size, capacity - contents->size);
        if (done.status == RSTI_INFLATED) {
            at += done.taken;
            contents->size += done.made;
        } else if (done.status == RSTI_INFLATE_NEEDS_ROOM) {
            ok = grow(loader, source, contents, &capacity);
        } else {
            ok = done.status == RSTI_INFLATE_NO_MEMORY
                     ? rst_fail(loader->error, RST_ERROR_MEMORY, "out of memory")
                     : rsti_refuse(loader->error, "the gzip file is truncated or damaged");
        }
        ok = ok && rst_report_progress(loader->options.context, "unpacking",
                                       (float)at / (float)source->size, loader->error);
    }
    return ok;
}
