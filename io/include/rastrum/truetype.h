/// Fonts from TrueType and OpenType files, for <rastrum/text.h>. They are part of rastrum::image.
///
/// Files and collections (.ttf, .otf, .ttc; the first face) are read, with TrueType or PostScript
/// outlines and with kerning. A damaged file gives RST_ERROR_FORMAT, here or when its damaged glyph
/// is first drawn. A build without HarfBuzz gives RST_ERROR_UNSUPPORTED. HarfBuzz takes its own
/// memory from malloc.
#ifndef RASTRUM_TRUETYPE_H
#define RASTRUM_TRUETYPE_H

#include <rastrum/text.h>

RST_BEGIN_DECLS

enum { RST_MAX_TRUETYPE_BYTES = 256 << 20 };

/// Copies `file`. `desc` may be NULL.
RST_API rst_font *rst_truetype_decode(rst_bytes file, const rst_font_desc *desc, rst_error *error);

RST_API rst_font *rst_truetype_load(const char *path, const rst_font_desc *desc, rst_error *error);

RST_END_DECLS

#endif
