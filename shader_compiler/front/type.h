// GLSL's types, and how the uniforms' struct lays them out.
#ifndef SHADER_COMPILER_TYPE_H
#define SHADER_COMPILER_TYPE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum type_kind {
    TYPE_VOID,
    TYPE_FLOAT,
    TYPE_INT,
    TYPE_UINT,
    TYPE_BOOL,
    TYPE_SAMPLER,
    TYPE_VECTOR,
    TYPE_MATRIX,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_POINTER,
} type_kind;

enum { ABSENT = UINT32_MAX >> 1 };

/// The qualifiers of a variable or of a member.
typedef struct qualifiers {
    const char *name;
    uint32_t location, binding, built_in; ///< Or ABSENT.
    bool flat, no_perspective, centroid, second_source, block;
} qualifiers;

/// A size or an offset, in each of the three things that a value can take up.
typedef struct extent {
    uint32_t scalars; ///< A sampler counts as one: its slot.
    uint32_t bytes;   ///< In the uniforms' struct, which holds no samplers.
    uint32_t slots;
} extent;

typedef struct type type;

typedef struct member {
    qualifiers qualifiers;
    const type *type;
    extent offset;
} member;

struct type {
    type_kind kind;
    const type *element; ///< Of a vector, a matrix (its column), an array or a pointer.
    uint32_t length;     ///< The number of elements or members.
    member *members;
    const char *name; ///< Of a struct.
    bool block;
    extent size; ///< Each part saturates at ABSENT.
    uint32_t alignment;

    uint32_t dimension; ///< Of a sampler: an SpvDim.
    bool arrayed;
};

/// Fills `size`, `alignment` and the members' offsets.
void type_lay_out(type *of);

bool type_is_scalar(const type *of);
bool is_mat4(const type *of);

/// NULL unless it is a block, or an array of them.
const char *block_name(const type *of);

/// An element or a member.
member type_part(const type *of, uint32_t index);

/// The kind of one of the scalars that it is made of.
type_kind type_scalar_kind(const type *of, uint32_t scalar);

bool types_match(const type *a, const type *b);

#endif
