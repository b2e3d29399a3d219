// Counts tidy lines of an OBJ file by their types, a vector of bytes at a time.
#include "statement.h"

#include <rastrum/lane.h>

typedef uint8_t bytes __attribute__((vector_size(sizeof(rst_lane))));

// A span holds fewer than 256 lines that are counted, since each has at least three bytes.
enum { SPAN = 256, LOOK_AHEAD = 3 };

RST_INLINE bytes load(const char *at)
{
    return (bytes)rst_lane_int_load(at);
}

RST_INLINE size_t sum(bytes counts)
{
    uint64_t words[sizeof counts / sizeof(uint64_t)], total = 0;
    memcpy(words, &counts, sizeof words);
#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof counts / sizeof(uint64_t); i++)
        total += words[i];
    return (size_t)(total * 0x0101010101010101u >> 56);
}

RST_INLINE bytes only_if(unsigned wanted, statement_type type)
{
    return (bytes)rst_lane_int_splat(-(int32_t)(wanted >> type & 1));
}

// Counts the lines that follow each LF in a span, unless any is wanted, or is of another type, or
// may be continued or end otherwise.
RST_INLINE bool count_span(const char *at, unsigned wanted, size_t *counts)
{
    bytes positions = {0}, uvs = {0}, normals = {0}, faces = {0}, stops = {0};
    for (const char *end = at + SPAN; at < end; at += sizeof(bytes)) {
        const bytes a = load(at), b = load(at + 1), c = load(at + 2), d = load(at + 3);
        const bytes ending = (bytes)(a == '\n');
        const bytes one_letter = ending & (bytes)(c == ' ');
        const bytes two_letters = ending & (bytes)((b == 'v') & (d == ' '));
        const bytes position = one_letter & (bytes)(b == 'v'),
                    face = one_letter & (bytes)(b == 'f');
        const bytes uv = two_letters & (bytes)(c == 't'), normal = two_letters & (bytes)(c == 'n');
        positions -= position, uvs -= uv, normals -= normal, faces -= face;
        stops |= (ending ^ (position | face | uv | normal)) |
                 (bytes)((a == '\\') | (a == '#') | ((a == '\r') & (b != '\n')));
    }
    stops |= (positions & only_if(wanted, POSITION)) | (uvs & only_if(wanted, UV)) |
             (normals & only_if(wanted, NORMAL)) | (faces & only_if(wanted, FACE));
    if (rst_mask_any((rst_lane_int)stops != 0)) return false;
    counts[POSITION] += sum(positions), counts[UV] += sum(uvs);
    counts[NORMAL] += sum(normals), counts[FACE] += sum(faces);
    return true;
}

static const char *count_lines(rsti_text text, unsigned wanted, size_t *counts)
{
    while (rsti_length(text) >= SPAN + LOOK_AHEAD && count_span(text.at, wanted, counts))
        text.at += SPAN;
    return text.at;
}

const line_counter RST_VARIANT(rsti_obj_line_counter) = {count_lines};
RST_VARIANT_TABLE(line_counter, rsti_obj_line_counters, rsti_obj_line_counter);
