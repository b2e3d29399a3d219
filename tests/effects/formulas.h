// XNA's stock effects in double precision, as their shaders state them, for one triangle. It shares
// no code with the library and takes none of its shortcuts.
#ifndef TESTS_EFFECTS_FORMULAS_H
#define TESTS_EFFECTS_FORMULAS_H

#include "painting.h"

typedef enum effect_kind { BASIC, ALPHA_TEST, DUAL_TEXTURE, ENVIRONMENT_MAP, SKINNED } effect_kind;

enum { TEXTURE_SIZE = 4, CUBE_SIZE = 2, BONE_COUNT = 5 };

typedef struct full_vertex {
    rst_vec3 position, normal;
    rst_color color;
    rst_vec2 uv[2];
    uint8_t bones[4];
    float weights[4];
} full_vertex;

// Textures are bilinear and wrap; the cube map is point-sampled.
typedef struct trial {
    effect_kind kind;
    full_vertex vertices[3];
    rst_basic_effect basic; // Also holds what the other effects have in common with it.
    bool instanced;
    rst_mat4 instance;
    rst_color texels[2][TEXTURE_SIZE][TEXTURE_SIZE];
    rst_color cube[6][CUBE_SIZE][CUBE_SIZE];

    rst_compare alpha_function;
    int32_t reference_alpha;
    float amount, fresnel_factor;
    rst_vec3 map_specular;
    uint32_t weights_per_vertex;
    rst_mat4 bones[BONE_COUNT];
} trial;

typedef enum verdict {
    EMPTY, // Outside the triangle.
    DISCARDED,
    SHADED,
    TOO_CLOSE, // To an edge, a threshold or a cube texel's border, so rounding decides.
} verdict;

typedef struct expected_pixel {
    verdict verdict;
    double levels[4]; // From 0 to 255.
} expected_pixel;

void evaluate(const trial *subject, expected_pixel picture[CANVAS_HEIGHT][CANVAS_WIDTH]);

#endif
