// Lenses: intrinsics, the aspect ratio that one was made for, and fitted planes.
#include "stage.h"

static rst_rect covered_rect(const stage *s)
{
    rst_rect all = {0};
    for (int32_t y = 0; y < SIDE; y++)
        for (int32_t x = 0; x < SIDE; x++)
            if (s->ids[y][x])
                all = all.width ? rst_rect_union(all, (rst_rect){x, y, 1, 1})
                                : (rst_rect){x, y, 1, 1};
    return all;
}

static void assert_covers(stage *s, rst_rect expected)
{
    render(s);
    const rst_rect found = covered_rect(s);
    assert_memory_equal(&found, &expected, sizeof found);
}

// From 10 away, u = fx * x / 10 + cx and v = cy - fy * y / 10. The square would lie outside a
// centred picture.
static void intrinsics_put_points_where_the_pinhole_model_does(void **state)
{
    stage *s = *state;
    show(s, s->square, NULL, rst_mat4_translation((rst_vec3){6, -10, 0}));
    s->settings.lens = rst_lens_from_intrinsics((rst_intrinsics){40, 20, 2, 5}, SIDE, SIDE);
    assert_covers(s, (rst_rect){22, 23, 8, 4});
    assert_near(s->depths[25][25], 10, 1e-4);
}

static void a_shift_slides_an_orthographic_picture(void **state)
{
    stage *s = *state;
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    s->settings.lens.shift = (rst_vec2){0.25f, -0.125f};
    assert_covers(s, (rst_rect){20, 8, 8, 8});
}

static void a_wide_lens_keeps_its_width_and_a_tall_one_its_height(void **state)
{
    stage *s = *state;
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    s->settings.lens.aspect_ratio = 2;
    assert_covers(s, (rst_rect){14, 14, 4, 4});
    s->settings.lens.aspect_ratio = 0.5f;
    assert_covers(s, (rst_rect){12, 12, 8, 8});
}

static void fitted_planes_keep_to_the_subject(void **state)
{
    stage *s = *state;
    show(s, s->square, NULL, RST_MAT4_IDENTITY);
    show(s, s->square, NULL, rst_mat4_translation((rst_vec3){0, 0, -1e9f}));
    s->settings.lens = rst_lens_from_intrinsics((rst_intrinsics){40, 40, 16, 16}, SIDE, SIDE);
    s->settings.subject = &(rst_box){{-1, -1, 0}, {1, 1, 0}};
    assert_covers(s, (rst_rect){12, 12, 8, 8});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(intrinsics_put_points_where_the_pinhole_model_does),
        STAGE_TEST(a_shift_slides_an_orthographic_picture),
        STAGE_TEST(a_wide_lens_keeps_its_width_and_a_tall_one_its_height),
        STAGE_TEST(fitted_planes_keep_to_the_subject),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
