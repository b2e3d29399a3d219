// Any allocation may fail, nothing leaks, and a steady frame allocates nothing.
#include "ledger.h"
#include "scene.h"

/// Returns false, with the error filled, if anything failed; otherwise checks its own results.
typedef bool activity(void *data, ledger *l, rst_error *error);

/// Fails each allocation in turn: alone, and with all that follow it.
static void fail_each_allocation(activity *run, void *data)
{
    long failures = 0;
    for (long call = 1, calls = 1; call <= calls; call++)
        for (int lasting = 0; lasting < 2; lasting++) {
            ledger l = {.failing_call = call, .keeps_failing = lasting};
            rst_error error = {0};
            if (!run(data, &l, &error)) {
                assert_int_equal(error.code, RST_ERROR_MEMORY);
                assert_contains(error.message, "memory");
                failures++;
            }
            assert_int_equal(l.live, 0);
            if (l.calls >= calls) calls = call + 1;
        }
    assert_true(failures >= 4);
}

typedef struct rendering {
    rst_context_desc desc;
    scene scene;
    canvas *canvas, *expected;
} rendering;

static bool render(void *data, ledger *l, rst_error *error)
{
    rendering *r = data;
    r->desc.allocator = allocator_for(l);
    canvas c = *r->canvas;
    c.context = rst_context_create(&r->desc, error);
    if (!c.context) return false;
    const bool drawn = scene_render(&r->scene, &c, AS_INDEXED_VERTICES, error);
    if (!drawn) {
        l->failing_call = 0, l->keeps_failing = false;
        assert_true(scene_render(&r->scene, &c, AS_MESHES, NULL));
    }
    assert_true(same_picture(&c, r->expected, true));
    rst_context_destroy(c.context);
    c.context = r->canvas->context, *r->canvas = c;
    return drawn;
}

static void a_pass_gives_an_error_or_the_right_picture(void **state)
{
    const rst_context_desc descs[] = {{1}, {3}, {2, .pass_memory = 200000}};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        rendering r = {descs[i], scene_create((scene_desc){i + 1, 100, 70, 50, 12000, true}),
                       *state};
        r.expected = scene_picture(&r.scene);
        fail_each_allocation(render, &r);
        canvas_destroy(r.expected);
        scene_destroy(r.scene);
    }
}

/// Draws a texture, updates it while that draw holds it, and renders into it.
static bool draw_and_change(canvas *c, rst_context *context, rst_texture *texture, rst_mesh *mesh,
                            rst_error *error)
{
    const drawing d = {.paint = {.glow.z = 1, .textured = true}, .slot = {texture}};
    rst_shader shader;
    rst_draw_desc desc = describe(&d, &shader);
    desc.geometry = (rst_geometry){mesh};
    rst_begin(context, &(rst_pass_desc){.texture = texture});
    rst_draw(context, &desc);
    const bool updated = rst_texture_update(texture, NULL, (rst_image){&GREEN, 1, 1}, error);
    const bool drawn = rst_end(context, error);

    resize(c, 1, 1);
    assert_true(rst_texture_read(texture, NULL, color_image(c), NULL));
    if (drawn) assert_every_pixel(c, ((rst_color){255, 0, 255, 255}));
    return updated && drawn;
}

static bool use_resources(void *data, ledger *l, rst_error *error)
{
    canvas *c = data;
    rst_color texels[9 * 7];
    for (size_t i = 0; i < COUNT_OF(texels); i++)
        texels[i] = RED;
    // Indices that jump about make a mesh reorder its vertices.
    enum { COUNT = 6 * 3000 };
    vertex quad[6], *vertices = allocate(COUNT, sizeof *vertices);
    uint32_t *indices = allocate(COUNT, sizeof *indices);
    make_quad(c, whole(c), 0, WHITE, quad);
    for (uint32_t i = 0; i < COUNT; i++)
        indices[i] = i * 7919 % COUNT, vertices[indices[i]] = quad[i % 6];

    const rst_allocator allocator = allocator_for(l);
    rst_context *context =
        rst_context_create(&(rst_context_desc){2, .allocator = allocator}, error);
    rst_texture *texture = rst_texture_create(
        &(rst_texture_desc){{texels, 9, 7}, .mipmaps = true, .allocator = allocator}, error);
    rst_mesh *mesh = rst_mesh_create(&(rst_mesh_desc){&vertex_layout,
                                                      {vertices, COUNT * sizeof *vertices},
                                                      {indices, COUNT * sizeof *indices},
                                                      .allocator = allocator},
                                     error);
    const bool done =
        context && texture && mesh && draw_and_change(c, context, texture, mesh, error);
    rst_context_destroy(context), rst_texture_release(texture), rst_mesh_release(mesh);
    free(vertices), free(indices);
    return done;
}

