// Filtering, addressing and mip levels of flat textures.
#include "guarded.h"
#include "lookup.h"
#include "srgb.h"

#include <float.h>
#include <math.h>

enum { MOST_LEVELS = 13, SAMPLERS = 2 * 2 * 3 * 3 * 3 };

/// A texture with every level random, and a copy of its texels.
typedef struct chain {
    rst_texture *texture;
    bool srgb;
    int32_t count;
    rst_image levels[MOST_LEVELS];
} chain;

static chain make_chain(canvas *c, rst_point size, bool srgb, bool mipmaps)
{
    chain ch = {make_texture((rst_texture_desc){
                    {NULL, size.x, size.y}, srgb, mipmaps, .allocator = guarded_allocator}),
                srgb};
    for (bool last = false; !last; ch.count++) {
        rst_color *texels = allocate((size_t)size.x * (size_t)size.y, sizeof *texels);
        for (int32_t i = 0; i < size.x * size.y; i++) {
            texels[i] = random_color(&c->random);
            if (srgb) texels[i].a = 255;
        }
        ch.levels[ch.count] = (rst_image){texels, size.x, size.y};
        assert_true(rst_texture_update(ch.texture, &(rst_texture_region){.level = ch.count},
                                       ch.levels[ch.count], NULL));
        last = !mipmaps || size.x * size.y == 1;
        size = (rst_point){size.x > 1 ? size.x / 2 : 1, size.y > 1 ? size.y / 2 : 1};
    }
    assert_int_equal(rst_texture_describe(ch.texture).levels, ch.count);
    return ch;
}

static void destroy_chain(const chain *ch)
{
    rst_texture_release(ch->texture);
    for (int32_t i = 0; i < ch->count; i++)
        free(ch->levels[i].pixels);
}

static rst_sampler sampler_number(uint32_t n)
{
    return (rst_sampler){n % 2, n / 2 % 2, n / 4 % 3, n / 12 % 3, n / 36 % 3};
}

static int32_t address(rst_address mode, double texel, int32_t size)
{
    if (mode == RST_ADDRESS_CLAMP) return (int32_t)fmin(fmax(texel, 0), size - 1);
    const int32_t period = mode == RST_ADDRESS_WRAP ? size : 2 * size;
    const int32_t place = (int32_t)(texel - period * floor(texel / period));
    return place < size ? place : period - 1 - place;
}

/// Adds one level's share to `sum`. False if a point sample is too near a border to call.
static bool add_level(const chain *ch, int32_t level, rst_sampler s, rst_filter filter, rst_vec4 uv,
                      double share, double sum[4])
{
    const rst_image image = ch->levels[level];
    const double x = (double)uv.x * image.width, y = (double)uv.y * image.height;
    const bool point = filter == RST_FILTER_POINT;
    if (point && fmin(fabs(x - rint(x)), fabs(y - rint(y))) < 1e-3) return false;
    const double left = point ? floor(x) : x - 0.5, top = point ? floor(y) : y - 0.5;
    for (int tap = 0; tap < 4; tap++) {
        const double tx = floor(left) + (tap & 1), ty = floor(top) + (tap >> 1);
        const int32_t index = address(s.address_v, ty, image.height) * image.width +
                              address(s.address_u, tx, image.width);
        for (int i = 0; i < 4; i++) {
            const uint8_t code = ((const uint8_t *)image.pixels)[4 * index + i];
            const double value = ch->srgb ? linear_value(code) : code / 255.0;
            sum[i] += 255 * value * share * (1 - fabs(tx - left)) * (1 - fabs(ty - top));
        }
    }
    return true;
}

static void check_lookup(canvas *c, const chain *ch, rst_sampler s, rst_vec4 uv, int32_t x)
{
    const double wanted = uv.w + s.level_bias, last = ch->count - 1;
    const double finest = fmin(s.finest_level, last), lambda = fmin(fmax(wanted, finest), last);
    const rst_filter filter = fmax(wanted, finest) <= 0 ? s.mag_filter : s.min_filter;
    const double levels[] = {
        [RST_MIP_LINEAR] = lambda, [RST_MIP_POINT] = floor(lambda + 0.5), [RST_MIP_NONE] = finest};
    const double level = floor(levels[s.mip_filter]), next = levels[s.mip_filter] - level;
    double sum[4] = {0};
    if (!add_level(ch, (int32_t)level, s, filter, uv, 1 - next, sum)) return;
    if (next > 0 && !add_level(ch, (int32_t)level + 1, s, filter, uv, next, sum)) return;
    const rst_color expected = {(uint8_t)lrint(sum[0]), (uint8_t)lrint(sum[1]),
                                (uint8_t)lrint(sum[2]), (uint8_t)lrint(sum[3])};
    assert_pixel(c, x, 0, expected, filter == RST_FILTER_LINEAR || next > 0 || ch->srgb);
}

