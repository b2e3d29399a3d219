// Attributes in arrays of their own, and meshes that change. order.c and invariance.c draw whole
// scenes in these ways too.
#include "fixture.h"
#include "guarded.h"
#include "ledger.h"

static const paint_uniforms unused;

static void submit(canvas *c, rst_geometry geometry)
{
    rst_draw(c->context, &(rst_draw_desc){&color_shader, RST_BYTES(unused), geometry});
}

static void assert_draws(canvas *c, rst_geometry geometry, rst_color color)
{
    begin(c, (rst_pass_desc){0});
    submit(c, geometry);
    end(c);
    assert_every_pixel(c, color);
}

static const rst_vec2 covering[] = {{-1, 1}, {3, 1}, {-1, -3}};
static const rst_attribute_array positions = {
    RST_POSITION, RST_FLOAT2, {covering, sizeof covering}};

static void every_format_reads_from_an_array_as_from_a_vertex(void **state)
{
    canvas *c = *state;
    enum { STRIDE = 29, OFFSET = 9 };
    static const uint32_t sizes[] = {0, 4, 8, 12, 16, 4, 8, 4, 4, 4, 4,
                                     4, 8, 4, 8,  4,  8, 4, 8, 4, 16};
    for (rst_attribute_format format = RST_FLOAT1; format < RST_ATTRIBUTE_FORMAT_COUNT; format++) {
        uint8_t vertices[3][STRIDE], packed[3 * 16];
        for (size_t i = 0; i < 3; i++) {
            for (int k = 0; k < STRIDE; k++)
                vertices[i][k] = (uint8_t)random_int(&c->random, 0x30, 0x4F);
            memcpy(vertices[i], &covering[i], sizeof *covering);
            memcpy(packed + i * sizes[format], vertices[i] + OFFSET, sizes[format]);
        }
        const rst_vertex_layout layout = {STRIDE, {{RST_FLOAT2}, [RST_NORMAL] = {format, OFFSET}}};
        const rst_attribute_array tight[] = {positions,
                                             {RST_NORMAL, format, {packed, 3 * sizes[format]}}};
        const rst_attribute_array strided[] = {
            {RST_NORMAL, format, {vertices[0] + OFFSET, 2 * STRIDE + sizes[format]}, STRIDE},
            positions};
        rst_mesh *mesh = make_mesh((rst_mesh_desc){.arrays = strided, .array_count = 2});
        assert_int_equal(rst_mesh_layout(mesh)->stride, sizes[format] + sizeof *covering);
        const rst_geometry ways[] = {
            {.arrays = tight, .array_count = 2}, {.arrays = strided, .array_count = 2}, {mesh}};
        for (int32_t component = 0; component < 4; component++) {
            const probe_uniforms what = {PROBE_VARYING, component, RST_NORMAL};
            probe(c, (rst_geometry){NULL, &layout, RST_BYTES(vertices)}, what);
            const rst_color expected = pixel(c, 40, 50);
            for (size_t i = 0; i < COUNT_OF(ways); i++) {
                note(c, "format %d, component %d, way %zu", format, component, i);
                probe(c, ways[i], what);
                assert_pixel(c, 40, 50, expected, 0);
            }
        }
        rst_mesh_release(mesh);
    }
}

static void instances_outrank_arrays_and_arrays_outrank_vertices(void **state)
{
    canvas *c = *state;
    vertex quad[6];
    make_quad(c, whole(c), 0, RED, quad);
    const rst_color greens[] = {GREEN, GREEN, GREEN, GREEN, GREEN, GREEN};
    const rst_vec3 blue[] = {{0, 0, 1}};
    const rst_attribute_array colors = {RST_COLOR, RST_UNORM8X4, RST_BYTES(greens)};
    rst_mesh *mesh = make_mesh((rst_mesh_desc){&vertex_layout, RST_BYTES(quad)});
    for (int i = 0; i < 2; i++) {
        rst_geometry geometry = i ? (rst_geometry){mesh} : loose(quad, 6, RST_TRIANGLES);
        assert_int_equal(rst_geometry_format(&geometry, RST_COLOR), RST_FLOAT4);
        assert_draws(c, geometry, RED);
        geometry.arrays = &colors, geometry.array_count = 1;
        assert_int_equal(rst_geometry_format(&geometry, RST_COLOR), RST_UNORM8X4);
        assert_draws(c, geometry, GREEN);
        const rst_vertex_layout layout = {
            12, {[RST_COLOR] = {RST_FLOAT3}, [RST_TANGENT] = {RST_FLOAT1}}};
        geometry.instance_layout = &layout, geometry.instances = (rst_bytes)RST_BYTES(blue);
        assert_int_equal(rst_geometry_format(&geometry, RST_COLOR), RST_FLOAT3);
        assert_int_equal(rst_geometry_format(&geometry, RST_NORMAL), RST_ABSENT);
        assert_int_equal(rst_geometry_attributes(&geometry),
                         1 << RST_POSITION | 1 << RST_COLOR | 1 << RST_TEXCOORD | 1 << RST_TANGENT);
        assert_draws(c, geometry, BLUE);
    }
    assert_int_equal(rst_geometry_attributes(&(rst_geometry){.arrays = &colors, .array_count = 1}),
                     1 << RST_COLOR);
    rst_mesh_release(mesh);
}

