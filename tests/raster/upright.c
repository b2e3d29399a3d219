// Textures that lie square to the screen take a shortcut, which must change no pixel.
#include "guarded.h"
#include "lookup.h"
#include "raster/context_state.h"

#include <math.h>

enum { WIDTH = 150, HEIGHT = 100, MOST_TEXELS = 170 };

static rst_color texels[MOST_TEXELS * MOST_TEXELS];

static rst_texture *make_noise(canvas *c, rst_point size, rst_texture_format format, bool mipmaps)
{
    for (int32_t i = 0; i < size.x * size.y; i++)
        texels[i] = random_color(&c->random);
    return make_texture((rst_texture_desc){
        {texels, size.x, size.y}, format, mipmaps, .allocator = guarded_allocator});
}

// `origin` is the place in texels at the quad's corner, and `step` the texels to a pixel.
static void map_quad(vertex quad[6], rst_rect rect, rst_point size, rst_vec2 origin, rst_vec2 step)
{
    for (int i = 0; i < 6; i++)
        quad[i].uv = (rst_vec4){
            (origin.x + quad[i].uv.x * (float)rect.width * step.x) / (float)size.x,
            (origin.y + quad[i].uv.y * (float)rect.height * step.y) / (float)size.y, 0, 0};
}

static void a_texel_to_a_pixel_copies_at_every_alignment(void **state)
{
    canvas *c = *state;
    resize(c, WIDTH, HEIGHT);
    const rst_point size = {93, 71};
    rst_texture *texture = make_noise(c, size, RST_TEXTURE_RGBA8, true);
    for (int32_t shift = 0; shift < 16; shift++) {
        vertex quad[6];
        make_quad(c, whole(c), 0.5, WHITE, quad);
        map_quad(quad, whole(c), size, (rst_vec2){(float)shift, 3}, (rst_vec2){1, 1});
        note(c, "shift %d", shift);
        draw_sampled(c, (rst_texture_slot){texture, shift % 3 ? RST_LINEAR_WRAP : RST_POINT_WRAP},
                     quad, 6);
        for (int32_t y = 0; y < HEIGHT; y++)
            for (int32_t x = 0; x < WIDTH; x++)
                assert_pixel(c, x, y, texels[(y + 3) % size.y * size.x + (x + shift) % size.x], 0);
    }
    rst_texture_release(texture);
}

static float random_scale(random_state *random, bool may_minify)
{
    const int32_t kind = random_int(random, 0, 8);
    if (kind == 8 && may_minify) return random_float(random, 1, 12);
    if (kind < 3) return 1;
    if (kind < 6) return random_float(random, 0, 1);
    return random_float(random, -1, 1) * (may_minify ? 3.0f : 1.0f);
}

static void draw_with(canvas *c, lookup_kind kind, rst_texture_slot slot, const vertex quad[6],
                      rst_rect cover, rst_blend blend)
{
    const lookup_uniforms uniforms = {kind, 0};
    begin(c, (rst_pass_desc){.clear = {40, 30, 20, 90}});
    rst_draw(c->context,
             &(rst_draw_desc){&lookup_shader, RST_BYTES(uniforms), loose(quad, 6, RST_TRIANGLES),
                              &(rst_state){.blend = blend}, &slot, 1});
    draw_rect(c, cover, 0.25, RED, (rst_state){0});
    end(c);
}

