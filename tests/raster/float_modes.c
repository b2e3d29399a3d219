// The host's floating-point mode changes no pixel, and rastrum leaves it as it was.
#include "scene.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

enum { DOWNWARD, UPWARD, TOWARD_ZERO, FLUSHING, TRAPPING, MODE_COUNT };

static void set_mode(int mode)
{
    feclearexcept(FE_ALL_EXCEPT);
    if (mode <= TOWARD_ZERO) fesetround((int[]){FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO}[mode]);
#ifdef __SSE2__
    const unsigned flush_to_zero = 0x8000, denormals_are_zero = 0x40;
    if (mode == FLUSHING) _mm_setcsr(_mm_getcsr() | flush_to_zero | denormals_are_zero);
#endif
#ifdef __GLIBC__
    if (mode == TRAPPING) feenableexcept(FE_ALL_EXCEPT);
#endif
}

/// The mode and the flags, as one number.
static uint64_t environment(void)
{
    uint64_t bits = (uint64_t)fegetround() << 48 | (uint64_t)fetestexcept(FE_ALL_EXCEPT) << 32;
#ifdef __SSE2__
    bits |= _mm_getcsr();
#endif
    return bits;
}

/// Goes back to the default mode, and checks that nothing had changed since `before`.
static void leave_mode(canvas *c, uint64_t before)
{
    const uint64_t after = environment();
    fesetenv(FE_DFL_ENV);
    expect(c, after == before);
}

static void passes_ignore_and_keep_the_hosts_mode(void **state)
{
    canvas *started = *state;
    for (int mode = 0; mode < MODE_COUNT; mode++) {
        const scene s = scene_create((scene_desc){(uint64_t)mode, 140, 70, 60, 500, true});
        canvas *expected = scene_picture(&s);
        expect(started, scene_render(&s, started, AS_MESHES, NULL));
        note(started, "mode %d", mode);

        // One context's workers start before the mode is set, and the other's after.
        set_mode(mode);
        const uint64_t before = environment();
        canvas *fresh = canvas_create(&(rst_context_desc){0, .pass_memory = 100000}, 1, 1);
        const bool drawn = scene_render(&s, started, AS_MESHES, NULL) &&
                           scene_render(&s, fresh, AS_INDEXED_VERTICES, NULL);
        leave_mode(started, before);
        expect(started, drawn && same_picture(started, expected, true) &&
                            same_picture(fresh, expected, true));
        canvas_destroy(fresh), canvas_destroy(expected);
        scene_destroy(s);
    }
}

static void denormal_depths_survive_every_mode(void **state)
{
    canvas *c = *state;
    const float tiny = FLT_MIN / 8;
    vertex quad[6];
    make_quad(c, (rst_rect){0, 0, 9, 9}, tiny, RED, quad);
    for (int mode = 0; mode < MODE_COUNT; mode++) {
        const rst_pass_desc pass = with_all_images(c, (rst_pass_desc){.reverse_z = true});
        note(c, "mode %d", mode);
        set_mode(mode);
        const uint64_t before = environment();
        rst_begin(c->context, &pass);
        clear(c, (rst_clear_desc){&(rst_rect){20, 0, 1, 1}, .depth = &tiny});
        draw_triangles(c, quad, 6, (rst_state){.depth_compare = RST_COMPARE_GREATER});
        const bool drawn = rst_end(c->context, NULL);
        leave_mode(c, before);
        expect(c, drawn && c->depths[0] == tiny && c->depths[20] == tiny);
    }
}

/// What making and reading meshes and textures gives.
typedef struct products {
    rst_color colors[2][6 * 4];
    float depths[6 * 4];
    rst_vec4 attributes[RST_ATTRIBUTE_FORMAT_COUNT];
} products;