// The mesh lists its scattered vertices in the order of their first use. The drawn range skips one
// of those, which the base vertex would move far past the end.
static void a_range_with_a_base_vertex_reads_only_its_own_vertices(void **state)
{
    (void)state;
    enum { COUNT = 6000, BASE = 5000 };
    canvas *c = canvas_create(&(rst_context_desc){1, .allocator = guarded_allocator}, 8, 8);
    vertex *vertices = allocate(COUNT, sizeof *vertices);
    uint32_t *indices = allocate(3 * COUNT, sizeof *indices);
    for (uint32_t i = 0; i < 3 * COUNT; i++)
        indices[i] = i * 1237 % COUNT;
    const uint32_t start[] = {0, 1001, 1, 0, 1, 2, 0, 1, 2};
    memcpy(indices, start, sizeof start);
    rst_color *greens = allocate(COUNT, sizeof *greens);
    for (int i = 0; i < 3; i++) {
        vertices[BASE + i] = (vertex){{covering[i].x, covering[i].y, 0, 1}, to_vec4(RED)};
        greens[BASE + i] = GREEN;
    }
    rst_geometry geometry = {make_mesh((rst_mesh_desc){&vertex_layout,
                                                       {vertices, COUNT * sizeof *vertices},
                                                       {indices, 3 * COUNT * sizeof *indices},
                                                       .allocator = guarded_allocator}),
                             .first = 3, .count = 6, .base_vertex = BASE};
    assert_draws(c, geometry, RED);
    const rst_attribute_array colors = {RST_COLOR, RST_UNORM8X4, {greens, COUNT * sizeof *greens}};
    geometry.arrays = &colors, geometry.array_count = 1;
    assert_draws(c, geometry, GREEN);
    rst_mesh_release(geometry.mesh);
    free(vertices), free(indices), free(greens);
    canvas_destroy(c);
}

static void bone_indices_are_checked_wherever_they_come_from(void **state)
{
    canvas *c = *state;
    const uint8_t low[3][4] = {{1}, {2}, {0}}, high[3][4] = {{1}, {7}, {0}};
    const rst_attribute_array arrays[] = {{RST_BONE_INDICES, RST_UINT8X4, RST_BYTES(high)},
                                          positions,
                                          {RST_BONE_INDICES, RST_UINT8X4, RST_BYTES(low)}};
    rst_mesh *mesh = make_mesh((rst_mesh_desc){.arrays = arrays, .array_count = 2});
    const struct {
        rst_geometry geometry;
        const rst_attribute_array *update;
        bool fits;
    } rows[] = {{{.arrays = arrays, .array_count = 2}, NULL, false},
                {{.arrays = arrays + 1, .array_count = 2}, NULL, true},
                {{mesh}, NULL, false},
                {{mesh, .arrays = arrays + 2, .array_count = 1}, NULL, true},
                {{mesh}, arrays + 2, true},
                {{mesh, .arrays = arrays, .array_count = 1}, NULL, false},
                {{mesh}, arrays, false}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const rst_mesh_change change = {.arrays = rows[i].update, .array_count = !!rows[i].update};
        assert_true(rst_mesh_update(mesh, &change, NULL));
        rst_shader shader = color_shader;
        shader.attributes = 0;
        begin(c, (rst_pass_desc){0});
        rst_draw(c->context, &(rst_draw_desc){&shader, RST_BYTES(unused), rows[i].geometry,
                                              .bones_per_vertex = 1, .bone_count = 3});
        note(c, "row %zu", i);
        rst_error error;
        expect(c, rst_end(c->context, &error) == rows[i].fits);
        if (!rows[i].fits) assert_contains(error.message, "bone index 7");
    }
    rst_mesh_release(mesh);
}

