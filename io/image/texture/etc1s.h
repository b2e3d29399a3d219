// ETC1S, as BasisLZ packs it into KTX2 files.
#ifndef RASTRUM_IMAGE_ETC1S_H
#define RASTRUM_IMAGE_ETC1S_H

#include <rastrum/image.h>

/// The codebooks and codes that all slices of a file share.
typedef struct rsti_etc1s rsti_etc1s;

typedef struct rsti_etc1s_sections {
    uint32_t endpoint_count, selector_count; ///< At most 65535.
    rst_bytes endpoints, selectors, codes;
} rsti_etc1s_sections;

/// For rst_free, or NULL.
rsti_etc1s *rsti_etc1s_create(const rsti_etc1s_sections *sections, rst_error *error);

/// Fills a packed image of bytes with opaque colours, or else only its alpha, with their green.
/// False if the slice is damaged.
bool rsti_etc1s_decode(rsti_etc1s *books, rst_bytes slice, bool as_alpha, rst_image image);

#endif
