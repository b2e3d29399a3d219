// The matrices that place objects.
#include <rastrum/matrix.h>

#include <rastrum/quaternion.h>
#include <rastrum/scalar.h>
#include <rastrum/vector.h>

#include <math.h>

rst_mat4 rst_mat4_from_rows(rst_vec3 right, rst_vec3 up, rst_vec3 backward, rst_vec3 translation)
{
    return (rst_mat4){{{right.x, right.y, right.z, 0},
                       {up.x, up.y, up.z, 0},
                       {backward.x, backward.y, backward.z, 0},
                       {translation.x, translation.y, translation.z, 1}}};
}

rst_mat4 rst_mat4_translation(rst_vec3 offset)
{
    return rst_mat4_from_rows(RST_VEC3_RIGHT, RST_VEC3_UP, RST_VEC3_BACKWARD, offset);
}

rst_mat4 rst_mat4_scale(rst_vec3 scale)
{
    return (rst_mat4){{{scale.x, 0, 0, 0}, {0, scale.y, 0, 0}, {0, 0, scale.z, 0}, {0, 0, 0, 1}}};
}

rst_mat4 rst_mat4_scale_uniform(float scale)
{
    return rst_mat4_scale((rst_vec3){scale, scale, scale});
}

rst_mat4 rst_mat4_rotation_x(float radians)
{
    const float c = rst_cos(radians), s = rst_sin(radians);
    return (rst_mat4){{{1, 0, 0, 0}, {0, c, s, 0}, {0, -s, c, 0}, {0, 0, 0, 1}}};
}

rst_mat4 rst_mat4_rotation_y(float radians)
{
    const float c = rst_cos(radians), s = rst_sin(radians);
    return (rst_mat4){{{c, 0, -s, 0}, {0, 1, 0, 0}, {s, 0, c, 0}, {0, 0, 0, 1}}};
}

