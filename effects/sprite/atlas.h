// The textures that hold a font's glyphs, and the table that finds them.
#ifndef EFFECTS_FONT_ATLAS_H
#define EFFECTS_FONT_ATLAS_H

#include <rastrum/text.h>

typedef struct rsti_stored_glyph {
    bool present;
    uint32_t glyph;
    rst_texture *page; // NULL for a blank.
    rst_rect source;   // With a clear border, into which filtering fades.
    rst_point offset;  // Of the source's corner, from the pen.
} rsti_stored_glyph;

// Starts as zeros but for the first two fields.
typedef struct rsti_atlas {
    rst_allocator allocator;
    int32_t page_size; // Larger glyphs get larger pages.

    rst_texture **pages;
    size_t page_count, page_capacity;
    rst_rect shelf; // The room left in the last page's last row.

    rsti_stored_glyph *table; // Open addressing; at most half full.
    size_t glyph_count, table_size;
} rsti_atlas;

// NULL if the glyph has not been added. Results are valid until the next addition.
const rsti_stored_glyph *rsti_atlas_find(const rsti_atlas *atlas, uint32_t glyph);

const rsti_stored_glyph *rsti_atlas_add(rsti_atlas *atlas, uint32_t glyph,
                                        const rst_glyph_image *image, rst_error *error);

void rsti_atlas_free(rsti_atlas *atlas);

#endif
