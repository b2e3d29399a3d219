// Vertex formats, indices, ranges, instances and meshes.
#include "fixture.h"

#include <math.h>

typedef enum encoding { FLOAT, HALF, UNORM, SNORM, UNSIGNED, SIGNED } encoding;

static const struct format {
    rst_attribute_format format;
    encoding encoding;
    uint32_t bytes, components;
} formats[] = {
    {RST_FLOAT1, FLOAT, 4, 1},      {RST_FLOAT2, FLOAT, 4, 2},    {RST_FLOAT3, FLOAT, 4, 3},
    {RST_FLOAT4, FLOAT, 4, 4},      {RST_HALF2, HALF, 2, 2},      {RST_HALF4, HALF, 2, 4},
    {RST_UNORM8X4, UNORM, 1, 4},    {RST_SNORM8X4, SNORM, 1, 4},  {RST_UINT8X4, UNSIGNED, 1, 4},
    {RST_SINT8X4, SIGNED, 1, 4},    {RST_UNORM16X2, UNORM, 2, 2}, {RST_UNORM16X4, UNORM, 2, 4},
    {RST_SNORM16X2, SNORM, 2, 2},   {RST_SNORM16X4, SNORM, 2, 4}, {RST_UINT16X2, UNSIGNED, 2, 2},
    {RST_UINT16X4, UNSIGNED, 2, 4}, {RST_SINT16X2, SIGNED, 2, 2}, {RST_SINT16X4, SIGNED, 2, 4},
    {RST_SINT32X1, SIGNED, 4, 1},   {RST_SINT32X4, SIGNED, 4, 4}, {RST_ABSENT, FLOAT, 4, 0}};
_Static_assert(COUNT_OF(formats) == RST_ATTRIBUTE_FORMAT_COUNT, "every format has a row");

static double decode_ieee(uint32_t bits, int exponent_bits, int fraction_bits)
{
    const int top = (1 << exponent_bits) - 1, exponent = (int)(bits >> fraction_bits) & top;
    const double fraction = ldexp(bits & ((1u << fraction_bits) - 1), -fraction_bits);
    const double size = exponent == top ? (fraction > 0 ? NAN : INFINITY)
                        : exponent      ? ldexp(1 + fraction, exponent - top / 2)
                                        : ldexp(fraction, 1 - top / 2);
    return bits >> (exponent_bits + fraction_bits) ? -size : size;
}

static void assert_decoded(canvas *c, const struct format *f, const uint8_t *bytes,
                           uint32_t component, float actual)
{
    if (component >= f->components) {
        expect(c, actual == (component == 3 ? 1.0f : 0.0f));
        return;
    }
    uint32_t bits = 0;
    memcpy(&bits, bytes + component * f->bytes, f->bytes);
    const double range = ldexp(1, 8 * (int)f->bytes),
                 whole = bits < range / 2 ? bits : bits - range;
    const double values[] = {[FLOAT] = decode_ieee(bits, 8, 23),
                             [HALF] = decode_ieee(bits, 5, 10),
                             [UNORM] = bits / (range - 1),
                             [SNORM] = fmax(whole / (range / 2 - 1), -1),
                             [UNSIGNED] = bits,
                             [SIGNED] = whole};
    const float expected = (float)values[f->encoding];
    const bool rounded = (f->encoding == UNORM || f->encoding == SNORM) && fabsf(expected) < 1;
    expect(c, isnan(expected) ? isnan(actual)
              : rounded       ? fabsf(actual - expected) <= fabsf(expected) * 0x1p-23f
                              : actual == expected);
}

