// GLSL's built-in functions. Those of single numbers call the lane functions. Those of vectors are
// spelt out, so that their parts can be differentiated, and computed once if they are uniform.
#include "lowering.h"

#include <spirv/unified1/GLSL.std.450.h>

// OP_CONSTANT, which is zero, stands for those that are not one operation.
static const opcode plain_functions[GLSLstd450Count] = {
    [GLSLstd450Round] = OP_ROUND,    [GLSLstd450RoundEven] = OP_ROUND,
    [GLSLstd450Trunc] = OP_TRUNC,    [GLSLstd450FAbs] = OP_ABS,
    [GLSLstd450SAbs] = OP_INT_ABS,   [GLSLstd450FSign] = OP_SIGN,
    [GLSLstd450SSign] = OP_INT_SIGN, [GLSLstd450Floor] = OP_FLOOR,
    [GLSLstd450Ceil] = OP_CEIL,      [GLSLstd450Fract] = OP_FRACT,
    [GLSLstd450Sin] = OP_SIN,        [GLSLstd450Cos] = OP_COS,
    [GLSLstd450Tan] = OP_TAN,        [GLSLstd450Asin] = OP_ASIN,
    [GLSLstd450Acos] = OP_ACOS,      [GLSLstd450Atan] = OP_ATAN,
    [GLSLstd450Sinh] = OP_SINH,      [GLSLstd450Cosh] = OP_COSH,
    [GLSLstd450Tanh] = OP_TANH,      [GLSLstd450Asinh] = OP_ASINH,
    [GLSLstd450Acosh] = OP_ACOSH,    [GLSLstd450Atanh] = OP_ATANH,
    [GLSLstd450Atan2] = OP_ATAN2,    [GLSLstd450Exp] = OP_EXP,
    [GLSLstd450Log] = OP_LOG,        [GLSLstd450Exp2] = OP_EXP2,
    [GLSLstd450Log2] = OP_LOG2,      [GLSLstd450InverseSqrt] = OP_INVERSE_SQRT,
    [GLSLstd450Sqrt] = OP_SQRT,      [GLSLstd450FMin] = OP_MIN,
    [GLSLstd450UMin] = OP_UINT_MIN,  [GLSLstd450SMin] = OP_INT_MIN,
    [GLSLstd450FMax] = OP_MAX,       [GLSLstd450UMax] = OP_UINT_MAX,
    [GLSLstd450SMax] = OP_INT_MAX,   [GLSLstd450FMix] = OP_MIX,
    [GLSLstd450Step] = OP_STEP,      [GLSLstd450SmoothStep] = OP_SMOOTH_STEP,
};

static node *at_least(node *x, float least)
{
    return binary(OP_MAX, x, number(x->graph, least));
}

static node *whole_power(node *x, uint32_t exponent)
{
    if (exponent == 1) return x;
    node *root = whole_power(x, exponent / 2), *square = multiply(root, root);
    return exponent % 2 ? multiply(square, x) : square;
}

static node *power(node *x, node *exponent)
{
    enum { SIGNED_UP_TO = 4, MULTIPLIED_UP_TO = 120, EXPONENT_OF_ONE = 127 };
    if (is_number(exponent, 0.5f)) return unary(OP_SQRT, at_least(x, 0));
    for (uint32_t n = 1; n <= MULTIPLIED_UP_TO; n++) {
        if (!is_number(exponent, (float)n)) continue;
        // Drivers multiply out the small powers, and shaders have come to rely on it for x < 0.
        if (n <= SIGNED_UP_TO) return whole_power(x, n);
        // Below this the product could be subnormal, which is slow.
        node *least = constant(x->graph, FLOAT, (EXPONENT_OF_ONE - MULTIPLIED_UP_TO / n) << 23);
        return whole_power(choose(binary(OP_LESS, least, x), x, number(x->graph, 0)), n);
    }
    return binary(OP_POWER, x, exponent);
}

// NULL for a function that does not work on each component alone.
static node *of_components(uint32_t function, node *const *x)
{
    switch (function) {
    case GLSLstd450Radians: return scaled(x[0], 0.0174532925f);
    case GLSLstd450Degrees: return scaled(x[0], 57.2957795f);
    case GLSLstd450Pow: return power(x[0], x[1]);
    case GLSLstd450Fma: return add(multiply(x[0], x[1]), x[2]);
    case GLSLstd450FClamp: return binary(OP_MIN, binary(OP_MAX, x[0], x[1]), x[2]);
    case GLSLstd450SClamp: return binary(OP_INT_MIN, binary(OP_INT_MAX, x[0], x[1]), x[2]);
    case GLSLstd450UClamp: return binary(OP_UINT_MIN, binary(OP_UINT_MAX, x[0], x[1]), x[2]);
    default:
        return plain_functions[function] ? make(x[0]->graph, plain_functions[function], 0, x)
                                         : NULL;
    }
}

// ---- Geometry ---------------------------------------------------------------------------------

static node *length(value v)
{
    return v.type->size.scalars == 1 ? unary(OP_ABS, v.scalars[0])
                                     : unary(OP_SQRT, dot_product(v, v));
}

static node *distance(value a, value b)
{
    const value difference = new_value(a.type);
    for (uint32_t i = 0; i < a.type->size.scalars; i++)
        difference.scalars[i] = subtract(a.scalars[i], b.scalars[i]);
    return length(difference);
}

