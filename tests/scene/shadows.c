// Shadows on the scene, and on the floor under it.
#include "stage.h"

#include <math.h>

// A square at a height of 2 over z = 0, under a light that moves its shadow 2 to the right.
static void cast_a_shadow(stage *s, float alpha)
{
    rst_light light = rst_light_default(RST_LIGHT_DIRECTIONAL);
    light.direction = (rst_vec3){1, 0, -1};
    light.intensity = 2;
    rst_scene_add_light(s->scene, RST_NONE, &light);
    show_unlit(s, (rst_vec4){1, 1, 1, alpha}, at(0, 0, 2));
    s->scene->up = RST_VEC3_UNIT_Z;
    s->settings.studio = 0;
    s->settings.shadows = true;
}

static void a_shadow_falls_where_the_light_sends_it_and_nowhere_else(void **state)
{
    stage *s = *state;
    show_white_wall(s, rst_mat4_scale_uniform(4));
    cast_a_shadow(s, 0.6f);
    s->settings.shadows = false;
    render(s);
    const rst_color lit = color_at(s, 2, 0);
    assert_true(lit.r > 150);
    s->settings.shadows = true;
    render(s);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = i % SIDE - MIDDLE, y = i / SIDE - MIDDLE;
        const bool in_line = y >= -4 && y < 4;
        if (in_line && x >= -4 && x < 4) continue;
        assert_int_equal(s->colors[i / SIDE][i % SIDE].r, in_line && x >= 4 && x < 12 ? 0 : lit.r);
    }
    s->scene->materials[1].base_color.w = 0.4f;
    render(s);
    assert_int_equal(color_at(s, 2, 0).r, lit.r);
}

static void the_floor_shows_only_as_a_shadow_and_only_from_above(void **state)
{
    stage *s = *state;
    const float ground = 0;
    cast_a_shadow(s, 1);
    s->settings.floor_height = &ground;
    render(s);
    assert_color_near(color_at(s, 2, 0), 0, 0, 0, 80, 40);
    assert_int_equal(covered_pixels(s), 2 * 64);
    assert_int_equal(s->ids[MIDDLE][MIDDLE + 8], 0);

    s->settings.floor = false;
    render(s);
    assert_int_equal(covered_pixels(s), 64);
    s->settings.floor = true;
    s->settings.view = rst_mat4_look_at((rst_vec3){0, 0, -10}, RST_VEC3_ZERO, RST_VEC3_UP);
    render(s);
    assert_int_equal(covered_pixels(s), 0);
}

static void the_floors_shadow_fades_toward_the_border(void **state)
{
    stage *s = *state;
    const float ground = -2;
    cast_a_shadow(s, 1);
    s->settings.floor_height = &ground;
    render(s);
    const rst_color *row = s->colors[MIDDLE];
    assert_true(row[SIDE - 4].a > 60 && row[SIDE - 2].a < row[SIDE - 4].a && row[SIDE - 1].a < 8);
}

static void a_convex_shape_does_not_shade_itself(void **state)
{
    stage *s = *state;
    rst_mesh *ball = rst_shape_create(RST_SHAPE_SPHERE, &(rst_shape_desc){.segments = 64}, NULL);
    rst_scene_add_object(s->scene, RST_NONE, ball, NULL, rst_mat4_scale_uniform(8));
    rst_mesh_release(ball);
    render(s);
    const stage unshadowed = *s;
    s->settings.shadows = true;
    s->settings.floor = false;
    render(s);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            assert_near(s->colors[y][x].g, unshadowed.colors[y][x].g, 2);
    assert_true(covered_pixels(s) > 700);
}

