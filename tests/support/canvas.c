#include "canvas.h"

#include <stdio.h>

// cmocka passes nothing to a set-up function.
static rst_isa isa_under_test;

canvas *canvas_for_test(int32_t width, int32_t height)
{
    return canvas_create(&(rst_context_desc){.threads = 2, .isa = isa_under_test}, width, height);
}

int canvas_teardown(void **state)
{
    canvas_destroy(*state);
    return 0;
}

int run_on_isas(rst_isa narrowest, const struct CMUnitTest *tests, size_t count)
{
    cmocka_set_test_filter(getenv("TEST_FILTER"));
    int failures = 0;
    for (isa_under_test = narrowest; isa_under_test <= rst_isa_widest(); isa_under_test++) {
        print_message("Instruction set: %s\n", rst_isa_name(isa_under_test));
        failures += _cmocka_run_group_tests(rst_isa_name(isa_under_test), tests, count, NULL, NULL);
    }
    return failures != 0;
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory) abort();
    return memory;
}

canvas *canvas_create(const rst_context_desc *desc, int32_t width, int32_t height)
{
    canvas *c = allocate(1, sizeof *c);
    rst_error error;
    c->context = rst_context_create(desc, &error);
    if (!c->context) fail_msg("%s", error.message);
    c->random = (random_state){rst_context_describe(c->context)->isa};
    resize(c, width, height);
    return c;
}

void canvas_destroy(canvas *c)
{
    rst_context_destroy(c->context);
    free(c->colors), free(c->depths), free(c->ids), free(c);
}

static void *patterned(void *old, size_t count)
{
    free(old);
    return memset(allocate(count, 4), 0x3B, count * 4);
}

void resize(canvas *c, int32_t width, int32_t height)
{
    const size_t count = (size_t)width * (size_t)height;
    c->width = width, c->height = height;
    c->colors = patterned(c->colors, count);
    c->depths = patterned(c->depths, count);
    c->ids = patterned(c->ids, count);
}

void note(canvas *c, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(c->note, sizeof c->note, format, arguments);
    va_end(arguments);
}

rst_image color_image(const canvas *c)
{
    return (rst_image){c->colors, c->width, c->height};
}

rst_pass_desc with_color(const canvas *c, rst_pass_desc pass)
{
    pass.color = color_image(c);
    return pass;
}

rst_pass_desc with_all_images(const canvas *c, rst_pass_desc pass)
{
    pass.depth = (rst_image){c->depths, c->width, c->height, 0, RST_FLOAT32};
    pass.ids = (rst_image){c->ids, c->width, c->height, 0, RST_UINT32};
    return with_color(c, pass);
}

rst_rect whole(const canvas *c)
{
    return (rst_rect){0, 0, c->width, c->height};
}

rst_color pixel(const canvas *c, int32_t x, int32_t y)
{
    return c->colors[y * c->width + x];
}

bool same_color(rst_color a, rst_color b, int tolerance)
{
    return abs(a.r - b.r) <= tolerance && abs(a.g - b.g) <= tolerance &&
           abs(a.b - b.b) <= tolerance && abs(a.a - b.a) <= tolerance;
}

int32_t count_pixels(const canvas *c, rst_color color)
{
    int32_t count = 0;
    for (int32_t i = 0; i < c->width * c->height; i++)
        count += same_color(c->colors[i], color, 0);
    return count;
}

static bool same_words(const canvas *c, const char *what, const void *a, const void *b)
{
    for (int32_t i = 0; i < c->width * c->height; i++) {
        uint32_t first, second;
        memcpy(&first, (const char *)a + 4 * i, 4), memcpy(&second, (const char *)b + 4 * i, 4);
        if (first == second) continue;
        print_error("%s differ at (%d, %d): %08X and %08X\n", what, i % c->width, i / c->width,
                    first, second);
        return false;
    }
    return true;
}

bool same_picture(const canvas *a, const canvas *b, bool all_images)
{
    if (all_images && !same_words(a, "ids", a->ids, b->ids)) return false;
    if (all_images && !same_words(a, "depths", a->depths, b->depths)) return false;
    return same_words(a, "colours", a->colors, b->colors);
}

void check_case(const canvas *c, bool holds, const char *text, const char *file, int line)
{
    if (holds) return;
    print_error("failed: %s [%s]\n", text, c->note);
    _fail(file, line);
}

void check_pixels(const canvas *c, rst_rect rect, rst_color color, int tolerance, const char *file,
                  int line)
{
    for (int32_t y = rect.y; y < rect.y + rect.height; y++)
        for (int32_t x = rect.x; x < rect.x + rect.width; x++) {
            const rst_color p = pixel(c, x, y);
            if (same_color(p, color, tolerance)) continue;
            print_error("pixel (%d, %d) is %d %d %d %d, not %d %d %d %d [%s]\n", x, y, p.r, p.g,
                        p.b, p.a, color.r, color.g, color.b, color.a, c->note);
            _fail(file, line);
        }
}

rst_texture *make_texture(rst_texture_desc desc)
{
    rst_error error;
    rst_texture *texture = rst_texture_create(&desc, &error);
    if (!texture) fail_msg("%s", error.message);
    return texture;
}

rst_mesh *make_mesh(rst_mesh_desc desc)
{
    rst_error error;
    rst_mesh *mesh = rst_mesh_create(&desc, &error);
    if (!mesh) fail_msg("%s", error.message);
    return mesh;
}
