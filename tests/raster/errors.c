// Every bad description is refused with a message that names it, and spoils nothing else.
#include "fixture.h"

#include <math.h>

/// A good draw of red over the whole target, with all that it points to, for a test to spoil.
typedef struct attempt {
    vertex quad[6];
    uint32_t indices[6];
    rst_vertex_layout layout;
    rst_shader shader;
    paint_uniforms uniforms;
    rst_state state;
    rst_texture_slot slots[2];
    rst_draw_desc desc;
} attempt;

static void reset(canvas *c, attempt *a)
{
    *a = (attempt){.indices = {0, 1, 2, 3, 4, 5}, .layout = vertex_layout, .shader = paint_shader};
    make_quad(c, whole(c), 0, RED, a->quad);
    a->desc = (rst_draw_desc){&a->shader,
                              RST_BYTES(a->uniforms),
                              {NULL, &a->layout, RST_BYTES(a->quad), RST_BYTES(a->indices)},
                              &a->state,
                              a->slots,
                              2};
}

static void assert_error(const rst_error *error, const char *cause)
{
    assert_contains(error->message, cause);
    assert_int_equal(error->code,
                     strstr(error->message, "limit") ? RST_ERROR_LIMIT : RST_ERROR_ARGUMENT);
    assert_null(strchr(error->message, '\n'));
}

/// Draws the attempt between two good draws, and then resets it.
static void assert_refused(canvas *c, attempt *a, const char *cause)
{
    note(c, "%s", cause);
    begin(c, (rst_pass_desc){0});
    draw_rect(c, (rst_rect){0, 0, 64, 32}, 0.5, GREEN, (rst_state){0});
    rst_draw(c->context, &a->desc);
    draw_rect(c, (rst_rect){0, 32, 64, 32}, 0.5, GREEN, (rst_state){0});
    rst_error error;
    expect(c, !rst_end(c->context, &error));
    assert_error(&error, cause);
    assert_memory_equal(error.message, "draw 1: ", 8);
    assert_every_pixel(c, GREEN);
    assert_int_equal(rst_context_statistics(c->context).draws, 2);
    reset(c, a);
}

/// Evaluates the changes, and expects a refusal.
#define REFUSED(cause, ...) ((void)(__VA_ARGS__), assert_refused(c, &a, cause))

static void assert_drawn(canvas *c, attempt *a)
{
    begin(c, (rst_pass_desc){0});
    rst_draw(c->context, &a->desc);
    end(c);
    assert_every_pixel(c, RED);
    reset(c, a);
}

static void indices_and_ranges_outside_their_arrays_are_refused(void **state)
{
    canvas *c = *state;
    attempt a;
    rst_geometry *g = &a.desc.geometry;
    const uint16_t narrow[] = {0, 1, 0xFFFF};
    reset(c, &a);
    REFUSED("index 6 exceeds 6 vertices", a.indices[4] = 6);
    REFUSED("4294967295", a.indices[0] = UINT32_MAX);
    REFUSED("4294967295", a.indices[0] = UINT32_MAX, g->base_vertex = 1);
    REFUSED("65535", g->indices = (rst_bytes){0}, g->indices16 = (rst_bytes)RST_BYTES(narrow));
    REFUSED("base_vertex", g->base_vertex = 1);
    REFUSED("base_vertex", g->base_vertex = -1);
    REFUSED("base_vertex", g->base_vertex = INT32_MIN);
    REFUSED("count", g->count = 7);
    REFUSED("first", g->first = 7);
    REFUSED("first", g->first = UINT32_MAX - 2, g->count = 6);
    REFUSED("count", g->indices = (rst_bytes){0}, g->first = 3, g->count = UINT32_MAX);
    assert_drawn(c, &a);
}

static void a_mesh_is_checked_only_where_it_is_drawn(void **state)
{
    canvas *c = *state;
    attempt a;
    rst_geometry *g = &a.desc.geometry;
    reset(c, &a);
    const uint32_t indices[] = {0, 1, 2, 3, 4, 5, 0, 1, 6, 0, UINT32_MAX, 1};
    rst_mesh *mesh =
        make_mesh((rst_mesh_desc){&vertex_layout, RST_BYTES(a.quad), RST_BYTES(indices)});
    REFUSED("4294967295", *g = (rst_geometry){mesh});
    REFUSED("index 6 exceeds 6 vertices", *g = (rst_geometry){mesh, .count = 9});
    REFUSED("base_vertex", *g = (rst_geometry){mesh, .count = 6, .base_vertex = 1});
    REFUSED("first", *g = (rst_geometry){mesh, .first = 13});
    REFUSED("mesh", g->mesh = mesh);
    *g = (rst_geometry){mesh, .count = 6};
    assert_drawn(c, &a);
    rst_mesh_release(mesh);
}

