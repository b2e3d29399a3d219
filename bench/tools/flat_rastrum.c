// Draws flat work through SpriteBatch.
#include "flat.h"

static flat_work *work;
static rst_context *context;
static rst_sprite_batch *batch;
static rst_texture *texture;
static rst_error error;

static rst_image source_image(void)
{
    static uint32_t glyphs[SHEET * SHEET], white = UINT32_MAX;
    switch (work->job->kind) {
    case FLAT_COPY: return (rst_image){work->photo, WIDTH, HEIGHT, 0, RST_BGRA8};
    case FLAT_OVER: return (rst_image){work->discs, SHEET, SHEET, 0, RST_BGRA8};
    case FLAT_GLYPH:
        for (int32_t i = 0; i < SHEET * SHEET; i++)
            glyphs[i] = work->coverage[i] * 0x01010101u;
        return (rst_image){glyphs, SHEET, SHEET};
    default: return (rst_image){&white, 1, 1};
    }
}

static void prepare(const char *name, uint32_t seed, rst_context *given)
{
    work = flat_create(flat_find(name), seed);
    context = given;
    batch = rst_sprite_batch_create(context, &error);
    texture = batch ? rst_texture_create(&(rst_texture_desc){source_image()}, &error) : NULL;
    require(texture, error.message);
}

static rst_sprite sprite_of(const flat_job *job, const flat_item *item)
{
    rst_sprite sprite;
    if (job->kind == FLAT_FILL || job->kind == FLAT_FILL_OVER) {
        sprite = rst_sprite_in(texture, (rst_rect){item->x, item->y, job->width, job->height});
    } else {
        sprite = rst_sprite_at(texture, (rst_vec2){(float)item->x, (float)item->y});
        sprite.source = (rst_rect){item->u, item->v, job->width, job->height};
    }
    if (job->kind != FLAT_COPY && job->kind != FLAT_OVER) sprite.tint = item->color;
    return sprite;
}

static void frame(void)
{
    const flat_job *job = work->job;
    const rst_state opaque = {.blend = RST_BLEND_OPAQUE, .depth = RST_DEPTH_NONE};
    const bool blends = job->kind != FLAT_COPY && job->kind != FLAT_FILL;
    rst_begin(context, &(rst_pass_desc){.color = flat_picture(), .clear = FLAT_CLEAR});
    rst_sprite_batch_begin(batch, &(rst_sprite_batch_desc){.state = blends ? NULL : &opaque});
    for (int32_t i = 0; i < job->count; i++)
        rst_sprite_batch_draw(batch, sprite_of(job, &work->items[i]));
    rst_sprite_batch_end(batch);
    require(rst_end(context, &error), error.message);
}

const contestant flat_on_rastrum = {prepare, frame, flat_picture};
