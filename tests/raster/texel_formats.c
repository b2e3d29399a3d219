// Sampling every format and shape of texture, against the reference in doubles.
#include "srgb.h"
#include "texel_probe.h"

#include <rastrum/vector.h>

#include <float.h>
#include <math.h>

enum { REQUESTS = 90 };

static const rst_texture_desc shapes[] = {
    {{NULL, 19, 6}, .mipmaps = true},
    {{NULL, 8, 1}},
    {{NULL, 9, 9}, .mipmaps = true, .cube = true},
    {{NULL, 16, 7}, .mipmaps = true, .layers = 5},
    {{NULL, 3, 10}, .layers = 1},
    {{NULL, 6, 9}, .mipmaps = true, .layers = 21, .volume = true},
    {{NULL, 17, 2}, .layers = 2, .volume = true},
};

enum { TRIALS = TEXTURE_FORMATS * COUNT_OF(shapes) };

static known_texture texture_of_trial(canvas *c, size_t trial)
{
    rst_texture_desc desc = shapes[trial / TEXTURE_FORMATS];
    desc.format = (rst_texture_format)(trial % TEXTURE_FORMATS);
    note(c, "shape %zu, format %u", trial / TEXTURE_FORMATS, desc.format);
    return known_texture_create(&c->random, desc);
}

static rst_vec4 random_vector(canvas *c, float low, float high)
{
    float v[4];
    for (int i = 0; i < 4; i++)
        v[i] = random_float(&c->random, low, high);
    return (rst_vec4){v[0], v[1], v[2], v[3]};
}

static rst_sampler random_sampler(canvas *c)
{
    const uint32_t n = random_bits(&c->random);
    rst_sampler s = {n & 1,      n >> 1 & 1, (n >> 16) % 3,
                     n >> 2 & 3, n >> 4 & 3, .address_w = n >> 6 & 3};
    s.border_color = random_vector(c, -0.5f, 1.5f);
    if (n & 256) s.address_v = s.address_u, s.min_filter = s.mag_filter;
    if (n & 512) s.anisotropy = random_int(&c->random, 2, RST_MAX_ANISOTROPY);
    if (one_in(&c->random, 4)) s.level_bias = random_float(&c->random, -1, 1);
    if (one_in(&c->random, 6)) s.finest_level = 1;
    return s;
}

static texel_request random_request(canvas *c, rst_texture_info info)
{
    const float reach = exp2f(random_float(&c->random, -6, 0));
    texel_request r = {random_vector(c, info.cube ? -1 : -0.6f, info.cube ? 1 : 1.6f)};
    r.ddx = random_vector(c, -reach, reach), r.ddy = random_vector(c, -reach, reach);
    r.at.w = random_float(&c->random, -1, (float)info.levels);
    if (!info.volume && info.layers) r.at.z *= (float)info.layers;
    return r;
}

/// Bytes are widened to 16 bits, and sRGB is decoded to a tenth of a level.
static double precision_of(rst_texture_format format)
{
    return format == RST_TEXTURE_SRGB8 ? 1 - linear_value(254.9) : holds_bytes(format) ? 1e-4 : 0;
}

/// Weights and levels are rounded to 256ths: half of one for each of at most four axes. Where only
/// whole texels are taken, floats must be exact.
static double tolerance_of(const known_texture *k, rst_sampler s, bool packed)
{
    const bool whole = s.min_filter == RST_FILTER_POINT && s.mag_filter == RST_FILTER_POINT &&
                       s.mip_filter != RST_MIP_LINEAR && s.anisotropy <= 1;
    const double bits = precision_of(k->info.format) + (packed ? 1e-4 : 0);
    return bits + (whole ? 0 : k->range * (k->info.volume ? 4 : 3) / 512);
}

