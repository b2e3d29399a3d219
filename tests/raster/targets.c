// The images and textures that a pass writes, and the edges of the caller's memory.
#include "fixture.h"
#include "guarded.h"

enum { PADDING_BYTE = 0xA7 };

/// An image against a guard page, with `padding` bytes between its rows.
typedef struct fenced_image {
    rst_image image;
    uint8_t *memory;
    size_t size, row, pitch;
} fenced_image;

static fenced_image fence(canvas *c, rst_pixel_format format, size_t padding, int variant)
{
    fenced_image f = {.row = 4 * (size_t)c->width};
    f.pitch = f.row + padding, f.size = f.pitch * (size_t)c->height - padding;
    f.memory = guarded_allocate(f.size, variant & 1 ? GUARD_AFTER : GUARD_BEFORE);
    memset(f.memory, PADDING_BYTE, f.size);
    f.image = (rst_image){f.memory, c->width, c->height, (ptrdiff_t)f.pitch, format};
    if (variant & 2) f.image.pixels = f.memory + f.size - f.row, f.image.stride *= -1;
    for (int32_t y = 0; y < c->height; y++)
        for (int32_t x = 0; x < c->width; x++) {
            const float value = random_float(&c->random, 0, 1);
            memcpy((char *)f.image.pixels + y * f.image.stride + 4 * x, &value, 4);
        }
    return f;
}

static void check_padding_and_free(canvas *c, fenced_image f)
{
    for (size_t gap = f.row; gap < f.size; gap += f.pitch)
        for (size_t i = gap; i < gap + f.pitch - f.row; i++)
            expect(c, f.memory[i] == PADDING_BYTE);
    guarded_free(f.memory);
}

static void odd_sizes_and_strides_stay_inside_their_images(void **state)
{
    canvas *c = *state;
    const rst_point sizes[] = {{1, 1},   {1, 67}, {67, 1},  {63, 65}, {64, 64},
                               {65, 63}, {3, 5},  {129, 2}, {17, 128}};
    const size_t paddings[] = {0, 4, 3, 52};
    for (int trial = 0; trial < 9 * 32; trial++) {
        const int variant = trial / 9;
        resize(c, sizes[trial % 9].x, sizes[trial % 9].y);
        const size_t padding = paddings[random_int(&c->random, 0, 3)];
        const fenced_image color = fence(c, variant & 4 ? RST_BGRA8 : RST_RGBA8, padding, variant);
        const fenced_image depth = fence(c, RST_FLOAT32, padding, variant + 1);
        const fenced_image ids = fence(c, RST_UINT32, 2 * padding, variant + 2);
        note(c, "%dx%d, padding %zu, variant %d", c->width, c->height, padding, variant);
        begin_checked(c, (rst_pass_desc){color.image, depth.image, ids.image,
                                         .clear = {10, 20, 30, 40}, .keep_color = variant & 8,
                                         .keep_depth = variant & 16, .samples = trial % 4 ? 1 : 4});
        if (trial % 5)
            draw_rect(c, (rst_rect){-1, c->height / 2, 200, 200}, 0.5, RED, (rst_state){.id = 9});
        end(c);
        check_padding_and_free(c, color);
        check_padding_and_free(c, depth);
        check_padding_and_free(c, ids);
    }
}

static void sprites_on_and_past_the_borders_touch_nothing_outside(void **state)
{
    canvas *c = *state;
    resize(c, 66, 31);
    const double overlaps[] = {-5, 0, 0x1p-8, 0.5, 0.5 + 0x1p-8, 4, 10 - 0x1p-8};
    for (int trial = 0; trial < 7 * 8; trial++) {
        const fenced_image color = fence(c, RST_RGBA8, 8, trial);
        const double overlap = overlaps[trial / 8];
        const double xs[] = {overlap - 10, 20, 66 - overlap},
                     ys[] = {overlap - 10, 9, 31 - overlap};
        note(c, "overlap %g", overlap);
        begin_checked(c, (rst_pass_desc){.color = color.image, .samples = trial & 4 ? 4 : 1});
        for (int i = 0; i < 9; i++) {
            const double x = xs[i % 3], y = ys[i / 3];
            const vertex sprite[] = {at(c, x, y, 0, RED), at(c, x + 10, y, 0, RED),
                                     at(c, x, y + 10, 0, RED), at(c, x + 10, y + 10, 0, RED)};
            draw(c, &(drawing){sprite, 4, RST_TRIANGLE_STRIP});
        }
        end(c);
        check_padding_and_free(c, color);
    }
}

