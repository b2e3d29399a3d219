// Steps through the statements of one piece of an OBJ file. Nearly all lines of a large file are
// tidy: a keyword in lower case, spaces, and plain numbers. Those have shortcuts, which give up at
// anything else and leave the line to the general way.
#ifndef MODEL_OBJ_STATEMENT_H
#define MODEL_OBJ_STATEMENT_H

#include "obj.h"

typedef enum statement_type {
    POSITION = OBJ_POSITIONS,
    UV = OBJ_UVS,
    NORMAL = OBJ_NORMALS,
    FACE,
    LINE,
    POINT,
    OTHER,
    NOTHING,
} statement_type;

typedef struct line_counter {
    /// Adds up the tidy lines that start in `text`, as far as it can. Returns where it stopped.
    const char *(*count)(rsti_text text, unsigned wanted, size_t *counts);
} line_counter;

extern const line_counter *const rsti_obj_line_counters[RST_ISA_COUNT];

typedef struct statement_walk {
    rsti_text text;
    const char *tidy_end; ///< Before it a LF is still to come, so a shortcut needs no other bound.
    const line_counter *counter;
    int wait; ///< Statements to let go by before trying to skip lines again.
} statement_walk;

statement_walk rsti_obj_walk(const obj_file *file, rsti_text text);

/// After a statement: skips tidy lines in bulk, unless they come near one whose type has its bit in
/// `wanted`. Adds them to `counts`, which goes by type as far as FACE.
void rsti_obj_skip_lines(statement_walk *walk, unsigned wanted, size_t *counts);

/// The type of the next line if it starts tidily, and otherwise OTHER. `rest` follows the keyword.
static inline statement_type peek_tidy(const statement_walk *walk, const char **rest)
{
    const char *at = walk->text.at;
    if (at >= walk->tidy_end || (at[0] != 'v' && at[0] != 'f')) return OTHER;
    *rest = at + 1;
    if (at[1] == ' ') return at[0] == 'v' ? POSITION : FACE;
    *rest = at + 2;
    if (at[0] != 'v' || (at[1] != 't' && at[1] != 'n') || at[2] != ' ') return OTHER;
    return at[1] == 't' ? UV : NORMAL;
}

/// Takes the spaces before a word of a tidy line. False if there are none, or no word follows.
static inline bool take_tidy_gap(const char **at)
{
    if (**at != ' ') return false;
    do
        ++*at;
    while (**at == ' ');
    return (uint8_t) * *at > ' ';
}

/// Moves past the line, if it ends `at`.
static inline bool finish_tidy(statement_walk *walk, const char *at)
{
    at += *at == '\r';
    if (*at != '\n') return false;
    walk->text.at = at + 1;
    return true;
}

/// As rsti_add_digits.
static inline const char *add_tidy_digits(const char *at, uint64_t *value)
{
    uint64_t sum = *value;
    for (uint64_t digit; (digit = (uint8_t)*at - (uint64_t)'0') <= 9; at++)
        sum = sum * 10 + digit;
    *value = sum;
    return at;
}

// Takes the keyword, unless the type is OTHER.
static inline statement_type classify(rsti_text *statement)
{
    if (!rsti_skip_blanks(statement) || *statement->at == '#') return NOTHING;
    rsti_text rest = {statement->at + 1, statement->end};
    statement_type type;
    switch (rsti_lower(*statement->at)) {
    case 'v':
        type = rsti_starts_with(rest, "t") ? UV : rsti_starts_with(rest, "n") ? NORMAL : POSITION;
        rest.at += type != POSITION;
        break;
    case 'f': type = FACE; break;
    case 'l': type = LINE; break;
    case 'p': type = POINT; break;
    default: return OTHER;
    }
    if (!rsti_at_boundary(rest)) return OTHER;
    *statement = rest;
    return type;
}

static inline bool has_more(rsti_text *statement)
{
    return rsti_skip_blanks(statement) && *statement->at != '#';
}

// The passes, as jobs for each piece of an obj_file.
rsti_job rsti_obj_read_vertices, rsti_obj_read_elements;

#endif