static void every_sampler_follows_its_formula(void **state)
{
    canvas *c = *state;
    const rst_point sizes[] = {{1, 1}, {3, 5}, {16, 16}, {8, 2}, {37, 20}, {9, 1}, {2, 300}};
    lookup lookups[100];
    for (size_t trial = 0; trial < 3 * COUNT_OF(sizes); trial++) {
        const chain ch = make_chain(c, sizes[trial / 3], trial % 3 == 1, trial % 3 != 2);
        for (uint32_t n = 0; n < SAMPLERS; n++) {
            rst_sampler s = sampler_number(n);
            if (n % 5 == 0) s.level_bias = (float)random_step(&c->random, -2, 2, 8);
            if (n % 7 == 0 && s.min_filter == s.mag_filter)
                s.finest_level = random_int(&c->random, 1, 6);
            for (size_t i = 0; i < COUNT_OF(lookups); i++) {
                rst_vec4 *uv = &lookups[i].uv;
                uv->x = random_float(&c->random, -2.5f, 3.5f),
                uv->y = random_float(&c->random, -2.5f, 3.5f);
                uv->w = (float)random_step(&c->random, -1.5, ch.count, 16);
            }
            note(c, "texture %zu, variant %zu, sampler %u", trial / 3, trial % 3, n);
            look_up(c, (rst_texture_slot){ch.texture, s},
                    n % 11 ? LOOKUP_LEVEL : LOOKUP_VERTEX_STAGE, lookups, COUNT_OF(lookups));
            for (int32_t i = 0; i < c->width; i++)
                check_lookup(c, &ch, s, lookups[i].uv, i);
        }
        destroy_chain(&ch);
    }
}

static void interpolated_coordinates_follow_the_same_formula(void **state)
{
    canvas *c = *state;
    resize(c, 128, 1);
    const chain ch = make_chain(c, (rst_point){24, 10}, false, true);
    for (uint32_t n = 0; n < 3 * SAMPLERS; n++) {
        // A slanting walk over the texture, at a steady number of texels a pixel.
        const double lambdas[] = {-1.25, 0.75, 2.25}, lambda = lambdas[n / SAMPLERS];
        const double du = exp2(lambda) * 0.8 / 24, dv = exp2(lambda) * -0.6 / 10;
        vertex quad[6];
        make_quad(c, whole(c), 0, WHITE, quad);
        for (int i = 0; i < 6; i++)
            quad[i].uv = (rst_vec4){(float)(quad[i].uv.x * 128 * du - 1),
                                    (float)(quad[i].uv.x * 128 * dv + 1)};
        const rst_sampler s = sampler_number(n);
        note(c, "level %g, sampler %u", lambda, n % SAMPLERS);
        draw_sampled(c, (rst_texture_slot){ch.texture, s}, quad, 6);
        for (int32_t x = 0; x < 128; x++)
            check_lookup(c, &ch, s,
                         (rst_vec4){(float)((x + 0.5) * du - 1), (float)((x + 0.5) * dv + 1), 0,
                                    (float)lambda},
                         x);
    }
    destroy_chain(&ch);
}

static void a_sprite_drawn_one_to_one_reproduces_its_texels(void **state)
{
    canvas *c = *state;
    const rst_point sizes[] = {{1, 1}, {3, 5}, {64, 64}, {101, 37}, {1, 4096}, {1920, 3}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const chain ch = make_chain(c, sizes[i], false, true);
        const rst_color *texels = ch.levels[0].pixels;
        resize(c, sizes[i].x + 5, sizes[i].y + 3);
        vertex quad[6];
        make_quad(c, (rst_rect){3, 2, sizes[i].x, sizes[i].y}, 0, WHITE, quad);
        for (uint32_t n = 0; n < SAMPLERS; n += 7) {
            note(c, "size %zu, sampler %u", i, n);
            draw_sampled(c, (rst_texture_slot){ch.texture, sampler_number(n)}, quad, 6);
            for (int32_t y = 0; y < sizes[i].y; y++)
                for (int32_t x = 0; x < sizes[i].x; x++)
                    assert_pixel(c, x + 3, y + 2, texels[y * sizes[i].x + x], 0);
        }
        destroy_chain(&ch);
    }
}

