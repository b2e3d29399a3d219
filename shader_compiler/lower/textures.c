// The texture functions. Every variety becomes a plain lookup or fetch.
#include "lowering.h"

typedef struct request {
    graph *graph;
    const type *sampler;
    uint32_t axes; ///< The coordinates that are filtered, without an array's layer.
    node *arguments[LOOKUP_ARGUMENTS];
    // Optional.
    node *bias, *level, *const *gradients[2], *const *offset;
} request;

static request start_request(lowering *l, uint32_t sampler_id)
{
    const value sampler = value_of(l, sampler_id);
    const uint32_t dimension = sampler.type->dimension;
    request r = {.graph = l->graph,
                 .sampler = sampler.type,
                 .axes = dimension == SpvDim1D || dimension == SpvDimBuffer ? 1
                         : dimension == SpvDim3D || dimension == SpvDimCube ? 3
                                                                            : 2};
    for (uint32_t i = 0; i < LOOKUP_ARGUMENTS; i++)
        r.arguments[i] = number(l->graph, 0);
    r.arguments[LOOKUP_SLOT] = sampler.scalars[0];
    r.arguments[LOOKUP_NEEDS_GRADIENTS] = truth(l->graph, false);
    return r;
}

static void read_operands(lowering *l, instruction at, const uint32_t *word, request *r)
{
    const uint32_t bits = word < after(at) ? *word++ : 0;
    const uint32_t offsets = SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask;
    if (bits >= SpvImageOperandsConstOffsetsMask)
        fail_at(current_place, "this kind of texture lookup is not supported");
    if (bits & SpvImageOperandsBiasMask) r->bias = value_of(l, *word++).scalars[0];
    if (bits & SpvImageOperandsLodMask) r->level = value_of(l, *word++).scalars[0];
    for (int axis = 0; axis < 2 && bits & SpvImageOperandsGradMask; axis++)
        r->gradients[axis] = value_of(l, *word++).scalars;
    if (bits & offsets) r->offset = value_of(l, *word).scalars;
}

static node *size_along(const request *r, uint32_t axis)
{
    return with_detail(OP_TEXTURE_SIZE, axis, r->arguments[LOOKUP_SLOT]);
}

static node *size_at_level(const request *r, uint32_t axis, node *level)
{
    node *size = size_along(r, axis);
    return binary(OP_INT_MAX, binary(OP_SHIFT_RIGHT, size, clamp_integer(level, 0, 31)),
                  integer(r->graph, 1));
}

// An integer sampler gives the bytes of an 8-bit texture, and the whole part of a float.
static node *as_integer(const request *r, node *texel, uint32_t channel)
{
    node *slot = r->arguments[LOOKUP_SLOT], *is_byte = with_detail(OP_TEXTURE_BYTES, 1, slot);
    if (channel == 0) is_byte = either(is_byte, with_detail(OP_TEXTURE_BYTES, 0, slot));
    return choose(is_byte, unary(OP_ROUND, scaled(texel, UINT8_MAX)), texel);
}

static void give_texel(const request *r, opcode op, uint32_t kind, value result)
{
    node *call = make(r->graph, op, kind, r->arguments);
    const type_kind wanted = type_scalar_kind(result.type, 0);
    for (uint32_t i = 0; i < result.type->size.scalars; i++) {
        node *part = with_detail(OP_PART, i, call);
        result.scalars[i] =
            wanted == TYPE_FLOAT
                ? part
                : unary(wanted == TYPE_INT ? OP_TO_INT : OP_TO_UINT, as_integer(r, part, i));
    }
}

// ---- Filtered lookups -------------------------------------------------------------------------

static uint32_t shape_of(const type *sampler)
{
    if (sampler->arrayed) return SHAPE_ARRAY;
    return sampler->dimension == SpvDimCube ? SHAPE_CUBE
           : sampler->dimension == SpvDim3D ? SHAPE_VOLUME
                                            : SHAPE_FLAT;
}

static node *in_whole_textures(const request *r, node *x, uint32_t axis)
{
    return r->sampler->dimension == SpvDimRect ? divide(x, unary(OP_FROM_INT, size_along(r, axis)))
                                               : x;
}

static void set_coordinates(request *r, node *const *given, node *reference, bool projected)
{
    node **to = r->arguments + LOOKUP_COORDINATES;
    node *factor = number(r->graph, 1);
    if (projected) factor = divide(factor, given[r->axes]);
    to[1] = number(r->graph, 0.5f);
    for (uint32_t i = 0; i < r->axes; i++)
        to[i] = in_whole_textures(r, multiply(given[i], factor), i);
    if (r->sampler->arrayed) to[2] = given[r->axes];
    if (reference) r->arguments[LOOKUP_REFERENCE] = multiply(reference, factor);
}

// They are only computed if some texture has a use for them.
static void set_gradients(request *r)
{
    r->arguments[LOOKUP_NEEDS_GRADIENTS] = leaf(r->graph, OP_NEEDS_GRADIENTS, 0);
    node *factor = r->bias ? unary(OP_EXP2, r->bias) : number(r->graph, 1);
    for (uint32_t axis = 0; axis < 2; axis++)
        for (uint32_t i = 0; i < r->axes; i++) {
            node *change = r->gradients[axis] ? in_whole_textures(r, r->gradients[axis][i], i)
                                              : with_detail(OP_DERIVATIVE, axis,
                                                            r->arguments[LOOKUP_COORDINATES + i]);
            r->arguments[LOOKUP_GRADIENTS + 3 * axis + i] = multiply(change, factor);
        }
}

