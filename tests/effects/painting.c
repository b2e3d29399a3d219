#include "painting.h"

int canvas_setup(void **state)
{
    *state = canvas_for_test(CANVAS_WIDTH, CANVAS_HEIGHT);
    return 0;
}

rst_context *canvas_begin(canvas *target)
{
    const rst_pass_desc pass = with_all_images(target, (rst_pass_desc){0});
    rst_begin(target->context, &pass);
    return target->context;
}

static void paint_once(canvas *target, rst_pass_desc pass, painter *draw, const void *subject)
{
    pass = with_all_images(target, pass);
    rst_begin(target->context, &pass);
    draw(target->context, subject);
    rst_error error;
    if (!rst_end(target->context, &error)) fail_msg("%s", error.message);
}

void paint_pass(canvas *target, rst_pass_desc pass, painter *draw, const void *subject)
{
    static canvas *others[RST_ISA_AVX512 + 1];
    paint_once(target, pass, draw, subject);
    for (rst_isa isa = RST_ISA_BASELINE; isa <= rst_isa_widest(); isa++) {
        if (isa == rst_context_describe(target->context)->isa) continue;
        if (!others[isa])
            others[isa] = canvas_create(&(rst_context_desc){1, isa}, CANVAS_WIDTH, CANVAS_HEIGHT);
        paint_once(others[isa], pass, draw, subject);
        assert_true(same_picture(target, others[isa], true));
    }
}

void paint(canvas *target, painter *draw, const void *subject)
{
    paint_pass(target, (rst_pass_desc){0}, draw, subject);
}

void draw_text(rst_context *context, const void *text)
{
    rst_sprite_batch *batch = rst_sprite_batch_create(context, NULL);
    rst_sprite_batch_begin(batch, NULL);
    rst_sprite_batch_draw_text(batch, *(const rst_text *)text);
    rst_sprite_batch_end(batch);
    rst_sprite_batch_destroy(batch);
}

void check_rejected(canvas *target, rst_error_code code, const char *text, const char *file,
                    int line)
{
    rst_error error = {0};
    _assert_true(!rst_end(target->context, &error), "the pass fails", file, line);
    check_contains(error.message, text, file, line);
    _assert_int_equal(error.code, code, file, line);
}

float depth_at(const canvas *target, int32_t x, int32_t y)
{
    return target->depths[y * target->width + x];
}

rst_rect painted_bounds(const canvas *target)
{
    rst_rect bounds = {0};
    for (int32_t y = 0; y < CANVAS_HEIGHT; y++) {
        for (int32_t x = 0; x < CANVAS_WIDTH; x++) {
            if (same_color(pixel(target, x, y), (rst_color){0}, 0)) continue;
            const rst_rect here = {x, y, 1, 1};
            bounds = bounds.width ? rst_rect_union(bounds, here) : here;
        }
    }
    return bounds;
}

void assert_painted_bounds(const canvas *target, rst_rect expected)
{
    const rst_rect actual = painted_bounds(target);
    if (memcmp(&actual, &expected, sizeof(actual)) != 0)
        fail_msg("painted %d %d %d %d, not %d %d %d %d", actual.x, actual.y, actual.width,
                 actual.height, expected.x, expected.y, expected.width, expected.height);
}

rst_texture *texture_of(int32_t width, int32_t height, const rst_color *texels)
{
    return make_texture((rst_texture_desc){.image = {(void *)texels, width, height}});
}