static void point_sampling_takes_the_texel_that_holds_the_coordinate(void **state)
{
    canvas *c = *state;
    rst_color texels[] = {RED, GREEN, BLUE, WHITE};
    rst_texture *texture = make_texture((rst_texture_desc){{texels, 4, 1}});
    const struct {
        float u;
        int wrapped, clamped, mirrored;
    } cases[] = {{0, 0, 0, 0},     {0.25f, 1, 1, 1},  {0.25f - 0x1p-16f, 0, 0, 0},
                 {1, 0, 3, 3},     {-1e-9f, 3, 0, 0}, {-0.25f, 3, 0, 0},
                 {1.25f, 1, 3, 2}, {2, 0, 3, 0},      {1000.5f, 2, 3, 2}};
    for (size_t i = 0; i < 3 * COUNT_OF(cases); i++) {
        const int expected[] = {cases[i / 3].wrapped, cases[i / 3].clamped, cases[i / 3].mirrored};
        rst_texture_slot slot = {texture, RST_POINT_WRAP};
        slot.sampler.address_u = (rst_address)(i % 3);
        note(c, "u = %g, address mode %zu", cases[i / 3].u, i % 3);
        look_up_one(c, slot, LOOKUP_LEVEL, (rst_vec4){cases[i / 3].u, 0.5f});
        assert_pixel(c, 0, 0, texels[expected[i % 3]], 0);
    }
    rst_texture_release(texture);
}

static void a_constant_texture_filters_to_itself_at_any_coordinate(void **state)
{
    canvas *c = *state;
    const float wild[] = {-1e-9f,      0,      1,        0.3f,     1 - FLT_EPSILON / 2, -1,
                          1e30f,       -1e30f, 0x1p31f,  -0x1p23f, 12345.678f,          FLT_MAX,
                          FLT_MIN / 4, NAN,    INFINITY, -INFINITY};
    const rst_point sizes[] = {{1, 1}, {3, 5}, {1, 4096}, {4096, 1}, {8, 8}, {7, 7}};
    lookup lookups[16 * 16];
    for (int i = 0; i < 16 * 16; i++) {
        const uint32_t bits = random_bits(&c->random);
        lookups[i] = (lookup){{wild[i % 16], wild[i / 16], wild[bits & 15],
                               i % 3 ? wild[bits >> 4 & 15] : (float)(i % 25) / 2},
                              {wild[bits >> 8 & 15], wild[bits >> 12 & 15], wild[bits >> 16 & 15],
                               wild[bits >> 20 & 15]}};
    }
    const rst_color color = {1, 127, 254, 255};
    rst_color texels[4096];
    for (size_t i = 0; i < COUNT_OF(texels); i++)
        texels[i] = color;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const bool cube = sizes[i].x == 7;
        rst_texture *texture = make_texture((rst_texture_desc){{texels, sizes[i].x, sizes[i].y},
                                                               .mipmaps = true,
                                                               .cube = cube,
                                                               .allocator = guarded_allocator});
        for (uint32_t n = 0; n < 3 * SAMPLERS; n++) {
            const lookup_kind kinds[] = {LOOKUP_VARYINGS, cube ? LOOKUP_CUBE : LOOKUP_LEVEL,
                                         cube ? LOOKUP_CUBE : LOOKUP_GRADIENT};
            rst_texture_slot slot = {texture, sampler_number(n)};
            slot.sampler.anisotropy = (int32_t)n % 5 * 4;
            note(c, "size %zu, lookup %d, sampler %u", i, kinds[n / SAMPLERS], n % SAMPLERS);
            look_up(c, slot, kinds[n / SAMPLERS], lookups, COUNT_OF(lookups));
            assert_every_pixel(c, color);
        }
        rst_texture_release(texture);
    }
}

static void assert_level(canvas *c, int32_t x, int32_t y, double level)
{
    const double red = RED_PER_LEVEL * fmin(fmax(level, 0), 8);
    assert_pixel(c, x, y, ((rst_color){(uint8_t)lrint(red), 0, 0, 255}), 1);
}

