// The picture equals drawing one primitive after another, however the work is divided.
#include "scene.h"

static void random_mixes_match_the_reference(void **state)
{
    canvas *c = *state;
    // TEST_SCENES asks for a longer search.
    const char *asked = getenv("TEST_SCENES");
    const long count = asked ? strtol(asked, NULL, 10) : 48;
    for (long trial = 0; trial < count; trial++) {
        const uint32_t seed = random_bits(&c->random);
        const bool lengthy = trial % 8 == 0;
        const scene s = scene_create((scene_desc){seed, 70 + (int32_t)(seed % 71), 75,
                                                  lengthy ? 200 : 25, lengthy ? 3000 : 200});
        resize(c, s.desc.width, s.desc.height);
        note(c, "trial %ld, seed %u", trial, seed);
        begin_checked(c, trial % 3 ? with_all_images(c, s.pass) : with_color(c, s.pass));
        for (int32_t i = 0; i < s.desc.steps; i++)
            scene_submit(c, &s.steps[i], (submission)(seed % AS_SINGLE_PRIMITIVES));
        if (trial % 5 == 4) show_stencil(c);
        end(c);
        scene_destroy(s);
    }
}

static void among_cut_out_layers_of_equal_depth_order_decides(void **state)
{
    canvas *c = *state;
    resize(c, 70, 40);
    for (int trial = 0; trial < 48; trial++) {
        const bool reverse_z = trial & 1;
        const rst_compare strict = reverse_z ? RST_COMPARE_GREATER : RST_COMPARE_LESS;
        note(c, "trial %d", trial);
        begin_checked(c, with_all_images(c, (rst_pass_desc){.reverse_z = reverse_z,
                                                            .samples = trial % 5 ? 1 : 4}));
        for (uint32_t id = 1; id <= 12; id++) {
            vertex quads[3][6];
            for (int i = 0; i < 3; i++) {
                const rst_rect rect = {random_int(&c->random, -20, 50), 9 * i - 5, 40, 30};
                const double z = random_step(&c->random, 0, 1, trial % 3 + 1);
                make_quad(c, rect, z, random_color(&c->random), quads[i]);
            }
            drawing d = {(const vertex *)quads, 18, .state.id = id};
            // Now and then an uncut layer, and either kind of comparison or a mixture.
            if (random_int(&c->random, 0, 7)) d.paint.holes = random_int(&c->random, 1, 8191);
            if (trial & 4 ? random_int(&c->random, 0, 1) : trial & 2)
                d.state.depth_compare = strict;
            draw(c, &d);
        }
        end(c);
    }
}

static void a_tile_takes_more_than_65536_triangles_and_draws(void **state)
{
    canvas *c = *state;
    enum { COUNT = 70000 };
    vertex *specks = allocate(3 * COUNT, sizeof *specks);
    for (uint32_t i = 0; i < COUNT; i++) {
        const double x = random_int(&c->random, 0, 63), y = random_int(&c->random, 0, 63);
        const double z = random_step(&c->random, 0, 1, 4);
        const rst_color color = random_color(&c->random);
        specks[3 * i] = at(c, x, y, z, color);
        specks[3 * i + 1] = at(c, x + 1.5, y, z, color);
        specks[3 * i + 2] = at(c, x, y + 1.5, z, color);
    }
    for (int variant = 0; variant < 3; variant++) {
        const uint32_t each = variant ? 3 : 3 * COUNT;
        note(c, "variant %d", variant);
        begin_checked(c, with_all_images(c, (rst_pass_desc){0}));
        for (uint32_t i = 0; i < 3 * COUNT; i += each)
            draw(c, &(drawing){specks + i, each, .state.id = i, .paint.holes = variant & 2});
        end(c);
    }
    free(specks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(random_mixes_match_the_reference),
        CANVAS_TEST(among_cut_out_layers_of_equal_depth_order_decides),
        CANVAS_TEST(a_tile_takes_more_than_65536_triangles_and_draws),
    };
    return RUN_ON_EVERY_ISA(tests);
}