static void bad_layouts_and_arrays_are_refused(void **state)
{
    canvas *c = *state;
    attempt a;
    rst_geometry *g = &a.desc.geometry;
    rst_attribute *color = &a.layout.attributes[RST_COLOR];
    reset(c, &a);
    REFUSED("layout", g->layout = NULL);
    REFUSED("stride", a.layout.stride = 0);
    REFUSED("stride", a.layout.stride = RST_MAX_VERTEX_STRIDE + 1);
    REFUSED("RST_COLOR", color->offset = sizeof(vertex) - 15);
    REFUSED("RST_COLOR", color->offset = UINT32_MAX - 3);
    REFUSED("format", color->format = RST_ATTRIBUTE_FORMAT_COUNT);
    REFUSED("RST_NORMAL", a.shader.attributes = 1u << RST_NORMAL);
    REFUSED("vertices", g->vertices.data = NULL);
    REFUSED("vertices", g->vertices.size -= 1);
    REFUSED("vertices", g->vertices.size = SIZE_MAX / sizeof(vertex) * sizeof(vertex));
    REFUSED("indices", g->indices.data = NULL);
    REFUSED("indices", g->indices.size -= 1);
    REFUSED("indices16", g->indices16 = g->indices);
    REFUSED("primitive", g->primitive = RST_POINTS + 1);
    REFUSED("instance_layout", g->instances = g->vertices);
    REFUSED("instance_count", g->instances = g->vertices, g->instance_layout = g->layout,
            g->instance_count = 7);
    REFUSED("instance_count", g->instance_count = UINT32_MAX);
}

static void bone_indices_outside_the_skeleton_are_refused(void **state)
{
    canvas *c = *state;
    attempt a;
    reset(c, &a);
    const float wrong[] = {3, -1, 1e30f, NAN};
    for (size_t i = 0; i <= 2 * COUNT_OF(wrong); i++) {
        a.layout.attributes[RST_BONE_INDICES] = a.layout.attributes[RST_TEXCOORD];
        a.desc.bones_per_vertex = 3, a.desc.bone_count = 3;
        a.quad[2].uv.w = 99;
        a.quad[5].uv.z = i < 2 * COUNT_OF(wrong) ? wrong[i / 2] : 2;
        const rst_geometry g = a.desc.geometry;
        rst_mesh *mesh = make_mesh((rst_mesh_desc){g.layout, g.vertices, g.indices});
        if (i % 2) a.desc.geometry = (rst_geometry){mesh};
        if (i < 2 * COUNT_OF(wrong))
            assert_refused(c, &a, "bone");
        else
            assert_drawn(c, &a);
        rst_mesh_release(mesh);
    }
    REFUSED("bones_per_vertex", a.desc.bones_per_vertex = 5);
}

static void bad_shaders_and_uniforms_are_refused(void **state)
{
    canvas *c = *state;
    attempt a;
    reset(c, &a);
    REFUSED("shader", a.desc.shader = NULL);
    REFUSED("shader", a.shader = (rst_shader){0});
    REFUSED("varying_count", a.shader.varying_count = RST_MAX_VARYINGS + 1);
    REFUSED("uniform_size",
            a.desc.uniforms.size = a.shader.uniform_size = RST_MAX_UNIFORM_SIZE + 1);
    REFUSED("attributes", a.shader.attributes = 1u << RST_SEMANTIC_COUNT);
    REFUSED("slot 31", a.shader.textures = 1u << (RST_MAX_TEXTURES - 1));
    REFUSED("uniforms", a.desc.uniforms.size -= 4);
    REFUSED("uniforms", a.desc.uniforms.data = NULL);
}