static void the_longer_gradient_in_texels_picks_the_level(void **state)
{
    canvas *c = *state;
    rst_texture *texture = make_level_texture(256, 64, false);
    lookup lookups[500] = {0};
    for (size_t i = 1; i < COUNT_OF(lookups); i++) {
        const float reach = exp2f(random_float(&c->random, -10, 2));
        rst_vec4 *g = &lookups[i].gradients;
        g->x = random_float(&c->random, -reach, reach),
        g->y = random_float(&c->random, -reach, reach);
        g->z = random_float(&c->random, -reach, reach),
        g->w = random_float(&c->random, -reach, reach);
    }
    for (int step = -1; step <= 1; step++) {
        const float bias = 1.25f * (float)step;
        look_up(c, (rst_texture_slot){texture, {.level_bias = bias}}, LOOKUP_GRADIENT, lookups,
                COUNT_OF(lookups));
        for (int32_t i = 0; i < c->width; i++) {
            const rst_vec4 g = lookups[i].gradients;
            assert_level(
                c, i, 0,
                log2(fmax(hypot(256.0 * g.x, 64.0 * g.y), hypot(256.0 * g.z, 64.0 * g.w))) + bias);
        }
    }
    rst_texture_release(texture);
}

static void a_receding_floor_gets_the_level_of_each_pixel(void **state)
{
    canvas *c = *state;
    rst_texture *texture = make_level_texture(256, 256, false);
    // With q = (y + 2) / 64 as 1 / w: u = (x - 32) / (800 q), and v = 1 / (8 q).
    vertex quad[6];
    make_quad(c, whole(c), 0, WHITE, quad);
    for (int i = 0; i < 6; i++) {
        const float x = quad[i].uv.x * 64, q = (quad[i].uv.y * 64 + 2) / 64;
        quad[i] = with_w(quad[i], 1 / q);
        quad[i].uv = (rst_vec4){(x - 32) / (800 * q), 1 / (8 * q)};
    }
    draw_sampled(c, (rst_texture_slot){texture}, quad, 6);
    for (int32_t y = 0; y < 64; y++)
        for (int32_t x = 0; x < 64; x++) {
            const double q = (y + 2.5) / 64, across = 1 / (800 * q);
            const double down = hypot((x - 31.5) / 800, 1.0 / 8) / (64 * q * q);
            assert_level(c, x, y, log2(256 * fmax(across, down)));
        }
    rst_texture_release(texture);
}

static void anisotropy_takes_the_level_of_the_minor_axis(void **state)
{
    canvas *c = *state;
    rst_texture *texture = make_level_texture(256, 256, false);
    for (int32_t most = 1; most <= RST_MAX_ANISOTROPY; most *= 2)
        for (int trial = 0; trial < 6 * 4; trial++) {
            const float major = 0.25f, minor = major / (float)(1 << trial / 4);
            const rst_vec4 turns[] = {{major, 0, 0, minor},
                                      {minor, 0, 0, -major},
                                      {0, major, minor, 0},
                                      {0, minor, -major, 0}};
            note(c, "anisotropy %d, trial %d", most, trial);
            look_up(c, (rst_texture_slot){texture, {.anisotropy = most}}, LOOKUP_GRADIENT,
                    &(lookup){.gradients = turns[trial % 4]}, 1);
            assert_level(c, 0, 0, log2(256 * fmax(minor, major / (double)most)));
        }
    rst_texture_release(texture);
}

static void anisotropy_averages_along_the_footprint_and_stays_sharp_across_it(void **state)
{
    canvas *c = *state;
    // Red changes from row to row, and green every two columns.
    rst_color texels[64 * 64];
    for (int i = 0; i < 64 * 64; i++)
        texels[i] = (rst_color){i & 64 ? 255 : 0, i & 2 ? 255 : 0, 0, 255};
    rst_texture *texture = make_texture((rst_texture_desc){{texels, 64, 64}, .mipmaps = true});
    resize(c, 8, 64);
    vertex quad[6];
    make_quad(c, whole(c), 0, WHITE, quad);
    for (int32_t anisotropy = 1; anisotropy <= 8; anisotropy += 7) {
        draw_sampled(c, (rst_texture_slot){texture, {.anisotropy = anisotropy}}, quad, 6);
        for (int32_t y = 0; y < 64; y++)
            assert_pixel(c, y % 8, y,
                         ((rst_color){anisotropy == 1 ? 128
                                      : y % 2         ? 255
                                                      : 0,
                                      128, 0, 255}),
                         1);
    }
    rst_texture_release(texture);
}