/// Returns whether the request could be judged.
static bool check_request(canvas *c, const known_texture *k, texel_pass pass, texel_request request,
                          rst_vec4 result)
{
    const rst_sampler sampler = pass.slots->sampler;
    texel expected;
    if (!expected_texel(k, sampler, request, pass.uniforms.call != CALL_LEVEL, &expected))
        return false;
    for (int i = 0; i < 4 && pass.uniforms.packed; i++)
        expected.channels[i] = fmin(fmax(expected.channels[i], 0), 1);
    assert_texel(c, result, expected, tolerance_of(k, sampler, pass.uniforms.packed));
    return true;
}

static void every_format_and_shape_follows_the_formula(void **state)
{
    canvas *c = *state;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const known_texture k = texture_of_trial(c, trial);
        int32_t judged = 0;
        for (int n = 0; n < 16; n++) {
            const rst_texture_slot slot = {k.texture, random_sampler(c)};
            const texel_pass pass = {{n % 2 ? CALL_GRADIENT : CALL_LEVEL, n % 8 >= 6}, &slot};
            texel_request requests[REQUESTS];
            rst_vec4 results[REQUESTS];
            for (int i = 0; i < REQUESTS; i++)
                requests[i] = random_request(c, k.info);
            request_texels(c, pass, requests, REQUESTS, results);
            for (int i = 0; i < REQUESTS; i++)
                judged += check_request(c, &k, pass, requests[i], results[i]);
        }
        expect(c, judged > 14 * REQUESTS);
        known_texture_destroy(&k);
    }
}

static texel_request request_at(texel_request r, float x, float y)
{
    r.at = rst_vec4_add(
        r.at, rst_vec4_add(rst_vec4_multiply_scalar(r.ddx, x), rst_vec4_multiply_scalar(r.ddy, y)));
    return r;
}

static void varyings_follow_it_too(void **state)
{
    enum { SIDE = 40 };
    canvas *c = *state;
    resize(c, SIDE, SIDE);
    static rst_vec4 results[SIDE * SIDE];
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const known_texture k = texture_of_trial(c, trial);
        for (int n = 0; n < 4; n++) {
            const rst_texture_slot slot = {k.texture, random_sampler(c)};
            const texel_pass pass = {{CALL_VARYINGS, n % 2}, &slot};
            texel_request r = random_request(c, k.info);
            // Upright and magnified, as a layer of a user interface is.
            if (n >= 2) r.ddx = (rst_vec4){0.0231f}, r.ddy = (rst_vec4){0, 0.0173f};
            texel_vertex corners[4];
            for (int i = 0; i < 4; i++) {
                const float x = i % 2 ? SIDE : 0, y = i / 2 ? SIDE : 0;
                corners[i] = (texel_vertex){at(c, x, y, 0, RED).position,
                                            request_at(r, x - SIDE / 2.0f, y - SIDE / 2.0f)};
            }
            draw_texels(c, pass, corners, 4, RST_TRIANGLE_STRIP, results);
            for (int32_t i = n; i < SIDE * SIDE; i += 7) {
                const int32_t x = i % SIDE - SIDE / 2, y = i / SIDE - SIDE / 2;
                check_request(c, &k, pass, request_at(r, (float)x + 0.5f, (float)y + 0.5f),
                              results[i]);
            }
        }
        known_texture_destroy(&k);
    }
}