static void every_format_reads_the_same_in_shaders_and_from_a_mesh(void **state)
{
    canvas *c = *state;
    enum { COUNT = 203, POSITION_AT = 1, VALUE_AT = 9 };
    resize(c, COUNT, 1);
    rst_shader flat = probe_shader;
    flat.flat_varyings = 0xF;
    for (const struct format *f = formats; f < formats + COUNT_OF(formats); f++) {
        // Nothing is aligned, and the value ends the vertex.
        const rst_semantic semantic = (rst_semantic)(1 + f->format % (RST_SEMANTIC_COUNT - 1));
        rst_vertex_layout layout = {VALUE_AT + f->bytes * f->components,
                                    {{RST_FLOAT2, POSITION_AT}}};
        layout.attributes[semantic] = (rst_attribute){f->format, VALUE_AT};
        uint8_t *bytes = allocate(COUNT, layout.stride);
        static const uint8_t extremes[] = {0, 0, 0, 0, 0, 0x7C, 0x7F, 0x80, 0x80, 0xFF, 0xFF, 0xFF};
        for (uint32_t i = 0; i < COUNT * layout.stride; i++)
            bytes[i] = i / layout.stride % 2 ? extremes[random_int(&c->random, 0, 11)]
                                             : (uint8_t)random_bits(&c->random);
        for (uint32_t i = 0; i < COUNT; i++) {
            const vertex v = at(c, i + 0.5, 0.5, 0, RED);
            memcpy(bytes + i * layout.stride + POSITION_AT, &v.position, sizeof(rst_vec2));
        }
        const rst_bytes vertices = {bytes, COUNT * layout.stride};
        rst_mesh *mesh = make_mesh((rst_mesh_desc){&layout, vertices});
        const rst_geometry forms[] = {{.mesh = mesh, .primitive = RST_POINTS},
                                      {NULL, &layout, vertices, .primitive = RST_POINTS}};
        for (uint32_t k = 0; k < 8; k++) {
            const probe_uniforms what = {PROBE_VARYING, (int32_t)(k % 4), semantic};
            note(c, "format %d, component %u", f->format, k % 4);
            begin(c, (rst_pass_desc){.clear = RED});
            rst_draw(c->context, &(rst_draw_desc){&flat, RST_BYTES(what), forms[k / 4]});
            end(c);
            for (uint32_t i = 0; i < COUNT; i++) {
                const rst_vec4 v = rst_mesh_attribute(mesh, i, semantic);
                const uint8_t *value = bytes + i * layout.stride + VALUE_AT;
                assert_decoded(c, f, value, k % 4, probed(c, (int32_t)i, 0));
                assert_decoded(c, f, value, k % 4, (float[]){v.x, v.y, v.z, v.w}[k % 4]);
            }
        }
        rst_mesh_release(mesh);
        free(bytes);
    }
}

static void a_strip_keeps_one_winding(void **state)
{
    canvas *c = *state;
    vertex strip[17];
    for (int i = 0; i < 17; i++)
        strip[i] = at(c, 4 * (i & ~1), i % 2 ? 0 : 64, 0, RED);
    begin(c, (rst_pass_desc){0});
    draw(c, &(drawing){strip, 16, RST_TRIANGLE_STRIP});
    draw(c, &(drawing){strip, 17, RST_TRIANGLE_STRIP, {.cull = RST_CULL_CLOCKWISE}});
    end(c);
    assert_int_equal(count_pixels(c, RED), 56 * 64);
}

/// Small primitives whose vertices follow a wandering path.
static vertex *wander(canvas *c, uint32_t count)
{
    vertex *vertices = allocate(count, sizeof *vertices);
    double x = 30, y = 30;
    for (uint32_t i = 0; i < count; i++) {
        x = fmin(fmax(x + random_step(&c->random, -3, 3, 256), 0.25), c->width - 0.25);
        y = fmin(fmax(y + random_step(&c->random, -3, 3, 256), 0.25), c->height - 0.25);
        vertices[i] = at(c, x, y, 0.5, random_color(&c->random));
    }
    return vertices;
}

static void shuffle(random_state *random, uint32_t *numbers, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const int32_t other = random_int(random, 0, (int32_t)i);
        numbers[i] = numbers[other], numbers[other] = i;
    }
}

