// Writing a stage as C. The stage is cut at its batch calls into sweeps, each a loop over the
// batch's vectors. Uniform values are computed between the sweeps, as scalars.
//
// A stage is written twice. The first time finds where each value is used, and so where it must
// live.
#ifndef SHADER_COMPILER_EMITTER_H
#define SHADER_COMPILER_EMITTER_H

#include "base/text.h"
#include "ir/schedule.h"

/// What is known about the place of a node's value.
typedef struct home {
    uint32_t block; ///< The C block that defines it.
    bool escapes;   ///< It is used after that block has ended.
    bool declared;  ///< Ahead of that block.
    bool kept;      ///< It outlives its sweep, in a row of `kept` or, for a call, of `texels`.
    uint32_t row;
    uint32_t first_sweep, last_sweep;
    const node *until_loop; ///< The rounds of this loop use it, so it must outlast them.

    size_t last_reader;            ///< In the list that is being cut into pieces.
    const scope *waiting_in;       ///< The branch, not yet written, that defines it.
    uint32_t loop_start, loop_end; ///< The sweeps of a loop that runs by batch.
} home;

typedef struct emitter {
    const graph *graph;
    bool cuts_sweeps;
    text out;
    home *homes;            ///< By id.
    LIST(bool) open_blocks; ///< By number.
    uint32_t block;
    uint32_t sweep;        ///< The one that is open, or else the next.
    node_list batch_loops; ///< Those that are open, from the outermost.

    uint64_t varyings_read; ///< A bit for each.
    bool reads_centers, has_lookups, compacts;
    uint32_t kept_rows, texel_rows;
} emitter;

static inline home *home_of(const emitter *e, const node *n)
{
    return &e->homes[n->id];
}

// ---- homes.c ----------------------------------------------------------------------------------

/// Opens a C block whose first line has been written, and returns the outer one, for close_block.
uint32_t open_block(emitter *e);
void close_block(emitter *e, uint32_t outer);

void note_definition(emitter *e, const node *n);

/// Notes a use, and returns whether the value is to be read from its row.
bool note_use(emitter *e, const node *n);

/// After the first writing: shares out the rows. Returns NULL, or the node for which there is no
/// room.
const node *assign_rows(emitter *e);

// ---- expressions.c ----------------------------------------------------------------------------

const char *c_type(scalar_kind kind, bool lanes);
const char *c_float(uint32_t bits);

/// A scalar if the node is uniform. Either can be an operand without brackets.
const char *own_form(emitter *e, const node *n);
const char *as_lanes(emitter *e, const node *n);

/// `a` where the mask holds, otherwise `b`.
const char *c_selection(scalar_kind kind, const char *mask, const char *a, const char *b);

/// The C that computes a node from its arguments.
const char *expression(emitter *e, const node *n);

/// Whether a loop has a mask of the lanes that are in it.
bool has_mask(const region *r);

/// The mask of a scope's lanes, or NULL if that is all of them.
const char *scope_mask(emitter *e, const scope *where, bool with_uniform_conditions);

/// Those of its conditions, within its region, that are uniform; or NULL.
const char *uniform_conditions(emitter *e, const scope *where);

// ---- calls.c ----------------------------------------------------------------------------------

/// Whether a sweep must gather the call's arguments, or find out if any lane needs it.
bool has_request(const node *call);

void before_request(emitter *e, const node *call);
void write_request(emitter *e, const node *call);
void write_call(emitter *e, const node *call);
const char *part_of_call(emitter *e, const node *part);

// ---- pieces.c ---------------------------------------------------------------------------------

/// How to cut a long sweep into several. The lengths add up to that of the list.
const size_t *piece_lengths(emitter *e, node_list nodes);

// ---- vectors.c --------------------------------------------------------------------------------

/// Writes nodes of one region for one vector, and branches round those that no lane needs.
void write_for_vector(emitter *e, node_list nodes, const scope *within);

void write_definition(emitter *e, const node *n);

// ---- loops.c ----------------------------------------------------------------------------------

/// Which of a loop's variables a step concerns. A loop that runs by batch takes them apart.
typedef enum variables { SCALARS = 1, LANES = 2, BOTH = SCALARS | LANES } variables;

/// Whether it is a result that needs no place of its own, since all lanes leave its loop together.
bool stays_in_carried_row(const node *n);

void write_loop_entry(emitter *e, const node *loop, variables which);

/// The end of a round.
void write_loop_turn(emitter *e, const node *loop, variables which);

#endif
