// SpriteBatch and text, with a sprite or a glyph for each quad of `sprites`.
#include "user_shader.h"
#include "workload.h"

static uint32_t count_quads(const workload *work)
{
    return work->scene.meshes[0].vertex_count / 4;
}

static void create_batch(workload *work)
{
    work->sprites = rst_sprite_batch_create(work->context, &work->error);
    workload_require(work, work->sprites);
}

/// `corners` are the top left, top right, bottom left and bottom right, with y up.
static rst_sprite quad_to_sprite(const workload *work, const scn_vertex *corners)
{
    const float atlas_size = (float)work->scene.textures[0].size;
    const int32_t side = work->scene.textures[0].size / SCN_ATLAS_CELLS;
    const scn_vec3 top = scn_subtract(corners[1].position, corners[0].position);
    const float scale = hypotf(top.x, top.y) / (float)side;
    const scn_color tint = corners->color;
    rst_sprite sprite = rst_sprite_at(
        work->drawing.textures[0], (rst_vec2){(float)work->scene.width / 2 + corners->position.x,
                                              (float)work->scene.height / 2 - corners->position.y});
    sprite.source = (rst_rect){(int32_t)(corners->uv.x * atlas_size),
                               (int32_t)(corners->uv.y * atlas_size), side, side};
    sprite.scale = (rst_vec2){scale, scale};
    sprite.rotation = atan2f(-top.y, top.x);
    sprite.layer_depth = scn_fraction(100 * scale);
    sprite.tint = (rst_color){tint.r, tint.g, tint.b, tint.a};
    return sprite;
}

static void create_sprites(workload *work)
{
    create_batch(work);
    rst_sprite *sprites = workload_allocate(work, count_quads(work), sizeof *sprites);
    for (size_t i = 0; i < count_quads(work); i++)
        sprites[i] = quad_to_sprite(work, &work->scene.meshes[0].vertices[4 * i]);
}

static void record_sprites(workload *work, rst_sprite_batch_desc desc)
{
    const rst_sprite *sprites = work->data;
    rst_sprite_batch_begin(work->sprites, &desc);
    for (uint32_t i = 0; i < count_quads(work); i++)
        rst_sprite_batch_draw(work->sprites, sprites[i]);
    rst_sprite_batch_end(work->sprites);
}

static void record_deferred(workload *work)
{
    record_sprites(work, (rst_sprite_batch_desc){RST_SORT_DEFERRED});
}

static void record_sorted(workload *work)
{
    record_sprites(work, (rst_sprite_batch_desc){RST_SORT_BACK_TO_FRONT});
}

static void record_immediate(workload *work)
{
    record_sprites(work, (rst_sprite_batch_desc){RST_SORT_IMMEDIATE});
}

static void record_faded(workload *work)
{
    const float amount = 0.75f;
    record_sprites(work, (rst_sprite_batch_desc){.shader = &faded, .uniforms = RST_BYTES(amount)});
}

static void create_flipped_sprites(workload *work)
{
    create_sprites(work);
    rst_sprite *sprites = work->data;
    for (size_t i = 0; i < count_quads(work); i++)
        sprites[i].flip_horizontally = sprites[i].flip_vertically = true;
}

static void create_font(workload *work)
{
    create_batch(work);
    work->font = rst_font_create(NULL, &work->error);
    workload_require(work, work->font);
}

static void record_lines(workload *work, bool flipped)
{
    enum { GLYPHS_PER_LINE = 40, LINE_HEIGHT = 16, COLUMN_WIDTH = 384 };
    static const char line[] = "Sphinx of black quartz, judge my vow: 0123456789";
    const int32_t rows = work->scene.height / LINE_HEIGHT;
    const int32_t columns = work->scene.width / COLUMN_WIDTH;
    rst_sprite_batch_begin(work->sprites, NULL);
    for (int32_t i = 0; i < (int32_t)count_quads(work) / GLYPHS_PER_LINE; i++) {
        const int32_t x = i / rows % columns * COLUMN_WIDTH, y = i % rows * LINE_HEIGHT;
        rst_text text = rst_text_at(work->font, line, (rst_vec2){(float)x, (float)y},
                                    (rst_color){255, 240, 200, 255});
        text.flip_horizontally = flipped;
        rst_sprite_batch_draw_text(work->sprites, text);
    }
    rst_sprite_batch_end(work->sprites);
}

static void record_text(workload *work)
{
    record_lines(work, false);
}

static void record_flipped_text(workload *work)
{
    record_lines(work, true);
}

const feature_case sprite_cases[] = {
    {"sprite_batch", "sprites", "SpriteBatch", .prepare = create_sprites,
     .record = record_deferred},
    {"sprite_sorted", "sprites", "SpriteBatch, back to front", .prepare = create_sprites,
     .record = record_sorted},
    {"sprite_immediate", "sprites", "SpriteBatch, immediate", .prepare = create_sprites,
     .record = record_immediate},
    {"text", "sprites", "A 16-pixel glyph for each sprite", .prepare = create_font,
     .record = record_text},
    {"text_flipped", "sprites", "`text`, mirrored", .prepare = create_font,
     .record = record_flipped_text},
    {"sprite_shader", "sprites", "SpriteBatch with a user's shader", .prepare = create_sprites,
     .record = record_faded, .has_twin = true},
    {"sprite_flipped", "sprites", "SpriteBatch, flipped both ways",
     .prepare = create_flipped_sprites, .record = record_deferred, .has_twin = true},
    {0}};