static void produce(const rst_color *noise, const float *depths, products *p)
{
    for (rst_texture_format format = 0; format <= RST_TEXTURE_DEPTH; format++) {
        const bool deep = format == RST_TEXTURE_DEPTH;
        const rst_image image = {deep ? (void *)depths : (void *)noise, 13, 9, 0,
                                 deep ? RST_FLOAT32 : RST_RGBA8_STRAIGHT};
        rst_texture *texture = make_texture((rst_texture_desc){image, format, true});
        const rst_image level = {deep ? (void *)p->depths : p->colors[format], 6, 4, 0,
                                 image.format};
        assert_true(rst_texture_update(texture, &(rst_texture_region){2, 1},
                                       rst_image_crop(image, (rst_rect){0, 0, 5, 5}), NULL));
        assert_true(rst_texture_read(texture, &(rst_texture_region){.level = 1}, level, NULL));
        rst_texture_release(texture);
    }
    for (rst_attribute_format format = RST_FLOAT1; format < RST_ATTRIBUTE_FORMAT_COUNT; format++) {
        const rst_vertex_layout layout = {
            16, {[RST_POSITION] = {format}, [RST_BONE_INDICES] = {format}}};
        rst_mesh *mesh = make_mesh((rst_mesh_desc){&layout, {noise, 16 * 20}});
        p->attributes[format] = rst_mesh_attribute(mesh, 0, RST_POSITION);
        rst_mesh_release(mesh);
    }
}

static void meshes_and_textures_ignore_and_keep_the_hosts_mode(void **state)
{
    canvas *c = *state;
    rst_color noise[13 * 9];
    float depths[13 * 9];
    for (size_t i = 0; i < COUNT_OF(noise); i++)
        noise[i] = random_color(&c->random), depths[i] = random_float(&c->random, 0, 1);
    // A denormal half-precision number.
    noise[0].g = 0;
    products expected = {0};
    produce(noise, depths, &expected);
    for (int mode = 0; mode < MODE_COUNT; mode++) {
        products made = {0};
        note(c, "mode %d", mode);
        set_mode(mode);
        const uint64_t before = environment();
        produce(noise, depths, &made);
        leave_mode(c, before);
        assert_memory_equal(&made, &expected, sizeof made);
    }
}

static void refusing_a_nan_sets_off_no_trap(void **state)
{
    canvas *c = *state;
    vertex quad[6];
    make_quad(c, whole(c), 0, RED, quad);
    quad[0].uv.x = NAN;
    rst_vertex_layout boned = vertex_layout;
    boned.attributes[RST_BONE_INDICES] = boned.attributes[RST_TEXCOORD];
    const drawing d = {quad, 6};
    rst_shader shader;
    rst_draw_desc skinned = describe(&d, &shader);
    skinned.geometry.layout = &boned, skinned.bones_per_vertex = 2, skinned.bone_count = 9;

    set_mode(TRAPPING);
    const uint64_t before = environment();
    begin(c, (rst_pass_desc){0});
    rst_draw(c->context, &skinned);
    draw_triangles(c, quad, 6, (rst_state){.point_size = NAN});
    clear(c, (rst_clear_desc){.color = RED, .depth = &quad[0].uv.x});
    const bool drawn = rst_end(c->context, NULL);
    leave_mode(c, before);
    assert_false(drawn);
    assert_every_pixel(c, TRANSPARENT);
}

static void divide(void *data, int32_t index)
{
    float *values = (float *)data + 2 * index;
    values[0] /= 3, values[1] /= 4;
}

static void jobs_run_in_the_default_mode(void **state)
{
    canvas *c = *state;
    for (int trial = 0; trial < 2 * MODE_COUNT; trial++) {
        float values[] = {1, FLT_MIN, -1, FLT_MIN, 1, FLT_MIN, -1, FLT_MIN};
        set_mode(trial / 2);
        const uint64_t before = environment();
        rst_parallel_for(trial % 2 ? c->context : NULL, 4, divide, values);
        leave_mode(c, before);
        for (int i = 0; i < 8; i += 2)
            assert_true(fabsf(values[i]) == 0x1.555556p-2f && values[i + 1] == 0x1p-128f);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(passes_ignore_and_keep_the_hosts_mode),
        CANVAS_TEST(denormal_depths_survive_every_mode),
        CANVAS_TEST(meshes_and_textures_ignore_and_keep_the_hosts_mode),
        CANVAS_TEST(refusing_a_nan_sets_off_no_trap),
        CANVAS_TEST(jobs_run_in_the_default_mode),
    };
    return RUN_ON_WIDEST_ISA(tests);
}
