// The compressors that stb_image_write is given in place of its own, which is many times slower.
#include "io/image/deflate/deflate.h"
#include "encoders.h"

#include <string.h>

#ifdef RSTI_HAS_ISAL
#include <isa-l/igzip_lib.h>

// ISA-L 2.30's main loop, if it starts the stream, hashes a stray pointer, so that its bytes vary
// from run to run. So a few go first, on their own.
static bool compress_all(struct isal_zstream *stream, size_t size)
{
    enum { HEAD = 4 };
    stream->avail_in = HEAD;
    stream->flush = SYNC_FLUSH;
    if (isal_deflate(stream) != COMP_OK) return false;
    stream->avail_in = (uint32_t)size - HEAD;
    stream->flush = NO_FLUSH;
    stream->end_of_stream = 1;
    return isal_deflate(stream) == COMP_OK && stream->internal_state.state == ZSTATE_END;
}

// Its levels 2 and 3 pack no better than 1. It has code for each kind of processor, and they do
// not all find the same matches.
static uint8_t *deflate_quickly(uint8_t *scanlines, size_t size, size_t *packed_size)
{
    typedef struct workspace {
        struct isal_zstream stream;
        _Alignas(16) uint8_t matches[ISAL_DEF_LVL1_DEFAULT];
    } workspace;
    const size_t room = size + size / 8 + 1024; // Nine bits for a byte is more than noise takes.
    workspace *work = rst_allocate(NULL, 1, sizeof *work, NULL);
    uint8_t *packed = work ? rst_allocate(NULL, room, 1, NULL) : NULL;
    if (packed) {
        struct isal_zstream *stream = &work->stream;
        isal_deflate_init(stream);
        stream->level = 1;
        stream->level_buf = work->matches;
        stream->level_buf_size = sizeof work->matches;
        stream->gzip_flag = IGZIP_ZLIB;
        stream->next_in = scanlines;
        stream->next_out = packed;
        stream->avail_out = (uint32_t)room;
        if (!compress_all(stream, size)) {
            rst_free(NULL, packed);
            packed = NULL;
        }
        *packed_size = stream->total_out;
    }
    rst_free(NULL, work);
    return packed;
}
#endif

#ifdef RSTI_HAS_DEFLATE
#include <libdeflate.h>

// libdeflate's level 2 is the quicker over flat areas. Over detail level 1 takes about half as
// long, for a file a twentieth larger. Filtered by differences, a flat area is zeros.
static int choose_level(const uint8_t *scanlines, size_t size)
{
    enum { STEP = 1021 };
    size_t changes = 0;
    for (size_t at = 0; at + 4 <= size; at += STEP)
        changes += memcmp(scanlines + at, "\0\0\0\0", 4) != 0;
    return changes > size / STEP / 3 ? 1 : 2;
}
#endif

uint8_t *rsti_deflate_scanlines(uint8_t *scanlines, size_t size, bool quick, size_t *packed_size)
{
#ifdef RSTI_HAS_ISAL
    if (quick) return deflate_quickly(scanlines, size, packed_size);
#else
    (void)quick;
#endif
#ifdef RSTI_HAS_DEFLATE
    struct libdeflate_compressor *compressor =
        libdeflate_alloc_compressor(choose_level(scanlines, size));
    if (!compressor) return NULL;
    const size_t room = libdeflate_zlib_compress_bound(compressor, size);
    uint8_t *packed = rst_allocate(NULL, room, 1, NULL);
    if (packed) *packed_size = libdeflate_zlib_compress(compressor, scanlines, size, packed, room);
    libdeflate_free_compressor(compressor);
    return packed;
#else
    return rsti_zlib_deflate_plainly((rst_bytes){scanlines, size}, packed_size);
#endif
}
