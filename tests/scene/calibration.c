// Cameras from a pose and intrinsics, and back.
#include "stage.h"

#include <rastrum/photo.h>

// At (1, 0, 4), looking along -Z with +Y down. OpenCV projects the square's corner (x, y) to
// column 16 (x - 1) / 4 + 13.5, and row 9.5 - 24 y / 4.
static const rst_calibration in_opencv = {
    {{1, 0, 0, 1}, {0, -1, 0, 0}, {0, 0, -1, 4}, {0, 0, 0, 1}},
    {16, 24, 13.5, 9.5},
    RST_CONVENTION_OPENCV};

static rst_calibration take(stage *s, rst_photographer *photographer, const rst_calibration *camera)
{
    rst_shot shot = rst_shot_default();
    shot.viewpoint = RST_VIEWPOINT_CALIBRATED;
    shot.calibration = *camera;
    const rst_render_target target = {.depth = {s->depths, SIDE, SIDE, .format = RST_FLOAT32}};
    rst_calibration seen;
    assert_true(rst_photographer_take(photographer, &shot, &target, NULL));
    assert_true(rst_photographer_calibration(photographer, &shot, &seen, NULL));
    return seen;
}

static void both_conventions_project_as_opencv_does(void **state)
{
    stage *s = *state;
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    update(s);
    rst_photographer *photographer = rst_photographer_create(s->context, s->scene, NULL);
    rst_calibration camera = in_opencv;
    for (int round = 0; round < 2; round++) {
        camera = take(s, photographer, &camera);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                assert_float_equal(s->depths[y][x], x >= 6 && x <= 13 && y >= 4 && y <= 15 ? 4 : 0,
                                   1e-5f);
        assert_int_equal(camera.convention, RST_CONVENTION_OPENGL);
        assert_float_equal((float)camera.intrinsics.cx, 14, 1e-4f);
        assert_float_equal((float)camera.pose[1][1], 1, 0);
    }
    rst_photographer_destroy(photographer);
}

static void a_ray_advances_one_in_depth(void **state)
{
    (void)state;
    rst_calibration camera = rst_calibration_convert(&in_opencv, RST_CONVENTION_OPENGL);
    rst_dvec3 origin, direction;
    rst_calibration_ray(&camera, 5.5, 3.5, &origin, &direction);
    assert_vec3_near(rst_dvec3_to_vec3(rst_dvec3_add_scaled(origin, direction, 4)), -1, 1, 0, 0);
    camera.orthographic = true;
    rst_calibration_ray(&camera, 5.5, 3.5, &origin, &direction);
    assert_vec3_near(rst_dvec3_to_vec3(origin), 0.5, 0.25, 4, 0);
    assert_vec3_near(rst_dvec3_to_vec3(direction), 0, 0, -1, 0);
}

static void a_change_to_any_number_but_the_position_spoils_a_pose(void **state)
{
    (void)state;
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++) {
            rst_calibration camera = in_opencv;
            rst_error error;
            camera.pose[row][column] += 0.01;
            const bool is_position = row < 3 && column == 3;
            assert_int_equal(rst_calibration_check(&camera, &error), is_position);
            if (!is_position) assert_contains(error.message, "pose");
        }
    }
}

static void framing_again_follows_an_update(void **state)
{
    stage *s = *state;
    const int32_t node = show(s, s->square, NULL, RST_MAT4_IDENTITY);
    rst_photographer *photographer = rst_photographer_create(s->context, s->scene, NULL);
    const rst_shot shot = rst_shot_default();
    for (int x = 0; x < 2; x++) {
        s->scene->nodes[node].translation.x = (float)x;
        update(s);
        assert_true(rst_photographer_frame(photographer, &shot, (rst_series){0}, 8, 8, NULL));
        assert_vec3_near(rst_photographer_framing(photographer).bounds.min, x - 1, -1, 0, 0);
    }
    rst_photographer_destroy(photographer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(both_conventions_project_as_opencv_does),
        cmocka_unit_test(a_ray_advances_one_in_depth),
        cmocka_unit_test(a_change_to_any_number_but_the_position_spoils_a_pose),
        STAGE_TEST(framing_again_follows_an_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
