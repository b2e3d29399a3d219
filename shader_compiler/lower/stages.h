// The stages' inputs and outputs.
#ifndef SHADER_COMPILER_STAGES_H
#define SHADER_COMPILER_STAGES_H

#include "lowering.h"
#include "program.h"

// ---- stages.c ---------------------------------------------------------------------------------

/// Gives an input its value.
typedef value input_reader(lowering *l, const variable *v, void *user);

void declare_globals(lowering *l, input_reader *read_input, void *user);

/// What a global variable holds now.
value global_value(lowering *l, const variable *v);

/// Whether an output is anything but the zeros that it starts as.
bool is_written(value output);

_Noreturn void refuse_built_in(const variable *v);

// ---- attributes.c -----------------------------------------------------------------------------

value read_attribute(lowering *l, const variable *v);

/// Once the graph is analysed, refuses inputs that are used but match nothing, or the same
/// attribute. Returns a bit for each rst_semantic that is used.
uint32_t settle_attributes(lowering *l);

// ---- vertex.c ---------------------------------------------------------------------------------

typedef struct vertex_stage {
    lowering lowering;
    node *position[4]; ///< In the rasterizer's clip space.
    bool sets_position;
    node_list clip_distances;
} vertex_stage;

/// Its varyings are still to be written.
vertex_stage lower_vertex_stage(const module *m, const uniforms *all, conventions how);

// ---- varyings.c -------------------------------------------------------------------------------

/// A number that the pixel stage may read. Only those that it does read take up a varying.
typedef struct passage {
    node *source;          ///< In the vertex stage. NULL if that has no such output.
    const variable *input; ///< NULL for what the translator passes for its own use.
    bool flat, centroid;
} passage;

typedef struct linkage {
    vertex_stage *vertex; ///< May be NULL.
    graph *fragment;
    LIST(passage) passages;
    uint32_t sprite_inputs; ///< A bit for the first varying of each that has been matched.
} linkage;

/// A value of the vertex stage, interpolated.
node *pass_on(linkage *link, node *given);

value read_varying(linkage *link, const variable *input);

/// Once the fragment graph is analysed, numbers its varyings and has the vertex stage write them.
void settle_varyings(linkage *link, program *to);

// ---- fragment.c -------------------------------------------------------------------------------

void lower_fragment_stage(const module *m, const uniforms *all, conventions how, linkage *link);

#endif