static void vertices_indices_instances_and_uniforms_are_never_read_past(void **state)
{
    canvas *c = *state;
    rst_vertex_layout layout = {sizeof(rst_vec2), {{RST_FLOAT2, 0}}};
    const rst_vertex_layout colors = {sizeof(rst_color), {[RST_COLOR] = {RST_UNORM8X4, 0}}};
    const paint_uniforms uniforms = {0};
    const rst_color green = GREEN;
    const rst_vec2 corners[] = {{-1, 1}, {3, 1}, {-1, -3}};
    for (int variant = 0; variant < 8; variant++) {
        const guard_side side = variant & 1 ? GUARD_AFTER : GUARD_BEFORE;
        void *blocks[] = {guarded_copy(corners, sizeof corners, side),
                          guarded_copy((uint16_t[]){0, 1, 2}, 6, side),
                          guarded_copy((uint32_t[]){0, 1, 2}, 12, side),
                          guarded_copy(&green, sizeof(rst_color), side),
                          guarded_copy(&uniforms, sizeof(paint_uniforms), side)};
        rst_geometry g = {NULL, &layout, {blocks[0], sizeof corners}};
        if (variant & 2) g.indices16 = (rst_bytes){blocks[1], 6};
        if (!(variant & 2)) g.indices = (rst_bytes){blocks[2], 12};
        if (variant & 4)
            g = (rst_geometry){make_mesh(
                (rst_mesh_desc){&layout, g.vertices, g.indices, g.indices16, guarded_allocator})};
        g.instance_layout = &colors, g.instances = (rst_bytes){blocks[3], sizeof(rst_color)};
        begin(c, (rst_pass_desc){0});
        rst_draw(c->context,
                 &(rst_draw_desc){&paint_shader, {blocks[4], sizeof(paint_uniforms)}, g});
        for (size_t i = 0; i < COUNT_OF(blocks); i++)
            guarded_free(blocks[i]);
        rst_mesh_release(g.mesh);
        end(c);
        assert_every_pixel(c, GREEN);
    }
}

static void bgra_exchanges_red_and_blue_in_memory(void **state)
{
    canvas *c = *state;
    rst_pass_desc pass = with_color(c, (rst_pass_desc){.clear = {1, 2, 3, 4}});
    pass.color.format = RST_BGRA8;
    rst_begin(c->context, &pass);
    draw_rect(c, (rst_rect){0, 0, 9, 9}, 0, RED, (rst_state){0});
    draw_rect(c, (rst_rect){9, 0, 9, 9}, 0, WHITE, (rst_state){.keep_channels = RST_CHANNEL_RED});
    end(c);
    assert_pixel(c, 0, 0, BLUE, 0);
    assert_pixel(c, 9, 0, ((rst_color){255, 255, 1, 255}), 0);
    assert_pixel(c, 63, 63, ((rst_color){3, 2, 1, 4}), 0);
}

