// The operations of the graph, each with the C that computes it.
#ifndef SHADER_COMPILER_OPERATIONS_H
#define SHADER_COMPILER_OPERATIONS_H

#include <stdbool.h>
#include <stdint.h>

/// Unsigned numbers are integers too. A truth value is 0 or all ones.
typedef enum scalar_kind { NO_VALUE, FLOAT, INTEGER, TRUTH } scalar_kind;

// clang-format off
typedef enum opcode {
    // Leaves. `detail` holds a constant's bits, or says which one of several is meant.
    OP_CONSTANT,
    OP_ATTRIBUTE, OP_INSTANCE, OP_VERTEX_INDEX, OP_VERTEX_DEPTH_RANGE,
    OP_VARYING, OP_CENTER, OP_DEPTH, OP_CLOCKWISE, OP_COUNTER_CLOCKWISE, OP_POINT_COORD,
    OP_POINT_SIZE, OP_TARGET_HEIGHT, OP_DEPTH_RANGE, OP_NEEDS_GRADIENTS,

    // Loads, at the argument plus `detail` in bytes; from the table `detail`, at an index.
    OP_UNIFORM_FLOAT, OP_UNIFORM_INTEGER, OP_UNIFORM_BYTE, OP_TABLE,

    OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE, OP_NEGATE, OP_MOD, OP_MIN, OP_MAX, OP_MIX, OP_STEP,
    OP_SMOOTH_STEP, OP_ABS, OP_SIGN, OP_FLOOR, OP_CEIL, OP_TRUNC, OP_ROUND, OP_FRACT,
    OP_SQRT, OP_INVERSE_SQRT, OP_POWER, OP_EXP, OP_LOG, OP_EXP2, OP_LOG2,
    OP_SIN, OP_COS, OP_TAN, OP_ASIN, OP_ACOS, OP_ATAN, OP_ATAN2,
    OP_SINH, OP_COSH, OP_TANH, OP_ASINH, OP_ACOSH, OP_ATANH,

    OP_INT_ADD, OP_INT_SUBTRACT, OP_INT_MULTIPLY, OP_INT_DIVIDE, OP_INT_REMAINDER, OP_INT_MIN,
    OP_INT_MAX, OP_INT_ABS, OP_INT_SIGN, OP_UINT_DIVIDE, OP_UINT_REMAINDER, OP_UINT_MIN, OP_UINT_MAX,
    OP_AND, OP_OR, OP_XOR, OP_SHIFT_LEFT, OP_SHIFT_RIGHT, OP_UINT_SHIFT_RIGHT,

    OP_LESS, OP_LESS_EQUAL, OP_EQUAL, OP_INT_LESS, OP_UINT_LESS, OP_INT_EQUAL, OP_IS_NAN, OP_IS_INF,
    OP_NOT,

    OP_FROM_INT, OP_FROM_UINT, OP_FROM_BITS, OP_FROM_HALF, OP_TO_INT, OP_TO_UINT, OP_TO_BITS,
    OP_TO_HALF,

    // The condition, then the values for true and for false. Each is needed only where it is chosen.
    OP_SELECT,
    OP_COPY,
    // The change per pixel, rightward (`detail` 0) or downward (1), until differentiate() runs.
    OP_DERIVATIVE,

    // A loop's argument says whether to go round again. A carried value has its first and its next
    // value. A result has its loop, a value in the last round, and when that is needed.
    OP_LOOP, OP_CARRIED, OP_RESULT,

    // These take a slot first.
    OP_TEXTURE_SIZE, OP_TEXTURE_LEVEL_LIMIT, OP_TEXTURE_BYTES,
    // Calls for a whole batch. The first three have the arguments below, and `detail` is a kind.
    OP_LOOKUP, OP_FETCH, OP_SAMPLE_VARYINGS,
    OP_SLOPES, ///< Both derivatives of a varying.
    OP_PART,   ///< Component `detail` of what a call gave.

    // What a stage leaves behind.
    OP_WRITE_POSITION, OP_WRITE_VARYING, OP_WRITE_POINT_SIZE,
    OP_WRITE_COLOR, OP_WRITE_DEPTH, OP_DISCARD,

    OP_COUNT
} opcode;
// clang-format on

/// The arguments of a lookup. Those that its kind does not use are zero.
enum {
    LOOKUP_SLOT,
    LOOKUP_NEEDS_GRADIENTS,
    LOOKUP_COORDINATES,
    LOOKUP_LEVEL = LOOKUP_COORDINATES + 3,
    LOOKUP_REFERENCE,
    LOOKUP_GRADIENTS, ///< Three rightward, then three downward.
    LOOKUP_ARGUMENTS = LOOKUP_GRADIENTS + 6,
};

/// The kind of a lookup: a shape, and any of the bits after them.
enum {
    SHAPE_FLAT,
    SHAPE_CUBE,
    SHAPE_ARRAY,
    SHAPE_VOLUME,
    SHAPE_BITS = 3,
    WITH_LEVEL = 4,
    WITH_GRADIENTS = 8,
    WITH_REFERENCE = 16,
};

/// Costs are about in instructions. A branch pays if it skips this many.
enum { WORTH_UNIFORM_BRANCH = 3, WORTH_LANE_BRANCH = 24 };

typedef enum operation_form {
    FORM_LANES,   ///< For lanes; a uniform value takes the first lane of the same code.
    FORM_EITHER,  ///< The same code serves lanes and scalars.
    FORM_SCALAR,  ///< The same for a whole batch.
    FORM_INPUT,   ///< Differs between lanes.
    FORM_STORED,  ///< Likewise, and is read from the batch wherever it is used.
    FORM_SPECIAL, ///< The emitter knows it.
    FORM_WRITE,   ///< A statement.
} operation_form;

typedef struct operation {
    scalar_kind result;
    uint8_t argument_count, cost;
    operation_form form;
    /// $0 to $3 are the arguments. $# is `detail`, and $c the component of that number. $I and $U
    /// are the signed and unsigned types, and $- turns what a comparison gives into all ones.
    const char *code;
    const char *scalar_code; ///< Optional, for FORM_LANES.
} operation;

extern const operation operations[OP_COUNT];

static inline bool is_batch_call(opcode op)
{
    return op >= OP_LOOKUP && op <= OP_SLOPES;
}

static inline bool takes_slot(opcode op)
{
    return op >= OP_TEXTURE_SIZE && op <= OP_SAMPLE_VARYINGS;
}

#endif
