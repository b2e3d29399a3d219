// The levels that are made for every format and shape, and for any level or layer as a target.
#include "srgb.h"
#include "texel_probe.h"

static const rst_texture_desc shapes[] = {
    {{NULL, 160, 72}},
    {{NULL, 135, 67}},
    {{NULL, 1, 37}},
    {{NULL, 10, 10}, .cube = true},
    {{NULL, 36, 5}, .layers = 3},
    {{NULL, 40, 24}, .layers = 4, .volume = true},
    {{NULL, 5, 19}, .layers = 23, .volume = true},
};

/// The share of texel `to` of `count` that texel `from` of `source_count` covers.
static double overlap(int32_t from, int32_t source_count, int32_t to, int32_t count)
{
    const double scale = (double)count / source_count;
    return fmax(fmin((from + 1) * scale, to + 1) - fmax(from * scale, to), 0);
}

static texel mean_under(const known_texture *k, int32_t level, const int32_t place[3])
{
    const extent e = extent_of(k->info, level), source = extent_of(k->info, level - 1);
    texel mean = {{0}};
    for (int32_t tap = 0; tap < 27; tap++) {
        const int32_t from[] = {2 * place[0] + tap % 3, 2 * place[1] + tap / 3 % 3,
                                (k->info.volume ? 2 : 1) * place[2] + tap / 9};
        double weight = 1;
        for (int axis = 0; axis < 3 && weight > 1e-9; axis++)
            weight *= overlap(from[axis], source.sizes[axis], place[axis], e.sizes[axis]);
        for (int i = 0; i < 4 && weight > 1e-9; i++)
            mean.channels[i] +=
                weight * known_texel(k, level - 1, from[0], from[1], from[2]).channels[i];
    }
    return mean;
}

/// Each texel must be the nearest that its format has to the mean of the area under it. sRGB
/// is decoded to a tenth of a level.
static void check_level(const canvas *c, const known_texture *k, int32_t level)
{
    const extent e = extent_of(k->info, level);
    const rst_texture_format format = k->info.format;
    for (int32_t i = 0; i < e.sizes[0] * e.sizes[1] * e.sizes[2]; i++) {
        const int32_t place[] = {i % e.sizes[0], i / e.sizes[0] % e.sizes[1],
                                 i / e.sizes[0] / e.sizes[1]};
        const texel mean = mean_under(k, level, place);
        for (int n = 0; n < 4; n++) {
            const double actual = k->levels[level][i].channels[n], exact = mean.channels[n];
            if (format == RST_TEXTURE_SRGB8 && n < 3)
                expect(c, fabs(srgb_level(actual) - srgb_level(exact)) < 0.6);
            else if (holds_bytes(format))
                expect(c, fabs(actual - exact) * 255 < 0.501);
            else
                expect(c, fabs(actual - exact) <
                              3e-6 + (format == RST_TEXTURE_RGBA16F ? fabs(exact) / 2048 : 0));
        }
    }
}

static rst_pass_desc pass_into(const known_texture *k, int32_t level, int32_t layer)
{
    const rst_texture_region r = region_of(k->info, level, layer);
    return (rst_pass_desc){
        .targets = {{.texture = k->texture, .face = r.face, .level = level, .layer = r.layer}}};
}

/// A pass makes the smaller levels with its context's instruction set and threads.
static void remake_levels(rst_context *context, known_texture *k)
{
    for (int32_t layer = 0; layer < extent_of(k->info, 0).sizes[2]; layer++) {
        rst_pass_desc pass = pass_into(k, 0, layer);
        pass.targets[0].keep = true;
        rst_begin(context, &pass);
        assert_true(rst_end(context, NULL));
    }
    known_texture_read(k);
}

static void a_level_holds_the_means_of_the_one_before(void **state)
{
    canvas *c = *state;
    rst_context *plain = rst_context_create(&(rst_context_desc){1, RST_ISA_BASELINE}, NULL);
    for (size_t trial = 0; trial < TEXTURE_FORMATS * COUNT_OF(shapes); trial++) {
        rst_texture_desc desc = shapes[trial / TEXTURE_FORMATS];
        desc.format = (rst_texture_format)(trial % TEXTURE_FORMATS), desc.mipmaps = true;
        // Depths are halved as any other float is.
        if (desc.format == RST_TEXTURE_DEPTH) continue;
        note(c, "shape %zu, format %u", trial / TEXTURE_FORMATS, desc.format);
        random_state same = c->random;
        known_texture k = known_texture_create(&c->random, desc),
                      twin = known_texture_create(&same, desc);
        remake_levels(c->context, &k);
        remake_levels(plain, &twin);
        for (int32_t level = 1; level < k.info.levels; level++) {
            const extent e = extent_of(k.info, level);
            check_level(c, &k, level);
            assert_memory_equal(k.levels[level], twin.levels[level],
                                (size_t)(e.sizes[0] * e.sizes[1] * e.sizes[2]) * sizeof(texel));
        }
        known_texture_destroy(&k), known_texture_destroy(&twin);
    }
    rst_context_destroy(plain);
}

