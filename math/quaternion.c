#include <rastrum/quaternion.h>

#include <rastrum/scalar.h>
#include <rastrum/vector.h>

#include <math.h>

static rst_vec4 as_vector(rst_quat q)
{
    return (rst_vec4){q.x, q.y, q.z, q.w};
}

static rst_quat from_vector(rst_vec4 v)
{
    return (rst_quat){v.x, v.y, v.z, v.w};
}

rst_quat rst_quat_from_axis_angle(rst_vec3 axis, float radians)
{
    const float sine = rst_sin(radians / 2);
    return (rst_quat){axis.x * sine, axis.y * sine, axis.z * sine, rst_cos(radians / 2)};
}

rst_quat rst_quat_from_yaw_pitch_roll(float yaw, float pitch, float roll)
{
    const rst_quat heading = rst_quat_multiply(rst_quat_from_axis_angle(RST_VEC3_UNIT_Y, yaw),
                                               rst_quat_from_axis_angle(RST_VEC3_UNIT_X, pitch));
    return rst_quat_multiply(heading, rst_quat_from_axis_angle(RST_VEC3_UNIT_Z, roll));
}

// Shepperd, "Quaternion from rotation matrix" (1978). Sums of elements give four times the product
// of any two components; dividing by a large component keeps the precision.
rst_quat rst_quat_from_rotation_matrix(rst_mat4 matrix)
{
    float(*m)[4] = matrix.m;
    const float xy = m[0][1] + m[1][0], xz = m[2][0] + m[0][2], yz = m[1][2] + m[2][1];
    const float xw = m[1][2] - m[2][1], yw = m[2][0] - m[0][2], zw = m[0][1] - m[1][0];
    const float trace = m[0][0] + m[1][1] + m[2][2];
    float square;
    rst_vec4 products;
    if (trace > 0) {
        square = 1 + trace;
        products = (rst_vec4){xw, yw, zw, square};
    } else if (m[0][0] >= m[1][1] && m[0][0] >= m[2][2]) {
        square = 1 + m[0][0] - m[1][1] - m[2][2];
        products = (rst_vec4){square, xy, xz, xw};
    } else if (m[1][1] > m[2][2]) {
        square = 1 + m[1][1] - m[0][0] - m[2][2];
        products = (rst_vec4){xy, square, yz, yw};
    } else {
        square = 1 + m[2][2] - m[0][0] - m[1][1];
        products = (rst_vec4){xz, yz, square, zw};
    }
    return from_vector(rst_vec4_divide_scalar(products, 2 * sqrtf(square)));
}

rst_quat rst_quat_multiply(rst_quat a, rst_quat b)
{
    return (rst_quat){a.x * b.w + b.x * a.w + (a.y * b.z - a.z * b.y),
                      a.y * b.w + b.y * a.w + (a.z * b.x - a.x * b.z),
                      a.z * b.w + b.z * a.w + (a.x * b.y - a.y * b.x),
                      a.w * b.w - (a.x * b.x + a.y * b.y + a.z * b.z)};
}

rst_quat rst_quat_concatenate(rst_quat first, rst_quat second)
{
    return rst_quat_multiply(second, first);
}

rst_quat rst_quat_divide(rst_quat a, rst_quat b)
{
    return rst_quat_multiply(a, rst_quat_inverse(b));
}

rst_quat rst_quat_conjugate(rst_quat q)
{
    return (rst_quat){-q.x, -q.y, -q.z, q.w};
}

rst_quat rst_quat_inverse(rst_quat q)
{
    return rst_quat_multiply_scalar(rst_quat_conjugate(q), 1 / rst_quat_length_squared(q));
}

static rst_quat blend_short_arc(rst_quat a, float weight_a, rst_quat b, float weight_b)
{
    if (rst_quat_dot(a, b) < 0) weight_b = -weight_b;
    return rst_quat_add(rst_quat_multiply_scalar(a, weight_a),
                        rst_quat_multiply_scalar(b, weight_b));
}

rst_quat rst_quat_lerp(rst_quat a, rst_quat b, float amount)
{
    return rst_quat_normalize(blend_short_arc(a, 1 - amount, b, amount));
}

rst_quat rst_quat_slerp(rst_quat a, rst_quat b, float amount)
{
    const float cosine = fabsf(rst_quat_dot(a, b));
    if (cosine > 0.999999f) return blend_short_arc(a, 1 - amount, b, amount);
    const float angle = rst_acos(cosine), sine = rst_sin(angle);
    return blend_short_arc(a, rst_sin((1 - amount) * angle) / sine, b,
                           rst_sin(amount * angle) / sine);
}

rst_quat rst_quat_add(rst_quat a, rst_quat b)
{
    return (rst_quat){a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

rst_quat rst_quat_subtract(rst_quat a, rst_quat b)
{
    return rst_quat_add(a, rst_quat_negate(b));
}

rst_quat rst_quat_multiply_scalar(rst_quat q, float factor)
{
    return (rst_quat){q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

rst_quat rst_quat_negate(rst_quat q)
{
    return rst_quat_multiply_scalar(q, -1);
}

float rst_quat_dot(rst_quat a, rst_quat b)
{
    return rst_vec4_dot(as_vector(a), as_vector(b));
}

float rst_quat_length(rst_quat q)
{
    return rst_vec4_length(as_vector(q));
}

float rst_quat_length_squared(rst_quat q)
{
    return rst_quat_dot(q, q);
}

rst_quat rst_quat_normalize(rst_quat q)
{
    return from_vector(rst_vec4_normalize(as_vector(q)));
}

bool rst_quat_equals(rst_quat a, rst_quat b)
{
    return rst_vec4_equals(as_vector(a), as_vector(b));
}