static node *level_from_gradients(const request *r)
{
    node *longest = number(r->graph, 1);
    for (uint32_t axis = 0; axis < 2; axis++) {
        node *sum = number(r->graph, 0);
        for (uint32_t i = 0; i < r->axes; i++) {
            node *texels = multiply(r->arguments[LOOKUP_GRADIENTS + 3 * axis + i],
                                    unary(OP_FROM_INT, size_along(r, i)));
            sum = add(sum, multiply(texels, texels));
        }
        longest = binary(OP_MAX, sum, longest);
    }
    return scaled(unary(OP_LOG2, longest), 0.5f);
}

// An offset counts texels of the level that is nearest to the one that is sampled.
static void add_offset(request *r, uint32_t kind)
{
    node *level = r->arguments[LOOKUP_LEVEL];
    if (kind & WITH_GRADIENTS)
        level = choose(r->arguments[LOOKUP_NEEDS_GRADIENTS], level_from_gradients(r), level);
    node *slot = r->arguments[LOOKUP_SLOT], *nearest = unary(OP_TO_INT, shifted(level, 0.5f));
    nearest = binary(OP_INT_MAX, nearest, with_detail(OP_TEXTURE_LEVEL_LIMIT, false, slot));
    nearest = binary(OP_INT_MIN, nearest, with_detail(OP_TEXTURE_LEVEL_LIMIT, true, slot));
    for (uint32_t i = 0; i < r->axes; i++) {
        if (is_zero(r->offset[i])) continue;
        node *size = unary(OP_FROM_INT, size_at_level(r, i, nearest));
        node **x = &r->arguments[LOOKUP_COORDINATES + i];
        *x = add(*x, divide(unary(OP_FROM_INT, r->offset[i]), size));
    }
}

// The rasterizer samples at varyings more quickly, and finds their gradients itself.
static bool is_at_varyings(const request *r, uint32_t shape)
{
    node *const *x = r->arguments + LOOKUP_COORDINATES;
    bool all = !r->bias && !r->gradients[0] && !r->offset;
    for (uint32_t i = 0; i < (shape == SHAPE_FLAT ? 2 : 3); i++)
        all &= x[i]->op == OP_VARYING && x[i]->detail == x[0]->detail + i;
    return all;
}

static void lower_lookup(lowering *l, instruction at, bool compares, bool projected)
{
    request r = start_request(l, at[3]);
    read_operands(l, at, at + 5 + compares, &r);
    set_coordinates(&r, value_of(l, at[4]).scalars, compares ? value_of(l, at[5]).scalars[0] : NULL,
                    projected);
    uint32_t kind = shape_of(r.sampler);
    opcode op = OP_LOOKUP;
    if (compares) {
        kind |= WITH_REFERENCE;
    } else if (r.level) {
        if (!is_zero(r.level)) kind |= WITH_LEVEL;
        r.arguments[LOOKUP_LEVEL] = r.level;
    } else if (is_at_varyings(&r, kind)) {
        op = OP_SAMPLE_VARYINGS;
    } else if (r.gradients[0] || l->module->source.stage == STAGE_FRAGMENT) {
        kind |= WITH_GRADIENTS;
        set_gradients(&r);
    }
    if (r.offset) add_offset(&r, kind);
    give_texel(&r, op, kind, result_of(l, at));
}

// ---- Single texels and sizes ------------------------------------------------------------------

static void lower_fetch(lowering *l, instruction at)
{
    request r = start_request(l, at[3]);
    read_operands(l, at, at + 5, &r);
    node *const *given = value_of(l, at[4]).scalars, **to = r.arguments + LOOKUP_COORDINATES;
    to[1] = to[2] = integer(l->graph, 0);
    r.arguments[LOOKUP_LEVEL] = r.level ? r.level : to[2];
    for (uint32_t i = 0; i < r.axes; i++)
        to[i] = r.offset ? binary(OP_INT_ADD, given[i], r.offset[i]) : given[i];
    if (r.sampler->arrayed) to[2] = given[r.axes];
    if (r.sampler->dimension == SpvDimBuffer) {
        to[0] = binary(OP_INT_REMAINDER, given[0], size_along(&r, 0));
        to[1] = binary(OP_INT_DIVIDE, given[0], size_along(&r, 0));
    }
    give_texel(&r, OP_FETCH, 0, result_of(l, at));
}

static void lower_size(lowering *l, instruction at)
{
    const request r = start_request(l, at[3]);
    node *level = length_of(at) > 4 ? value_of(l, at[4]).scalars[0] : integer(l->graph, 0);
    const value result = result_of(l, at);
    for (uint32_t i = 0; i < result.type->size.scalars; i++)
        result.scalars[i] = i < r.axes ? size_at_level(&r, i, level) : size_along(&r, 2);
    if (r.sampler->dimension == SpvDimBuffer)
        result.scalars[0] = binary(OP_INT_MULTIPLY, result.scalars[0], size_along(&r, 1));
}

bool lower_texture(lowering *l, instruction at)
{
    switch (opcode_of(at)) {
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleExplicitLod: lower_lookup(l, at, false, false); break;
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleDrefExplicitLod: lower_lookup(l, at, true, false); break;
    case SpvOpImageSampleProjImplicitLod:
    case SpvOpImageSampleProjExplicitLod: lower_lookup(l, at, false, true); break;
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageSampleProjDrefExplicitLod: lower_lookup(l, at, true, true); break;
    case SpvOpImageFetch: lower_fetch(l, at); break;
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod: lower_size(l, at); break;
    default: return false;
    }
    return true;
}