rst_mat4 rst_mat4_rotation_z(float radians)
{
    const float c = rst_cos(radians), s = rst_sin(radians);
    return (rst_mat4){{{c, s, 0, 0}, {-s, c, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
}

rst_mat4 rst_mat4_from_axis_angle(rst_vec3 axis, float radians)
{
    return rst_mat4_from_quat(rst_quat_from_axis_angle(axis, radians));
}

rst_mat4 rst_mat4_from_quat(rst_quat rotation)
{
    return rst_mat4_compose(RST_VEC3_ONE, rotation, RST_VEC3_ZERO);
}

rst_mat4 rst_mat4_from_yaw_pitch_roll(float yaw, float pitch, float roll)
{
    return rst_mat4_from_quat(rst_quat_from_yaw_pitch_roll(yaw, pitch, roll));
}

rst_mat4 rst_mat4_compose(rst_vec3 scale, rst_quat rotation, rst_vec3 translation)
{
    const float x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    const float xx = 2 * x * x, yy = 2 * y * y, zz = 2 * z * z;
    const float xy = 2 * x * y, xz = 2 * x * z, yz = 2 * y * z;
    const float xw = 2 * x * w, yw = 2 * y * w, zw = 2 * z * w;
    return rst_mat4_from_rows(
        (rst_vec3){scale.x * (1 - (yy + zz)), scale.x * (xy + zw), scale.x * (xz - yw)},
        (rst_vec3){scale.y * (xy - zw), scale.y * (1 - (xx + zz)), scale.y * (yz + xw)},
        (rst_vec3){scale.z * (xz + yw), scale.z * (yz - xw), scale.z * (1 - (xx + yy))},
        translation);
}

// False for NaN, which is what normalizing a zero row gives.
static bool at_right_angles(rst_vec3 a, rst_vec3 b)
{
    return fabsf(rst_vec3_dot(a, b)) < 0.01f;
}

bool rst_mat4_decompose(rst_mat4 matrix, rst_vec3 *scale, rst_quat *rotation, rst_vec3 *translation)
{
    rst_vec3 x = rst_mat4_right(matrix), y = rst_mat4_up(matrix), z = rst_mat4_backward(matrix);
    *scale = (rst_vec3){rst_vec3_length(x), rst_vec3_length(y), rst_vec3_length(z)};
    *rotation = RST_QUAT_IDENTITY;
    *translation = rst_mat4_get_translation(matrix);

    x = rst_vec3_divide_scalar(x, scale->x);
    y = rst_vec3_divide_scalar(y, scale->y);
    z = rst_vec3_divide_scalar(z, scale->z);
    if (!at_right_angles(x, y) || !at_right_angles(y, z) || !at_right_angles(z, x)) return false;
    if (rst_vec3_dot(rst_vec3_cross(x, y), z) < 0) {
        scale->x = -scale->x;
        x = rst_vec3_negate(x);
    }
    *rotation = rst_quat_normalize(
        rst_quat_from_rotation_matrix(rst_mat4_from_rows(x, y, z, RST_VEC3_ZERO)));
    return true;
}

rst_mat4 rst_mat4_world(rst_vec3 position, rst_vec3 forward, rst_vec3 up)
{
    const rst_vec3 backward = rst_vec3_normalize(rst_vec3_negate(forward));
    const rst_vec3 right = rst_vec3_normalize(rst_vec3_cross(up, backward));
    return rst_mat4_from_rows(right, rst_vec3_cross(backward, right), backward, position);
}

static rst_vec3 away_from_camera(rst_vec3 object, rst_vec3 camera, const rst_vec3 *camera_forward)
{
    const rst_vec3 away = rst_vec3_subtract(object, camera);
    if (rst_vec3_length_squared(away) < 0.0001f)
        return camera_forward ? rst_vec3_negate(*camera_forward) : RST_VEC3_FORWARD;
    return rst_vec3_normalize(away);
}

rst_mat4 rst_mat4_billboard(rst_vec3 object, rst_vec3 camera, rst_vec3 camera_up,
                            const rst_vec3 *camera_forward)
{
    const rst_vec3 away = away_from_camera(object, camera, camera_forward);
    return rst_mat4_world(object, rst_vec3_negate(away), camera_up);
}

// XNA's limit, about 3.4 degrees.
static bool nearly_parallel(rst_vec3 a, rst_vec3 b)
{
    return fabsf(rst_vec3_dot(a, b)) > 0.9982547f;
}

rst_mat4 rst_mat4_constrained_billboard(rst_vec3 object, rst_vec3 camera, rst_vec3 axis,
                                        const rst_vec3 *camera_forward,
                                        const rst_vec3 *object_forward)
{
    rst_vec3 away = away_from_camera(object, camera, camera_forward);
    if (nearly_parallel(away, axis) && object_forward) away = *object_forward;
    if (nearly_parallel(away, axis)) away = RST_VEC3_FORWARD;
    if (nearly_parallel(away, axis)) away = RST_VEC3_RIGHT;
    const rst_vec3 right = rst_vec3_normalize(rst_vec3_cross(axis, away));
    return rst_mat4_from_rows(right, axis, rst_vec3_normalize(rst_vec3_cross(right, axis)), object);
}

// Scales a point by `diagonal`, and moves it against `direction` by its height above the plane.
static rst_mat4 slide(rst_plane plane, rst_vec3 direction, float diagonal)
{
    const float heights[4] = {plane.normal.x, plane.normal.y, plane.normal.z, plane.d};
    const float along[4] = {direction.x, direction.y, direction.z, 0};
    rst_mat4 matrix;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            matrix.m[i][j] = (i == j ? diagonal : 0) - heights[i] * along[j];
    return matrix;
}

rst_mat4 rst_mat4_shadow(rst_vec3 light_direction, rst_plane plane)
{
    return slide(plane, light_direction, rst_vec3_dot(plane.normal, light_direction));
}

rst_mat4 rst_mat4_reflection(rst_plane plane)
{
    const float scale = 2 / rst_vec3_length_squared(plane.normal);
    return slide(plane, rst_vec3_multiply_scalar(plane.normal, scale), 1);
}
