#include "deflate.h"
#include "io/image/bytes.h"

#ifdef RSTI_HAS_DEFLATE
#include <libdeflate.h>
#endif

rsti_inflation rsti_inflate(rst_bytes packed, void *output, size_t room)
{
#ifdef RSTI_HAS_DEFLATE
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater) return (rsti_inflation){RSTI_INFLATE_NO_MEMORY};
    rsti_inflation done = {RSTI_INFLATED};
    const enum libdeflate_result result = libdeflate_deflate_decompress_ex(
        inflater, packed.data, packed.size, output, room, &done.taken, &done.made);
    libdeflate_free_decompressor(inflater);
    if (result == LIBDEFLATE_SUCCESS) return done;
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE) return (rsti_inflation){RSTI_INFLATE_NEEDS_ROOM};
        // What it calls damage differs between its versions.
#endif
    return rsti_inflate_plainly(packed, output, room);
}

rsti_inflate_status rsti_zlib_inflate(rst_bytes packed, void *output, size_t size, bool lenient)
{
    enum { PREFIX_SIZE = 2, SUM_SIZE = 4, DEFLATE = 8, LARGEST_WINDOW = 7, HAS_DICTIONARY = 0x20 };
    const uint8_t *bytes = packed.data;
    if (packed.size < PREFIX_SIZE || (bytes[0] << 8 | bytes[1]) % 31 || bytes[0] % 16 != DEFLATE ||
        bytes[0] / 16 > LARGEST_WINDOW || bytes[1] & HAS_DICTIONARY)
        return RSTI_INFLATE_DAMAGED;
    const rst_bytes stream = {bytes + PREFIX_SIZE, packed.size - PREFIX_SIZE};
    rsti_inflation done = rsti_inflate(stream, output, size);
    if (lenient && done.status == RSTI_INFLATE_NEEDS_ROOM && done.made < size)
        done = rsti_inflate_plainly(stream, output, size);
    if (done.status == RSTI_INFLATE_NO_MEMORY) return done.status;
    const bool sound =
        done.made == size &&
        (lenient || (done.status == RSTI_INFLATED && stream.size - done.taken >= SUM_SIZE &&
                     rsti_big32(bytes + PREFIX_SIZE + done.taken) == rsti_adler32(output, size)));
    return sound ? RSTI_INFLATED : RSTI_INFLATE_DAMAGED;
}
