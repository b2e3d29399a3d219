#include "fixture.h"

#include <math.h>
#include <stdio.h>

const rst_vertex_layout vertex_layout = {sizeof(vertex),
                                         {[RST_POSITION] = {RST_FLOAT4, offsetof(vertex, position)},
                                          [RST_COLOR] = {RST_FLOAT4, offsetof(vertex, color)},
                                          [RST_TEXCOORD] = {RST_FLOAT4, offsetof(vertex, uv)}}};

const rst_state summing = {.blend = RST_BLEND_CUSTOM,
                           .color_blend = {RST_FACTOR_ONE, RST_FACTOR_ONE},
                           .alpha_blend = {RST_FACTOR_ONE, RST_FACTOR_ONE},
                           .depth = RST_DEPTH_NONE,
                           .cull = RST_CULL_NONE};

// cmocka passes nothing to a set-up function.
static rst_isa isa_under_test;

int canvas_setup(void **state)
{
    *state = canvas_create(&(rst_context_desc){.threads = 2, .isa = isa_under_test}, 64, 64);
    return 0;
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

void begin(canvas *c, rst_pass_desc pass)
{
    pass = with_color(c, pass);
    rst_begin(c->context, &pass);
}

void begin_checked(canvas *c, rst_pass_desc pass)
{
    c->reference = reference_begin(&pass, c->width, c->height);
    rst_begin(c->context, &pass);
}

void end_pass(canvas *c, const char *file, int line)
{
    rst_error error = {0};
    const bool drawn = rst_end(c->context, &error);
    const bool agrees = !c->reference || reference_end(c->reference);
    c->reference = NULL;
    check_case(c, drawn, error.message, file, line);
    check_case(c, agrees, "the picture equals the reference", file, line);
}

rst_vec4 to_vec4(rst_color color)
{
    return (rst_vec4){(float)color.r / 255, (float)color.g / 255, (float)color.b / 255,
                      (float)color.a / 255};
}

rst_color random_color(random_state *random)
{
    const uint32_t bits = random_bits(random);
    return (rst_color){(uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16),
                       (uint8_t)(bits >> 24)};
}

double random_step(random_state *random, double low, double high, int32_t steps)
{
    return random_int(random, (int32_t)ceil(low * steps), (int32_t)floor(high * steps)) /
           (double)steps;
}

vertex at(const canvas *c, double x, double y, double z, rst_color color)
{
    return (vertex){{(float)(2 * x / c->width - 1), (float)(1 - 2 * y / c->height), (float)z, 1},
                    to_vec4(color)};
}

vertex with_w(vertex v, float w)
{
    v.position = (rst_vec4){v.position.x * w, v.position.y * w, v.position.z * w, v.position.w * w};
    return v;
}

void make_quad(const canvas *c, rst_rect rect, double z, rst_color color, vertex quad[6])
{
    static const rst_point corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (int i = 0; i < 6; i++) {
        const rst_point p = corners[i];
        quad[i] = at(c, rect.x + p.x * rect.width, rect.y + p.y * rect.height, z, color);
        quad[i].uv = (rst_vec4){(float)p.x, (float)p.y, 0, 0};
    }
}

rst_rect whole(const canvas *c)
{
    return (rst_rect){0, 0, c->width, c->height};
}

rst_geometry loose(const vertex *vertices, uint32_t count, rst_primitive primitive)
{
    return (rst_geometry){.layout = &vertex_layout,
                          .vertices = {vertices, count * sizeof *vertices},
                          .primitive = primitive};
}

rst_draw_desc describe(const drawing *d, rst_shader *shader)
{
    const paint_uniforms *paint = &d->paint;
    *shader = is_plain(paint) ? color_shader : paint_shader;
    shader->discards = paint->holes != 0;
    shader->writes_depth = paint->writes_depth;
    shader->flat_varyings = d->flat ? 0xF : 0;
    shader->textures = paint->textured;
    return (rst_draw_desc){.shader = shader,
                           .uniforms = RST_BYTES(*paint),
                           .geometry = loose(d->vertices, d->count, d->primitive),
                           .state = &d->state,
                           .textures = &d->slot,
                           .texture_count = paint->textured};
}

void draw(canvas *c, const drawing *d)
{
    rst_shader shader;
    const rst_draw_desc desc = describe(d, &shader);
    rst_draw(c->context, &desc);
    if (c->reference) reference_draw(c->reference, d);
}

void draw_triangles(canvas *c, const vertex *vertices, uint32_t count, rst_state state)
{
    draw(c, &(drawing){vertices, count, RST_TRIANGLES, state});
}

void draw_rect(canvas *c, rst_rect rect, double z, rst_color color, rst_state state)
{
    vertex quad[6];
    make_quad(c, rect, z, color, quad);
    draw_triangles(c, quad, 6, state);
}

void clear(canvas *c, rst_clear_desc desc)
{
    rst_clear(c->context, &desc);
    if (c->reference) reference_clear(c->reference, &desc);
}

void show_stencil(canvas *c)
{
    clear(c, (rst_clear_desc){.keep_channels = RST_CHANNEL_ALL & ~RST_CHANNEL_RED,
                              .keep_depth = true,
                              .keep_stencil = true});
    rst_state state = summing;
    for (int i = 0; i < 8; i++) {
        const uint8_t bit = (uint8_t)(1 << i);
        state.stencil = (rst_stencil){
            .front.compare = RST_COMPARE_EQUAL, .reference = bit, .ignore_bits = (uint8_t)~bit};
        draw_rect(c, whole(c), 0, (rst_color){bit, 0, 0, 0}, state);
    }
}

void probe(canvas *c, rst_geometry geometry, probe_uniforms what)
{
    begin(c, (rst_pass_desc){.clear = WHITE});
    rst_draw(c->context, &(rst_draw_desc){.shader = &probe_shader,
                                          .uniforms = RST_BYTES(what),
                                          .geometry = geometry,
                                          .state = &(rst_state){.cull = RST_CULL_NONE}});
    end(c);
}

float probed(const canvas *c, int32_t x, int32_t y)
{
    float value;
    memcpy(&value, &c->colors[y * c->width + x], sizeof value);
    return value;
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
