/// Text as sprites. <rastrum/truetype.h> makes fonts from files.
///
/// Text is UTF-8, laid out left to right with one glyph per code point. '\n' starts a line, '\t'
/// moves to the next multiple of four spaces, and other control characters are ignored. Malformed
/// bytes and characters that the font lacks show as its missing glyph.
#ifndef RASTRUM_TEXT_H
#define RASTRUM_TEXT_H

#include <rastrum/sprite.h>

RST_BEGIN_DECLS

/// A typeface at one size. It draws glyphs into its textures when they are first needed, so one
/// thread uses it at a time.
typedef struct rst_font rst_font;

enum { RST_MIN_FONT_SIZE = 4, RST_MAX_FONT_SIZE = 512 };

/// Zero fields select the defaults.
typedef struct rst_font_desc {
    float size; ///< Pixels per em; capitals are about 0.7 of it. Default: 16.
    rst_allocator allocator;
} rst_font_desc;

/// The built-in sans serif, which needs no file. It has Latin-1, most accented letters of Central
/// Europe and common punctuation. Its digits are all of one width. `desc` may be NULL.
RST_API rst_font *rst_font_create(const rst_font_desc *desc, rst_error *error);

/// Text that was submitted is still drawn. `font` may be NULL.
RST_API void rst_font_destroy(rst_font *font);

/// The width of the longest line and the height of all lines, in pixels at scale 1.
RST_API rst_vec2 rst_font_measure(const rst_font *font, const char *text);

/// Start from rst_text_at.
typedef struct rst_text {
    rst_font *font;
    const char *string;
    rst_vec2 position; ///< Where `origin` lands. Whole numbers keep text sharp.
    rst_vec2 origin;   ///< From the top left of the first line, rounded to whole unscaled pixels.
    rst_vec2 scale;
    float rotation; ///< Radians, clockwise, about `origin`.
    float layer_depth;
    rst_color color;
    /// Mirror the whole text within the rectangle that rst_font_measure gives, as XNA does.
    bool flip_horizontally, flip_vertically;
} rst_text;

/// Upright text at the font's own size, with its top left corner at `position`.
RST_API rst_text rst_text_at(rst_font *font, const char *string, rst_vec2 position,
                             rst_color color);

/// Submits a sprite for each glyph. The string may change at once.
RST_API void rst_sprite_batch_draw_text(rst_sprite_batch *batch, rst_text text);

// ---- Glyphs from another source ---------------------------------------------------------------

enum { RST_MAX_GLYPH_SIZE = 2040 };

/// In pixels, y down.
typedef struct rst_glyph_image {
    rst_rect box;            ///< From the pen's place on the baseline. May be empty.
    const uint8_t *coverage; ///< Packed rows of `box`, valid until the source is next called.
} rst_glyph_image;

/// A typeface at one size, in pixels. It numbers its glyphs as it likes.
typedef struct rst_glyph_source {
    float ascent;      ///< From the top of a line to its baseline.
    float line_height; ///< From one baseline to the next.
    uint32_t (*find)(const void *user, uint32_t code_point); ///< Its missing glyph, if need be.
    float (*advance)(const void *user, uint32_t glyph);
    float (*kerning)(const void *user, uint32_t glyph, uint32_t next); ///< Optional.
    bool (*render)(void *user, uint32_t glyph, rst_glyph_image *image, rst_error *error);
    void (*destroy)(void *user); ///< Optional.
    void *user;
} rst_glyph_source;

/// The size that `desc` (may be NULL) asks for; 0 if that is out of range.
RST_API float rst_font_desc_size(const rst_font_desc *desc, rst_error *error);

/// The font owns `source->user` from this call on, even if it fails. `allocator` may be NULL.
RST_API rst_font *rst_font_create_from_source(const rst_glyph_source *source,
                                              const rst_allocator *allocator, rst_error *error);

RST_END_DECLS

#endif
