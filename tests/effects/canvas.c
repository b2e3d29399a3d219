#include "canvas.h"

#include <stdlib.h>
#include <string.h>

int canvas_open(void **state)
{
    canvas *target = calloc(1, sizeof(*target));
    if (!target) return -1;
    *state = target;
    for (int isa = RST_ISA_BASELINE; isa <= (int)rst_isa_widest(); isa++) {
        const rst_context_desc desc = {.threads = 1, .isa = (rst_isa)isa};
        target->contexts[target->context_count] = rst_context_create(&desc, NULL);
        if (!target->contexts[target->context_count++]) return -1;
    }
    return 0;
}

int canvas_close(void **state)
{
    canvas *target = *state;
    for (int i = 0; i < target->context_count; i++)
        rst_context_destroy(target->contexts[i]);
    free(target);
    return 0;
}

static void begin(canvas *target, rst_context *context)
{
    rst_begin(context, &(rst_pass_desc){
                           .color = {target->pixels, CANVAS_WIDTH, CANVAS_HEIGHT},
                           .depth = {target->depths, CANVAS_WIDTH, CANVAS_HEIGHT, 0, RST_FLOAT32},
                           .clear = target->clear,
                           .reverse_z = target->reverse_z});
}

rst_context *canvas_begin(canvas *target)
{
    begin(target, target->contexts[0]);
    return target->contexts[0];
}

void paint(canvas *target, painter *draw, const void *subject)
{
    static canvas first;
    for (int i = 0; i < target->context_count; i++) {
        begin(target, target->contexts[i]);
        draw(target->contexts[i], subject);
        rst_error error;
        if (!rst_end(target->contexts[i], &error)) fail_msg("%s", error.message);
        if (i == 0) first = *target;
        assert_memory_equal(target->pixels, first.pixels, sizeof(first.pixels));
        assert_memory_equal(target->depths, first.depths, sizeof(first.depths));
    }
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
    _assert_true(!rst_end(target->contexts[0], &error), "the pass fails", file, line);
    check_contains(error.message, text, file, line);
    _assert_int_equal(error.code, code, file, line);
}

void check_pixel(const canvas *target, int x, int y, rst_color color, const char *file, int line)
{
    const rst_color actual = target->pixels[y][x];
    if (memcmp(&actual, &color, sizeof(color)) == 0) return;
    print_error("(%d, %d) is %d %d %d %d, not %d %d %d %d\n", x, y, actual.r, actual.g, actual.b,
                actual.a, color.r, color.g, color.b, color.a);
    _fail(file, line);
}

rst_rect painted_bounds(const canvas *target)
{
    rst_rect bounds = {0};
    for (int32_t y = 0; y < CANVAS_HEIGHT; y++) {
        for (int32_t x = 0; x < CANVAS_WIDTH; x++) {
            if (memcmp(&target->pixels[y][x], &(rst_color){0}, sizeof(rst_color)) == 0) continue;
            const rst_rect pixel = {x, y, 1, 1};
            bounds = bounds.width ? rst_rect_union(bounds, pixel) : pixel;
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
    rst_texture *texture =
        rst_texture_create(&(rst_texture_desc){.image = {(void *)texels, width, height}}, NULL);
    assert_non_null(texture);
    return texture;
}
