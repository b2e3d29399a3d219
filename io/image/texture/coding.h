// The ways in which DDS and KTX2 files store texels.
#ifndef RASTRUM_IMAGE_CODING_H
#define RASTRUM_IMAGE_CODING_H

#include <rastrum/image.h>

typedef enum rsti_coding_kind {
    RSTI_CODING_MASKS, ///< Integers of any widths, in a little-endian word.
    RSTI_CODING_HALVES,
    RSTI_CODING_FLOATS,
    // The others are blocks of 4x4 texels.
    RSTI_CODING_BC1,
    RSTI_CODING_BC2,
    RSTI_CODING_BC3,
    RSTI_CODING_BC4,
    RSTI_CODING_BC5,
    RSTI_CODING_BC7,
    RSTI_CODING_UASTC,
    RSTI_CODING_ETC1S,
} rsti_coding_kind;

typedef struct rsti_coding {
    rsti_coding_kind kind;
    uint8_t size;      ///< Bytes in a texel or a block.
    uint8_t channels;  ///< From red on. Any other colour decodes to 0, and alpha to 1.
    bool is_signed;    ///< Integers stand for -1 to 1, which decodes to 0 to 255.
    uint64_t masks[4]; ///< For RSTI_CODING_MASKS.
} rsti_coding;

/// The lists in which files number their formats.
typedef enum rsti_numbering { RSTI_DXGI, RSTI_DIRECT3D_9, RSTI_VULKAN } rsti_numbering;

/// NULL for a format that is not read.
const rsti_coding *rsti_coding_find(rsti_numbering numbering, uint32_t number);

/// What to call a format that is not read, or NULL.
const char *rsti_coding_family(rsti_numbering numbering, uint32_t number);

static inline bool rsti_coding_has_floats(const rsti_coding *coding)
{
    return coding->kind == RSTI_CODING_HALVES || coding->kind == RSTI_CODING_FLOATS;
}

/// Texels along a block's side: 4, or 1 if there are no blocks.
static inline int32_t rsti_coding_side(const rsti_coding *coding)
{
    return coding->kind >= RSTI_CODING_BC1 ? 4 : 1;
}

/// Fills a packed image, of RST_RGBA32F if the coding has floats and otherwise of bytes, from rows
/// that lie `stride` bytes apart. False for a float that is not finite or a block that is invalid.
/// ETC1S has no rows, and its own decoder.
bool rsti_decode_texels(const rsti_coding *coding, const uint8_t *rows, size_t stride,
                        rst_image image);

#endif
