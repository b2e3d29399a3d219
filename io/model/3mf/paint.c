// A slicer's brush divides a triangle again and again, and records the tree in hexadecimal digits
// that are read from the last to the first. A digit's low two bits say how many sides are halved.
// Its high two name the corner that the division starts from or, if there is none, the filament;
// there 3 means that further digits are added to it, for as long as they are 15.
#include "3mf.h"

#include <rastrum/vector.h>

enum { MAX_DEPTH = 48 }; // The pieces are then far below a float's precision.

typedef struct painting {
    const char *at; // Its attribute's quote ends the reading.
    rsti_3mf_paint_sink *sink;
    void *user;
} painting;

// Zero, which is an unpainted piece, after the last.
static uint32_t take_digit(painting *p)
{
    return rsti_hex_digit(p->at[-1]) < 0 ? 0 : (uint32_t)rsti_hex_digit(*--p->at);
}

static uint32_t take_filament(painting *p, uint32_t filament)
{
    for (uint32_t digit = filament == 3 ? 15 : 0; digit == 15; filament += digit)
        digit = take_digit(p);
    return filament;
}

static bool split(painting *p, const rst_vec3 corners[3], int depth)
{
    enum { A, B, C, AB, BC, CA };
    // For one, two and three halved sides, in the order of the digits.
    static const uint8_t pieces[3][4][3] = {{{BC, C, A}, {A, B, BC}},
                                            {{B, C, CA}, {AB, B, CA}, {A, AB, CA}},
                                            {{AB, BC, CA}, {BC, C, CA}, {AB, B, BC}, {A, AB, CA}}};
    const uint32_t digit = take_digit(p), sides = digit & 3;
    if (!sides || depth == MAX_DEPTH)
        return p->sink(p->user, corners, sides ? 0 : take_filament(p, digit >> 2));

    rst_vec3 points[6];
    for (uint32_t i = 0; i < 3; i++)
        points[i] = corners[(i + (digit >> 2)) % 3];
    for (uint32_t i = 0; i < 3; i++)
        points[AB + i] =
            rst_vec3_multiply_scalar(rst_vec3_add(points[i], points[(i + 1) % 3]), 0.5f);
    for (uint32_t i = 0; i <= sides; i++) {
        const uint8_t *piece = pieces[sides - 1][i];
        const rst_vec3 inner[] = {points[piece[0]], points[piece[1]], points[piece[2]]};
        if (!split(p, inner, depth + 1)) return false;
    }
    return true;
}

bool rsti_3mf_split_painted(const char *paint_end, const rst_vec3 corners[3],
                            rsti_3mf_paint_sink *sink, void *user)
{
    return split(&(painting){paint_end, sink, user}, corners, 0);
}
