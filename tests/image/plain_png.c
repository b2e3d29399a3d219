// The PNG reader once more, under other names and as a build without libdeflate has it.
#undef RSTI_HAS_DEFLATE
#define rsti_png_decoder plain_png_decoder
#define rsti_png_read plain_png_read
#define rsti_crc32 plain_crc32
#define rsti_adler32 plain_adler32
#define rsti_inflate plain_inflate
#define rsti_zlib_inflate plain_zlib_inflate

// NOLINTBEGIN(bugprone-suspicious-include)
#include "io/image/decode/png.c"
#include "io/image/deflate/checksums.c"
#include "io/image/deflate/inflate.c"

// NOLINTEND(bugprone-suspicious-include)