/// Draws a random range of a path through indices, and gives the reference the same vertices plain.
static void check_indexed(canvas *c, uint32_t count, rst_primitive primitive, int variant)
{
    const bool narrow = variant & 1, meshed = variant & 2, scattered = variant & 4;
    vertex *path = wander(c, count), *stored = allocate(count, sizeof *stored);
    uint32_t *places = allocate(count, 4), *indices = allocate(count, 4);
    uint16_t *indices16 = allocate(count, 2);
    for (uint32_t i = 0; i < count; i++)
        places[i] = i;
    if (scattered) shuffle(&c->random, places, count);
    for (uint32_t i = 0; i < count; i++)
        stored[places[i]] = path[i];

    // The indices leave out the first two stored vertices, and use some others again.
    const int32_t base = random_int(&c->random, -2, 2);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = i % 7 == 6 ? places[i - 4] : places[i];
        if (place < 2) place = 2;
        path[i] = stored[place];
        indices[i] = place - (uint32_t)base, indices16[i] = (uint16_t)indices[i];
    }
    rst_mesh_desc data = {&vertex_layout, {stored, count * sizeof *stored}};
    if (narrow) data.indices16 = (rst_bytes){indices16, count * sizeof *indices16};
    if (!narrow) data.indices = (rst_bytes){indices, count * sizeof *indices};

    const uint32_t first = (uint32_t)random_int(&c->random, 0, 4);
    const uint32_t spare = (uint32_t)random_int(&c->random, 0, 2);
    const drawing d = {path + first, count - first - spare, primitive, .flat = true};
    rst_shader shader;
    rst_draw_desc desc = describe(&d, &shader);
    desc.geometry =
        meshed ? (rst_geometry){.mesh = make_mesh(data)}
               : (rst_geometry){NULL, data.layout, data.vertices, data.indices, data.indices16};
    desc.geometry.primitive = primitive, desc.geometry.base_vertex = base;
    desc.geometry.first = first, desc.geometry.count = spare ? d.count : 0;

    note(c, "%u of primitive %d, variant %d, base %d, first %u", count, primitive, variant, base,
         first);
    begin_checked(c, with_color(c, (rst_pass_desc){0}));
    rst_draw(c->context, &desc);
    rst_mesh_release(desc.geometry.mesh);
    reference_draw(c->reference, &d);
    end(c);
    free(path), free(stored), free(places), free(indices), free(indices16);
}

static void indices_ranges_and_base_vertices_pick_the_right_vertices(void **state)
{
    canvas *c = *state;
    for (rst_primitive primitive = RST_TRIANGLES; primitive <= RST_POINTS; primitive++)
        for (int variant = 0; variant < 8; variant++)
            for (uint32_t count = 9; count < 2000; count = count * 5 + 1)
                check_indexed(c, count, primitive, variant);
}

static void large_draws_lose_nothing_where_they_are_divided(void **state)
{
    canvas *c = *state;
    resize(c, 400, 300);
    for (rst_primitive primitive = RST_TRIANGLES; primitive <= RST_POINTS; primitive++) {
        check_indexed(c, 30011, primitive, random_int(&c->random, 0, 5));
        check_indexed(c, primitive == RST_TRIANGLES ? 70001 : 20001, primitive, 6);
    }
}

static void the_largest_16_bit_index_is_an_ordinary_one(void **state)
{
    canvas *c = *state;
    vertex *vertices = allocate(65536, sizeof *vertices);
    vertices[0] = at(c, 0, 0, 0, RED), vertices[32768] = at(c, 200, 0, 0, RED);
    vertices[65535] = at(c, 0, 200, 0, RED);
    const uint16_t indices[] = {0, 32768, 65535};
    const drawing d = {vertices, 65536, RST_TRIANGLE_STRIP};
    rst_shader shader;
    rst_draw_desc desc = describe(&d, &shader);
    desc.geometry.indices16 = (rst_bytes)RST_BYTES(indices);
    begin(c, (rst_pass_desc){0});
    rst_draw(c->context, &desc);
    end(c);
    assert_every_pixel(c, RED);
    free(vertices);
}

static void a_range_of_plain_vertices_ignores_its_leftovers(void **state)
{
    canvas *c = *state;
    vertex *path = wander(c, 12);
    for (rst_primitive primitive = RST_TRIANGLES; primitive <= RST_POINTS; primitive++)
        for (uint32_t count = 1; count <= 9; count++) {
            drawing d = {path, 12, primitive, {.cull = RST_CULL_NONE}, .flat = true};
            rst_shader shader;
            rst_draw_desc desc = describe(&d, &shader);
            desc.geometry.first = 3, desc.geometry.count = count % 9;
            note(c, "%u of primitive %d", count, primitive);
            begin_checked(c, with_color(c, (rst_pass_desc){0}));
            rst_draw(c->context, &desc);
            d.vertices += 3, d.count = count;
            reference_draw(c->reference, &d);
            end(c);
        }
    free(path);
}

typedef struct instance {
    rst_vec2 shift;
    rst_color color;
} instance;

