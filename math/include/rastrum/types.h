/// The plain value types that all modules share.
#ifndef RASTRUM_TYPES_H
#define RASTRUM_TYPES_H

#include <rastrum/base.h>

typedef struct rst_vec2 {
    float x, y;
} rst_vec2;

typedef struct rst_vec3 {
    float x, y, z;
} rst_vec3;

typedef struct rst_vec4 {
    float x, y, z, w;
} rst_vec4;

typedef struct rst_quat {
    float x, y, z, w;
} rst_quat;

/// `m[row][column]`, for row vectors: row 3 is the translation.
typedef struct rst_mat4 {
    float m[4][4];
} rst_mat4;

/// The points `p` where `dot(normal, p) + d` is zero. Its front is where the normal points.
typedef struct rst_plane {
    rst_vec3 normal;
    float d;
} rst_plane;

/// Four bytes in this order. Premultiplied by alpha unless a function says otherwise.
typedef struct rst_color {
    uint8_t r, g, b, a;
} rst_color;

typedef struct rst_point {
    int32_t x, y;
} rst_point;

/// Holds its left and top edges, not its right and bottom ones.
typedef struct rst_rect {
    int32_t x, y, width, height;
} rst_rect;

/// The pixels that clip space maps to, and the depths that 0 and 1 map to.
typedef struct rst_viewport {
    int32_t x, y, width, height;
    float min_depth, max_depth;
} rst_viewport;

#endif
