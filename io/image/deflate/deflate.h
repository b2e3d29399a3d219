// Deflate (RFC 1951), its zlib wrapping (RFC 1950), and their checksums. libdeflate, where the
// build has it, only makes these quicker: the same streams are read, to the same bytes, without it.
#ifndef RASTRUM_IMAGE_DEFLATE_H
#define RASTRUM_IMAGE_DEFLATE_H

#include <rastrum/memory.h>

uint32_t rsti_crc32(const void *data, size_t size);
uint32_t rsti_adler32(const void *data, size_t size);

typedef enum rsti_inflate_status {
    RSTI_INFLATED,
    RSTI_INFLATE_NEEDS_ROOM,
    RSTI_INFLATE_DAMAGED,
    RSTI_INFLATE_NO_MEMORY
} rsti_inflate_status;

typedef struct rsti_inflation {
    rsti_inflate_status status;
    size_t taken, made; ///< Bytes, after success.
} rsti_inflation;

/// Anything may follow the stream in `packed`.
rsti_inflation rsti_inflate(rst_bytes packed, void *output, size_t room);

/// The same without libdeflate. `made` counts the sound bytes after a failure too.
rsti_inflation rsti_inflate_plainly(rst_bytes packed, void *output, size_t room);

/// A zlib stream that must give exactly `size` bytes. If `lenient`, whatever is wrong after those
/// is let pass.
rsti_inflate_status rsti_zlib_inflate(rst_bytes packed, void *output, size_t size, bool lenient);

/// A zlib stream for rst_free, by greedy matching and the fixed codes. NULL if memory ran out.
uint8_t *rsti_zlib_deflate_plainly(rst_bytes plain, size_t *packed_size);

#endif