static void meshes_and_textures_survive_any_failure(void **state)
{
    fail_each_allocation(use_resources, *state);
}

static void *hand_over(const rst_allocator *allocator, const void *data, size_t size,
                       rst_error *error)
{
    void *copy = rst_allocate(allocator, size + RST_MESH_SLACK, 1, error);
    return copy ? memcpy(copy, data, size) : NULL;
}

static bool adopt_arrays(void *data, ledger *l, rst_error *error)
{
    canvas *c = data;
    const rst_allocator allocator = allocator_for(l);
    const uint32_t order[] = {3, 4, 5, 0, 1, 2};
    vertex quad[6];
    make_quad(c, whole(c), 0, RED, quad);
    void *vertices = hand_over(&allocator, quad, sizeof quad, error);
    void *indices = hand_over(&allocator, order, sizeof order, error);
    if (!vertices || !indices) {
        rst_free(&allocator, vertices), rst_free(&allocator, indices);
        return false;
    }
    rst_mesh *mesh = rst_mesh_create(&(rst_mesh_desc){&vertex_layout,
                                                      {vertices, sizeof quad},
                                                      {indices, sizeof order},
                                                      .allocator = allocator,
                                                      .adopt = true},
                                     error);
    if (!mesh) return false;
    assert_ptr_equal(rst_mesh_vertices(mesh).data, vertices);
    const paint_uniforms unused = {0};
    begin(c, (rst_pass_desc){0});
    rst_draw(c->context, &(rst_draw_desc){&color_shader, RST_BYTES(unused), {mesh}});
    rst_mesh_release(mesh);
    end(c);
    assert_every_pixel(c, RED);
    return true;
}

static void a_mesh_frees_the_arrays_that_it_adopts_even_if_it_fails(void **state)
{
    fail_each_allocation(adopt_arrays, *state);
}

static void destroying_a_context_releases_what_its_open_pass_holds(void **state)
{
    canvas *c = *state;
    ledger l = {0};
    vertex quad[6];
    make_quad(c, whole(c), 0, WHITE, quad);
    canvas *doomed = canvas_create(&(rst_context_desc){.allocator = allocator_for(&l)}, 1, 1);
    rst_texture *texture =
        make_texture((rst_texture_desc){{NULL, 4, 4}, .allocator = allocator_for(&l)});
    const drawing d = {.paint.textured = true, .slot = {texture}};
    rst_shader shader;
    rst_draw_desc desc = describe(&d, &shader);
    desc.geometry = (rst_geometry){make_mesh(
        (rst_mesh_desc){&vertex_layout, RST_BYTES(quad), .allocator = allocator_for(&l)})};
    rst_begin(doomed->context, &(rst_pass_desc){.texture = texture});
    rst_draw(doomed->context, &desc);
    rst_mesh_release(desc.geometry.mesh), rst_texture_release(texture);
    assert_true(l.live >= 3);
    canvas_destroy(doomed);
    assert_int_equal(l.live, 0);
}

static void a_steady_frame_allocates_nothing(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        ledger l = {0};
        const scene s = scene_create((scene_desc){seed, 100, 70, 60, 5000, true});
        canvas *c = canvas_create(&(rst_context_desc){2, .pass_memory = seed == 3 ? 200000 : 0,
                                                      .allocator = allocator_for(&l)},
                                  1, 1);
        long warm = 0;
        for (int frame = 0; frame < 8; frame++) {
            if (frame == 2) warm = l.calls;
            assert_true(scene_render(&s, c, AS_LOOSE_VERTICES, NULL));
        }
        assert_int_equal(l.calls, warm);
        canvas_destroy(c);
        scene_destroy(s);
    }
}

