#include "ledger.h"
#include "painting.h"
#include "sprite_shaders.h"

#include <math.h>
#include <string.h>

enum { SHEET_WIDTH = 7, SHEET_HEIGHT = 5 };

static rst_color sheet_texel(int x, int y)
{
    return (rst_color){(uint8_t)(10 + 35 * x), (uint8_t)(20 + 50 * y), (uint8_t)(7 * x * y), 255};
}

static rst_texture *create_sheet(void)
{
    rst_color texels[SHEET_WIDTH * SHEET_HEIGHT];
    for (int i = 0; i < SHEET_WIDTH * SHEET_HEIGHT; i++)
        texels[i] = sheet_texel(i % SHEET_WIDTH, i / SHEET_WIDTH);
    return texture_of(SHEET_WIDTH, SHEET_HEIGHT, texels);
}

typedef struct sprite_list {
    const rst_sprite *sprites;
    size_t count;
    rst_sprite_batch_desc desc;
} sprite_list;

static void submit(rst_sprite_batch *batch, const sprite_list *list)
{
    rst_sprite_batch_begin(batch, &list->desc);
    for (size_t i = 0; i < list->count; i++)
        rst_sprite_batch_draw(batch, list->sprites[i]);
    rst_sprite_batch_end(batch);
}

static void draw_list(rst_context *context, const void *list)
{
    rst_sprite_batch *batch = rst_sprite_batch_create(context, NULL);
    submit(batch, list);
    rst_sprite_batch_destroy(batch);
}

static void a_sprite_at_its_own_size_reproduces_its_texels(void **state)
{
    rst_sprite sprite = rst_sprite_at(create_sheet(), (rst_vec2){61, 13});
    for (int flips = 0; flips < 4; flips++) {
        sprite.flip_horizontally = flips & 1;
        sprite.flip_vertically = flips & 2;
        paint(*state, draw_list, &(sprite_list){&sprite, 1});
        assert_painted_bounds(*state, (rst_rect){61, 13, SHEET_WIDTH, SHEET_HEIGHT});
        for (int y = 0; y < SHEET_HEIGHT; y++)
            for (int x = 0; x < SHEET_WIDTH; x++)
                assert_pixel(*state, 61 + x, 13 + y,
                             sheet_texel(flips & 1 ? SHEET_WIDTH - 1 - x : x,
                                         flips & 2 ? SHEET_HEIGHT - 1 - y : y),
                             0);
    }
    rst_texture_release(sprite.texture);
}

static rst_sprite random_sprite(random_state *random, rst_texture *sheet)
{
    rst_sprite sprite = rst_sprite_at(sheet, (rst_vec2){0, 0});
    float *const fields[] = {&sprite.position.x, &sprite.position.y, &sprite.origin.x,
                             &sprite.origin.y,   &sprite.size.x,     &sprite.size.y,
                             &sprite.scale.x,    &sprite.scale.y,    &sprite.rotation};
    const rst_vec2 ranges[] = {{15, 45}, {10, 25}, {-1, 4}, {-1, 4}, {5, 9},
                               {5, 9},   {2, 4},   {2, 4},  {-7, 7}};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = random_float(random, ranges[i].x, ranges[i].y);
    const uint32_t bits = random_bits(random);
    sprite.source = (rst_rect){(int32_t)(bits & 7) - 2, (int32_t)(bits >> 3 & 3) - 1,
                               (int32_t)(bits >> 5 & 3) + 3, (int32_t)(bits >> 7 & 3) + 3};
    sprite.stretched = bits >> 9 & 1;
    sprite.flip_horizontally = bits >> 10 & 1;
    sprite.flip_vertically = bits >> 11 & 1;
    return sprite;
}

// Follows a point back into the sprite. False if it is too near a texel's border to tell.
static bool texel_under(const rst_sprite *sprite, double x, double y, rst_color *texel)
{
    const rst_rect source = sprite->source;
    const double dx = x - sprite->position.x, dy = y - sprite->position.y;
    const double sine = sin((double)sprite->rotation), cosine = cos((double)sprite->rotation);
    const double width =
        (sprite->stretched ? sprite->size.x : (double)source.width) * sprite->scale.x;
    const double height =
        (sprite->stretched ? sprite->size.y : (double)source.height) * sprite->scale.y;
    double s = (dx * cosine + dy * sine) / width * source.width + sprite->origin.x;
    double t = (dy * cosine - dx * sine) / height * source.height + sprite->origin.y;
    if (sprite->flip_horizontally) s = source.width - s;
    if (sprite->flip_vertically) t = source.height - t;
    const bool inside = s > 0 && s < source.width && t > 0 && t < source.height;
    *texel = inside ? sheet_texel((source.x + (int)s + SHEET_WIDTH) % SHEET_WIDTH,
                                  (source.y + (int)t + SHEET_HEIGHT) % SHEET_HEIGHT)
                    : (rst_color){0};
    return fabs(s - round(s)) > 0.01 && fabs(t - round(t)) > 0.01;
}