/// Sampling reaches the copies of texels that the storage keeps at edges.
static void check_sampling(canvas *c, const known_texture *k)
{
    enum { COUNT = 400 };
    texel_request requests[COUNT] = {0};
    rst_vec4 results[COUNT];
    for (int i = 0; i < COUNT; i++) {
        rst_vec4 *place = &requests[i].at;
        place->x = random_float(&c->random, -1, 1), place->y = random_float(&c->random, -1, 1);
        place->z = random_float(&c->random, -2, 2), place->w = (float)(i % 4);
    }
    request_texels(c, (texel_pass){{CALL_LEVEL}, &(rst_texture_slot){k->texture}}, requests, COUNT,
                   results);
    for (int i = 0; i < COUNT; i++) {
        texel expected;
        if (expected_texel(k, (rst_sampler){0}, requests[i], false, &expected))
            assert_texel(c, results[i], expected, k->range * 3 / 512);
    }
}

static void a_target_changes_its_own_level_and_layer_and_what_is_made_from_them(void **state)
{
    canvas *c = *state;
    for (size_t trial = 0; trial < 4 * COUNT_OF(shapes); trial++) {
        rst_texture_desc desc = shapes[trial / 4];
        desc.format = trial % 2 ? RST_TEXTURE_RGBA16F : RST_TEXTURE_RGBA8, desc.mipmaps = true;
        note(c, "trial %zu", trial);
        random_state same = c->random;
        known_texture k = known_texture_create(&c->random, desc);
        const known_texture before = known_texture_create(&same, desc);
        const int32_t level = random_int(&c->random, 0, 1);
        const int32_t layer = random_int(&c->random, 0, extent_of(k.info, level).sizes[2] - 1);
        rst_pass_desc pass = pass_into(&k, level, layer);
        pass.targets[0].clear = (rst_vec4){1, 0, 1, 1};

        // A draw of another context that waits for its pass to end must keep the old texels.
        const bool shared = trial & 2;
        canvas *other = canvas_create(&(rst_context_desc){1}, 1, 1);
        const vertex point = at(other, 0.5, 0.5, 0, WHITE);
        begin(other, (rst_pass_desc){0});
        rst_draw(other->context, &(rst_draw_desc){&lookup_shader, RST_BYTES((lookup_uniforms){0}),
                                                  loose(&point, 1, RST_POINTS), NULL,
                                                  &(rst_texture_slot){k.texture}, shared});
        rst_begin(c->context, &pass);
        assert_true(rst_end(c->context, NULL));
        end(other);
        expect(c, !same_color(other->colors[0], (rst_color){255, 0, 255, 255}, 0));
        canvas_destroy(other);

        known_texture_read(&k);
        for (int32_t n = 0; n <= level; n++) {
            const extent e = extent_of(k.info, n);
            for (int32_t i = 0, area = e.sizes[0] * e.sizes[1]; i < area * e.sizes[2]; i++) {
                const texel wanted =
                    n == level && i / area == layer ? (texel){{1, 0, 1, 1}} : before.levels[n][i];
                assert_memory_equal(&k.levels[n][i], &wanted, sizeof wanted);
            }
        }
        const int32_t under[] = {
            0, 0,
            k.info.volume ? layer / 2 - (layer / 2 == extent_of(k.info, level + 1).sizes[2])
                          : layer};
        assert_near(known_texel(&k, level + 1, 0, 0, under[2]).channels[1],
                    mean_under(&k, level + 1, under).channels[1], 3e-3);
        check_sampling(c, &k);
        known_texture_destroy(&k), known_texture_destroy(&before);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(a_level_holds_the_means_of_the_one_before),
        CANVAS_TEST(a_target_changes_its_own_level_and_layer_and_what_is_made_from_them),
    };
    return RUN_ON_EVERY_ISA(tests);
}
