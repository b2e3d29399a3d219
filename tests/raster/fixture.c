#include "fixture.h"

#include <math.h>

const rst_vertex_layout vertex_layout = {sizeof(vertex),
                                         {[RST_POSITION] = {RST_FLOAT4, offsetof(vertex, position)},
                                          [RST_COLOR] = {RST_FLOAT4, offsetof(vertex, color)},
                                          [RST_TEXCOORD] = {RST_FLOAT4, offsetof(vertex, uv)}}};

const rst_state summing = {.blend = RST_BLEND_CUSTOM,
                           .color_blend = {RST_FACTOR_ONE, RST_FACTOR_ONE},
                           .alpha_blend = {RST_FACTOR_ONE, RST_FACTOR_ONE},
                           .depth = RST_DEPTH_NONE,
                           .cull = RST_CULL_NONE};

int canvas_setup(void **state)
{
    *state = canvas_for_test(64, 64);
    return 0;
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
