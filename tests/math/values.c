// Rectangles, colours, curves, hashes and text.
#include "samples.h"

#include <locale.h>

#define assert_text(type, value, expected) \
    assert_string_equal(rst_##type##_to_string(value).text, expected)

TEST(rectangles_agree_with_their_sets_of_points)
{
    random_state random = {15};
    const int32_t origins[] = {0, INT32_MAX - 6, INT32_MIN};
    for (int i = 0; i < 3000; i++) {
        const int32_t origin = origins[i % 3];
        rst_rect pair[2];
        for (int k = 0; k < 2; k++) {
            pair[k].x = origin + random_int(&random, 0, 6),
            pair[k].y = origin + random_int(&random, 0, 6);
            pair[k].width = random_int(&random, -1, 7), pair[k].height = random_int(&random, -1, 7);
        }
        const rst_rect shared = rst_rect_intersect(pair[0], pair[1]),
                       both = rst_rect_union(pair[0], pair[1]);
        bool any = false;
        for (int k = 0; k < 49; k++) {
            const rst_point point = {origin + k % 7, origin + k / 7};
            const bool in_a = rst_rect_contains_point(pair[0], point),
                       in_b = rst_rect_contains_point(pair[1], point);
            assert_int_equal(in_a, point.x >= pair[0].x && point.x - pair[0].x < pair[0].width &&
                                       point.y >= pair[0].y &&
                                       point.y - pair[0].y < pair[0].height);
            assert_int_equal(rst_rect_contains_point(shared, point), in_a && in_b);
            assert_true(rst_rect_contains_point(both, point) || !(in_a || in_b));
            any |= in_a && in_b;
        }
        assert_int_equal(rst_rect_intersects(pair[0], pair[1]), any);
    }
    assert_false(rst_rect_is_empty((rst_rect){1, 0, 0, 0}) ||
                 rst_rect_has_area((rst_rect){1, 0, 0, 0}));
}

TEST(integers_stop_at_their_limits)
{
    const rst_point limits = {INT32_MAX, INT32_MIN};
    assert_true(rst_point_equals(rst_point_add(limits, limits), limits));
    assert_true(rst_point_equals(rst_point_subtract(limits, (rst_point){-1, 1}), limits));
    assert_true(rst_point_equals(rst_point_multiply(limits, (rst_point){9, 9}), limits));
    assert_true(
        rst_point_equals(rst_point_divide((rst_point){INT32_MIN, -1}, (rst_point){-1, 0}), limits));
    const rst_rect huge = {INT32_MAX, INT32_MIN, INT32_MAX, INT32_MIN};
    assert_true(rst_point_equals((rst_point){rst_rect_right(huge), rst_rect_bottom(huge)}, limits));
    assert_true(rst_point_equals(rst_rect_center(huge), limits));
    assert_true(rst_rect_equals(rst_rect_offset(huge, limits), huge));
    assert_true(rst_rect_equals(rst_rect_inflate((rst_rect){-5, 0, 1, 1}, INT32_MAX, 0),
                                (rst_rect){INT32_MIN, 0, INT32_MAX, 1}));
}

TEST(each_conversion_rounds_as_its_name_says)
{
    const rst_vec2 v = {-2.5f, 1.75f};
    assert_text(point, rst_point_floor(v), "{X:-3 Y:1}");
    assert_text(point, rst_point_truncate(v), "{X:-2 Y:1}");
    assert_text(point, rst_point_nearest(v), "{X:-3 Y:2}");
    assert_text(point, rst_point_nearest((rst_vec2){0.49999997f, NAN}), "{X:0 Y:0}");
    assert_text(point, rst_point_floor((rst_vec2){0x1p31f, -INFINITY}),
                "{X:2147483647 Y:-2147483648}");
    assert_text(vec2, rst_point_to_vec2((rst_point){3, -4}), "{X:3 Y:-4}");
}

TEST(colours_clamp_without_overflow)
{
    assert_text(color, rst_color_from_non_premultiplied(200, 80, 40, 128),
                "{R:100 G:40 B:20 A:128}");
    assert_text(color, rst_color_from_non_premultiplied(INT32_MAX, INT32_MIN, 0, INT32_MAX),
                "{R:255 G:0 B:0 A:255}");
    assert_text(color, rst_color_from_vec4((rst_vec4){NAN, INFINITY, -1e30f, 1e30f}),
                "{R:0 G:255 B:0 A:255}");
    assert_text(color, rst_color_multiply(RST_RED, INFINITY), "{R:255 G:0 B:0 A:255}");
}

TEST(colour_names_are_listed_and_forgiving)
{
    rst_color colors[RST_NAMED_COLOR_COUNT], color;
    int opaque = 0, distinct = 0;
    for (size_t i = 0; i < RST_NAMED_COLOR_COUNT; i++) {
        assert_true(rst_color_from_name(rst_color_name(i), &colors[i]));
        size_t first = 0;
        while (!rst_color_equals(colors[first], colors[i]))
            first++;
        opaque += colors[i].a == 255, distinct += first == i;
    }
    assert_int_equal(opaque, 140);
    assert_int_equal(distinct, 139);
    assert_null(rst_color_name(141));
    assert_true(rst_color_from_name("cornflower_BLUE", &color));
    assert_false(rst_color_from_name("", &color) || rst_color_from_name("re", &color) ||
                 rst_color_from_name("redd", &color));
    assert_int_equal(rst_color_to_packed(color), 0xFFED9564);
}

TEST(a_step_switches_at_the_next_key)
{
    rst_curve_key keys[] = {{10, 3, 0, 0, RST_CURVE_STEP}, {20, 7}};
    const rst_curve curve = {.keys = keys, .count = 2};
    assert_near(rst_curve_evaluate(&curve, 19.999f), 3, 0);
    assert_near(rst_curve_evaluate(&curve, 20), 7, 0);
}

TEST(linear_loops_follow_the_outer_tangents)
{
    rst_curve_key keys[] = {{0, 1, 2, 100}, {1, 5, 200, -3}};
    const rst_curve curve = {keys, 2, 2, RST_LOOP_LINEAR, RST_LOOP_LINEAR};
    assert_near(rst_curve_evaluate(&curve, -2), -3, 0);
    assert_near(rst_curve_evaluate(&curve, 3), -1, 0);
}

TEST(smooth_tangents_stay_finite_where_keys_crowd)
{
    const float gaps[] = {0, 0x1p-149f, 1e-30f, 1e-8f, 1e-7f, 1};
    for (size_t i = 0; i < COUNT_OF(gaps); i++) {
        rst_curve_key keys[] = {{-gaps[i], 1}, {0, 2}, {gaps[i], 9}};
        rst_curve curve = {.keys = keys, .count = 3};
        rst_curve_compute_tangents(&curve, RST_CURVE_TANGENT_SMOOTH, RST_CURVE_TANGENT_SMOOTH);
        assert_near(keys[1].tangent_in, i == 0 ? 0 : 4, 0);
        assert_near(keys[1].tangent_out, keys[1].tangent_in, 0);
        for (rst_curve_loop loop = RST_LOOP_CONSTANT; loop <= RST_LOOP_OSCILLATE; loop++) {
            curve.pre_loop = curve.post_loop = loop;
            assert_true(isfinite(rst_curve_evaluate(&curve, 3 * gaps[i] + 1e-20f)));
            assert_true(isnan(rst_curve_evaluate(&curve, NAN)));
        }
        assert_near(rst_curve_evaluate(&curve, 0), i == 0 ? 9 : 2, 0);
    }
}

TEST(keys_are_added_in_order_while_there_is_room)
{
    rst_curve_key keys[3];
    rst_curve curve = {.keys = keys, .capacity = 3};
    assert_false(rst_curve_add(&curve, (rst_curve_key){NAN, 0}));
    assert_true(rst_curve_add(&curve, (rst_curve_key){5, 1}));
    assert_true(rst_curve_add(&curve, (rst_curve_key){5, 2}));
    assert_true(rst_curve_add(&curve, (rst_curve_key){-1, 3}));
    assert_false(rst_curve_add(&curve, (rst_curve_key){0, 4}));
    assert_false(rst_curve_remove(&curve, 3));
    assert_false(
        rst_curve_compute_tangent(&curve, 3, RST_CURVE_TANGENT_FLAT, RST_CURVE_TANGENT_FLAT));
    assert_true(rst_curve_remove(&curve, 1));
    assert_int_equal(curve.count, 2);
    assert_true(rst_curve_key_equals(keys[0], (rst_curve_key){-1, 3}));
    assert_text(curve_key, keys[1],
                "{Position:5 Value:2 TangentIn:0 TangentOut:0 Continuity:Smooth}");
}

// Changes each of a zero value's fields in turn, to 1 and then, among the floats, to -0.
#define CHECK_HASH(type, first_float, floats)                                                \
    for (size_t i = 0; i < sizeof(rst_##type) / 4; i++) {                                    \
        union {                                                                              \
            uint32_t words[sizeof(rst_##type) / 4];                                          \
            rst_##type value;                                                                \
        } zero = {{0}}, other = {{0}};                                                       \
        other.words[i] = 1;                                                                  \
        assert_false(rst_##type##_equals(zero.value, other.value));                          \
        assert_int_not_equal(rst_##type##_hash(zero.value), rst_##type##_hash(other.value)); \
        other.words[i] = 0x80000000u;                                                        \
        const bool is_float = i - (first_float) + 1 <= (floats) && i + 1 > (first_float);    \
        assert_int_equal(rst_##type##_equals(zero.value, other.value), is_float);            \
        assert_int_equal(rst_##type##_hash(zero.value) == rst_##type##_hash(other.value),    \
                         is_float);                                                          \
    }

TEST(hashes_follow_equality)
{
    CHECK_HASH(vec2, 0, 2);
    CHECK_HASH(vec3, 0, 3);
    CHECK_HASH(vec4, 0, 4);
    CHECK_HASH(quat, 0, 4);
    CHECK_HASH(mat4, 0, 16);
    CHECK_HASH(plane, 0, 4);
    CHECK_HASH(ray, 0, 6);
    CHECK_HASH(box, 0, 6);
    CHECK_HASH(sphere, 0, 4);
    CHECK_HASH(curve_key, 0, 4);
    CHECK_HASH(viewport, 4, 2);
    CHECK_HASH(point, 0, 0);
    CHECK_HASH(rect, 0, 0);
    CHECK_HASH(cell, 0, 0);
    CHECK_HASH(color, 0, 0);
    const rst_frustum a = rst_frustum_from_matrix(some_projection(0)),
                      b = rst_frustum_from_matrix(some_projection(1)), same = a;
    assert_int_equal(rst_frustum_hash(&a), rst_frustum_hash(&same));
    assert_int_not_equal(rst_frustum_hash(&a), rst_frustum_hash(&b));
}

TEST(a_grid_of_points_spreads_over_a_table)
{
    int buckets[256] = {0};
    for (int y = 0; y < 160; y++)
        for (int x = 0; x < 160; x++)
            buckets[rst_vec2_hash((rst_vec2){(float)x, (float)y}) & 255]++;
    for (int i = 0; i < 256; i++)
        assert_in_range(buckets[i], 50, 150);
}

TEST(text_has_room_for_any_value)
{
    assert_text(vec4, ((rst_vec4){-0.0f, NAN, -INFINITY, 0.1f}), "{X:0 Y:NaN Z:-Infinity W:0.1}");
    assert_text(cell, ((rst_cell){1, -2, 3}), "{X:1 Y:-2 Z:3}");
    const float longest = -1.234567e-30f;
    rst_frustum frustum = {.matrix = RST_MAT4_IDENTITY};
    for (int i = 0; i < RST_FRUSTUM_PLANE_COUNT; i++)
        frustum.planes[i] = (rst_plane){{longest, longest, longest}, longest};
    assert_contains(rst_frustum_to_string(&frustum).text, "D:-1.234567e-30}}");
}

TEST(text_ignores_the_locale)
{
    if (!setlocale(LC_NUMERIC, "comma")) skip();
    assert_string_equal(localeconv()->decimal_point, ",");
    const rst_string string = rst_vec3_to_string(VEC3(-1234.5f, 2, 1.5e20f));
    setlocale(LC_NUMERIC, "C");
    assert_string_equal(string.text, "{X:-1234.5 Y:2 Z:1.5e+20}");
}
TEST(the_library_has_the_version_of_its_headers)
{
    assert_string_equal(rst_version(), RST_VERSION);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rectangles_agree_with_their_sets_of_points),
        cmocka_unit_test(integers_stop_at_their_limits),
        cmocka_unit_test(each_conversion_rounds_as_its_name_says),
        cmocka_unit_test(colours_clamp_without_overflow),
        cmocka_unit_test(colour_names_are_listed_and_forgiving),
        cmocka_unit_test(a_step_switches_at_the_next_key),
        cmocka_unit_test(linear_loops_follow_the_outer_tangents),
        cmocka_unit_test(smooth_tangents_stay_finite_where_keys_crowd),
        cmocka_unit_test(keys_are_added_in_order_while_there_is_room),
        cmocka_unit_test(hashes_follow_equality),
        cmocka_unit_test(a_grid_of_points_spreads_over_a_table),
        cmocka_unit_test(text_has_room_for_any_value),
        cmocka_unit_test(text_ignores_the_locale),
        cmocka_unit_test(the_library_has_the_version_of_its_headers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