static node *refracted(value incident, value normal, node *eta, uint32_t i)
{
    node *zero = number(eta->graph, 0), *one = number(eta->graph, 1);
    node *cosine = dot_product(normal, incident), *eta_squared = multiply(eta, eta);
    node *k = subtract(one, multiply(eta_squared, subtract(one, multiply(cosine, cosine))));
    node *root = unary(OP_SQRT, k), *along = add(multiply(eta, cosine), root);
    node *kept = multiply(eta, incident.scalars[i]);
    node *bent = subtract(kept, multiply(along, normal.scalars[i]));
    return choose(binary(OP_LESS, k, zero), zero, bent);
}

static node *crossed(node *const *a, node *const *b, uint32_t i)
{
    const uint32_t j = (i + 1) % 3, k = (i + 2) % 3;
    node *first = multiply(a[j], b[k]);
    return subtract(first, multiply(a[k], b[j]));
}

// ---- Packing ----------------------------------------------------------------------------------

static node *packed_part(uint32_t function, node *x)
{
    if (function == GLSLstd450PackHalf2x16) return unary(OP_TO_HALF, x);
    const bool is_signed = function == GLSLstd450PackSnorm2x16;
    x = binary(OP_MIN, at_least(x, is_signed ? -1 : 0), number(x->graph, 1));
    x = unary(OP_TO_INT, unary(OP_ROUND, scaled(x, is_signed ? INT16_MAX : UINT16_MAX)));
    return binary(OP_AND, x, integer(x->graph, UINT16_MAX));
}

static node *packed(uint32_t function, node *const *pair)
{
    node *low = packed_part(function, pair[0]), *high = packed_part(function, pair[1]);
    return binary(OP_OR, low, binary(OP_SHIFT_LEFT, high, integer(low->graph, 16)));
}

static node *unpacked(uint32_t function, node *word, uint32_t i)
{
    const bool is_signed = function == GLSLstd450UnpackSnorm2x16;
    node *sixteen = integer(word->graph, 16);
    node *part = binary(is_signed ? OP_SHIFT_RIGHT : OP_UINT_SHIFT_RIGHT,
                        i ? word : binary(OP_SHIFT_LEFT, word, sixteen), sixteen);
    if (function == GLSLstd450UnpackHalf2x16) return unary(OP_FROM_HALF, part);
    node *most = number(word->graph, is_signed ? INT16_MAX : UINT16_MAX);
    return at_least(divide(unary(OP_FROM_INT, part), most), -1);
}

// Component `i` of a function of whole vectors, or NULL.
static node *of_vectors(uint32_t function, const value *x, uint32_t i)
{
    node *const *a = x[0].scalars;
    switch (function) {
    case GLSLstd450Length: return length(x[0]);
    case GLSLstd450Distance: return distance(x[0], x[1]);
    case GLSLstd450Cross: return crossed(a, x[1].scalars, i);
    case GLSLstd450Normalize:
        return multiply(a[i], unary(OP_INVERSE_SQRT, at_least(dot_product(x[0], x[0]), 0x1p-126f)));
    case GLSLstd450FaceForward: {
        node *facing = dot_product(x[2], x[1]), *flipped = unary(OP_NEGATE, a[i]);
        return choose(binary(OP_LESS, facing, number(facing->graph, 0)), a[i], flipped);
    }
    case GLSLstd450Reflect:
        return subtract(a[i], multiply(scaled(dot_product(x[1], x[0]), 2), x[1].scalars[i]));
    case GLSLstd450Refract: return refracted(x[0], x[1], x[2].scalars[0], i);
    case GLSLstd450Determinant: return determinant(x[0]);
    case GLSLstd450PackSnorm2x16:
    case GLSLstd450PackUnorm2x16:
    case GLSLstd450PackHalf2x16: return packed(function, a);
    case GLSLstd450UnpackSnorm2x16:
    case GLSLstd450UnpackUnorm2x16:
    case GLSLstd450UnpackHalf2x16: return unpacked(function, a[0], i);
    default: return NULL;
    }
}

// The whole parts go through a pointer, or follow the fractions in the result.
static void split_fractions(lowering *l, const value *x, value result)
{
    const value wholes = new_value(x[0].type);
    const uint32_t count = wholes.type->size.scalars;
    for (uint32_t i = 0; i < count; i++) {
        wholes.scalars[i] = unary(OP_TRUNC, x[0].scalars[i]);
        result.scalars[i] = subtract(x[0].scalars[i], wholes.scalars[i]);
        if (!x[1].pointer) result.scalars[count + i] = wholes.scalars[i];
    }
    if (x[1].pointer) store(l, x[1].pointer, wholes);
}

static bool lower_known_function(lowering *l, instruction at)
{
    const uint32_t function = at[4];
    const uint32_t *ids = at + 5;
    value *x = NEW(value, 3);
    if (function >= GLSLstd450Count || after(at) - ids > 3) return false;
    for (uint32_t i = 0; ids + i < after(at); i++)
        x[i] = value_of(l, ids[i]);
    const value result = result_of(l, at);
    if (function == GLSLstd450MatrixInverse) {
        invert(x[0], result);
    } else if (function == GLSLstd450Modf || function == GLSLstd450ModfStruct) {
        split_fractions(l, x, result);
    } else {
        if (x[0].pointer || x[1].pointer) return false;
        for (uint32_t i = 0; i < result.type->size.scalars; i++) {
            if ((result.scalars[i] = of_vectors(function, x, i))) continue;
            node **components = components_at(l, ids, after(at), i);
            if (!(result.scalars[i] = of_components(function, components))) return false;
        }
    }
    return true;
}

bool lower_function(lowering *l, instruction at)
{
    if (opcode_of(at) != SpvOpExtInst) return false;
    if (at[3] != l->module->standard_functions || !lower_known_function(l, at))
        fail_at(current_place, "a built-in function here is not in GLSL ES 3.00 or GLSL 3.30, and "
                               "is not supported");
    return true;
}