static void a_cap_bounds_the_memory_of_a_long_pass(void **state)
{
    (void)state;
    // Each pass would take several times the cap: by many draws, by instances, by clipping, and by
    // triangles that reach every tile.
    enum { CAP = 4 << 20 };
    const struct {
        uint32_t draws, instances;
        double reach, z;
        int32_t side;
    } cases[] = {{100000, 1, 1, 0.5, 64},
                 {1, 400000, 1, 0.5, 64},
                 {1, 150000, 2, -0.5, 64},
                 {1, 60000, 0, 0.5, 640}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        canvas *c =
            canvas_create(&(rst_context_desc){2, .pass_memory = CAP}, cases[i].side, cases[i].side);
        const double reach = cases[i].reach;
        vertex v[] = {at(c, 0.25, 0.25, 0.5, RED), at(c, 0.25 + reach, 0.25, cases[i].z, RED),
                      at(c, 0.25, 0.25 + reach, 0.5, RED)};
        if (reach == 0) v[1] = at(c, 640, 639.9, 0.5, RED), v[2] = at(c, 640, 639.95, 0.5, RED);
        const drawing d = {v, 3};
        rst_shader shader;
        rst_draw_desc desc = describe(&d, &shader);
        desc.geometry.instance_count = cases[i].instances;
        begin(c, (rst_pass_desc){0});
        draw(c, &d);
        end(c);
        const size_t fixed = rst_context_statistics(c->context).memory;

        begin(c, (rst_pass_desc){0});
        for (uint32_t k = 0; k < cases[i].draws; k++)
            rst_draw(c->context, &desc);
        end(c);
        const rst_statistics figures = rst_context_statistics(c->context);
        const size_t target = 12 * (size_t)c->width * (size_t)c->height;
        note(c, "case %zu: %zu bytes in %d rounds", i, figures.memory, (int)figures.rounds);
        expect(c, figures.rounds > 1 && figures.memory < fixed + 2 * (size_t)CAP + target);
        assert_pixel(c, 0, 0, reach > 0 ? RED : TRANSPARENT, 0);
        canvas_destroy(c);
    }
}

static void allocations_are_aligned_and_refuse_overflow(void **state)
{
    (void)state;
    ledger l = {0};
    const rst_allocator allocator = allocator_for(&l);
    rst_error error;
    assert_null(rst_allocate(&allocator, SIZE_MAX / 2 + 2, 2, &error));
    assert_int_equal(error.code, RST_ERROR_MEMORY);
    assert_null(rst_allocate(&allocator, SIZE_MAX - 8, 1, NULL));

    uint32_t *items = NULL;
    size_t capacity = 0;
    for (uint32_t i = 0; i < 10000; i++) {
        items = rst_reserve(&allocator, items, &capacity, i + 1, sizeof *items, NULL);
        assert_int_equal((uintptr_t)items % 64, 0);
        items[i] = i;
    }
    assert_true(l.calls < 20);
    l.keeps_failing = true;
    const size_t before = capacity;
    assert_null(rst_reserve(&allocator, items, &capacity, capacity + 1, sizeof *items, NULL));
    assert_int_equal(capacity, before);
    for (uint32_t i = 0; i < 10000; i++)
        assert_int_equal(items[i], i);
    rst_free(&allocator, items), rst_free(&allocator, NULL);
    assert_int_equal(l.live, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(a_pass_gives_an_error_or_the_right_picture),
        CANVAS_TEST(meshes_and_textures_survive_any_failure),
        CANVAS_TEST(a_mesh_frees_the_arrays_that_it_adopts_even_if_it_fails),
        CANVAS_TEST(destroying_a_context_releases_what_its_open_pass_holds),
        CANVAS_TEST(a_steady_frame_allocates_nothing),
        CANVAS_TEST(a_cap_bounds_the_memory_of_a_long_pass),
        CANVAS_TEST(allocations_are_aligned_and_refuse_overflow),
    };
    return RUN_ON_WIDEST_ISA(tests);
}
