#include "statement.h"

// A backslash in a comment is usually the end of a Windows path.
static bool is_continued(rsti_text line)
{
    const char *end = line.end;
    while (end > line.at && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return end > line.at && end[-1] == '\\' && !memchr(line.at, '#', rsti_length(line));
}

rsti_text rsti_obj_next_statement(rsti_text *text)
{
    rsti_text line = rsti_next_line(text);
    const char *start = line.at;
    while (is_continued(line))
        line = rsti_next_line(text);
    return (rsti_text){start, line.end};
}

statement_walk rsti_obj_walk(rsti_text text)
{
    const char *tidy_end = text.end;
    while (tidy_end > text.at && tidy_end[-1] != '\n')
        tidy_end--;
    return (statement_walk){text, tidy_end};
}

// Too short for a count of its lines to overflow a byte.
enum { SPAN = 15 * sizeof(rsti_byte_vector), LOOK_AHEAD = 3, WAIT = 16 };

static inline size_t sum_bytes(rsti_byte_vector bytes)
{
    uint64_t halves[2];
    memcpy(halves, &bytes, sizeof halves);
    return (size_t)((halves[0] + halves[1]) * 0x0101010101010101u >> 56);
}

// Counts the lines that follow each LF in a span. False if any is of another type, or may be
// continued or end otherwise.
static inline bool count_span(const char *at, size_t counts[FACE + 1])
{
    rsti_byte_vector positions = {0}, uvs = {0}, normals = {0}, faces = {0}, untidy = {0};
    for (const char *end = at + SPAN; at < end; at += sizeof untidy) {
        const rsti_byte_vector a = rsti_load_bytes(at), b = rsti_load_bytes(at + 1),
                               c = rsti_load_bytes(at + 2), d = rsti_load_bytes(at + 3);
        const rsti_byte_vector ending = (rsti_byte_vector)(a == '\n');
        const rsti_byte_vector one_letter = ending & (rsti_byte_vector)(c == ' ');
        const rsti_byte_vector two_letters = ending & (rsti_byte_vector)((b == 'v') & (d == ' '));
        const rsti_byte_vector position = one_letter & (rsti_byte_vector)(b == 'v');
        const rsti_byte_vector face = one_letter & (rsti_byte_vector)(b == 'f');
        const rsti_byte_vector uv = two_letters & (rsti_byte_vector)(c == 't');
        const rsti_byte_vector normal = two_letters & (rsti_byte_vector)(c == 'n');
        positions -= position, uvs -= uv, normals -= normal, faces -= face;
        untidy |= (ending ^ (position | face | uv | normal)) |
                  (rsti_byte_vector)((a == '\\') | (a == '#') | ((a == '\r') & (b != '\n')));
    }
    counts[POSITION] = sum_bytes(positions), counts[UV] = sum_bytes(uvs);
    counts[NORMAL] = sum_bytes(normals), counts[FACE] = sum_bytes(faces);
    return sum_bytes(untidy & 1) == 0;
}

void rsti_obj_skip_lines(statement_walk *walk, unsigned wanted, size_t *counts)
{
    if (walk->wait-- > 0) return;
    walk->wait = WAIT;
    const char *start = walk->text.at - 1, *at = start;
    if (*start != '\n') return;
    for (size_t found[FACE + 1]; walk->text.end - at >= SPAN + LOOK_AHEAD; at += SPAN) {
        bool skips = count_span(at, found);
#pragma GCC unroll 4
        for (int type = 0; type <= FACE; type++)
            skips &= found[type] == 0 || !(wanted >> type & 1);
        if (!skips) break;
#pragma GCC unroll 4
        for (int type = 0; type <= FACE; type++)
            counts[type] += found[type];
    }
    if (at == start) return;
    // The rest of the last line that was counted.
    walk->text.at = at;
    rsti_obj_next_statement(&walk->text);
}
