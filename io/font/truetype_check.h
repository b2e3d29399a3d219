// stb_truetype follows a file's offsets and counts without checking them. Two things make it safe:
// the file is followed by more zeros than any chain of 16-bit numbers can span, and these checks
// cover every wider number that it follows, and the loops whose length the file decides.
#ifndef IO_FONT_TRUETYPE_CHECK_H
#define IO_FONT_TRUETYPE_CHECK_H

#include <rastrum/error.h>

enum { RSTI_FONT_PADDING = 1 << 20 };

typedef struct rsti_font_file {
    const uint8_t *data; // `size` bytes, then RSTI_FONT_PADDING zeros.
    uint32_t size;

    // Found by rsti_check_font.
    uint32_t face, loca, glyf, glyph_count;
    bool long_offsets;
} rsti_font_file;

bool rsti_check_font(rsti_font_file *file, rst_error *error);

// For the subtable of `cmap` that stb_truetype chose.
bool rsti_check_character_map(const rsti_font_file *file, uint32_t offset, rst_error *error);

bool rsti_check_glyph(const rsti_font_file *file, uint32_t glyph, rst_error *error);

#endif
