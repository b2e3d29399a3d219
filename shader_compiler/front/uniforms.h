// The uniforms and samplers of both stages, with their places in the struct and their slots.
#ifndef SHADER_COMPILER_UNIFORMS_H
#define SHADER_COMPILER_UNIFORMS_H

#include "module.h"

enum { MOST_SLOTS = 32 };

typedef struct uniform {
    const char *name; ///< Of its field.
    const type *type;
    place declared;
    const uint32_t *initial_bits; ///< May be NULL.
    uint32_t offset;              ///< In bytes.
    uint32_t first_slot;          ///< Of the samplers in it.
    const char *key;              ///< What the stages match it by.
} uniform;

typedef struct uniforms {
    LIST(uniform) all; ///< A block with no instance name gives one for each member.
    type whole;        ///< The struct of them all.
} uniforms;

/// `vertex` may be NULL.
uniforms uniforms_collect(const module *vertex, const module *fragment);

/// The one that a stage declares with this name and type, or NULL.
uniform *uniforms_find(const uniforms *from, const char *name, const type *of);

bool is_uniform(const variable *v);

#endif