static void a_pass_may_have_any_of_its_three_images(void **state)
{
    canvas *c = *state;
    for (int variant = 0; variant < 32; variant++) {
        if (variant % 8 == 0) continue;
        resize(c, 70, 66);
        rst_pass_desc pass = with_all_images(
            c, (rst_pass_desc){.reverse_z = variant & 8, .samples = variant & 16 ? 4 : 0});
        if (!(variant & 1)) pass.color = (rst_image){0};
        if (!(variant & 2)) pass.depth = (rst_image){0};
        if (!(variant & 4)) pass.ids = (rst_image){0};
        const vertex slanted[] = {at(c, 1, 1.25, 0.375, RED), at(c, 69, 9, 0.375, RED),
                                  at(c, 30.5, 65, 0.375, RED)};
        note(c, "variant %d", variant);
        begin_checked(c, pass);
        draw_rect(c, (rst_rect){5, 5, 30, 30}, 0.5, BLUE, (rst_state){.id = UINT32_MAX});
        draw(c, &(drawing){slanted, 3, .state.id = 0x01020304, .paint.holes = 0x41});
        draw_rect(c, (rst_rect){20, 0, 9, 40}, 0.25, GREEN,
                  (rst_state){.blend = RST_BLEND_ALPHA, .depth = RST_DEPTH_READ, .id = 3});
        end(c);
    }
}

static void a_pass_describes_itself_and_counts_its_work(void **state)
{
    canvas *c = *state;
    resize(c, 30, 20);
    vertex quad[6];
    make_quad(c, whole(c), 0.5, RED, quad);
    for (int repeat = 0; repeat < 2; repeat++) {
        assert_int_equal(rst_pass_describe(c->context).width, 0);
        begin(c, (rst_pass_desc){.reverse_z = repeat, .samples = 4 * repeat});
        const rst_pass_info info = rst_pass_describe(c->context);
        assert_true(info.width == 30 && info.height == 20 && info.reverse_z == repeat);
        assert_int_equal(info.samples, repeat ? 4 : 1);
        for (rst_primitive primitive = RST_TRIANGLES; primitive <= RST_POINTS; primitive++)
            draw(c, &(drawing){quad, 6, primitive});
        end(c);
        const rst_statistics figures = rst_context_statistics(c->context);
        assert_int_equal(figures.draws, 5);
        assert_int_equal(figures.primitives, 2 + 4 + 3 + 5 + 6);
        assert_int_equal(figures.rounds, 1);
        assert_true(figures.memory > 0);
    }
}

static void draw_texture(canvas *c, rst_texture *texture, rst_rect rect, rst_vec4 glow)
{
    vertex quad[6];
    make_quad(c, rect, 0, WHITE, quad);
    draw(c, &(drawing){quad, 6, .paint = {.glow = glow, .textured = true}, .slot = {texture}});
}

static void read_back(canvas *c, const rst_texture *texture, rst_texture_region region)
{
    assert_true(rst_texture_read(texture, &region, color_image(c), NULL));
}

static void a_pass_into_a_texture_matches_one_into_an_image(void **state)
{
    canvas *c = *state;
    resize(c, 77, 69);
    const rst_image size = {NULL, 77, 69};
    rst_texture *color = make_texture((rst_texture_desc){size, .mipmaps = true});
    rst_texture *depth = make_texture((rst_texture_desc){size, RST_TEXTURE_DEPTH});
    for (int pass = 0; pass < 4; pass++) {
        const rst_pass_desc common = {.clear = BLUE,
                                      .keep_color = pass % 2,
                                      .keep_depth = pass % 2,
                                      .samples = pass < 2 ? 1 : 4};
        rst_pass_desc images = with_all_images(c, common), textures = common;
        images.ids = (rst_image){0}, textures.texture = color, textures.depth_texture = depth;
        c->reference = reference_begin(&images, 77, 69);
        rst_begin(c->context, &textures);
        const double z = pass % 2 ? 0.75 : 0.5;
        const vertex v[] = {at(c, 3, 9 * pass, z, RED), at(c, 90, 20, z, GREEN),
                            at(c, 9, 70, z, WHITE)};
        draw_triangles(c, v, 3, (rst_state){0});
        assert_true(rst_end(c->context, NULL));
        read_back(c, color, (rst_texture_region){0});
        assert_true(rst_texture_read(depth, NULL, images.depth, NULL));
        assert_true(reference_end(c->reference));
        c->reference = NULL;
    }
    rst_texture_release(color), rst_texture_release(depth);
}