static void bad_arrays_are_refused_by_name(void **state)
{
    canvas *c = *state;
    const rst_bytes bytes = RST_BYTES(covering);
    const struct {
        rst_attribute_array array;
        const char *cause;
    } rows[] = {{{RST_SEMANTIC_COUNT, RST_FLOAT2, bytes}, "arrays[1].semantic is unknown"},
                {positions, "arrays[1].semantic is that of an earlier"},
                {{RST_COLOR, RST_ABSENT, bytes}, "arrays[1].format"},
                {{RST_COLOR, RST_ATTRIBUTE_FORMAT_COUNT, bytes}, "arrays[1].format"},
                {{RST_COLOR, RST_FLOAT2, {NULL, 24}}, "arrays[1].values is NULL"},
                {{RST_COLOR, RST_FLOAT2, bytes, 7}, "arrays[1].stride is less"},
                {{RST_COLOR, RST_FLOAT2, bytes, 4097}, "arrays[1].stride exceeds"},
                {{RST_COLOR, RST_FLOAT2, {covering, 23}}, "ends within a value"},
                {{RST_COLOR, RST_FLOAT3, bytes}, "arrays[1] has 2 values, but arrays[0] has 3"}};
    rst_error error;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const rst_attribute_array arrays[] = {positions, rows[i].array};
        assert_null(rst_mesh_create(&(rst_mesh_desc){.arrays = arrays, .array_count = 2}, &error));
        assert_contains(error.message, rows[i].cause);
        begin(c, (rst_pass_desc){0});
        submit(c, (rst_geometry){.arrays = arrays, .array_count = 2});
        assert_false(rst_end(c->context, &error));
        assert_contains(error.message, rows[i].cause);
    }
    assert_null(rst_mesh_create(&(rst_mesh_desc){.array_count = 1}, &error));
    assert_contains(error.message, "arrays is NULL");
    assert_null(rst_mesh_create(
        &(rst_mesh_desc){&rst_layout_p, bytes, .arrays = &positions, .array_count = 1}, &error));
    assert_contains(error.message, "not both");
    begin(c, (rst_pass_desc){0});
    submit(c, (rst_geometry){NULL, &rst_layout_p, bytes, .arrays = &positions, .array_count = 1});
    assert_false(rst_end(c->context, &error));
    assert_contains(error.message, "arrays have 3 values for 2 vertices");
}

static void each_draw_keeps_the_mesh_as_it_was(void **state)
{
    canvas *c = *state;
    vertex quad[6];
    make_quad(c, whole(c), 0, RED, quad);
    rst_mesh *mesh = make_mesh((rst_mesh_desc){&vertex_layout, RST_BYTES(quad)});
    const rst_vertex_layout *layout = rst_mesh_layout(mesh);
    rst_color colors[8];
    begin(c, (rst_pass_desc){0});
    for (int32_t i = 0; i < 8; i++) {
        colors[i] = random_color(&c->random);
        make_quad(c, (rst_rect){8 * i, 0, 8, 64}, 0, colors[i], quad);
        assert_int_equal(rst_mesh_revision(mesh), i);
        assert_true(rst_mesh_update(mesh, &(rst_mesh_change){.vertices = RST_BYTES(quad)}, NULL));
        submit(c, (rst_geometry){mesh});
    }
    assert_int_equal(layout->stride, sizeof(vertex));
    rst_mesh_release(mesh);
    end(c);
    for (int32_t i = 0; i < 8; i++)
        assert_pixel(c, 8 * i + 3, 30, colors[i], 0);
}

static void an_update_changes_only_what_it_names(void **state)
{
    canvas *c = *state;
    enum { COUNT = 9000 };
    rst_vertex_pc *vertices = allocate(COUNT, sizeof *vertices);
    uint32_t *indices = allocate(2 * COUNT, sizeof *indices);
    for (uint32_t i = 0; i < 2 * COUNT; i++) {
        indices[i] = (uint32_t)random_int(&c->random, 0, COUNT - 1);
        vertices[i / 2] = (rst_vertex_pc){{(float)i}, random_color(&c->random)};
    }
    const rst_bytes all = {vertices, COUNT * sizeof *vertices};
    rst_mesh *mesh =
        make_mesh((rst_mesh_desc){&rst_layout_pc, all, {indices, 2 * COUNT * sizeof *indices}});
    const uint16_t some[] = {5, 6, 7};
    const rst_color colors[] = {RED, GREEN};
    const rst_attribute_array array = {RST_COLOR, RST_UNORM8X4, RST_BYTES(colors)};
    const rst_mesh_change change = {COUNT - 2, .arrays = &array, 1, 3071,
                                    .indices16 = RST_BYTES(some)};
    // A recorded draw makes the update work on a copy.
    begin(c, (rst_pass_desc){0});
    submit(c, (rst_geometry){mesh});
    assert_true(rst_mesh_update(mesh, &change, NULL));
    end(c);
    vertices[COUNT - 2].color = RED, vertices[COUNT - 1].color = GREEN;
    indices[3071] = 5, indices[3072] = 6, indices[3073] = 7;
    assert_memory_equal(rst_mesh_vertices(mesh).data, vertices, all.size);
    for (uint32_t i = 0; i < 2 * COUNT; i++)
        assert_int_equal(rst_mesh_index(mesh, i), indices[i]);

    // Indices are checked as they are now.
    for (uint16_t index = COUNT; index >= COUNT - 1; index--) {
        assert_true(rst_mesh_update(mesh, &(rst_mesh_change){.indices16 = RST_BYTES(index)}, NULL));
        begin(c, (rst_pass_desc){0});
        submit(c, (rst_geometry){mesh});
        assert_int_equal(rst_end(c->context, NULL), index < COUNT);
    }
    rst_mesh_release(mesh);
    free(vertices), free(indices);
}