static void fetching_gives_single_texels_and_zeros_outside(void **state)
{
    enum { COUNT = 1500 };
    canvas *c = *state;
    static texel_request requests[COUNT];
    static rst_vec4 results[COUNT];
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const known_texture k = texture_of_trial(c, trial);
        static texel expected[COUNT];
        for (int i = 0; i < COUNT; i++) {
            const int32_t level = random_int(&c->random, -1, k.info.levels);
            bool inside = level >= 0 && level < k.info.levels;
            const extent e = extent_of(k.info, inside ? level : 0);
            int32_t p[3];
            for (int axis = 0; axis < 3; axis++) {
                const int32_t outside[] = {-1, e.sizes[axis], 65536, INT32_MIN};
                const bool stray = one_in(&c->random, 10);
                p[axis] = stray ? outside[i % 4] : random_int(&c->random, 0, e.sizes[axis] - 1);
                inside &= !stray;
            }
            requests[i].at = (rst_vec4){(float)p[0], (float)p[1], (float)p[2], (float)level};
            expected[i] = inside ? known_texel(&k, level, p[0], p[1], p[2]) : (texel){{0}};
        }
        const rst_texture_slot slot = {k.texture, random_sampler(c)};
        request_texels(c, (texel_pass){{CALL_FETCH}, &slot}, requests, COUNT, results);
        for (int i = 0; i < COUNT; i++)
            assert_texel(c, results[i], expected[i], precision_of(k.info.format));

        const rst_texture_desc *shape = &shapes[trial / TEXTURE_FORMATS];
        const double longest =
            fmax(fmax(shape->image.width, shape->image.height), shape->volume * shape->layers);
        request_texels(c, (texel_pass){{CALL_SIZE}, &slot}, requests, 1, results);
        assert_texel(c, results[0],
                     (texel){{shape->image.width, shape->image.height, shape->layers,
                              shape->mipmaps ? floor(log2(longest)) + 1 : 1}},
                     0);
        known_texture_destroy(&k);
    }
}

static void wild_coordinates_give_a_value_of_the_texture(void **state)
{
    enum { COUNT = 300 };
    canvas *c = *state;
    const float wild[] = {-1e-9f,  0,       1,   0.3f,     1e30f,     -1e30f,
                          0x1p31f, FLT_MAX, NAN, INFINITY, -INFINITY, 1 - FLT_EPSILON / 2};
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const known_texture k = texture_of_trial(c, trial);
        for (int n = 0; n < 6; n++) {
            float numbers[COUNT][sizeof(texel_request) / sizeof(float)];
            for (size_t i = 0; i < sizeof numbers / sizeof(float); i++)
                numbers[i % COUNT][i / COUNT] = wild[random_bits(&c->random) % COUNT_OF(wild)];
            texel_request requests[COUNT];
            rst_vec4 results[COUNT];
            memcpy(requests, numbers, sizeof requests);
            const rst_texture_slot slot = {k.texture, random_sampler(c)};
            request_texels(c, (texel_pass){{n % 2 ? CALL_GRADIENT : CALL_LEVEL}, &slot}, requests,
                           COUNT, results);
            const double middle = holds_bytes(k.info.format) ? 0.5 : 2;
            for (int i = 0; i < COUNT; i++)
                assert_texel(c, results[i], (texel){{middle, middle, middle, middle}},
                             k.range / 2 + 1e-5);
        }
        known_texture_destroy(&k);
    }
}

static void an_infinite_texel_spreads_only_where_it_has_weight(void **state)
{
    canvas *c = *state;
    rst_vec4 texels[] = {{1, 1, 1, 1}, {INFINITY, 60000, -INFINITY, 1}};
    const texel_request requests[] = {{{0.25f, 0.5f}}, {{0.5f, 0.5f}}};
    for (rst_texture_format format = RST_TEXTURE_RGBA16F; format <= RST_TEXTURE_RGBA32F; format++) {
        const rst_texture_slot slot = {
            make_texture((rst_texture_desc){{texels, 2, 1, 0, RST_RGBA32F}, format})};
        rst_vec4 results[2];
        request_texels(c, (texel_pass){{CALL_LEVEL}, &slot}, requests, 2, results);
        assert_texel(c, results[0], (texel){{1, 1, 1, 1}}, 0);
        assert_texel(c, results[1], (texel){{INFINITY, 30000.5, -INFINITY, 1}}, 0);
        rst_texture_release(slot.texture);
    }
}