static void a_pass_samples_what_its_target_held_before(void **state)
{
    canvas *c = *state;
    resize(c, 130, 70);
    rst_texture *texture = make_texture((rst_texture_desc){{NULL, 130, 70}, .mipmaps = true});
    for (int pass = 0; pass < 3; pass++) {
        rst_begin(c->context, &(rst_pass_desc){.texture = texture, .clear = RED});
        for (int repeat = 0; repeat < 2; repeat++)
            draw_texture(c, texture, (rst_rect){130, 70, -130, -70},
                         to_vec4((rst_color){10, 20, 30, 40}));
        end(c);
    }
    // Every level, and every texel that filtering wraps around to, has the new colour.
    for (int32_t side = 140; side > 0; side /= 2) {
        resize(c, side, side);
        begin(c, (rst_pass_desc){0});
        draw_texture(c, texture, whole(c), (rst_vec4){0});
        end(c);
        assert_every_pixel(c, ((rst_color){30, 60, 90, 120}));
    }
    rst_texture_release(texture);
}

static void a_pass_changes_one_face_of_a_cube(void **state)
{
    canvas *c = *state;
    resize(c, 5, 5);
    rst_texture *cube =
        make_texture((rst_texture_desc){{NULL, 10, 10}, .mipmaps = true, .cube = true});
    for (rst_cube_face drawn = 0; drawn < 6; drawn++) {
        rst_begin(c->context, &(rst_pass_desc){
                                  .texture = cube, .face = drawn, .clear = {(uint8_t)(drawn + 1)}});
        end(c);
        for (rst_cube_face face = 0; face < 6; face++) {
            read_back(c, cube, (rst_texture_region){.level = 1, .face = face});
            assert_every_pixel(c, ((rst_color){(uint8_t)(face <= drawn ? face + 1 : 0)}));
        }
    }
    rst_texture_release(cube);
}

static void recorded_draws_keep_the_texels_that_they_saw(void **state)
{
    canvas *c = *state;
    canvas *other = canvas_create(NULL, 1, 1);
    rst_texture *texture = make_texture((rst_texture_desc){{&RED, 1, 1}});
    begin(c, (rst_pass_desc){0});
    draw_texture(c, texture, (rst_rect){0, 0, 9, 9}, (rst_vec4){0});
    assert_true(rst_texture_update(texture, NULL, (rst_image){&GREEN, 1, 1}, NULL));
    draw_texture(c, texture, (rst_rect){9, 0, 9, 9}, (rst_vec4){0});
    rst_begin(other->context, &(rst_pass_desc){.texture = texture, .clear = BLUE});
    end(other);
    draw_texture(c, texture, (rst_rect){18, 0, 9, 9}, (rst_vec4){0});
    rst_begin(other->context, &(rst_pass_desc){.texture = texture, .clear = WHITE});
    rst_texture_release(texture);
    end(other);
    end(c);
    assert_pixel(c, 4, 4, RED, 0);
    assert_pixel(c, 13, 4, GREEN, 0);
    assert_pixel(c, 22, 4, BLUE, 0);
    canvas_destroy(other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(odd_sizes_and_strides_stay_inside_their_images),
        CANVAS_TEST(sprites_on_and_past_the_borders_touch_nothing_outside),
        CANVAS_TEST(vertices_indices_instances_and_uniforms_are_never_read_past),
        CANVAS_TEST(bgra_exchanges_red_and_blue_in_memory),
        CANVAS_TEST(a_pass_may_have_any_of_its_three_images),
        CANVAS_TEST(a_pass_describes_itself_and_counts_its_work),
        CANVAS_TEST(a_pass_into_a_texture_matches_one_into_an_image),
        CANVAS_TEST(a_pass_samples_what_its_target_held_before),
        CANVAS_TEST(a_pass_changes_one_face_of_a_cube),
        CANVAS_TEST(recorded_draws_keep_the_texels_that_they_saw),
    };
    return RUN_ON_EVERY_ISA(tests);
}