static void a_failed_update_changes_nothing(void **state)
{
    canvas *c = *state;
    ledger l = {0};
    vertex quad[6], other[6];
    make_quad(c, whole(c), 0, RED, quad), make_quad(c, whole(c), 0, GREEN, other);
    const uint32_t order[] = {0, 1, 2, 3, 4, 5};
    rst_mesh *mesh = make_mesh((rst_mesh_desc){&vertex_layout, RST_BYTES(quad), RST_BYTES(order),
                                               .allocator = allocator_for(&l)});
    const rst_mesh_change good = {.vertices = RST_BYTES(other)};
    const rst_attribute_array colors = {RST_COLOR, RST_FLOAT4, {other, 32}};
    const struct {
        rst_mesh_change change;
        const char *cause;
    } rows[] = {{{1, good.vertices}, "first_vertex 1 and 6 from there on exceed the mesh's 6"},
                {{UINT32_MAX, good.vertices}, "first_vertex 4294967295"},
                {{5, .arrays = &colors, 1}, "first_vertex 5 and 2"},
                {{0, {other, 47}}, "not a multiple of the stride"},
                {{0, good.vertices, &positions, 1}, "no RST_POSITION of that format"},
                {{0, good.vertices, .first_index = 1, RST_BYTES(order)}, "first_index 1"},
                {{0, good.vertices, .indices16 = {order, 3}}, "indices16: 3 bytes"}};
    rst_error error;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_false(rst_mesh_update(mesh, &rows[i].change, &error));
        assert_contains(error.message, rows[i].cause);
    }
    assert_false(rst_mesh_update(NULL, &good, NULL) || rst_mesh_update(mesh, NULL, NULL));

    begin(c, (rst_pass_desc){0});
    submit(c, (rst_geometry){mesh});
    for (long call = 1; call <= 3; call++) {
        l.failing_call = l.calls + call;
        assert_false(rst_mesh_update(mesh, &good, &error));
        assert_int_equal(error.code, RST_ERROR_MEMORY);
    }
    end(c);
    assert_int_equal(rst_mesh_revision(mesh), 0);
    assert_draws(c, (rst_geometry){mesh}, RED);
    rst_mesh_release(mesh);
    assert_int_equal(l.live, 0);
}

static void a_ring_of_short_runs_copies_its_mesh_only_once(void **state)
{
    canvas *c = *state;
    ledger l = {0};
    static vertex ring[64][6];
    rst_mesh *mesh =
        make_mesh((rst_mesh_desc){&vertex_layout, RST_BYTES(ring), .allocator = allocator_for(&l)});
    begin(c, (rst_pass_desc){0});
    for (uint32_t i = 0; i < 64; i++) {
        vertex quad[6];
        make_quad(c, (rst_rect){(int32_t)i, 0, 1, 64}, 0, (rst_color){(uint8_t)i, 0, 0, 255}, quad);
        assert_true(rst_mesh_update(mesh, &(rst_mesh_change){i / 2 * 6, RST_BYTES(quad)}, NULL));
        submit(c, (rst_geometry){mesh, .first = i / 2 * 6, .count = 6});
    }
    end(c);
    assert_true(l.bytes < 3 * sizeof ring);
    for (int32_t i = 0; i < 64; i++)
        assert_pixel(c, i, 9, ((rst_color){(uint8_t)i, 0, 0, 255}), 0);
    rst_mesh_release(mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(every_format_reads_from_an_array_as_from_a_vertex),
        CANVAS_TEST(instances_outrank_arrays_and_arrays_outrank_vertices),
        CANVAS_TEST(a_range_with_a_base_vertex_reads_only_its_own_vertices),
        CANVAS_TEST(bone_indices_are_checked_wherever_they_come_from),
        CANVAS_TEST(bad_arrays_are_refused_by_name),
        CANVAS_TEST(each_draw_keeps_the_mesh_as_it_was),
        CANVAS_TEST(an_update_changes_only_what_it_names),
        CANVAS_TEST(a_failed_update_changes_nothing),
        CANVAS_TEST(a_ring_of_short_runs_copies_its_mesh_only_once),
    };
    return RUN_ON_EVERY_ISA(tests);
}
