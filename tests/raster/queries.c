// Occlusion queries, and alpha to coverage.
#include "scene.h"

static void a_query_counts_the_samples_that_pass(void **state)
{
    canvas *c = *state;
    resize(c, 70, 67);
    for (int32_t samples = 1; samples <= 4; samples += 3) {
        uint64_t half_hidden = 1000, hidden = 0, overhanging = 0;
        rst_state probe = {.keep_channels = RST_CHANNEL_ALL, .depth = RST_DEPTH_READ};
        begin(c, (rst_pass_desc){.samples = samples});
        draw_rect(c, (rst_rect){0, 0, 30, 67}, 0.25, RED, (rst_state){0});
        probe.samples_passed = &half_hidden;
        draw_rect(c, (rst_rect){20, 10, 20, 10}, 0.5, GREEN, probe);
        probe.samples_passed = &hidden;
        draw_rect(c, (rst_rect){5, 5, 10, 10}, 0.5, GREEN, probe);
        // What is drawn over later still counts, and what lies outside the target does not.
        draw_rect(c, (rst_rect){60, 60, 30, 30}, 0.5, GREEN,
                  (rst_state){.samples_passed = &overhanging});
        draw_rect(c, whole(c), 0.125, BLUE, (rst_state){0});
        end(c);
        assert_int_equal(half_hidden, 1000 + 10 * 10 * samples);
        assert_int_equal(hidden, 0);
        assert_int_equal(overhanging, 10 * 7 * samples);
        assert_every_pixel(c, BLUE);
    }
}

static void queries_in_random_mixes_match_the_reference(void **state)
{
    const canvas *first = *state;
    rst_context_desc desc = *rst_context_describe(first->context);
    for (uint64_t seed = 0; seed < 12; seed++) {
        desc.threads = 1 + (int32_t)(seed % 3), desc.pass_memory = seed % 4 ? 0 : 1;
        canvas *c = canvas_create(&desc, 131, 70);
        const scene s = scene_create((scene_desc){100 * desc.isa + seed, 131, 70, 40, 300});
        uint64_t counters[3] = {0};
        rst_pass_desc pass = with_all_images(c, s.pass);
        if (seed % 5 == 4) pass.color = (rst_image){0};
        note(c, "seed %d", (int)seed);
        begin_checked(c, pass);
        for (int32_t i = 0; i < s.desc.steps; i++) {
            s.steps[i].drawing.state.samples_passed = i % 4 < 3 ? &counters[i % 4] : NULL;
            scene_submit(c, &s.steps[i], AS_MESHES);
        }
        end(c);
        expect(c, counters[0] + counters[1] + counters[2] > 0);
        scene_destroy(s);
        canvas_destroy(c);
    }
}

static void alpha_to_coverage_draws_a_share_of_the_samples_at_full_strength(void **state)
{
    canvas *c = *state;
    for (int alpha = 0; alpha < 256; alpha += 5) {
        const rst_color faint_red = {(uint8_t)alpha, 0, 0, (uint8_t)alpha};
        for (int32_t samples = 1; samples <= 4; samples += 3) {
            uint64_t passed = 0;
            note(c, "alpha %d, %d samples", alpha, samples);
            begin_checked(c,
                          with_all_images(c, (rst_pass_desc){.clear = BLUE, .samples = samples}));
            draw_rect(c, (rst_rect){0, 0, 10, 10}, 0.5, faint_red,
                      (rst_state){.alpha_to_coverage = true, .samples_passed = &passed});
            end(c);
            const int32_t covered = (2 * alpha * samples + 255) / 510;
            const uint8_t red = (uint8_t)(255 * covered / samples);
            assert_int_equal(passed, 100 * covered);
            assert_pixel(c, 5, 5, ((rst_color){red, 0, 255 - red, 255}), 1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(a_query_counts_the_samples_that_pass),
        CANVAS_TEST(queries_in_random_mixes_match_the_reference),
        CANVAS_TEST(alpha_to_coverage_draws_a_share_of_the_samples_at_full_strength),
    };
    return RUN_ON_EVERY_ISA(tests);
}