static const rst_vertex_layout instance_layout = {
    sizeof(instance),
    {[RST_CUSTOM0] = {RST_FLOAT2, offsetof(instance, shift)},
     [RST_COLOR] = {RST_UNORM8X4, offsetof(instance, color)}}};

static void check_instances(canvas *c, uint32_t vertex_count, uint32_t count,
                            rst_primitive primitive)
{
    vertex *shape = wander(c, vertex_count), *moved = allocate(vertex_count, sizeof *moved);
    instance *instances = allocate(count + 1, sizeof *instances);
    uint32_t *indices = allocate(vertex_count, 4);
    for (uint32_t i = 0; i < vertex_count; i++)
        indices[i] = i;
    for (uint32_t i = 0; i <= count; i++) {
        instances[i].shift.x = (float)random_step(&c->random, -0.4, 1.4, 64);
        instances[i].shift.y = (float)random_step(&c->random, -1.4, 0.4, 64);
        instances[i].color = random_color(&c->random);
    }
    drawing d = {shape, vertex_count, primitive, .paint.glow.w = 1};
    rst_shader shader;
    rst_draw_desc desc = describe(&d, &shader);
    rst_geometry *g = &desc.geometry;
    if (random_int(&c->random, 0, 1))
        g->indices = (rst_bytes){indices, vertex_count * sizeof *indices};
    if (random_int(&c->random, 0, 1))
        *g = (rst_geometry){make_mesh((rst_mesh_desc){g->layout, g->vertices, g->indices}),
                            .primitive = primitive};
    g->instance_layout = &instance_layout;
    g->instance_count = count % 2 ? count : 0;
    g->instances = (rst_bytes){instances, (count + count % 2) * sizeof *instances};

    note(c, "%u instances of %u vertices, primitive %d", count, vertex_count, primitive);
    begin_checked(c, with_color(c, (rst_pass_desc){0}));
    rst_draw(c->context, &desc);
    d.vertices = moved;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < vertex_count; k++) {
            moved[k] = (vertex){shape[k].position, to_vec4(instances[i].color)};
            moved[k].position.x += instances[i].shift.x,
                moved[k].position.y += instances[i].shift.y;
        }
        reference_draw(c->reference, &d);
    }
    end(c);
    rst_mesh_release(g->mesh);
    free(shape), free(moved), free(instances), free(indices);
}

static void instances_draw_in_order_with_their_own_attributes(void **state)
{
    canvas *c = *state;
    resize(c, 128, 128);
    const rst_point sizes[] = {{3, 1}, {4, 10}, {5, 3001}, {37, 100}, {700, 7}, {9001, 2}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        for (rst_primitive primitive = RST_TRIANGLES; primitive <= RST_LINE_STRIP; primitive++)
            check_instances(c, (uint32_t)sizes[i].x, (uint32_t)sizes[i].y, primitive);
}

static void a_vertex_knows_its_instance(void **state)
{
    canvas *c = *state;
    enum { COUNT = 64 * 64 };
    vertex *places = allocate(COUNT, sizeof *places);
    for (int32_t i = 0; i < COUNT; i++)
        places[i] = at(c, i % 64 + 0.5, floor(i / 64.0) + 0.5, 0, RED);
    const probe_uniforms what = {PROBE_VARYING, INSTANCE_VARYING};
    rst_geometry geometry = loose(places, 1, RST_POINTS);
    geometry.instance_count = 20;
    probe(c, geometry, what);
    assert_near(probed(c, 0, 0), 19, 0);

    geometry.instance_count = 0, geometry.instance_layout = &vertex_layout;
    geometry.instances = (rst_bytes){places, COUNT * sizeof *places};
    probe(c, geometry, what);
    for (int32_t i = 0; i < COUNT; i++)
        assert_near(probed(c, i % 64, i / 64), i, 0);
    free(places);
}

static void a_mesh_gives_back_what_it_was_made_from(void **state)
{
    canvas *c = *state;
    enum { COUNT = 30000 };
    vertex *vertices = wander(c, COUNT);
    uint32_t *indices = allocate(COUNT, sizeof *indices);
    shuffle(&c->random, indices, COUNT);
    const rst_bytes bytes = {vertices, COUNT * sizeof *vertices};
    rst_mesh *mesh =
        make_mesh((rst_mesh_desc){&vertex_layout, bytes, {indices, COUNT * sizeof *indices}});
    assert_ptr_equal(rst_mesh_retain(mesh), mesh);
    rst_mesh_release(mesh);

    assert_memory_equal(rst_mesh_layout(mesh), &vertex_layout, sizeof vertex_layout);
    assert_int_equal(rst_mesh_vertex_count(mesh), COUNT);
    assert_int_equal(rst_mesh_index_count(mesh), COUNT);
    assert_int_equal(rst_mesh_vertices(mesh).size, bytes.size);
    assert_memory_equal(rst_mesh_vertices(mesh).data, vertices, bytes.size);
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_int_equal(rst_mesh_index(mesh, i), indices[i]);
        assert_near(rst_mesh_attribute(mesh, i, RST_POSITION).x, vertices[i].position.x, 0);
    }
    assert_int_equal(rst_mesh_index(mesh, COUNT), UINT32_MAX);
    uint32_t tail[5000];
    rst_mesh_read_indices(mesh, COUNT - 4999, 5000, tail);
    assert_memory_equal(tail, indices + COUNT - 4999, 4999 * sizeof *tail);
    assert_int_equal(tail[4999], UINT32_MAX);
    const rst_vec4 past = rst_mesh_attribute(mesh, COUNT, RST_POSITION);
    assert_true(past.x == 0 && past.y == 0 && past.z == 0 && past.w == 1);
    rst_mesh_release(mesh);

    mesh = make_mesh((rst_mesh_desc){&vertex_layout, bytes});
    assert_int_equal(rst_mesh_index_count(mesh), 0);
    assert_int_equal(rst_mesh_index(mesh, 17), 17);
    assert_int_equal(rst_mesh_index(mesh, COUNT), UINT32_MAX);
    rst_mesh_release(mesh);
    assert_null(rst_mesh_retain(NULL));
    free(vertices), free(indices);
}

