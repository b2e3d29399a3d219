// The built-in typeface: each letter is the path of a round pen.
#ifndef EFFECTS_FONT_LETTERS_H
#define EFFECTS_FONT_LETTERS_H

#include <stdint.h>

// In hundredths of an em, for the pen's centre, upward from its place on the baseline.
enum { RSTI_DESCENDER = -20, RSTI_X_HEIGHT = 45, RSTI_CAP_HEIGHT = 63, RSTI_ASCENDER = 68 };

// A path is a list of commands, each a letter and its points:
//   M x y   start a stroke              H x y   a quarter ellipse that starts out horizontal
//   L x y   a straight line             V x y   one that starts out vertical
//   D x y   a dot                       C x1 y1 x2 y2 x y   a cubic curve
typedef struct rsti_letter {
    uint32_t code_point;
    int8_t left, width, right; // The path runs from x = 0 to `width`; the others are its margins.
    const char *path;
} rsti_letter;

typedef struct rsti_letter_form {
    const rsti_letter *letter;
    const char *accent; // A path or NULL. It starts from this point:
    int32_t accent_x, accent_y;
} rsti_letter_form;

// Numbers a character's form, or that of U+FFFD for one that the typeface lacks.
uint32_t rsti_find_letter(uint32_t code_point);

rsti_letter_form rsti_letter_form_of(uint32_t number);

#endif
