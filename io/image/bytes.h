// Fields of binary files. The caller checks that they lie inside, except for rsti_holds.
#ifndef RASTRUM_IMAGE_BYTES_H
#define RASTRUM_IMAGE_BYTES_H

#include <rastrum/memory.h>
#include <string.h>

static inline bool rsti_holds(rst_bytes file, size_t offset, const char *text)
{
    const size_t length = strlen(text);
    return file.size >= offset + length && !memcmp((const char *)file.data + offset, text, length);
}

static inline uint32_t rsti_little16(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

static inline uint32_t rsti_little32(const uint8_t *bytes)
{
    return rsti_little16(bytes) | rsti_little16(bytes + 2) << 16;
}

static inline uint64_t rsti_little64(const uint8_t *bytes)
{
    return rsti_little32(bytes) | (uint64_t)rsti_little32(bytes + 4) << 32;
}

static inline uint32_t rsti_big32(const uint8_t *bytes)
{
    return __builtin_bswap32(rsti_little32(bytes));
}

#endif
