// Between a row's numbers and rastrum's types. Inputs are named by position, since C does not fix
// the order in which it evaluates arguments. The macros expect a `table_row *row` in scope.
#ifndef CHECK_VALUES_H
#define CHECK_VALUES_H

#include "row.h"

#include <string.h>

static inline double input(table_row *row, size_t at)
{
    if (at >= row->inputs_wanted) row->inputs_wanted = at + 1;
    return at < row->input_count ? row->inputs[at] : 0;
}

static inline int32_t input_int(table_row *row, size_t at)
{
    const double value = input(row, at);
    return value >= INT32_MIN && value <= INT32_MAX ? (int32_t)value : 0;
}

// A count of items, kept small enough for any array of MAX_VALUES.
static inline size_t input_count(table_row *row, size_t at)
{
    return (size_t)rst_clamp((float)input_int(row, at), 0, MAX_VALUES);
}

static inline void *input_floats(table_row *row, size_t at, void *value, size_t size)
{
    for (size_t i = 0; i < size / sizeof(float); i++) {
        const float number = (float)input(row, at + i);
        memcpy((char *)value + i * sizeof number, &number, sizeof number);
    }
    return value;
}

static inline const rst_frustum *input_frustum(rst_mat4 matrix, rst_frustum *frustum)
{
    *frustum = rst_frustum_from_matrix(matrix);
    return frustum;
}

#define F(at) ((float)input(row, at))
#define I(at) input_int(row, at)
#define FLOATS(type, at) (*(type *)input_floats(row, at, (float[16]){0}, sizeof(type)))
#define V2(at) FLOATS(rst_vec2, at)
#define V3(at) FLOATS(rst_vec3, at)
#define V4(at) FLOATS(rst_vec4, at)
#define QUAT(at) FLOATS(rst_quat, at)
#define MAT(at) FLOATS(rst_mat4, at)
#define PLANE(at) FLOATS(rst_plane, at)
#define RAY(at) FLOATS(rst_ray, at)
#define BOX(at) FLOATS(rst_box, at)
#define SPHERE(at) FLOATS(rst_sphere, at)
#define FRUSTUM(at) input_frustum(MAT(at), &(rst_frustum){.matrix = {{{0}}}})
#define POINT(at) ((rst_point){I(at), I((at) + 1)})
#define RECT(at) ((rst_rect){I(at), I((at) + 1), I((at) + 2), I((at) + 3)})
#define COLOR(at) rst_color_from_rgba(I(at), I((at) + 1), I((at) + 2), I((at) + 3))

static inline void put_number(table_row *row, double value)
{
    if (row->result_count < MAX_VALUES) row->results[row->result_count] = value;
    row->result_count++;
}

static inline void put_floats(table_row *row, const void *value, size_t size)
{
    for (size_t offset = 0; offset < size; offset += sizeof(float)) {
        float number;
        memcpy(&number, (const char *)value + offset, sizeof number);
        put_number(row, number);
    }
}

#define DEFINE_PUT(name)                                            \
    static inline void put_##name(table_row *row, rst_##name value) \
    {                                                               \
        put_floats(row, &value, sizeof value);                      \
    }

DEFINE_PUT(vec2)
DEFINE_PUT(vec3)
DEFINE_PUT(vec4)
DEFINE_PUT(quat)
DEFINE_PUT(mat4)
DEFINE_PUT(plane)
DEFINE_PUT(box)
DEFINE_PUT(sphere)

static inline void put_point(table_row *row, rst_point point)
{
    put_number(row, point.x), put_number(row, point.y);
}

static inline void put_rect(table_row *row, rst_rect rect)
{
    put_point(row, (rst_point){rect.x, rect.y}),
        put_point(row, (rst_point){rect.width, rect.height});
}

static inline void put_color(table_row *row, rst_color color)
{
    put_rect(row, (rst_rect){color.r, color.g, color.b, color.a});
}

static inline void put_string(table_row *row, rst_string string)
{
    row->result_text = string;
}

// clang-format off
#define PUT(value)                                                                      \
    _Generic((value),                                                                   \
        rst_vec2: put_vec2, rst_vec3: put_vec3, rst_vec4: put_vec4, rst_quat: put_quat, \
        rst_mat4: put_mat4, rst_plane: put_plane, rst_box: put_box,                     \
        rst_sphere: put_sphere, rst_point: put_point, rst_rect: put_rect,               \
        rst_color: put_color, rst_string: put_string, default: put_number)(row, value)
// clang-format on

#endif