// LOOKUP_LEVEL interpolates each pixel's coordinates itself, so the sampler cannot see their shape.
// It can still find that they lie in runs, or on the texels' rows or columns.
static void any_mapping_equals_sampling_pixel_by_pixel(void **state)
{
    canvas *c = *state;
    random_state *random = &c->random;
    resize(c, WIDTH, HEIGHT);
    canvas *expected = canvas_create(rst_context_describe(c->context), WIDTH, HEIGHT);
    expected->context->general_path = true;
    for (int trial = 0; trial < 400; trial++) {
        const rst_point size = {random_int(random, 1, MOST_TEXELS),
                                random_int(random, 1, MOST_TEXELS)};
        const bool mipmaps = trial % 4 == 0;
        const rst_filter filter = (rst_filter)random_int(random, 0, 1);
        const rst_texture_slot slot = {
            make_noise(c, size, trial % 5 ? RST_TEXTURE_RGBA8 : RST_TEXTURE_SRGB8, mipmaps),
            {filter, filter, .address_u = (rst_address)random_int(random, 0, 2),
             .address_v = (rst_address)random_int(random, 0, 2), .finest_level = trial % 16 == 0}};
        const rst_rect rect = {random_int(random, -30, 40), random_int(random, -30, 30),
                               random_int(random, 30, 200), random_int(random, 30, 150)};
        const rst_rect cover = {random_int(random, 0, WIDTH), random_int(random, 0, HEIGHT), 50,
                                40};
        const rst_vec2 origin = {(float)random_step(random, -20, 20, one_in(random, 2) ? 1 : 7),
                                 (float)random_step(random, -20, 20, one_in(random, 2) ? 1 : 7)};
        const rst_vec2 step = {random_scale(random, !mipmaps), random_scale(random, !mipmaps)};
        vertex quad[6];
        make_quad(c, rect, 0.5, WHITE, quad);
        map_quad(quad, rect, size, origin, step);

        const rst_blend blend = trial % 3 ? RST_BLEND_ALPHA : RST_BLEND_OPAQUE;
        note(c, "trial %d", trial);
        draw_with(c, LOOKUP_VARYINGS, slot, quad, cover, blend);
        draw_with(expected, LOOKUP_LEVEL, slot, quad, cover, blend);
        expect(c, same_picture(c, expected, false));
        draw_with(c, LOOKUP_LEVEL, slot, quad, cover, blend);
        expect(c, same_picture(c, expected, false));
        rst_texture_release(slot.texture);
    }
    canvas_destroy(expected);
}

static rst_texture_slot awkward_slot(canvas *c, rst_point *size)
{
    random_state *random = &c->random;
    const int32_t sides[] = {1, 1, 2, 3, 7, 8, 9, 16, 64, 65, MOST_TEXELS};
    size->x = sides[random_int(random, 0, COUNT_OF(sides) - 1)];
    size->y = sides[random_int(random, 0, COUNT_OF(sides) - 1)];
    if (one_in(random, 8))
        *size = one_in(random, 8) ? (rst_point){RST_MAX_IMAGE_SIZE, 1}
                                  : (rst_point){1, RST_MAX_IMAGE_SIZE};
    const rst_texture_format format = one_in(random, 8) ? RST_TEXTURE_SRGB8 : RST_TEXTURE_RGBA8;
    rst_texture_slot slot = {make_noise(c, *size, format, random_int(random, 0, 1))};
    rst_sampler *s = &slot.sampler;
    s->min_filter = s->mag_filter = (rst_filter)random_int(random, 0, 1);
    s->mip_filter = (rst_mip_filter)random_int(random, 0, 2);
    s->address_u = (rst_address)random_int(random, 0, 2);
    s->address_v = (rst_address)random_int(random, 0, 2);
    if (one_in(random, 8)) s->mag_filter = (rst_filter)random_int(random, 0, 1);
    if (one_in(random, 8)) s->anisotropy = random_int(random, 1, 3);
    if (one_in(random, 8)) s->finest_level = random_int(random, 1, 3);
    if (one_in(random, 8)) s->level_bias = random_float(random, -1, 1);
    return slot;
}

static float awkward_origin(random_state *random, int32_t size)
{
    const float wild[] = {1e5f, -1e5f, 0x1p24f, -3e9f, 1e30f, INFINITY, -INFINITY, NAN};
    if (one_in(random, 8)) return wild[random_int(random, 0, COUNT_OF(wild) - 1)];
    const int32_t seam = size * random_int(random, -2, 2);
    return (float)(seam + random_step(random, -100, 20, one_in(random, 8) ? 7 : 1));
}

