// The vertex stage's built-in variables.
#include "stages.h"

#include "base/text.h"

static value read_input(lowering *l, const variable *v, void *user)
{
    (void)user;
    if (!starts_with(v->name, "gl_")) return read_attribute(l, v);
    const value result = new_value(v->type);
    if (v->qualifiers.built_in == SpvBuiltInVertexId)
        result.scalars[0] = leaf(l->graph, OP_VERTEX_INDEX, 0);
    else if (v->qualifiers.built_in == SpvBuiltInInstanceId)
        result.scalars[0] = leaf(l->graph, OP_INSTANCE, 0);
    else
        refuse_built_in(v);
    return result;
}

static void take_output(vertex_stage *stage, const variable *v, qualifiers which, value output)
{
    if (which.built_in == SpvBuiltInPosition) {
        stage->sets_position = is_written(output);
        for (uint32_t i = 0; i < 4; i++)
            stage->position[i] = output.scalars[i];
    } else if (!is_written(output)) {
        return;
    } else if (which.built_in == SpvBuiltInPointSize) {
        write_out(stage->lowering.graph, OP_WRITE_POINT_SIZE, 0, output.scalars);
    } else if (which.built_in == SpvBuiltInClipDistance) {
        for (uint32_t i = 0; i < output.type->length; i++)
            APPEND(stage->clip_distances, output.scalars[i]);
    } else if (which.built_in != ABSENT) {
        fail_at(v->declared.place, "'%s' is not supported", which.name);
    }
}

vertex_stage lower_vertex_stage(const module *m, const uniforms *all, conventions how)
{
    vertex_stage stage = {.lowering = lowering_start(m, all, how)};
    lowering *l = &stage.lowering;
    node **position = stage.position;
    for (uint32_t i = 0; i < 4; i++)
        position[i] = number(l->graph, 0);
    declare_globals(l, read_input, NULL);
    lower_main(l);

    for (size_t i = 0; i < m->variables.count; i++) {
        const variable *v = &m->variables.items[i];
        if (v->storage != SpvStorageClassOutput) continue;
        const value output = global_value(l, v);
        take_output(&stage, v, v->qualifiers, output);
        for (uint32_t k = 0; v->type->block && k < v->type->length; k++) {
            const member part = type_part(v->type, k);
            take_output(&stage, v, part.qualifiers,
                        (value){part.type, output.scalars + part.offset.scalars, NULL});
        }
    }
    if (how.upside_down) position[1] = unary(OP_NEGATE, position[1]);
    if (!how.depth_zero_to_one) position[2] = scaled(add(position[2], position[3]), 0.5f);
    write_out(l->graph, OP_WRITE_POSITION, 0, position);
    return stage;
}
