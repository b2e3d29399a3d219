// A camera as the shaders see it. They work in "eye space": view space divided by a power of two
// that follows the projection, so that squared lengths stay within range at any scale.
#ifndef EFFECTS_PBR_EYE_H
#define EFFECTS_PBR_EYE_H

#include "effects/affine.h"

typedef struct rsti_eye {
    double unit;            ///< The length in the world of 1 in eye space.
    rsti_affine from_world; ///< To eye space.
    double to_clip[4][4];   ///< From eye space.
} rsti_eye;

rsti_eye rsti_make_eye(const rsti_affine *view, const rst_mat4 *projection);

/// `to_eye`, and then the projection.
rst_mat4 rsti_eye_to_clip(const rsti_eye *eye, const rsti_affine *to_eye);

static inline bool rsti_eye_is_perspective(const rsti_eye *eye)
{
    return eye->to_clip[0][3] != 0 || eye->to_clip[1][3] != 0 || eye->to_clip[2][3] != 0;
}

#endif