static void a_shadow_stays_sharp_on_a_ground_a_thousand_times_as_wide(void **state)
{
    stage *s = *state;
    show_white_wall(s, rst_mat4_scale_uniform(2000));
    cast_a_shadow(s, 1);
    for (int perspective = 0; perspective < 2; perspective++) {
        // From z = 10 the lens sees the ground as the orthographic one does, and the square covers
        // x from -1.25 to 1.25.
        if (perspective) s->settings.lens = (rst_lens){.field_of_view = 2 * atanf(0.4f)};
        render(s);
        const uint8_t lit = color_at(s, -3, 0).r;
        assert_true(lit > 150);
        assert_int_equal(color_at(s, 2.875, 0.875).r, 0);
        assert_near(color_at(s, 3.125, 0.875).r, lit, 2);
        assert_near(color_at(s, 2.875, 1.125).r, lit, 2);
    }
}

static void a_shadow_near_the_eye_is_sharp_with_the_horizon_in_view(void **state)
{
    stage *s = *state;
    show_white_wall(s, rst_mat4_scale_uniform(2000));
    cast_a_shadow(s, 1);
    s->settings.view =
        rst_mat4_look_at((rst_vec3){2, -5, 1.5f}, (rst_vec3){2, 0, 0}, RST_VEC3_UNIT_Z);
    s->settings.lens = (rst_lens){.field_of_view = 1};
    render(s);
    assert_int_equal(s->colors[0][0].a, 0);
    // The shadow reaches 1 to each side at a distance of 5.2, which is 5.6 pixels.
    const rst_color *row = s->colors[MIDDLE];
    assert_true(row[MIDDLE - 5].r == 0 && row[MIDDLE + 4].r == 0);
    assert_true(row[MIDDLE - 7].r > 150 && row[MIDDLE + 6].r > 150);
}

// The share of an even sky that a rectangle at a height of 1 hides from below its corner.
static double form_factor(double x, double y)
{
    const double a = sqrt(1 + x * x), b = sqrt(1 + y * y);
    return (x / a * atan(y / a) + y / b * atan(x / b)) / (2 * RST_PI);
}

static void the_contact_shadow_follows_the_share_of_the_sky_that_is_hidden(void **state)
{
    stage *s = *state;
    const float ground = 0;
    // It faces down, so that the camera sees the floor through it.
    show_unlit(s, (rst_vec4){1, 1, 1, 1},
               rst_mat4_multiply(rst_mat4_rotation_x(RST_PI), at(0, 0, 1)));
    s->scene->up = RST_VEC3_UNIT_Z;
    s->settings.studio = 0;
    s->settings.ambient = RST_VEC3_ONE;
    s->settings.shadows = true;
    s->settings.floor_height = &ground;
    render(s);
    for (int column = 0; column < 6; column++) {
        const double x = (column + 0.5) / 4;
        double hidden = 0;
        for (int corner = 0; corner < 4; corner++)
            hidden += form_factor(corner & 1 ? 1 + x : 1 - x, corner & 2 ? 1.125 : 0.875);
        // The curve that keeps the shadow close.
        const double darkness = 0.7 * 1.5 * hidden * hidden / (hidden + 0.5);
        assert_color_near(color_at(s, x, 0), 0, 0, 0, 255 * darkness, 1 + 255 * darkness * 0.1);
    }
    assert_int_equal(color_at(s, 3, 0).a, 0);
}

static void an_environments_sun_casts_a_shadow_on_the_floor_and_the_scene(void **state)
{
    stage *s = *state;
    static rst_vec4 sky[64][128];
    // 45 degrees up, toward -X.
    sky[15][0] = sky[16][0] = sky[15][127] = sky[16][127] = (rst_vec4){500, 500, 500, 1};
    rst_environment *sun =
        rst_environment_create(s->context, (rst_image){sky, 128, 64, 0, RST_RGBA32F}, NULL);
    const float ground = 0;
    show_unlit(s, (rst_vec4){1, 1, 1, 1},
               rst_mat4_multiply(rst_mat4_rotation_x(-RST_PI / 2), at(0, 2, 0)));
    s->settings.view = rst_mat4_look_at((rst_vec3){0, 10, 0}, RST_VEC3_ZERO, RST_VEC3_UNIT_Z);
    s->settings.environment = sun;
    s->settings.shadows = true;
    s->settings.floor_height = &ground;
    render(s);
    // +X is to the left in this view.
    assert_true(color_at(s, -2, 0).a > 120 && color_at(s, 2, 0).a < 20);

    const rst_material grey = rst_material_from_color(RST_GRAY, 0, 1);
    show(s, s->square, &grey,
         rst_mat4_multiply(rst_mat4_scale_uniform(4), rst_mat4_rotation_x(-RST_PI / 2)));
    s->settings.shadows = false;
    render(s);
    const uint8_t lit = color_at(s, -2, 0).g;
    s->settings.shadows = true;
    render(s);
    rst_environment_destroy(sun);
    assert_true(lit > 50 && color_at(s, -2, 0).g < lit / 3);
    assert_near(color_at(s, 2, 0).g, lit, 1);
}

