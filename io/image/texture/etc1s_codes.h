// How BasisLZ describes a Huffman code (KTX 2.0, "BasisLZ/ETC1S Bitstream Specification").
#ifndef RASTRUM_IMAGE_ETC1S_CODES_H
#define RASTRUM_IMAGE_ETC1S_CODES_H

#include "io/image/deflate/huffman.h"

/// After damage the stream is not sound, and `code` is still safe to use.
void rsti_etc1s_read_code(rsti_bit_stream *stream, rsti_huffman *code);

#endif
