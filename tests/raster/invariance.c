// Nothing but the draws themselves changes a bit of the picture.
#include "guarded.h"
#include "scene.h"

enum { SCENES = 6 };

static scene rich_scene(uint64_t seed, bool resumable)
{
    return scene_create((scene_desc){seed, 203, 150, 120, seed % 2 ? 12000 : 500, true, resumable});
}

/// Returns the most rounds that a scene took.
static uint64_t check_contexts(const rst_context_desc *descs, size_t count, submission first,
                               submission last)
{
    uint64_t rounds = 0;
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        const scene s = rich_scene(seed, false);
        canvas *expected = scene_picture(&s);
        for (size_t i = 0; i < count; i++) {
            if (descs[i].isa > rst_isa_widest()) continue;
            canvas *c = canvas_create(&descs[i], 1, 1);
            for (submission how = first; how <= last; how++) {
                note(c, "seed %d, context %zu, submission %d", (int)seed, i, how);
                expect(c, scene_render(&s, c, how, NULL));
                expect(c, same_picture(c, expected, true));
                const uint64_t taken = rst_context_statistics(c->context).rounds;
                if (taken > rounds) rounds = taken;
            }
            canvas_destroy(c);
        }
        canvas_destroy(expected);
        scene_destroy(s);
    }
    return rounds;
}

static void instruction_sets_and_thread_counts_give_the_same_bits(void **state)
{
    (void)state;
    const rst_context_desc descs[] = {{2, RST_ISA_BASELINE}, {1, RST_ISA_AVX2},   {7, RST_ISA_AVX2},
                                      {1, RST_ISA_AVX512},   {2, RST_ISA_AVX512}, {7}};
    check_contexts(descs, COUNT_OF(descs), AS_LOOSE_VERTICES, AS_LOOSE_VERTICES);
}

static void meshes_indices_arrays_and_single_primitives_give_the_same_bits(void **state)
{
    (void)state;
    check_contexts(&(rst_context_desc){2}, 1, AS_MESHES, AS_SINGLE_PRIMITIVES);
    const rst_context_desc descs[] = {{1, RST_ISA_BASELINE}, {7, RST_ISA_AVX2}};
    check_contexts(descs, COUNT_OF(descs), AS_ARRAYS, AS_UPDATED_MESHES);
}

static void a_memory_cap_draws_in_rounds_and_gives_the_same_bits(void **state)
{
    (void)state;
    const rst_context_desc descs[] = {{1, .pass_memory = 1}, {3, .pass_memory = 300000}};
    assert_true(check_contexts(descs, COUNT_OF(descs), AS_LOOSE_VERTICES, AS_MESHES) > 1);
}

static void run_backwards(void *user, int32_t count, rst_job *job, void *data)
{
    *(int *)user += 1;
    while (count-- > 0)
        job(data, count);
}

static void the_job_hook_gives_the_same_bits(void **state)
{
    (void)state;
    int calls = 0;
    check_contexts(&(rst_context_desc){5, .jobs = {run_backwards, &calls}}, 1, AS_MESHES,
                   AS_MESHES);
    assert_true(calls >= SCENES);
}

static void dirty_memory_against_guard_pages_gives_the_same_bits(void **state)
{
    (void)state;
    check_contexts(&(rst_context_desc){2, .allocator = guarded_allocator}, 1, AS_MESHES,
                   AS_UPDATED_MESHES);
}

static void earlier_passes_and_absent_outputs_leave_no_trace(void **state)
{
    canvas *c = *state;
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        const scene s = rich_scene(seed, false);
        canvas *expected = scene_picture(&s);
        resize(c, s.desc.width, s.desc.height);
        begin(c, s.pass);
        for (int32_t i = 0; i < s.desc.steps; i++)
            scene_submit(c, &s.steps[i], AS_MESHES);
        end(c);
        assert_true(same_picture(c, expected, false));
        canvas_destroy(expected);
        scene_destroy(s);
    }
}

static void a_pass_for_each_draw_gives_the_same_bits_as_one_for_all(void **state)
{
    canvas *c = *state;
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        const scene s = rich_scene(seed, true);
        canvas *expected = scene_picture(&s);
        resize(c, s.desc.width, s.desc.height);
        rst_pass_desc pass = with_all_images(c, s.pass);
        pass.stencil = rst_image_create(c->width, c->height, RST_R8, NULL);
        for (int32_t i = 0; i < s.desc.steps; i++) {
            pass.keep_color = pass.keep_depth = pass.keep_stencil = i > 0;
            rst_begin(c->context, &pass);
            scene_submit(c, &s.steps[i], AS_LOOSE_VERTICES);
            end(c);
        }
        assert_true(same_picture(c, expected, true));
        rst_image_destroy(pass.stencil);
        canvas_destroy(expected);
        scene_destroy(s);
    }
}

static void a_scissored_picture_equals_the_crop_of_the_whole(void **state)
{
    canvas *c = *state;
    const rst_rect crop = {37, 61, 99, 70};
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        const scene s = rich_scene(seed, false);
        for (int32_t i = 0; i < s.desc.steps; i++)
            s.steps[i].drawing.state.scissor_enabled = false;
        canvas *expected = scene_picture(&s);
        for (int32_t i = 0; i < s.desc.steps; i++)
            s.steps[i].drawing.state.scissor_enabled = true,
            s.steps[i].drawing.state.scissor = crop;
        assert_true(scene_render(&s, c, AS_LOOSE_VERTICES, NULL));
        for (int32_t y = crop.y; y < crop.y + crop.height; y++) {
            const int32_t first = y * c->width + crop.x;
            assert_memory_equal(c->colors + first, expected->colors + first,
                                4 * (size_t)crop.width);
            assert_memory_equal(c->depths + first, expected->depths + first,
                                4 * (size_t)crop.width);
        }
        canvas_destroy(expected);
        scene_destroy(s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(instruction_sets_and_thread_counts_give_the_same_bits),
        CANVAS_TEST(meshes_indices_arrays_and_single_primitives_give_the_same_bits),
        CANVAS_TEST(a_memory_cap_draws_in_rounds_and_gives_the_same_bits),
        CANVAS_TEST(the_job_hook_gives_the_same_bits),
        CANVAS_TEST(dirty_memory_against_guard_pages_gives_the_same_bits),
        CANVAS_TEST(earlier_passes_and_absent_outputs_leave_no_trace),
        CANVAS_TEST(a_pass_for_each_draw_gives_the_same_bits_as_one_for_all),
        CANVAS_TEST(a_scissored_picture_equals_the_crop_of_the_whole),
    };
    return RUN_ON_WIDEST_ISA(tests);
}
