// Upright rectangles and small points have direct paths, which must change no pixel.
#include "fixture.h"
#include "flat_scene.h"
#include "guarded.h"
#include "plain_shader.h"
#include "raster/context_state.h"

static const rst_state flat = {.depth = RST_DEPTH_NONE};

static rst_texture *make_noise(canvas *c, rst_color *texels, int32_t width, int32_t height)
{
    for (int32_t i = 0; i < width * height; i++)
        texels[i] = random_color(&c->random);
    return make_texture((rst_texture_desc){
        {texels, width, height}, .keep_straight = true, .allocator = guarded_allocator});
}

static void draw_plain(canvas *c, plain_uniforms uniforms, rst_geometry geometry, rst_state state,
                       rst_texture_slot slot)
{
    const rst_shader shader = plain_shader_for(uniforms.plain);
    rst_draw(c->context,
             &(rst_draw_desc){&shader, RST_BYTES(uniforms), geometry, &state, &slot, 1});
}

// With a blank pixel stage, only the direct path can draw anything.
static void a_texture_is_copied_without_the_pixel_stage_at_every_alignment(void **state)
{
    canvas *c = *state;
    enum { WIDTH = 39, HEIGHT = 22 };
    rst_color texels[WIDTH * HEIGHT];
    rst_texture *texture = make_noise(c, texels, WIDTH, HEIGHT);
    resize(c, 100, 90);
    for (int32_t trial = 0; trial < 128; trial++) {
        const rst_rect rect = {40 + trial % 8, 50 + trial / 8 % 4, WIDTH, HEIGHT};
        const bool flip_x = trial & 32, flip_y = trial & 64;
        vertex quad[6];
        make_quad(c, rect, 0.5, WHITE, quad);
        for (int i = 0; i < 6; i++)
            quad[i].uv = (rst_vec4){flip_x ? 1 - quad[i].uv.x : quad[i].uv.x,
                                    flip_y ? 1 - quad[i].uv.y : quad[i].uv.y};
        note(c, "trial %d", trial);
        begin(c, (rst_pass_desc){.clear = BLUE});
        draw_plain(c, (plain_uniforms){RST_PLAIN_TEXTURE, true}, loose(quad, 6, RST_TRIANGLES),
                   flat, (rst_texture_slot){texture});
        end(c);
        for (int32_t y = 0; y < HEIGHT; y++)
            for (int32_t x = 0; x < WIDTH; x++)
                assert_pixel(
                    c, rect.x + x, rect.y + y,
                    texels[(flip_y ? HEIGHT - 1 - y : y) * WIDTH + (flip_x ? WIDTH - 1 - x : x)],
                    0);
        expect(c, count_pixels(c, BLUE) == c->width * c->height - WIDTH * HEIGHT);
    }
    rst_texture_release(texture);
}

// These tiles go straight to the target. The pass has depth too, which must still be cleared.
static void a_background_is_copied_to_any_target_at_every_alignment(void **state)
{
    canvas *c = *state;
    enum { WIDTH = 140, HEIGHT = 70, SPARE = 8 };
    static rst_color texels[(WIDTH + SPARE) * HEIGHT];
    rst_texture *texture = make_noise(c, texels, WIDTH + SPARE, HEIGHT);
    rst_texture *target = make_texture((rst_texture_desc){{NULL, WIDTH, HEIGHT}});
    for (int32_t trial = 0; trial < SPARE * 6; trial++) {
        const int32_t shift = trial % SPARE, kind = trial / SPARE % 3;
        const bool flipped = trial >= SPARE * 3;
        resize(c, WIDTH, HEIGHT);
        vertex quad[6];
        make_quad(c, (rst_rect){-shift, 0, WIDTH + SPARE, HEIGHT}, 0.5, WHITE, quad);
        for (int i = 0; flipped && i < 6; i++)
            quad[i].uv.y = 1 - quad[i].uv.y;
        rst_pass_desc pass = {color_image(c), {c->depths, WIDTH, HEIGHT, 0, RST_FLOAT32}};
        if (kind == 1) pass.color.format = RST_BGRA8;
        if (kind == 2) pass.color = (rst_image){0}, pass.texture = target;
        note(c, "trial %d", trial);
        rst_begin(c->context, &pass);
        draw_plain(c, (plain_uniforms){RST_PLAIN_TEXTURE, true}, loose(quad, 6, RST_TRIANGLES),
                   flat, (rst_texture_slot){texture});
        expect(c, rst_end(c->context, NULL));
        expect(c, !pass.texture || rst_texture_read(target, NULL, color_image(c), NULL));
        for (int32_t i = 0; i < WIDTH * HEIGHT; i++) {
            const int32_t x = i % WIDTH, y = i / WIDTH;
            const rst_color t =
                texels[(flipped ? HEIGHT - 1 - y : y) * (WIDTH + SPARE) + x + shift];
            const rst_color stored = kind == 1 ? (rst_color){t.b, t.g, t.r, t.a} : t;
            expect(c, same_color(c->colors[i], stored, 0) && c->depths[i] == 1);
        }
    }
    rst_texture_release(texture), rst_texture_release(target);
}

