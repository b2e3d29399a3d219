// The declarations of a SPIR-V module. It comes from glslang, so its form is trusted.
#ifndef SHADER_COMPILER_MODULE_H
#define SHADER_COMPILER_MODULE_H

#include "source.h"
#include "type.h"

#include <spirv/unified1/spirv.h>

/// Points to its first word.
typedef const uint32_t *instruction;

static inline SpvOp opcode_of(instruction at)
{
    return (SpvOp)(at[0] & SpvOpCodeMask);
}

static inline uint32_t length_of(instruction at)
{
    return at[0] >> SpvWordCountShift;
}

static inline instruction after(instruction at)
{
    return at + length_of(at);
}

/// What an id stands for.
typedef struct definition {
    instruction at; ///< Of a label, a function or a global variable.
    qualifiers qualifiers;
    LIST(member) members;
    const type *type;     ///< A type itself, or that of a constant.
    const uint32_t *bits; ///< A constant's scalars. True is all ones.
} definition;

typedef struct variable {
    uint32_t id;
    SpvStorageClass storage;
    const type *type;
    qualifiers qualifiers;
    const char *name; ///< For a block with no instance name, that of the block.
    mention declared;
    const uint32_t *initial_bits; ///< May be NULL.
} variable;

typedef struct module {
    source source;
    definition *ids;
    uint32_t *labels; ///< By the place of an instruction's first word: that of its block.
    uint32_t id_count, entry_point;
    uint32_t standard_functions; ///< The id of GLSL.std.450.
    LIST(variable) variables;    ///< The global ones, in order of declaration.
    bool origin_upper_left, pixel_center_integer;
} module;

module module_read(source from);

#endif
