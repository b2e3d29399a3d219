// A font file's glyphs, metrics and kerning, in the font's units. HarfBuzz does the parsing.
#ifndef IO_FONT_FACE_H
#define IO_FONT_FACE_H

#include <rastrum/error.h>
#include <rastrum/memory.h>

#include <hb.h>

enum { RSTI_KERNING_SLOTS = 4096, RSTI_MAX_GLYPH_PARTS = 64 };

typedef struct rsti_kerned_pair {
    uint32_t first, second; ///< Zeros in an empty slot.
    int32_t amount;
} rsti_kerned_pair;

/// It starts as all zeros.
typedef struct rsti_face {
    hb_face_t *file;
    hb_font_t *font;
    hb_buffer_t *pair;
    int32_t units_per_em, ascent, line_height;
    rsti_kerned_pair *kerned; ///< RSTI_KERNING_SLOTS of them, which the owner provides as zeros.
} rsti_face;

/// `file` is borrowed. Close the face whatever the result.
bool rsti_face_open(rsti_face *face, rst_bytes file, rst_error *error);
void rsti_face_close(rsti_face *face);

/// Zero, the missing glyph, if the font lacks the character or that is zero.
uint32_t rsti_face_glyph(const rsti_face *face, uint32_t code_point);

/// Whether a glyph's parts exist, and number at most RSTI_MAX_GLYPH_PARTS. HarfBuzz 6 never
/// finishes with one whose parts double at each level.
bool rsti_face_glyph_is_sound(const rsti_face *face, uint32_t glyph);

/// What to add to the first character's advance.
int32_t rsti_face_kerning(const rsti_face *face, uint32_t first, uint32_t second);

#endif
