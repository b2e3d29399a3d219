#include "samples.h"

static const rst_viewport viewport = {10, 20, 600, 400, 0, 1};

static rst_vec3 on_screen(rst_orbit orbit, rst_box bounds, rst_vec3 point)
{
    return rst_viewport_project(viewport, point, rst_orbit_projection(orbit, 1.5f, bounds),
                                rst_orbit_view(orbit), RST_MAT4_IDENTITY);
}

TEST(a_picking_ray_stays_on_its_pixel_and_leads_away)
{
    random_state random = {13};
    for (int i = 0; i < 700; i++) {
        const rst_mat4 projection = some_projection(i), view = random_view(&random);
        const rst_vec3 pixel = random_vec3(&random, 20, 400);
        const rst_ray ray =
            rst_camera_ray(viewport, (rst_vec2){pixel.x, pixel.y}, projection, view);
        assert_near(rst_vec3_length(ray.direction), 1, 1e-6);
        assert_near(rst_vec3_transform(ray.position, view).z, -0.5, 1e-5);
        const rst_vec3 ahead = rst_ray_at(ray, 3);
        assert_true(rst_vec3_transform(ahead, view).z < -1);
        const rst_vec3 seen =
            rst_viewport_project(viewport, ahead, projection, view, RST_MAT4_IDENTITY);
        assert_vec3_near(seen, VEC3(pixel.x, pixel.y, seen.z), 2e-3);
        assert_vec3_near(
            rst_viewport_unproject(viewport, seen, projection, view, RST_MAT4_IDENTITY), ahead,
            1e-4);
    }
}

TEST(an_orbit_stands_where_its_angles_say)
{
    rst_orbit orbit = rst_orbit_default();
    assert_vec3_near(rst_orbit_eye(orbit), VEC3(0, 0, 5), 0);
    assert_vec3_near(rst_orbit_eye(rst_orbit_rotate(orbit, RST_PI_OVER_2, 0)), VEC3(5, 0, 0), 1e-6);
    const rst_orbit above = rst_orbit_rotate(orbit, 0, 9);
    assert_vec3_near(rst_orbit_eye(above), VEC3(0, 5, 0), 1e-6);
    assert_vec3_near(rst_vec3_transform(VEC3(1, 0, -2), rst_orbit_view(above)), VEC3(1, 2, -5),
                     1e-6);
    orbit = rst_orbit_rotate(orbit, 2, 0.7f);
    orbit.target = VEC3(1, 2, 3);
    assert_mat4_near(rst_orbit_view(orbit),
                     rst_mat4_look_at(rst_orbit_eye(orbit), orbit.target, RST_VEC3_UP), 1e-5);
}

TEST(a_framed_box_fills_the_picture_at_any_scale)
{
    random_state random = {14};
    for (int i = 0; i < 1000; i++) {
        rst_orbit orbit =
            rst_orbit_rotate(rst_orbit_default(), (float)i, random_float(&random, -2, 2));
        orbit.orthographic = i % 2;
        rst_box box = rst_box_expand(random_box(&random), 0.5f);
        if (i % 5 == 0) box.max.z = box.min.z;
        box = rst_box_transform(box, rst_mat4_scale_uniform(ldexpf(1, i % 81 - 40)));
        orbit = rst_orbit_frame(orbit, box, 1.5f, 0.9f);
        rst_vec3 corners[8];
        rst_box_corners(box, corners);
        float extent = 0;
        for (int k = 0; k < 8; k++) {
            const rst_vec3 seen = on_screen(orbit, box, corners[k]);
            assert_true(seen.z > 0 && seen.z < 1);
            extent = fmaxf(extent, fmaxf(fabsf(seen.x - 310) / 300, fabsf(seen.y - 220) / 200));
        }
        assert_near(extent, 0.9, 1e-4);
    }
}

TEST(a_point_or_a_line_seen_end_on_can_be_framed)
{
    const rst_box boxes[] = {{{1, 2, 3}, {1, 2, 3}}, {{1, 2, -9}, {1, 2, 3}}};
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        const rst_orbit orbit = rst_orbit_frame(rst_orbit_default(), boxes[i], 1.5f, 0.9f);
        assert_vec3_near(on_screen(orbit, boxes[i], boxes[i].max), VEC3(310, 220, 0.5f), 0.4999);
    }
    const rst_orbit unchanged = rst_orbit_frame(rst_orbit_default(), RST_BOX_EMPTY, 1, 1);
    assert_vec3_near(on_screen(unchanged, RST_BOX_EMPTY, RST_VEC3_ZERO), VEC3(310, 220, 0.5f),
                     0.4999);
}

TEST(panning_drags_the_scene_and_zooming_keeps_a_distance)
{
    const rst_orbit orbit = rst_orbit_rotate(rst_orbit_default(), 1, 0.5f);
    const rst_vec3 seen =
        on_screen(rst_orbit_pan(orbit, 0.25f, 0.1f), RST_BOX_EMPTY, RST_VEC3_ZERO);
    assert_vec3_near(seen, VEC3(410, 260, seen.z), 1e-3);
    assert_near(rst_orbit_zoom(orbit, 2).distance, 2.5, 0);
    assert_near(rst_orbit_zoom(orbit, 0).distance, 5, 0);
    assert_near(rst_orbit_zoom(orbit, NAN).distance, 5, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_picking_ray_stays_on_its_pixel_and_leads_away),
        cmocka_unit_test(an_orbit_stands_where_its_angles_say),
        cmocka_unit_test(a_framed_box_fills_the_picture_at_any_scale),
        cmocka_unit_test(a_point_or_a_line_seen_end_on_can_be_framed),
        cmocka_unit_test(panning_drags_the_scene_and_zooming_keeps_a_distance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
