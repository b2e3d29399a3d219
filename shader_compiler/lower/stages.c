#include "stages.h"

#include "base/text.h"

void refuse_built_in(const variable *v)
{
    fail_at(v->declared.place, "'%s' is not supported", v->name);
}

static value depth_range(lowering *l, const variable *v)
{
    const opcode op =
        l->module->source.stage == STAGE_VERTEX ? OP_VERTEX_DEPTH_RANGE : OP_DEPTH_RANGE;
    const value range = new_value(v->type);
    range.scalars[0] = leaf(l->graph, op, 0);
    range.scalars[1] = leaf(l->graph, op, 1);
    range.scalars[2] = subtract(range.scalars[1], range.scalars[0]);
    return range;
}

void declare_globals(lowering *l, input_reader *read_input, void *user)
{
    for (size_t i = 0; i < l->module->variables.count; i++) {
        const variable *v = &l->module->variables.items[i];
        current_place = v->declared.place;
        if (is_uniform(v))
            declare_uniform(l, v);
        else if (same_string(v->name, "gl_DepthRange"))
            declare_cells(l, v->id, depth_range(l, v));
        else if (v->storage == SpvStorageClassInput)
            declare_cells(l, v->id, read_input(l, v, user));
        else if (v->storage == SpvStorageClassOutput || v->storage == SpvStorageClassPrivate)
            declare_cells(l, v->id, constant_value(l->graph, v->type, v->initial_bits));
        else
            refuse_built_in(v);
    }
}

value global_value(lowering *l, const variable *v)
{
    return load(l, l->values[v->id].pointer);
}

bool is_written(value output)
{
    bool any = false;
    for (uint32_t i = 0; i < output.type->size.scalars; i++)
        any |= !is_zero(output.scalars[i]);
    return any;
}