// Some lie on either side of the step at which the next level starts to show.
static float awkward_step(random_state *random)
{
    const float odd[] = {0, -1, 2, 8, 9, 1.0004f, 1.0006f, 1.003f, 1e-6f, 5000, 1e30f};
    return one_in(random, 8) ? odd[random_int(random, 0, COUNT_OF(odd) - 1)]
                             : random_scale(random, true);
}

typedef struct layer {
    vertex quad[6];
    rst_texture_slot slots[2];
    rst_shader shader;
    paint_uniforms uniforms;
    rst_state state;
    int32_t samples;
} layer;

static layer awkward_layer(canvas *c)
{
    random_state *random = &c->random;
    layer l = {.shader = paint_shader, .uniforms.textured = true, .state.scissor_enabled = true};
    rst_point size;
    l.slots[1] = awkward_slot(c, &size);
    l.slots[0] = awkward_slot(c, &size);
    rst_rect rect = {.width = 256, .height = 128};
    rect.x = random_int(random, -100, 20), rect.y = random_int(random, -20, 20);
    rst_vec2 origin, step;
    origin.x = awkward_origin(random, size.x), origin.y = awkward_origin(random, size.y);
    step.x = awkward_step(random), step.y = awkward_step(random);
    make_quad(c, rect, 0.5, WHITE, l.quad);
    map_quad(l.quad, rect, size, origin, step);
    for (int i = 0; i < 6; i++)
        l.quad[i].uv.z = l.quad[i].uv.x / 2, l.quad[i].uv.w = -l.quad[i].uv.y;

    if (one_in(random, 8)) l.uniforms.holes = 0x123, l.shader.discards = true;
    if (one_in(random, 8)) l.shader = layers_shader;
    if (one_in(random, 8)) l.shader.flat_varyings = (uint32_t)random_int(random, 1, 3) << 4;
    if (one_in(random, 8)) l.state.keep_channels = RST_CHANNEL_GREEN;
    l.state.blend = (rst_blend)random_int(random, 0, 1);
    l.state.depth = (rst_depth_mode)random_int(random, 0, 2);
    l.state.scissor = one_in(random, 8) ? (rst_rect){3, 5, 121, 90} : whole(c);
    l.samples = one_in(random, 8) ? 4 : 1;
    return l;
}

static void draw_layer(canvas *c, const layer *l)
{
    begin(c, (rst_pass_desc){.clear = {40, 30, 20, 90}, .samples = l->samples});
    rst_draw(c->context,
             &(rst_draw_desc){&l->shader, RST_BYTES(l->uniforms), loose(l->quad, 6, RST_TRIANGLES),
                              &l->state, l->slots, 2});
    draw_rect(c, (rst_rect){70, 21, 31, 18}, 0.25, RED, (rst_state){0});
    end(c);
}

static void awkward_layers_equal_the_general_path_on_the_baseline(void **state)
{
    canvas *c = *state;
    resize(c, WIDTH, HEIGHT);
    canvas *expected = canvas_create(&(rst_context_desc){1, RST_ISA_BASELINE}, WIDTH, HEIGHT);
    expected->context->general_path = true;
    for (int trial = 0; trial < 400; trial++) {
        const layer l = awkward_layer(c);
        note(c, "trial %d", trial);
        draw_layer(c, &l);
        draw_layer(expected, &l);
        expect(c, same_picture(c, expected, false));
        rst_texture_release(l.slots[0].texture), rst_texture_release(l.slots[1].texture);
    }
    canvas_destroy(expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(a_texel_to_a_pixel_copies_at_every_alignment),
        CANVAS_TEST(any_mapping_equals_sampling_pixel_by_pixel),
        CANVAS_TEST(awkward_layers_equal_the_general_path_on_the_baseline),
    };
    return RUN_ON_EVERY_ISA(tests);
}
