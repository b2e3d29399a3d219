#include "player.h"

#include <string.h>

static rst_vec4 paint_white(rst_vec2 uv)
{
    (void)uv;
    return RST_VEC4_ONE;
}

static rst_vec4 paint_checker(rst_vec2 uv)
{
    const float grey = ((int)(uv.x * 8) + (int)(uv.y * 8)) % 2 ? 0.78f : 1;
    return (rst_vec4){grey, grey, grey, 1};
}

bool sample_start(sample_player *player, const sample *playing, rst_context *context)
{
    *player = (sample_player){
        .playing = playing,
        .host = {.context = context, .time = playing->time, .orbit = playing->orbit}};
    sample_host *host = &player->host;

    for (int32_t shape = 0; shape < LENGTH(host->shapes); shape++) {
        const rst_shape_desc smooth = {.segments = 48};
        const bool flat = shape == RST_SHAPE_CUBE || shape == RST_SHAPE_PLANE;
        host->shapes[shape] =
            rst_shape_create((rst_shape)shape, flat ? NULL : &smooth, &host->error);
    }
    host->sprites = rst_sprite_batch_create(context, &host->error);
    host->white = sample_paint(host, 1, paint_white);
    host->checker = sample_paint(host, 256, paint_checker);
    if (host->error.code != RST_OK) return false;

    if (playing->state_size) {
        player->state = rst_allocate(NULL, 1, playing->state_size, &host->error);
        if (!player->state) return false;
        memset(player->state, 0, playing->state_size);
    }
    return !playing->create || playing->create(host, player->state);
}

bool sample_draw(sample_player *player, rst_image target)
{
    sample_host *host = &player->host;
    const float unit = rst_min((float)target.width / 800, (float)target.height / 450);
    if (!host->font || unit != host->unit) {
        const float size = rst_clamp(15 * unit, RST_MIN_FONT_SIZE, RST_MAX_FONT_SIZE);
        rst_font_destroy(host->font);
        host->font = rst_font_create(&(rst_font_desc){.size = size}, &host->error);
        if (!host->font) return false;
    }
    host->unit = unit;
    host->target = target;

    const rst_vec2 drag = host->input.drag;
    host->orbit = rst_orbit_rotate(host->orbit, -3 * drag.x, 3 * drag.y);
    host->orbit = rst_orbit_zoom(host->orbit, rst_exp2(host->input.wheel / 6));
    return player->playing->draw(host, player->state);
}

void sample_stop(sample_player *player)
{
    sample_host *host = &player->host;
    if (player->state && player->playing->destroy) player->playing->destroy(player->state);
    rst_free(NULL, player->state);
    for (int32_t shape = 0; shape < LENGTH(host->shapes); shape++)
        rst_mesh_release(host->shapes[shape]);
    rst_texture_release(host->white);
    rst_texture_release(host->checker);
    rst_font_destroy(host->font);
    rst_sprite_batch_destroy(host->sprites);
}

rst_point sample_still_size(const sample *still)
{
    return still->size.x ? still->size : (rst_point){800, 450};
}

bool sample_draw_still(const sample *still, rst_context *context, float time, rst_image target,
                       rst_error *error)
{
    sample_player player;
    bool ok = sample_start(&player, still, context);
    player.host.time = time;
    ok = ok && sample_draw(&player, target);
    if (!ok && error) *error = player.host.error;
    sample_stop(&player);
    return ok;
}