static void sprites_are_placed_by_xnas_formula(void **state)
{
    random_state random = {3};
    rst_texture *sheet = create_sheet();
    const rst_sampler sampler = RST_POINT_WRAP;
    const rst_state in_viewport = {.viewport = {3, 2, 120, 50}};
    const rst_mat4 transform = rst_mat4_multiply(rst_mat4_scale((rst_vec3){1.25f, 1.5f, 1}),
                                                 rst_mat4_translation((rst_vec3){4, -3, 0}));
    int covered = 0;
    for (int round = 0; round < 100; round++) {
        const rst_sprite sprite = random_sprite(&random, sheet);
        paint(*state, draw_list,
              &(sprite_list){&sprite, 1, {RST_SORT_DEFERRED, &in_viewport, &sampler, &transform}});
        for (int y = 2; y < CANVAS_HEIGHT; y++) {
            for (int x = 3; x < CANVAS_WIDTH; x++) {
                rst_color texel;
                if (texel_under(&sprite, (x + 0.5 - 3 - 4) / 1.25, (y + 0.5 - 2 + 3) / 1.5, &texel))
                    assert_pixel(*state, x, y, texel, 0);
                covered += texel.a != 0;
            }
        }
    }
    assert_true(covered > 100 * 200);
    rst_texture_release(sheet);
}

static void the_default_blends_premultiplied_tints_and_leaves_depth(void **state)
{
    canvas *target = *state;
    rst_pass_desc pass = {.clear = {0, 0, 200, 255}};
    rst_sprite sprite = rst_sprite_in(texture_of(1, 1, &RST_WHITE), (rst_rect){2, 3, 10, 10});
    sprite.tint = (rst_color){102, 40, 0, 102};
    paint_pass(target, pass, draw_list, &(sprite_list){&sprite, 1});
    assert_pixel(target, 11, 12, ((rst_color){102, 40, 120, 255}), 0);
    assert_pixel(target, 12, 12, pass.clear, 0);
    assert_near(depth_at(target, 5, 5), 1, 0);

    const rst_state scissor = {.scissor_enabled = true, .scissor = {0, 0, 12, 13}};
    paint_pass(target, pass, draw_list, &(sprite_list){&sprite, 1, {.state = &scissor}});
    assert_pixel(target, 11, 12, ((rst_color){102, 40, 120, 255}), 0);
    assert_near(depth_at(target, 5, 5), 1, 0);
    paint_pass(target, pass, draw_list,
               &(sprite_list){&sprite, 1, {.state = &(rst_state){RST_BLEND_OPAQUE}}});
    assert_pixel(target, 11, 12, sprite.tint, 0);

    sprite.layer_depth = 0.25f;
    for (int reverse = 0; reverse < 2; reverse++) {
        pass.reverse_z = reverse;
        paint_pass(target, pass, draw_list,
                   &(sprite_list){&sprite, 1, {.state = &(rst_state){.depth = RST_DEPTH_DEFAULT}}});
        assert_near(depth_at(target, 5, 5), reverse ? 0.75 : 0.25, 0);
    }
    rst_texture_release(sprite.texture);
}

static void empty_and_culled_sprites_draw_nothing(void **state)
{
    const rst_sprite good = rst_sprite_at(create_sheet(), (rst_vec2){30, 20});
    rst_sprite sprites[] = {good, good, good, good};
    sprites[0].scale.x = -1;
    sprites[1].source.width = 0;
    sprites[2].scale = (rst_vec2){0, 0};
    sprites[3].position.x = NAN;
    paint(*state, draw_list,
          &(sprite_list){sprites,
                         COUNT_OF(sprites),
                         {.state = &(rst_state){.cull = RST_CULL_COUNTER_CLOCKWISE}}});
    assert_painted_bounds(*state, (rst_rect){0});
    paint(*state, draw_list, &(sprite_list){sprites, COUNT_OF(sprites)});
    assert_painted_bounds(*state, (rst_rect){23, 20, 7, 5});
    rst_texture_release(good.texture);
}