/// A batch with an infinity in it takes another path, which must not show in the other pixels.
static void an_infinite_texel_leaves_the_others_as_they_were(void **state)
{
    canvas *c = *state;
    for (rst_texture_format format = RST_TEXTURE_RGBA16F; format <= RST_TEXTURE_R32F; format++) {
        const known_texture k =
            known_texture_create(&c->random, (rst_texture_desc){{NULL, 40, 9}, format});
        texel_request requests[REQUESTS];
        rst_vec4 results[2][REQUESTS];
        for (int i = 0; i < REQUESTS; i++)
            requests[i] = (texel_request){i % 2 ? random_vector(c, 0.1f, 0.9f) : (rst_vec4){0}};
        for (int n = 0; n < 2; n++) {
            request_texels(c, (texel_pass){{CALL_LEVEL}, &(rst_texture_slot){k.texture}}, requests,
                           REQUESTS, results[n]);
            assert_true(rst_texture_update(
                k.texture, NULL, (rst_image){&(rst_vec4){INFINITY}, 1, 1, 0, RST_RGBA32F}, NULL));
        }
        for (int i = 0; i < REQUESTS; i += 2) {
            assert_true(results[1][i].x == INFINITY);
            assert_memory_equal(&results[0][i + 1], &results[1][i + 1], sizeof(rst_vec4));
        }
        known_texture_destroy(&k);
    }
}

static void each_face_gives_a_third_at_a_corner_of_a_cube(void **state)
{
    canvas *c = *state;
    const known_texture k = known_texture_create(
        &c->random, (rst_texture_desc){{NULL, 1, 1}, RST_TEXTURE_RGBA32F, .cube = true});
    for (int i = 0; i < 8 * 3; i++) {
        float direction[3];
        texel mean = {{0}};
        for (int axis = 0; axis < 3; axis++) {
            const int negative = i >> axis & 1;
            direction[axis] = (negative ? -1.0f : 1.0f) * (axis == i / 8 ? 1.00001f : 1);
            for (int n = 0; n < 4; n++)
                mean.channels[n] += known_texel(&k, 0, 0, 0, 2 * axis + negative).channels[n] / 3;
        }
        rst_vec4 result;
        request_texels(c, (texel_pass){{CALL_LEVEL}, &(rst_texture_slot){k.texture}},
                       &(texel_request){{direction[0], direction[1], direction[2]}}, 1, &result);
        assert_texel(c, result, mean, 1e-5);
    }
    known_texture_destroy(&k);
}

static void comparisons_take_their_layer_and_the_border(void **state)
{
    canvas *c = *state;
    const known_texture k = known_texture_create(
        &c->random, (rst_texture_desc){{NULL, 11, 5}, RST_TEXTURE_DEPTH, .layers = 3});
    // Filtering comparisons with 2 is filtering a texture of their results.
    for (int i = 0; i < 11 * 5 * 3; i++)
        k.levels[0][i].channels[0] = k.levels[0][i].channels[0] >= 2;
    for (int n = 0; n < 40; n++) {
        rst_texture_slot slot = {k.texture, random_sampler(c)};
        slot.sampler.min_filter = slot.sampler.mag_filter;
        slot.sampler.border_color.x = n % 2 ? 2 : 1.9f;
        texel_request requests[REQUESTS];
        rst_vec4 results[REQUESTS];
        for (int i = 0; i < REQUESTS; i++) {
            const rst_vec4 place = random_request(c, k.info).at;
            requests[i] = (texel_request){{place.x, place.y, 2, place.z}};
        }
        request_texels(c, (texel_pass){{CALL_COMPARE}, &slot}, requests, REQUESTS, results);
        slot.sampler.border_color.x = (float)(n % 2);
        for (int i = 0; i < REQUESTS; i++) {
            requests[i].at.z = requests[i].at.w;
            texel expected;
            if (expected_texel(&k, slot.sampler, requests[i], false, &expected))
                assert_near(results[i].x, expected.channels[0], 2.0 / 512);
        }
    }
    known_texture_destroy(&k);
}

