#include "eye.h"

rsti_eye rsti_make_eye(const rsti_affine *view, const rst_mat4 *projection)
{
    const float(*m)[4] = projection->m;
    const bool perspective = m[0][3] != 0 || m[1][3] != 0 || m[2][3] != 0;
    rsti_eye eye;
    // About the near plane's distance, or half the height of an orthographic view.
    eye.unit = rsti_power_of_two(perspective ? m[3][2] : 1.0 / m[1][1]);
    eye.from_world = rsti_affine_scaled(view, 1 / eye.unit);
    // Clip space is homogeneous, so a perspective's may be divided by the unit as well.
    const double clip_unit = perspective ? eye.unit : 1;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            eye.to_clip[row][column] = m[row][column] * (row < 3 ? eye.unit : 1) / clip_unit;
    return eye;
}

rst_mat4 rsti_eye_to_clip(const rsti_eye *eye, const rsti_affine *to_eye)
{
    rst_mat4 result;
    for (int column = 0; column < 4; column++) {
        const rst_dvec3 axis = {eye->to_clip[0][column], eye->to_clip[1][column],
                                eye->to_clip[2][column]};
        for (int row = 0; row < 4; row++)
            result.m[row][column] = (float)(rst_dvec3_dot(to_eye->rows[row], axis) +
                                            (row == 3 ? eye->to_clip[3][column] : 0));
    }
    return result;
}