enum { CROWD = 12000, CROWD_TEXTURES = 3 };

// A sprite with a later rank is drawn later. Textures were first used in the order of the array.
static double rank(rst_sprite_sort sort, const rst_sprite *sprite, rst_texture *const *textures)
{
    if (sort == RST_SORT_TEXTURE)
        return sprite->texture == textures[0] ? 0 : sprite->texture == textures[1] ? 1 : 2;
    if (sort == RST_SORT_BACK_TO_FRONT) return -sprite->layer_depth;
    return sort == RST_SORT_FRONT_TO_BACK ? sprite->layer_depth : 0;
}

static void every_sort_mode_is_stable(void **state)
{
    static rst_sprite sprites[CROWD];
    static const rst_sprite *last[CANVAS_HEIGHT][CANVAS_WIDTH];
    rst_texture *textures[CROWD_TEXTURES];
    for (int i = 0; i < CROWD_TEXTURES; i++)
        textures[(i + 1) % CROWD_TEXTURES] = texture_of(1, 1, &RST_WHITE);
    random_state random = {5};
    for (int i = 0; i < CROWD; i++) {
        const int32_t place = random_int(&random, 0, 40 * 20 - 1);
        const int32_t texture = i < CROWD_TEXTURES ? i : i / 50 % CROWD_TEXTURES;
        sprites[i] = rst_sprite_in(textures[texture], (rst_rect){place % 40, place / 40, 1, 1});
        sprites[i].tint = (rst_color){(uint8_t)i, (uint8_t)(i >> 8), 0, 255};
        const float depths[] = {0, -0.0f, 1, random_float(&random, 0, 1), 0.5f, 0.50000006f};
        sprites[i].layer_depth = depths[random_int(&random, 0, 5)];
    }
    for (rst_sprite_sort sort = RST_SORT_DEFERRED; sort <= RST_SORT_FRONT_TO_BACK; sort++) {
        memset(last, 0, sizeof(last));
        for (int i = 0; i < CROWD; i++) {
            const rst_sprite **top = &last[(int)sprites[i].position.y][(int)sprites[i].position.x];
            if (!*top || rank(sort, &sprites[i], textures) >= rank(sort, *top, textures))
                *top = &sprites[i];
        }
        paint(*state, draw_list, &(sprite_list){sprites, CROWD, {sort}});
        for (int i = 0; i < CROWD; i++) {
            const int x = (int)sprites[i].position.x, y = (int)sprites[i].position.y;
            assert_pixel(*state, x, y, last[y][x]->tint, 0);
        }
        const uint64_t draws = rst_context_statistics(((canvas *)*state)->context).draws;
        if (sort == RST_SORT_TEXTURE) assert_in_range(draws, CROWD_TEXTURES, 10);
    }
    for (int i = 0; i < CROWD_TEXTURES; i++)
        rst_texture_release(textures[i]);
}

static void sprites_that_take_turns_among_textures_match_separate_draws(void **state)
{
    canvas *target = *state;
    random_state random = {11};
    rst_texture *textures[11];
    for (int32_t i = 0; i < 11; i++) {
        uint32_t texels[16 * 16];
        for (size_t j = 0; j < COUNT_OF(texels); j++)
            texels[j] = random_bits(&random);
        const rst_image image = {texels, 5 + i, 16 - i, 0, RST_RGBA8_STRAIGHT};
        textures[i] = rst_texture_create(&(rst_texture_desc){image, .mipmaps = i % 2}, NULL);
    }
    rst_sprite sprites[300];
    for (int32_t i = 0; i < 300; i++) {
        sprites[i] = random_sprite(&random, textures[random_int(&random, 0, i / 28)]);
        sprites[i].scale = rst_vec2_multiply_scalar(sprites[i].scale, i % 3 ? 0.2f : 1);
    }
    static rst_color separate[CANVAS_WIDTH * CANVAS_HEIGHT];
    paint(target, draw_list, &(sprite_list){sprites, 300, {RST_SORT_IMMEDIATE}});
    memcpy(separate, target->colors, sizeof separate);
    paint(target, draw_list, &(sprite_list){sprites, 300});
    assert_memory_equal(target->colors, separate, sizeof(separate));
    assert_true(painted_bounds(target).width > 40);
    assert_in_range(rst_context_statistics(target->context).draws, 2, 15);
    for (int i = 0; i < 11; i++)
        rst_texture_release(textures[i]);
}