static void bad_states_are_refused(void **state)
{
    canvas *c = *state;
    attempt a;
    rst_state *s = &a.state;
    reset(c, &a);
    REFUSED("state.blend", s->blend = RST_BLEND_STRAIGHT_ALPHA + 1);
    REFUSED("color_blend.source", s->blend = RST_BLEND_CUSTOM, s->color_blend.source = 13);
    REFUSED("alpha_blend.destination", s->blend = RST_BLEND_CUSTOM,
            s->alpha_blend.destination = 13);
    REFUSED("alpha_blend.function", s->blend = RST_BLEND_CUSTOM, s->alpha_blend.function = 5);
    REFUSED("keep_channels", s->keep_channels = 16);
    REFUSED("state.depth", s->depth = RST_DEPTH_DEFAULT + 1);
    REFUSED("depth_compare", s->depth_compare = RST_COMPARE_NOT_EQUAL + 1);
    REFUSED("state.depth_bias", s->depth_bias = NAN);
    REFUSED("slope_depth_bias", s->slope_depth_bias = INFINITY);
    REFUSED("stencil.front.compare", s->stencil.front.compare = 9);
    REFUSED("stencil.front.pass", s->stencil.front.pass = 8);
    REFUSED("stencil.back.fail", s->stencil.two_sided = true, s->stencil.back.fail = 8);
    REFUSED("stencil.front.depth_fail", s->stencil.front.depth_fail = (rst_stencil_operation)-1);
    REFUSED("cull", s->cull = RST_CULL_COUNTER_CLOCKWISE + 1);
    REFUSED("viewport", s->viewport = (rst_viewport){0, 0, -1, 9});
    REFUSED("viewport", s->viewport = (rst_viewport){0, 0, 9, 9, 0, 1.5f});
    REFUSED("viewport", s->viewport = (rst_viewport){0, 0, 9, 9, NAN, 1});
    REFUSED("point_size", s->point_size = -1);
    REFUSED("point_size", s->point_size = NAN);
    REFUSED("point_size", s->point_size = RST_MAX_POINT_SIZE + 1);
}

static void missing_textures_and_bad_samplers_are_refused(void **state)
{
    canvas *c = *state;
    attempt a;
    reset(c, &a);
    REFUSED("slot 1", a.shader.textures = 2);
    REFUSED("slot 5", a.shader.textures = 32);
    REFUSED("texture_count", a.desc.texture_count = RST_MAX_TEXTURES + 1);
    REFUSED("textures", a.desc.textures = NULL);

    const struct {
        const char *field;
        rst_sampler sampler;
    } cases[] = {{"min_filter", {.min_filter = 2}},
                 {"mag_filter", {.mag_filter = 2}},
                 {"mip_filter", {.mip_filter = 3}},
                 {"address_u", {.address_u = 4}},
                 {"address_v", {.address_v = 4}},
                 {"anisotropy", {.anisotropy = -1}},
                 {"anisotropy", {.anisotropy = 17}},
                 {"finest_level", {.finest_level = -1}},
                 {"level_bias", {.level_bias = NAN}},
                 {"address_w", {.address_w = 4}},
                 {"border_color", {.border_color = {.y = NAN}}},
                 {"textures[1].sampler.compare", {.compare = 9}}};
    rst_texture *texture = make_texture((rst_texture_desc){{NULL, 1, 1}});
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        REFUSED(cases[i].field, a.slots[1] = (rst_texture_slot){texture, cases[i].sampler});
    rst_texture_release(texture);
}

static void the_first_bad_draw_is_reported_and_clears_count_as_draws(void **state)
{
    canvas *c = *state;
    rst_error error;
    begin(c, (rst_pass_desc){0});
    clear(c, (rst_clear_desc){.color = GREEN});
    rst_clear(c->context, &(rst_clear_desc){.color = RED, .depth = &(float){NAN}});
    rst_clear(c->context, &(rst_clear_desc){.color = RED, .keep_channels = 16});
    rst_draw(c->context, NULL);
    assert_false(rst_end(c->context, &error));
    assert_error(&error, "draw 1: ");
    assert_error(&error, "depth");
    assert_every_pixel(c, GREEN);

    begin(c, (rst_pass_desc){0});
    rst_reject_draw(c->context, RST_ERROR_UNSUPPORTED, "%d%% %s", 5, "%s");
    assert_false(rst_end(c->context, &error));
    assert_string_equal(error.message, "draw 0: 5% %s");
    assert_int_equal(error.code, RST_ERROR_UNSUPPORTED);

    begin(c, (rst_pass_desc){0});
    rst_draw(c->context, NULL);
    assert_false(rst_end(c->context, NULL));
}

static void empty_geometry_is_no_error(void **state)
{
    canvas *c = *state;
    attempt a;
    reset(c, &a);
    begin(c, (rst_pass_desc){0});
    a.desc.geometry.first = 6;
    rst_draw(c->context, &a.desc);
    a.desc.geometry = (rst_geometry){.layout = &vertex_layout};
    rst_draw(c->context, &a.desc);
    a.desc.geometry = loose(a.quad, 6, RST_TRIANGLES);
    a.desc.geometry.instance_layout = &vertex_layout;
    rst_draw(c->context, &a.desc);
    end(c);
    assert_every_pixel(c, TRANSPARENT);
}