static void the_stock_layouts_describe_their_structs(void **state)
{
    (void)state;
    const rst_vec3 position = {1, 2, 3};
    const rst_vertex_pc pc = {position, {0, 0, 255, 0}};
    const rst_vertex_pt pt = {position, {4, 5}};
    const rst_vertex_pct pct = {position, {0, 0, 255, 0}, {4, 5}};
    const rst_vertex_pnt pnt = {position, {6, 7, 8}, {4, 5}};
    const struct {
        rst_mesh_desc desc;
        float blue, v, normal_z;
    } cases[] = {{{&rst_layout_p, RST_BYTES(position)}, 0, 0, 0},
                 {{&rst_layout_pc, RST_BYTES(pc)}, 1, 0, 0},
                 {{&rst_layout_pt, RST_BYTES(pt)}, 0, 5, 0},
                 {{&rst_layout_pct, RST_BYTES(pct)}, 1, 5, 0},
                 {{&rst_layout_pnt, RST_BYTES(pnt)}, 0, 5, 8}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rst_mesh *mesh = make_mesh(cases[i].desc);
        assert_int_equal(rst_mesh_vertex_count(mesh), 1);
        assert_near(rst_mesh_attribute(mesh, 0, RST_POSITION).z, 3, 0);
        assert_near(rst_mesh_attribute(mesh, 0, RST_COLOR).z, cases[i].blue, 0);
        assert_near(rst_mesh_attribute(mesh, 0, RST_TEXCOORD).y, cases[i].v, 0);
        assert_near(rst_mesh_attribute(mesh, 0, RST_NORMAL).z, cases[i].normal_z, 0);
        rst_mesh_release(mesh);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(every_format_reads_the_same_in_shaders_and_from_a_mesh),
        CANVAS_TEST(a_strip_keeps_one_winding),
        CANVAS_TEST(indices_ranges_and_base_vertices_pick_the_right_vertices),
        CANVAS_TEST(large_draws_lose_nothing_where_they_are_divided),
        CANVAS_TEST(the_largest_16_bit_index_is_an_ordinary_one),
        CANVAS_TEST(a_range_of_plain_vertices_ignores_its_leftovers),
        CANVAS_TEST(instances_draw_in_order_with_their_own_attributes),
        CANVAS_TEST(a_vertex_knows_its_instance),
        CANVAS_TEST(a_mesh_gives_back_what_it_was_made_from),
        CANVAS_TEST(the_stock_layouts_describe_their_structs),
    };
    return RUN_ON_EVERY_ISA(tests);
}