static void only_immediate_sprites_come_before_a_later_draw(void **state)
{
    canvas *target = *state;
    for (rst_sprite_sort sort = RST_SORT_DEFERRED; sort <= RST_SORT_IMMEDIATE; sort++) {
        rst_context *context = canvas_begin(target);
        rst_sprite_batch *batch = rst_sprite_batch_create(context, NULL);
        rst_texture *texture = texture_of(1, 1, &RST_RED);
        rst_sprite_batch_begin(batch, &(rst_sprite_batch_desc){sort});
        rst_sprite_batch_draw(batch, rst_sprite_at(texture, (rst_vec2){0, 0}));
        rst_texture_release(texture);
        rst_clear(context, &(rst_clear_desc){.color = RST_BLUE});
        rst_sprite_batch_end(batch);
        rst_sprite_batch_destroy(batch);
        assert_true(rst_end(context, NULL));
        assert_pixel(target, 0, 0, sort == RST_SORT_IMMEDIATE ? RST_BLUE : RST_RED, 0);
    }
}

static void a_users_shader_gets_each_sprite_its_uniforms_and_further_textures(void **state)
{
    rst_color holes[SHEET_WIDTH * SHEET_HEIGHT];
    for (size_t i = 0; i < COUNT_OF(holes); i++)
        holes[i] = i % 3 ? RST_WHITE : (rst_color){0};
    const rst_texture_slot mask = {texture_of(SHEET_WIDTH, SHEET_HEIGHT, holes), RST_POINT_CLAMP};
    const mask_uniforms uniforms = {3, 5, 9};
    rst_sprite sprites[4];
    for (int i = 0; i < 4; i++) {
        sprites[i] = rst_sprite_at(create_sheet(), (rst_vec2){(float)(10 * i), 7});
        if (i == 3) sprites[i].tint.g = 0;
    }
    for (rst_sprite_sort sort = RST_SORT_DEFERRED; sort <= RST_SORT_TEXTURE; sort++) {
        paint(*state, draw_list,
              &(sprite_list){
                  sprites, 4, {sort, .shader = &mask_shader, RST_BYTES(uniforms), &mask, 1}});
        for (int i = 0; i < 4 * SHEET_WIDTH * SHEET_HEIGHT; i++) {
            const int sprite = i % 4, x = i / 4 % SHEET_WIDTH, y = i / 4 / SHEET_WIDTH;
            const rst_color t = sheet_texel(x, y);
            const rst_color shown = {(uint8_t)(t.r + 3), (uint8_t)(sprite == 3 ? 5 : t.g + 5),
                                     (uint8_t)(t.b + 9), 255};
            assert_pixel(*state, 10 * sprite + x, 7 + y, i / 4 % 3 ? shown : (rst_color){0}, 0);
        }
    }
    for (int i = 0; i < 4; i++)
        rst_texture_release(sprites[i].texture);
    rst_texture_release(mask.texture);
}

static void begin_copies_the_shaders_inputs_and_end_forgets_them(void **state)
{
    canvas *target = *state;
    rst_context *context = canvas_begin(target);
    rst_sprite_batch *batch = rst_sprite_batch_create(context, NULL);
    rst_texture *sheet = create_sheet();
    const rst_texture_slot unused = {create_sheet()};
    rst_vec2 shift = {2.0f / SHEET_WIDTH, 1.0f / SHEET_HEIGHT};
    rst_sprite_batch_begin(
        batch,
        &(rst_sprite_batch_desc){
            .sampler = &RST_POINT_WRAP, .shader = &shift_shader, RST_BYTES(shift), &unused, 1});
    shift.x = 0;
    rst_texture_release(unused.texture);
    rst_sprite_batch_draw(batch, rst_sprite_at(sheet, (rst_vec2){0, 0}));
    rst_sprite_batch_end(batch);
    const rst_sprite plain = rst_sprite_at(sheet, (rst_vec2){20, 0});
    submit(batch, &(sprite_list){&plain, 1});
    rst_sprite_batch_destroy(batch);
    rst_texture_release(sheet);
    assert_true(rst_end(context, NULL));
    assert_pixel(target, 6, 1, sheet_texel(1, 2), 0);
    assert_pixel(target, 26, 1, sheet_texel(6, 1), 0);
}