static void a_shader_can_read_every_slot_twice(void **state)
{
    enum { COUNT = 700 };
    canvas *c = *state;
    known_texture textures[RST_MAX_TEXTURES];
    rst_texture_slot slots[RST_MAX_TEXTURES];
    for (int i = 0; i < RST_MAX_TEXTURES; i++) {
        textures[i] = known_texture_create(
            &c->random,
            (rst_texture_desc){{NULL, 4, 1}, (rst_texture_format)(i % TEXTURE_FORMATS)});
        slots[i] = (rst_texture_slot){textures[i].texture, RST_POINT_WRAP};
    }
    static texel_request requests[COUNT];
    static rst_vec4 results[COUNT];
    for (int i = 0; i < COUNT; i++)
        requests[i] = (texel_request){{(float)(i % 5) / 4}, {(float)(i % 7) / 4}};
    request_texels(c, (texel_pass){{CALL_ALL_SLOTS}, slots, RST_MAX_TEXTURES}, requests, COUNT,
                   results);
    for (int i = 0; i < COUNT; i++) {
        texel sum = {{0}};
        for (int n = 0; n < 4 * 2 * RST_MAX_TEXTURES; n++)
            sum.channels[n % 4] +=
                known_texel(&textures[n / 8], 0, (n & 4 ? i % 5 : i % 7) % 4, 0, 0).channels[n % 4];
        assert_texel(c, results[i], sum, 10 * precision_of(RST_TEXTURE_SRGB8));
    }
    for (int i = 0; i < RST_MAX_TEXTURES; i++)
        known_texture_destroy(&textures[i]);
}

/// Slots whose sizes and samplers agree share their addresses, and others must not.
static void neighbouring_slots_each_keep_their_own_size_and_sampler(void **state)
{
    canvas *c = *state;
    for (int trial = 0; trial < 100; trial++) {
        note(c, "trial %d", trial);
        known_texture textures[2];
        rst_texture_slot slots[2];
        for (int i = 0; i < 2; i++) {
            // The second differs in one thing, or in its format alone.
            const int change = i ? trial % 8 : 0;
            const rst_texture_desc desc = {
                {NULL, change == 1 || change == 6 ? 12 : 6, change == 2 || change == 6 ? 10 : 5},
                (rst_texture_format)random_int(&c->random, 0, TEXTURE_FORMATS - 1),
                true};
            textures[i] = known_texture_create(&c->random, desc);
            slots[i] = (rst_texture_slot){textures[i].texture,
                                          {change == 3, change == 3, RST_MIP_NONE, change == 4,
                                           change == 5, .finest_level = change >= 6}};
        }
        texel_request requests[REQUESTS];
        rst_vec4 results[REQUESTS];
        for (int i = 0; i < REQUESTS; i++)
            requests[i] = (texel_request){random_vector(c, -1, 2), random_vector(c, -1, 2)};
        request_texels(c, (texel_pass){{CALL_ALL_SLOTS}, slots, 2}, requests, REQUESTS, results);
        for (int i = 0; i < REQUESTS; i++) {
            texel sum = {{0}}, one;
            bool sure = true;
            for (int n = 0; n < 4; n++) {
                const texel_request r = {n / 2 ? requests[i].ddx : requests[i].at};
                sure &= expected_texel(&textures[n % 2], slots[n % 2].sampler, r, false, &one);
                for (int k = 0; k < 4; k++)
                    sum.channels[k] += one.channels[k];
            }
            if (sure)
                assert_texel(c, results[i], sum, (textures[0].range + textures[1].range) * 5 / 512);
        }
        known_texture_destroy(&textures[0]), known_texture_destroy(&textures[1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(every_format_and_shape_follows_the_formula),
        CANVAS_TEST(varyings_follow_it_too),
        CANVAS_TEST(fetching_gives_single_texels_and_zeros_outside),
        CANVAS_TEST(wild_coordinates_give_a_value_of_the_texture),
        CANVAS_TEST(an_infinite_texel_spreads_only_where_it_has_weight),
        CANVAS_TEST(an_infinite_texel_leaves_the_others_as_they_were),
        CANVAS_TEST(each_face_gives_a_third_at_a_corner_of_a_cube),
        CANVAS_TEST(comparisons_take_their_layer_and_the_border),
        CANVAS_TEST(a_shader_can_read_every_slot_twice),
        CANVAS_TEST(neighbouring_slots_each_keep_their_own_size_and_sampler),
    };
    return RUN_ON_EVERY_ISA(tests);
}