static void a_bad_pass_touches_no_pixel_and_leaves_the_context_usable(void **state)
{
    canvas *c = *state;
    const rst_image good = color_image(c), depth = {c->depths, 64, 64, 0, RST_FLOAT32};
    rst_texture *colors = make_texture((rst_texture_desc){{NULL, 64, 64}});
    rst_texture *depths = make_texture((rst_texture_desc){{NULL, 8, 8}, RST_TEXTURE_DEPTH});
    const struct {
        const char *cause;
        rst_pass_desc pass;
    } cases[] = {
        {"no target", {.samples = 1}},
        {"0x64", {.color = {c->colors, 0, 64}}},
        {"64x-1", {.color = {c->colors, 64, -1}}},
        {"16385", {.color = {c->colors, RST_MAX_IMAGE_SIZE + 1, 1}}},
        {"2147483647", {.color = {c->colors, INT32_MAX, INT32_MAX}}},
        {"pixels", {.color = {NULL, 64, 64}}},
        {"stride", {.color = {c->colors, 64, 64, 255}}},
        {"stride", {.color = {c->colors, 64, 64, -255}}},
        {"stride", {.color = {c->colors, 64, 64, PTRDIFF_MIN}}},
        {"format", {.color = {c->colors, 64, 64, 0, RST_RGBA8_STRAIGHT}}},
        {"format", {.color = {c->colors, 64, 64, 0, RST_DXT5 + 1}}},
        {"depth: format", {.color = good, .depth = good}},
        {"ids: format", {.color = good, .ids = depth}},
        {"64x63", {.color = good, .depth = {c->depths, 64, 63, 0, RST_FLOAT32}}},
        {"samples", {.color = good, .samples = 2}},
        {"keep_depth", {.color = good, .keep_depth = true}},
        {"both", {.color = good, .texture = colors}},
        {"8x8", {.color = good, .depth_texture = depths}},
        {"format", {.texture = depths}},
        {"format", {.depth_texture = colors}},
        {"face", {.texture = colors, .face = RST_FACE_NEGATIVE_X}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        note(c, "case %zu", i);
        begin(c, (rst_pass_desc){.clear = GREEN});
        end(c);
        rst_begin(c->context, &cases[i].pass);
        assert_int_equal(rst_pass_describe(c->context).width, 0);
        draw_rect(c, whole(c), 0, RED, (rst_state){0});
        rst_clear(c->context, NULL);
        rst_error error;
        expect(c, !rst_end(c->context, &error));
        assert_error(&error, cases[i].cause);
        assert_every_pixel(c, GREEN);
    }
    rst_texture_release(colors), rst_texture_release(depths);
}

static void calls_out_of_order_are_reported(void **state)
{
    canvas *c = *state;
    rst_error error;
    draw_rect(c, whole(c), 0, RED, (rst_state){0});
    assert_false(rst_end(c->context, &error));
    assert_error(&error, "rst_begin");
    begin(c, (rst_pass_desc){0});
    begin(c, (rst_pass_desc){0});
    assert_false(rst_end(c->context, &error));
    assert_error(&error, "rst_begin");
    rst_begin(c->context, NULL);
    assert_false(rst_end(c->context, &error));
    assert_error(&error, "target");

    error = (rst_error){RST_ERROR_IO, "untouched"};
    begin(c, (rst_pass_desc){.clear = GREEN});
    assert_true(rst_end(c->context, &error));
    assert_string_equal(error.message, "untouched");
    assert_every_pixel(c, GREEN);
}

static void bad_contexts_and_meshes_are_refused(void **state)
{
    (void)state;
    rst_error error;
    assert_null(rst_context_create(&(rst_context_desc){.threads = -1}, &error));
    assert_error(&error, "threads");
    assert_null(rst_context_create(&(rst_context_desc){.threads = RST_MAX_THREADS + 1}, &error));
    assert_error(&error, "threads");
    assert_null(rst_context_create(&(rst_context_desc){.isa = RST_ISA_AVX512 + 1}, &error));
    assert_error(&error, "isa");
    for (rst_isa isa = rst_isa_widest() + 1; isa <= RST_ISA_AVX512; isa++) {
        assert_null(rst_context_create(&(rst_context_desc){.isa = isa}, &error));
        assert_int_equal(error.code, RST_ERROR_UNSUPPORTED);
    }
    rst_context_destroy(NULL);

    const rst_vec3 point = {0};
    const struct {
        const char *cause;
        rst_mesh_desc desc;
    } cases[] = {
        {"layout", {NULL, RST_BYTES(point)}},
        {"stride", {&rst_layout_pc, RST_BYTES(point)}},
        {"vertices", {&rst_layout_p, {NULL, 12}}},
        {"indices", {&rst_layout_p, RST_BYTES(point), {&point, 5}}},
        {"indices16", {&rst_layout_p, RST_BYTES(point), RST_BYTES(point), RST_BYTES(point)}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(rst_mesh_create(&cases[i].desc, &error));
        assert_error(&error, cases[i].cause);
    }
    assert_null(rst_mesh_create(NULL, NULL));
}

static void bad_textures_and_regions_are_refused(void **state)
{
    canvas *c = *state;
    rst_error error;
    const struct {
        const char *cause;
        rst_texture_desc desc;
    } descs[] = {{"0x0", {{NULL, 0, 0}}},
                 {"16385", {{NULL, 1, RST_MAX_IMAGE_SIZE + 1}}},
                 {"4097", {{NULL, RST_MAX_CUBE_SIZE + 1, RST_MAX_CUBE_SIZE + 1}, .cube = true}},
                 {"square", {{NULL, 4, 5}, .cube = true}},
                 {"stride", {{c->colors, 4, 4, 8}}},
                 {"format", {{NULL, 4, 4}, RST_TEXTURE_R8 + 1}},
                 {"layers", {{NULL, 4, 4}, .layers = -1}},
                 {"layers", {{NULL, 4, 4}, .layers = RST_MAX_LAYERS + 1}},
                 {"layers", {{NULL, 4, 4}, .volume = true}},
                 {"layers", {{NULL, 4, 4}, .cube = true, .layers = 6}},
                 {"layers", {{NULL, 2048, 2048}, .layers = RST_MAX_LAYERS}},
                 {"RST_UINT32", {{c->ids, 4, 4, 0, RST_UINT32}, RST_TEXTURE_R32F}},
                 {"RST_FLOAT32", {{c->colors, 4, 4}, RST_TEXTURE_DEPTH}},
                 {"format", {{c->depths, 4, 4, 0, RST_FLOAT32}}}};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        assert_null(rst_texture_create(&descs[i].desc, &error));
        assert_error(&error, descs[i].cause);
    }
    assert_null(rst_texture_create(NULL, NULL));

    const struct {
        const char *cause;
        rst_texture_region region;
    } regions[] = {{"outside", {5, 0}},
                   {"outside", {0, -1}},
                   {"outside", {INT32_MAX, 0}},
                   {"outside", {0, 0, 2}},
                   {"level", {0, 0, 4}},
                   {"level", {0, 0, -1}},
                   {"layer", {.layer = 1}},
                   {"layer", {.layer = -1}},
                   {"face", {0, 0, 0, RST_FACE_NEGATIVE_X}}};
    rst_texture *texture = make_texture((rst_texture_desc){{NULL, 8, 8}, .mipmaps = true});
    resize(c, 4, 4);
    for (size_t i = 0; i < COUNT_OF(regions); i++) {
        assert_false(rst_texture_update(texture, &regions[i].region, color_image(c), &error));
        assert_error(&error, regions[i].cause);
        assert_false(rst_texture_read(texture, &regions[i].region, color_image(c), &error));
        assert_error(&error, regions[i].cause);
    }
    assert_false(rst_texture_update(texture, NULL, (rst_image){NULL, 4, 4}, NULL));
    assert_false(rst_texture_update(NULL, NULL, color_image(c), NULL));
    assert_true(rst_texture_read(texture, &(rst_texture_region){.level = 1}, color_image(c), NULL));
    assert_every_pixel(c, TRANSPARENT);
    rst_texture_release(texture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(indices_and_ranges_outside_their_arrays_are_refused),
        CANVAS_TEST(a_mesh_is_checked_only_where_it_is_drawn),
        CANVAS_TEST(bad_layouts_and_arrays_are_refused),
        CANVAS_TEST(bone_indices_outside_the_skeleton_are_refused),
        CANVAS_TEST(bad_shaders_and_uniforms_are_refused),
        CANVAS_TEST(bad_states_are_refused),
        CANVAS_TEST(missing_textures_and_bad_samplers_are_refused),
        CANVAS_TEST(the_first_bad_draw_is_reported_and_clears_count_as_draws),
        CANVAS_TEST(empty_geometry_is_no_error),
        CANVAS_TEST(a_bad_pass_touches_no_pixel_and_leaves_the_context_usable),
        CANVAS_TEST(calls_out_of_order_are_reported),
        CANVAS_TEST(bad_contexts_and_meshes_are_refused),
        CANVAS_TEST(bad_textures_and_regions_are_refused),
    };
    return RUN_ON_WIDEST_ISA(tests);
}