static void a_users_shader_may_ask_for_its_inputs_at_any_pixel(void **state)
{
    rst_sprite sprite = rst_sprite_at(create_sheet(), (rst_vec2){0, 0});
    sprite.scale = (rst_vec2){4, 4};
    sprite.tint.b = 77;
    const int32_t first_row = 9;
    paint(*state, draw_list,
          &(sprite_list){&sprite,
                         1,
                         {.state = &(rst_state){RST_BLEND_OPAQUE},
                          &RST_POINT_CLAMP,
                          .shader = &inputs_shader,
                          RST_BYTES(first_row)}});
    for (int y = 0; y < 4 * SHEET_HEIGHT; y++)
        for (int x = 0; x < 4 * SHEET_WIDTH; x++) {
            const rst_color inputs = {(uint8_t)lround(255 * (x + 0.5) / (4 * SHEET_WIDTH)),
                                      (uint8_t)lround(255 * (y + 0.5) / (4 * SHEET_HEIGHT)), 77,
                                      sheet_texel(x / 4, y / 4).r};
            assert_pixel(*state, x, y, y >= first_row ? inputs : (rst_color){0}, 0);
        }
    rst_texture_release(sprite.texture);
}

static void sprites_carry_values_beyond_one_into_a_float_target(void **state)
{
    (void)state;
    rst_vec4 texels[] = {{8, 0.5f, -2, 1}, {300, 3, 0, 1}}, drawn[4];
    rst_sprite sprites[4];
    for (int i = 0; i < 4; i++) {
        const rst_texture_desc desc = {{&texels[i % 2], 1, 1, 0, RST_RGBA32F}, RST_TEXTURE_RGBA32F};
        sprites[i] = rst_sprite_at(rst_texture_create(&desc, NULL), (rst_vec2){(float)i, 0});
        sprites[i].tint.g = 51;
    }
    const mask_uniforms nothing = {0};
    const rst_texture_slot white = {texture_of(1, 1, &RST_WHITE)};
    const rst_sprite_batch_desc descs[] = {{RST_SORT_DEFERRED},
                                           {RST_SORT_IMMEDIATE},
                                           {.shader = &mask_shader, RST_BYTES(nothing), &white, 1}};
    for (rst_isa isa = RST_ISA_BASELINE; isa <= rst_isa_widest(); isa++)
        for (size_t way = 0; way < COUNT_OF(descs); way++) {
            rst_context *context = rst_context_create(&(rst_context_desc){1, isa}, NULL);
            rst_begin(context, &(rst_pass_desc){.color = {drawn, 4, 1, 0, RST_RGBA32F}});
            draw_list(context, &(sprite_list){sprites, 4, descs[way]});
            assert_true(rst_end(context, NULL));
            rst_context_destroy(context);
            for (int i = 0; i < 4; i++) {
                assert_near(drawn[i].x, texels[i % 2].x, 1e-4);
                assert_near(drawn[i].y, texels[i % 2].y / 5, 1e-6);
                assert_near(drawn[i].z, texels[i % 2].z, 1e-6);
            }
        }
    for (int i = 0; i < 4; i++)
        rst_texture_release(sprites[i].texture);
    rst_texture_release(white.texture);
}

