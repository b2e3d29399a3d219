// A shader that colours the left and the right half of the picture.
#ifndef HOSTS_HALVES_H
#define HOSTS_HALVES_H

#include <rastrum/rastrum.h>

typedef struct halves_uniforms {
    rst_vec3 left, right;
} halves_uniforms;

RST_BEGIN_DECLS
RST_DECLARE_SHADER(halves);
RST_END_DECLS

#endif
