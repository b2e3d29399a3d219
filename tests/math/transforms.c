#include "samples.h"

TEST(a_matrix_times_its_inverse_is_the_identity)
{
    random_state random = {2};
    for (int i = 0; i < 5000; i++) {
        const rst_mat4 matrix = random_matrix(&random);
        rst_mat4 inverse;
        assert_true(rst_mat4_invert(matrix, &inverse));
        const double size = matrix_difference(inverse, (rst_mat4){{{0}}});
        assert_mat4_near(rst_mat4_multiply(matrix, inverse), RST_MAT4_IDENTITY, 1e-6 * size);
    }
}

TEST(singular_matrices_are_reported_despite_rounding)
{
    random_state random = {3};
    for (int i = 0; i < 2000; i++) {
        rst_mat4 matrix = random_matrix(&random), inverse;
        const int from = i % 4, to = (from + 1 + i / 4 % 3) % 4;
        for (int k = 0; k < 4; k++)
            matrix.m[to][k] = -2 * matrix.m[from][k];
        assert_false(rst_mat4_invert(matrix, &inverse));
        assert_false(rst_mat4_invert(rst_mat4_transpose(matrix), &inverse));
        assert_true(isnan(inverse.m[from][to]));
    }
    const float hopeless[] = {0, 1e-40f, INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(hopeless); i++)
        assert_false(rst_mat4_invert(rst_mat4_scale(VEC3(1, hopeless[i], 1)), &(rst_mat4){{{0}}}));
}

TEST(extreme_scales_invert_and_normalize)
{
    for (int exponent = -120; exponent <= 120; exponent += 20) {
        const float scale = ldexpf(1, exponent);
        assert_mat4_near(rst_mat4_inverse(rst_mat4_scale_uniform(scale)),
                         rst_mat4_scale_uniform(1 / scale), 0);
        assert_vec3_near(rst_vec3_normalize(VEC3(3 * scale, 0, 4 * scale)), VEC3(0.6f, 0, 0.8f), 0);
    }
}

TEST(an_output_may_be_its_own_input)
{
    rst_mat4 matrix = {{{0, 2, 0, 0}, {-4, 0, 0, 0}, {0, 0, 1, 0}, {8, 6, 3, 1}}};
    const rst_mat4 inverse = {{{0, -0.25f, 0, 0}, {0.5f, 0, 0, 0}, {0, 0, 1, 0}, {-3, 2, -3, 1}}};
    assert_true(rst_mat4_invert(matrix, &matrix));
    assert_mat4_near(matrix, inverse, 0);
    matrix = rst_mat4_transpose(matrix);
    assert_vec3_near(rst_mat4_right(matrix), VEC3(0, 0.5f, 0), 0);
    matrix = rst_mat4_multiply(matrix, matrix);
    assert_vec3_near(rst_mat4_right(matrix), VEC3(-0.125f, 0, 0), 0);
    rst_vec3 v = {1, 2, 3};
    v = rst_vec3_cross(v, VEC3(4, 5, 6));
    assert_vec3_near(v, VEC3(-3, 6, -3), 0);
}

TEST(decomposed_parts_compose_again)
{
    random_state random = {4};
    for (int i = 0; i < 5000; i++) {
        const rst_vec3 signs = {i & 1 ? -1 : 1, i & 2 ? -1 : 1, i & 4 ? -1 : 1};
        rst_mat4 matrix = rst_mat4_scale(rst_vec3_multiply(signs, random_vec3(&random, 0.01f, 5)));
        matrix = rst_mat4_transform(matrix, random_rotation(&random));
        matrix = rst_mat4_multiply(matrix, rst_mat4_translation(random_vec3(&random, -9, 9)));
        rst_vec3 scale, translation;
        rst_quat rotation;
        assert_true(rst_mat4_decompose(matrix, &scale, &rotation, &translation));
        assert_mat4_near(rst_mat4_compose(scale, rotation, translation), matrix, 1e-5);
    }
}

TEST(a_shear_does_not_decompose)
{
    rst_mat4 shear = RST_MAT4_IDENTITY;
    shear.m[1][0] = 0.5f;
    rst_vec3 scale, translation;
    rst_quat rotation;
    assert_false(rst_mat4_decompose(shear, &scale, &rotation, &translation));
    assert_true(rst_quat_equals(rotation, RST_QUAT_IDENTITY));
}

TEST(quaternions_agree_with_matrices)
{
    random_state random = {5};
    for (int i = 0; i < 5000; i++) {
        const rst_quat a = random_rotation(&random), b = random_rotation(&random);
        const rst_mat4 first = rst_mat4_from_quat(a),
                       both = rst_mat4_multiply(first, rst_mat4_from_quat(b));
        assert_mat4_near(rst_mat4_from_quat(rst_quat_concatenate(a, b)), both, 5e-6);
        assert_mat4_near(rst_mat4_from_quat(rst_quat_multiply(b, a)), both, 5e-6);
        assert_near(fabsf(rst_quat_dot(rst_quat_from_rotation_matrix(first), a)), 1, 1e-6);

        const rst_vec3 v = random_direction(&random);
        const rst_quat turned =
            rst_quat_divide(rst_quat_multiply(a, (rst_quat){v.x, v.y, v.z, 0}), a);
        assert_vec3_near(rst_vec3_transform_quat(v, a), VEC3(turned.x, turned.y, turned.z), 2e-6);
    }
}