static void misuse_is_reported_by_the_pass(void **state)
{
    canvas *target = *state;
    assert_null(rst_sprite_batch_create(NULL, NULL));
    rst_sprite_batch *batch = rst_sprite_batch_create(target->context, NULL);
    const rst_sprite good = rst_sprite_at(create_sheet(), (rst_vec2){0, 0});
    rst_texture *cube =
        rst_texture_create(&(rst_texture_desc){.image = {NULL, 1, 1}, .cube = true}, NULL);
    const rst_sprite missing[] = {rst_sprite_at(NULL, good.position), good};
    const rst_sprite cubic = rst_sprite_at(cube, good.position);
    rst_shader foreign = shift_shader;
    foreign.attributes = 0;
    const struct {
        sprite_list list;
        const char *message;
    } rows[] = {{{&good, 1, {(rst_sprite_sort)5}}, "sort 5 is unknown"},
                {{&good, 1, {.transform = &(rst_mat4){{{0}}}}}, "transform is all zeros"},
                {{&good, 1, {.shader = &foreign}}, "defined by RST_SPRITE_SHADER"},
                {{&good, 1, {.uniforms = RST_BYTES(good.scale)}}, "need a shader"},
                {{&good, 1, {.shader = &shift_shader}}, "0 bytes, but the shader takes 8"},
                {{&good, 1, {.shader = &shift_shader, .texture_count = 1}}, "textures is NULL"},
                {{&good, 1, {.shader = &shift_shader, .texture_count = RST_MAX_TEXTURES}},
                 "no slot for sprites"},
                {{&good, 1, {.shader = &mask_shader, {&good, 3}}}, "slot 1 is missing"},
                {{&cubic, 1}, "must not be a cube map"},
                {{missing, 2}, "texture is NULL"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        canvas_begin(target);
        submit(batch, &rows[i].list);
        assert_rejected(target, RST_ERROR_ARGUMENT, rows[i].message);
    }
    assert_pixel(target, 0, 0, sheet_texel(0, 0), 0);

    canvas_begin(target);
    rst_sprite_batch_draw(batch, good);
    assert_rejected(target, RST_ERROR_ARGUMENT, "draw was called without begin");
    canvas_begin(target);
    rst_sprite_batch_end(batch);
    assert_rejected(target, RST_ERROR_ARGUMENT, "end was called without begin");
    canvas_begin(target);
    for (int i = 0; i < 2; i++) {
        rst_sprite_batch_begin(batch, NULL);
        rst_sprite_batch_draw(batch, good);
    }
    assert_rejected(target, RST_ERROR_ARGUMENT, "begin was called again");
    rst_sprite_batch_destroy(batch);
    rst_texture_release(good.texture);
    rst_texture_release(cube);
}

// True if everything was drawn.
static bool draw_sprites_and_text(rst_allocator allocator, rst_image image, rst_error *error)
{
    rst_context *context =
        rst_context_create(&(rst_context_desc){.threads = 1, .allocator = allocator}, error);
    rst_font *font = context ? rst_font_create(&(rst_font_desc){12, allocator}, error) : NULL;
    rst_sprite_batch *batch = font ? rst_sprite_batch_create(context, error) : NULL;
    if (batch) {
        rst_begin(context, &(rst_pass_desc){.color = image});
        rst_sprite_batch_begin(batch, &(rst_sprite_batch_desc){RST_SORT_TEXTURE});
        for (int i = 0; i < 30; i++)
            rst_sprite_batch_draw_text(batch,
                                       rst_text_at(font, "Fail", (rst_vec2){0, (float)i}, RST_RED));
        rst_sprite_batch_end(batch);
    }
    const bool ok = batch && rst_end(context, error);
    rst_sprite_batch_destroy(batch);
    rst_font_destroy(font);
    rst_context_destroy(context);
    return ok;
}

static void any_allocation_may_fail(void **state)
{
    canvas *target = *state;
    static rst_color expected[CANVAS_HEIGHT][CANVAS_WIDTH];
    ledger all = {0};
    assert_true(draw_sprites_and_text(allocator_for(&all),
                                      (rst_image){expected, CANVAS_WIDTH, CANVAS_HEIGHT}, NULL));
    assert_true(all.calls > 10);
    for (int doomed = 1; doomed <= all.calls; doomed++) {
        ledger counter = {.failing_call = doomed};
        rst_error error;
        if (draw_sprites_and_text(allocator_for(&counter),
                                  (rst_image){target->colors, CANVAS_WIDTH, CANVAS_HEIGHT}, &error))
            assert_memory_equal(target->colors, expected, sizeof(expected));
        else
            assert_int_equal(error.code, RST_ERROR_MEMORY);
        assert_int_equal(counter.live, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(a_sprite_at_its_own_size_reproduces_its_texels),
        CANVAS_TEST(sprites_are_placed_by_xnas_formula),
        CANVAS_TEST(the_default_blends_premultiplied_tints_and_leaves_depth),
        CANVAS_TEST(empty_and_culled_sprites_draw_nothing),
        CANVAS_TEST(every_sort_mode_is_stable),
        CANVAS_TEST(sprites_that_take_turns_among_textures_match_separate_draws),
        CANVAS_TEST(only_immediate_sprites_come_before_a_later_draw),
        CANVAS_TEST(a_users_shader_gets_each_sprite_its_uniforms_and_further_textures),
        CANVAS_TEST(begin_copies_the_shaders_inputs_and_end_forgets_them),
        CANVAS_TEST(a_users_shader_may_ask_for_its_inputs_at_any_pixel),
        CANVAS_TEST(sprites_carry_values_beyond_one_into_a_float_target),
        CANVAS_TEST(misuse_is_reported_by_the_pass),
        CANVAS_TEST(any_allocation_may_fail),
    };
    return RUN_ON_WIDEST_ISA(tests);
}