// The light is 2 over the square and 4 over the wall, so the shadow is twice the square's size.
static void at_best_point_and_spot_lights_cast_shadows(void **state)
{
    stage *s = *state;
    show_white_wall(s, rst_mat4_scale_uniform(8));
    show_unlit(s, (rst_vec4){1, 1, 1, 1}, at(0, 0, 2));
    rst_light lamp = rst_light_default(RST_LIGHT_POINT);
    lamp.position = (rst_vec3){0, 0, 4};
    lamp.intensity = 30;
    lamp.inner_cone = 0.7f, lamp.outer_cone = 0.8f;
    rst_scene_add_light(s->scene, RST_NONE, &lamp);
    s->settings.limit_scene_lights = false;
    for (int spot = 0; spot < 2; spot++) {
        s->scene->lights[0].light.type = spot ? RST_LIGHT_SPOT : RST_LIGHT_POINT;
        s->settings.quality = RST_QUALITY_NORMAL;
        render(s);
        const stage plain = *s;
        assert_true(color_at(s, 1.5, 1.5).r > 100);
        s->settings.quality = RST_QUALITY_BEST;
        render(s);
        for (int i = 0; i < SIDE * SIDE; i++) {
            const int x = i % SIDE, y = i / SIDE;
            const double reach = fmax(fabs(x + 0.5 - MIDDLE), fabs(y + 0.5 - MIDDLE)) / 4;
            if (reach > 1)
                assert_int_equal(s->colors[y][x].r, reach < 2 ? 0 : plain.colors[y][x].r);
        }
    }
}

static void a_light_within_a_bulb_still_shines_at_best(void **state)
{
    stage *s = *state;
    show_white_wall(s, rst_mat4_scale_uniform(8));
    rst_mesh *bulb = rst_shape_create(RST_SHAPE_SPHERE, NULL, NULL);
    const rst_material white = unlit_material(1, 1, 1, 1);
    const rst_light lamp = rst_light_default(RST_LIGHT_POINT);
    rst_scene_add_light(s->scene,
                        rst_scene_add_object(s->scene, RST_NONE, bulb, &white, at(0, 0, 1)), &lamp);
    rst_mesh_release(bulb);
    render(s);
    const uint8_t lit = color_at(s, 1, 0).r;
    s->settings.quality = RST_QUALITY_BEST;
    render(s);
    assert_true(lit > 50 && color_at(s, 1, 0).r == lit);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_shadow_falls_where_the_light_sends_it_and_nowhere_else),
        STAGE_TEST(the_floor_shows_only_as_a_shadow_and_only_from_above),
        STAGE_TEST(the_floors_shadow_fades_toward_the_border),
        STAGE_TEST(a_convex_shape_does_not_shade_itself),
        STAGE_TEST(a_shadow_stays_sharp_on_a_ground_a_thousand_times_as_wide),
        STAGE_TEST(a_shadow_near_the_eye_is_sharp_with_the_horizon_in_view),
        STAGE_TEST(the_contact_shadow_follows_the_share_of_the_sky_that_is_hidden),
        STAGE_TEST(an_environments_sun_casts_a_shadow_on_the_floor_and_the_scene),
        STAGE_TEST(at_best_point_and_spot_lights_cast_shadows),
        STAGE_TEST(a_light_within_a_bulb_still_shines_at_best),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
