// Every small model in the project, under damage, scarce memory and a host's odd settings.
#include "ledger.h"
#include "loading.h"

#include <rastrum/image_file.h>

#include <fenv.h>
#include <glob.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

static glob_t models;

static int find_models(void **state)
{
    (void)state;
    const char *const patterns[] = {INPUTS "obj/*.[oO][bB][jJ]",
                                    INPUTS "stl/*",
                                    INPUTS "ply/*",
                                    INPUTS "gltf/*.gl*",
                                    FILES "*.gl*",
                                    FILES "pyramid.*",
                                    FILES "tiles.obj"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (glob(patterns[i], i ? GLOB_APPEND : 0, NULL, &models) != 0) return 1;
    return 0;
}

static int forget_models(void **state)
{
    globfree(&models);
    return forget_scene(state);
}

// The bytes get a block of their own, for a sanitizer to guard.
static bool survives(const void *bytes, size_t size, const rst_model_options *options)
{
    void *copy = malloc(size + !size);
    assert_non_null(copy);
    memcpy(copy, bytes, size);
    rst_error error = {0};
    rst_scene *scene = rst_model_load_memory((rst_bytes){copy, size}, options, &error);
    free(copy);
    if (scene) {
        assert_true(scene->part_count > 0);
    } else {
        assert_int_not_equal(error.code, RST_OK);
        assert_true(error.message[0] && !strchr(error.message, '\n'));
    }
    rst_scene_destroy(scene);
    return scene != NULL;
}

static void every_prefix_and_changed_byte_loads_or_is_refused(void **state)
{
    (void)state;
    random_state random = {3};
    for (size_t i = 0; i < models.gl_pathc; i++) {
        const char *path = models.gl_pathv[i];
        char folder[RST_MAX_PATH];
        snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(path, '/') - path), path);
        rst_model_format format;
        rst_scene_destroy(
            rst_model_load(path, &(rst_model_options){.found_format = &format}, NULL));
        rst_model_options options = {.root = folder, .format = format};
        const rst_bytes file = rst_file_read(path, NULL);
        assert_non_null(file.data);
        uint8_t *bytes = (uint8_t *)file.data;
        for (int round = 0; round < 200 && file.size; round++) {
            uint8_t *byte = &bytes[random_bits(&random) % file.size], original = *byte;
            *byte =
                (uint8_t)(round % 2 ? random_int(&random, '-', '9') : random_int(&random, 0, 255));
            survives(bytes, file.size, &options);
            *byte = original;
        }
        options.root = NULL;
        // The time is quadratic, and the prefixes of long JSON all fail alike.
        const size_t step = format == RST_MODEL_GLTF && file.size > 6000 ? 13 : 1;
        for (size_t size = 0; size < file.size; size += step)
            if (survives(bytes, size, &options)) assert_int_not_equal(format, RST_MODEL_GLB);
        rst_bytes_free(file);
    }
}

static uint64_t digest_of(const char *path, const rst_model_options *options, rst_error *error)
{
    rst_scene *scene = rst_model_load(path, options, error);
    const rst_float_mode mode = rst_float_mode_enter();
    const uint64_t hash = scene ? digest(scene) : 0;
    rst_float_mode_leave(mode);
    rst_scene_destroy(scene);
    return hash;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    for (size_t i = 0; i < models.gl_pathc; i++) {
        const uint64_t expected = digest_of(models.gl_pathv[i], NULL, NULL);
        for (long call = 1, calls = 1; expected && call <= calls; call++) {
            ledger memory = {.failing_call = call};
            const rst_model_options options = {.allocator = allocator_for(&memory)};
            rst_error error;
            const uint64_t hash = digest_of(models.gl_pathv[i], &options, &error);
            if (hash ? hash != expected : error.code != RST_ERROR_MEMORY)
                fail_msg("%s, call %ld: %s", models.gl_pathv[i], call,
                         hash ? "differs" : error.message);
            assert_int_equal(memory.live, 0);
            calls = hash ? memory.calls : call + 1;
        }
    }
}

static void check_under(void (*disturb)(bool on))
{
    write_text("thirds.obj", "v 0.1 0.7 1e-40\nv 0.3 0 0\nv 0 0.9 0\nvt 0.1 0.3\nf 1/1 2/1 3/1\n");
    for (size_t i = 0; i <= models.gl_pathc; i++) {
        const char *path = i < models.gl_pathc ? models.gl_pathv[i] : "thirds.obj";
        const uint64_t expected = digest_of(path, NULL, NULL);
        disturb(true);
        const uint64_t actual = digest_of(path, NULL, NULL);
        disturb(false);
        if (actual != expected) fail_msg("%s differs", path);
    }
}

// On x86 it also flushes denormals and traps invalid operations, division by zero and overflow.
static void odd_arithmetic(bool on)
{
#ifdef __SSE2__
    const unsigned odd = (0x1F80 & ~0x0680u) | 0x2000 | 0x8040;
    if (!on) assert_int_equal(_mm_getcsr(), odd);
    _mm_setcsr(on ? odd : 0x1F80);
#endif
    if (!on) assert_int_equal(fegetround(), FE_DOWNWARD);
    fesetround(on ? FE_DOWNWARD : FE_TONEAREST);
}

static void the_floating_point_mode_changes_nothing_and_is_kept(void **state)
{
    (void)state;
    check_under(odd_arithmetic);
}

static void decimal_comma(bool on)
{
    if (!on) assert_string_equal(localeconv()->decimal_point, ",");
    assert_non_null(setlocale(LC_ALL, on ? "de_DE" : "C"));
}

static void a_decimal_comma_in_the_locale_changes_nothing(void **state)
{
    (void)state;
    if (system("test -d ./de_DE || localedef -i de_DE -f ISO-8859-1 ./de_DE") != 0) skip();
    assert_int_equal(setenv("LOCPATH", ".", 1), 0);
    check_under(decimal_comma);
}

static bool count_down(void *user, const char *activity, float done)
{
    assert_true(*activity && done >= 0 && done <= 1);
    return --*(int *)user != 0;
}

static void any_report_of_progress_may_cancel(void **state)
{
    (void)state;
    int left;
    rst_context *context = rst_context_create(
        &(rst_context_desc){.threads = 1, .progress = {count_down, &left}}, NULL);
    for (size_t i = 0; i < models.gl_pathc; i++) {
        if (!digest_of(models.gl_pathv[i], NULL, NULL)) continue;
        for (int refusal = 1;; refusal++) {
            ledger memory = {0};
            const rst_model_options options = {.context = context,
                                               .allocator = allocator_for(&memory)};
            rst_error error;
            left = refusal;
            const bool loaded = digest_of(models.gl_pathv[i], &options, &error) != 0;
            assert_int_equal(memory.live, 0);
            if (left > 0 && refusal > 1) break;
            if (loaded || error.code != RST_ERROR_CANCELLED)
                fail_msg("%s was not stopped by report %d", models.gl_pathv[i], refusal);
        }
    }
    rst_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_prefix_and_changed_byte_loads_or_is_refused),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(the_floating_point_mode_changes_nothing_and_is_kept),
        cmocka_unit_test(a_decimal_comma_in_the_locale_changes_nothing),
        cmocka_unit_test(any_report_of_progress_may_cancel),
    };
    return cmocka_run_group_tests(tests, find_models, forget_models);
}