TEST(slerp_turns_evenly_along_the_short_arc)
{
    random_state random = {6};
    for (int i = 0; i < 3000; i++) {
        const rst_vec3 axis = random_direction(&random);
        const float angle = ldexpf(random_float(&random, -3, 3), -(i % 16)),
                    amount = random_float(&random, 0, 1);
        const rst_quat start = random_rotation(&random);
        const rst_quat end = rst_quat_concatenate(start, rst_quat_from_axis_angle(axis, angle));
        const rst_quat expected =
            rst_quat_concatenate(start, rst_quat_from_axis_angle(axis, angle * amount));
        const rst_quat actual = rst_quat_slerp(start, i % 3 ? end : rst_quat_negate(end), amount);
        assert_near(rst_quat_length(rst_quat_subtract(actual, expected)), 0, 2e-6);
    }
}

TEST(column_major_storage_needs_no_transpose)
{
    const rst_mat4 matrix = {{{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}, {13, 14, 15, 16}}};
    float values[16];
    rst_mat4_to_column_major(matrix, values);
    const rst_vec4 ours = rst_vec4_transform((rst_vec4){2, 3, 5, 7}, matrix);
    // The first element of GLSL's `matrix * v`, whose columns start at 0, 4, 8 and 12.
    assert_near(values[0] * 2 + values[4] * 3 + values[8] * 5 + values[12] * 7, ours.x, 0);
    for (int i = 0; i < 16; i++)
        assert_near(values[i], i + 1, 0);
    assert_mat4_near(rst_mat4_from_column_major(values), matrix, 0);
}

TEST(an_infinite_far_plane_is_the_limit_of_a_distant_one)
{
    assert_mat4_near(rst_mat4_perspective_field_of_view(1, 2, 0.5f, INFINITY),
                     rst_mat4_perspective_field_of_view(1, 2, 0.5f, 1e9f), 1e-6);
}

TEST(colour_spaces_match_their_standards)
{
    const rst_vec3 white = {0.3127f / 0.329f, 1, 0.3583f / 0.329f};
    assert_vec3_near(rst_vec3_transform(RST_VEC3_ONE, rst_mat4_linear_srgb_to_xyz()), white, 1e-6);
    assert_vec3_near(rst_vec3_transform(white, rst_mat4_xyz_to_linear_srgb()), RST_VEC3_ONE, 1e-6);
    const rst_vec3 primaries[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const rst_vec3 chromaticities[] = {
        {0.64f, 0.33f, 0.03f}, {0.3f, 0.6f, 0.1f}, {0.15f, 0.06f, 0.79f}};
    const rst_vec3 lumas[] = {
        {0.299f, 0.587f, 0.114f}, {0.2126f, 0.7152f, 0.0722f}, {0.2627f, 0.678f, 0.0593f}};
    for (int i = 0; i < 3; i++) {
        const rst_vec3 xyz = rst_vec3_transform(primaries[i], rst_mat4_linear_srgb_to_xyz());
        assert_vec3_near(rst_vec3_divide_scalar(xyz, xyz.x + xyz.y + xyz.z), chromaticities[i],
                         1e-6);
        const rst_mat4 encode = rst_mat4_rgb_to_ycbcr((rst_ycbcr_standard)i);
        assert_vec3_near(rst_mat4_right(rst_mat4_transpose(encode)), lumas[i], 1e-6);
        assert_vec3_near(rst_vec3_transform(RST_VEC3_ONE, encode), VEC3(1, 0.5f, 0.5f), 1e-6);
    }
    // JFIF's coefficients.
    const rst_mat4 decode = rst_mat4_ycbcr_to_rgb(RST_YCBCR_BT601);
    assert_vec3_near(rst_mat4_up(decode), VEC3(0, -0.344136f, 1.772f), 1e-6);
    assert_vec3_near(rst_mat4_backward(decode), VEC3(1.402f, -0.714136f, 0), 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_matrix_times_its_inverse_is_the_identity),
        cmocka_unit_test(singular_matrices_are_reported_despite_rounding),
        cmocka_unit_test(extreme_scales_invert_and_normalize),
        cmocka_unit_test(an_output_may_be_its_own_input),
        cmocka_unit_test(decomposed_parts_compose_again),
        cmocka_unit_test(a_shear_does_not_decompose),
        cmocka_unit_test(quaternions_agree_with_matrices),
        cmocka_unit_test(slerp_turns_evenly_along_the_short_arc),
        cmocka_unit_test(column_major_storage_needs_no_transpose),
        cmocka_unit_test(an_infinite_far_plane_is_the_limit_of_a_distant_one),
        cmocka_unit_test(colour_spaces_match_their_standards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