static void filtering_red_against_transparent_green_shows_no_green(void **state)
{
    canvas *c = *state;
    rst_color texels[] = {RED, {0, 255, 0, 0}};
    for (int variant = 0; variant < 4; variant++) {
        const bool straight = variant & 1;
        rst_texture *texture = make_texture((rst_texture_desc){
            {texels, 2, 1, 0, RST_RGBA8_STRAIGHT}, .mipmaps = true, .keep_straight = straight});
        look_up_one(c, (rst_texture_slot){texture}, LOOKUP_LEVEL,
                    (rst_vec4){0.5f, 0.5f, 0, variant & 2 ? 1.0f : 0});
        if (!straight) assert_int_equal(pixel(c, 0, 0).g, 0);
        assert_pixel(c, 0, 0, ((rst_color){128, straight ? 128 : 0, 0, 128}), 1);
        rst_texture_release(texture);
    }
}

static void a_tint_multiplies_texels_by_the_interpolated_colour(void **state)
{
    canvas *c = *state;
    rst_color stored = {255, 200, 7, 131};
    const rst_vec4 texel = to_vec4(stored);
    const rst_texture_slot slot = {make_texture((rst_texture_desc){{&stored, 1, 1}})};
    const lookup_uniforms tinted = {LOOKUP_TINTED};
    for (int trial = 0; trial < 12; trial++) {
        // Small or large triangles, each white, of one colour, or of three.
        const double size = trial % 2 ? 3 : 40;
        vertex v[3 * 50], product[3 * 50];
        rst_color color = WHITE;
        for (int i = 0; i < 3 * 50; i++) {
            if (trial >= 8 || (trial >= 4 && i % 3 == 0)) color = random_color(&c->random);
            const double x = 8 * (i / 3 % 8) + random_step(&c->random, -size, size, 16);
            const double y = 9 * floor(i / 24.0) + random_step(&c->random, -size, size, 16);
            product[i] = v[i] = at(c, x, y, 0, color);
            rst_vec4 *p = &product[i].color;
            p->x *= texel.x, p->y *= texel.y, p->z *= texel.z, p->w *= texel.w;
        }
        note(c, "trial %d", trial);
        begin_checked(c, with_color(c, (rst_pass_desc){0}));
        rst_draw(c->context,
                 &(rst_draw_desc){&lookup_shader, RST_BYTES(tinted),
                                  loose(v, COUNT_OF(v), RST_TRIANGLES), NULL, &slot, 1});
        reference_draw(c->reference, &(drawing){product, COUNT_OF(product)});
        end(c);
    }
    rst_texture_release(slot.texture);
}

static void an_empty_slot_or_a_texture_of_the_wrong_kind_gives_zeros(void **state)
{
    canvas *c = *state;
    rst_texture *flat = make_texture((rst_texture_desc){{&WHITE, 1, 1}});
    rst_texture *cube = make_texture((rst_texture_desc){{&WHITE, 1, 1}, .cube = true});
    rst_texture *const wrong[LOOKUP_KIND_COUNT] = {NULL, NULL, cube, cube, cube, flat, flat, flat};
    for (lookup_kind kind = 0; kind < LOOKUP_KIND_COUNT; kind++)
        for (int filled = 0; filled < 2; filled++) {
            note(c, "lookup %d, filled %d", kind, filled);
            look_up_one(c, (rst_texture_slot){filled ? wrong[kind] : NULL}, kind,
                        (rst_vec4){0.5f, 0.5f, -1});
            assert_every_pixel(c, TRANSPARENT);
        }
    rst_texture_release(flat), rst_texture_release(cube);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(every_sampler_follows_its_formula),
        CANVAS_TEST(interpolated_coordinates_follow_the_same_formula),
        CANVAS_TEST(a_sprite_drawn_one_to_one_reproduces_its_texels),
        CANVAS_TEST(point_sampling_takes_the_texel_that_holds_the_coordinate),
        CANVAS_TEST(a_constant_texture_filters_to_itself_at_any_coordinate),
        CANVAS_TEST(the_longer_gradient_in_texels_picks_the_level),
        CANVAS_TEST(a_receding_floor_gets_the_level_of_each_pixel),
        CANVAS_TEST(anisotropy_takes_the_level_of_the_minor_axis),
        CANVAS_TEST(anisotropy_averages_along_the_footprint_and_stays_sharp_across_it),
        CANVAS_TEST(filtering_red_against_transparent_green_shows_no_green),
        CANVAS_TEST(a_tint_multiplies_texels_by_the_interpolated_colour),
        CANVAS_TEST(an_empty_slot_or_a_texture_of_the_wrong_kind_gives_zeros),
    };
    return RUN_ON_EVERY_ISA(tests);
}