static void fills_among_other_triangles_keep_their_order(void **state)
{
    canvas *c = *state;
    rst_texture *white = make_texture((rst_texture_desc){{&WHITE, 1, 1}});
    vertex vertices[15];
    make_quad(c, (rst_rect){0, 0, 40, 40}, 0.5, RED, vertices);
    vertices[6] = at(c, 10, 10, 0.5, BLUE), vertices[7] = at(c, 90, 10, 0.5, BLUE);
    vertices[8] = at(c, 10, 90, 0.5, BLUE);
    make_quad(c, (rst_rect){20, 20, 5, 7}, 0.5, GREEN, vertices + 9);
    begin(c, (rst_pass_desc){.clear = BLACK});
    draw_plain(c, (plain_uniforms){RST_PLAIN_TEXTURE | RST_PLAIN_COLOR, true},
               loose(vertices, 15, RST_TRIANGLES), flat, (rst_texture_slot){white});
    end(c);
    expect(c, count_pixels(c, RED) == 40 * 40 - 30 * 30);
    expect(c, count_pixels(c, GREEN) == 5 * 7);
    assert_pixel(c, 15, 15, TRANSPARENT, 0);
    rst_texture_release(white);
}

// There are enough to be sorted several times. The nearest layer comes twice, and the later wins.
static void the_nearest_points_are_drawn_without_the_pixel_stage(void **state)
{
    canvas *c = *state;
    enum { SIDE = 140, LAYERS = 4, COUNT = SIDE * SIDE * LAYERS };
    resize(c, SIDE, SIDE);
    const rst_color colors[LAYERS] = {RED, BLUE, GREEN, WHITE};
    const double depths[LAYERS] = {0.5, 0.25, 0.25, 0.75};
    vertex *points = allocate(COUNT, sizeof *points);
    for (int32_t i = 0; i < COUNT; i++) {
        const int32_t layer = i / (SIDE * SIDE), place = i * 101 % (SIDE * SIDE),
                      row = place / SIDE;
        points[i] = at(c, place % SIDE + 0.5, row + 0.5, depths[layer], colors[layer]);
    }
    for (int size = 1; size <= 2; size++) {
        begin(c, (rst_pass_desc){0});
        draw_plain(c, (plain_uniforms){RST_PLAIN_COLOR, true}, loose(points, COUNT, RST_POINTS),
                   (rst_state){.point_size = (float)size}, (rst_texture_slot){0});
        end(c);
        assert_every_pixel(c, GREEN);
    }
    free(points);
}

// Here the general path's rounding nears a weight's step, and the shortcut must give way in time.
static void long_textures_equal_the_general_path(void **state)
{
    canvas *c = *state;
    enum { LONGEST = 12000 };
    rst_color *texels = allocate(LONGEST, sizeof *texels);
    canvas *general = canvas_create(&(rst_context_desc){1}, 1, 1);
    general->context->general_path = true;
    for (int trial = 0; trial < 150; trial++) {
        const int32_t size = random_int(&c->random, 1000, trial % 4 ? 4200 : LONGEST);
        const int32_t first = trial % 2 * random_int(&c->random, 0, size - 2);
        const int32_t length = random_int(&c->random, (size - first) * 3 / 4, size - first - 1);
        const double nudge = trial % 3 ? random_float(&c->random, 0.42f, 0.5f) / 256 : 0;
        rst_texture *texture = make_noise(c, texels, size, 1);
        note(c, "trial %d", trial);
        for (canvas *target = c; target; target = target == c ? general : NULL) {
            resize(target, length, 1);
            vertex quad[6];
            make_quad(target, whole(target), 0.5, WHITE, quad);
            for (int i = 0; i < 6; i++)
                quad[i].uv.x = (float)((first + nudge + (double)quad[i].uv.x * length) / size);
            begin(target, (rst_pass_desc){0});
            draw_plain(target, (plain_uniforms){RST_PLAIN_TEXTURE}, loose(quad, 6, RST_TRIANGLES),
                       flat, (rst_texture_slot){texture});
            end(target);
        }
        expect(c, same_picture(c, general, false));
        rst_texture_release(texture);
    }
    canvas_destroy(general);
    free(texels);
}

static void awkward_scenes_equal_the_general_path(void **state)
{
    canvas *c = *state;
    rst_context_desc settings = *rst_context_describe(c->context);
    settings.pass_memory = 1;
    rst_context *in_rounds = rst_context_create(&settings, NULL);
    assert_non_null(in_rounds);
    for (int trial = 0; trial < 400; trial++) {
        uint8_t bytes[6000];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)random_int(&c->random, 0, 255);
        const char *difference = flat_scene_difference(trial % 8 ? c->context : in_rounds, bytes,
                                                       trial % 2 ? sizeof bytes : 500);
        note(c, "trial %d: %s", trial, difference ? difference : "");
        expect(c, !difference);
    }
    rst_context_destroy(in_rounds);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(a_texture_is_copied_without_the_pixel_stage_at_every_alignment),
        CANVAS_TEST(a_background_is_copied_to_any_target_at_every_alignment),
        CANVAS_TEST(fills_among_other_triangles_keep_their_order),
        CANVAS_TEST(the_nearest_points_are_drawn_without_the_pixel_stage),
        CANVAS_TEST(long_textures_equal_the_general_path),
        CANVAS_TEST(awkward_scenes_equal_the_general_path),
    };
    return RUN_ON_EVERY_ISA(tests);
}
