#include "interactive.h"

#include <rastrum/window.h>
#include <stdio.h>
#include <string.h>

typedef struct session {
    sample_player *player;
    rst_window *window;
    bool closed, paused, hide_help;
    float travel;       // Of the pointer since a button went down, to tell a click from a drag.
    float milliseconds; // That a frame takes to draw, smoothed.
} session;

static void take_event(session *self, const rst_event *event)
{
    sample_host *host = &self->player->host;
    sample_input *input = &host->input;
    const bool down = event->type == RST_EVENT_KEY_DOWN;
    switch (event->type) {
    case RST_EVENT_CLOSE: self->closed = true; break;
    case RST_EVENT_KEY_DOWN:
    case RST_EVENT_KEY_UP:
        self->closed |= down && event->key == RST_KEY_ESCAPE;
        self->paused ^= down && event->key == ' ';
        self->hide_help ^= down && event->key == 'h';
        if (event->key >= LENGTH(input->held)) break;
        input->held[event->key] = down;
        input->pressed[event->key] |= down;
        break;
    case RST_EVENT_BUTTON_DOWN: self->travel = 0; break;
    case RST_EVENT_BUTTON_UP:
        if (self->travel > 4 * rst_window_scale(self->window)) break;
        input->left_click |= event->buttons == RST_BUTTON_LEFT;
        input->right_click |= event->buttons == RST_BUTTON_RIGHT;
        break;
    case RST_EVENT_MOTION:
        input->has_pointer = true;
        input->pointer = event->position;
        self->travel += rst_vec2_length(event->delta);
        if (event->buttons & RST_BUTTON_LEFT)
            input->drag = rst_vec2_add(
                input->drag, rst_vec2_divide_scalar(event->delta, (float)host->target.height));
        break;
    case RST_EVENT_WHEEL: input->wheel += event->delta.y; break;
    default: break;
    }
}

static void read_input(session *self)
{
    sample_input *input = &self->player->host.input;
    sample_input lasting = {.has_pointer = input->has_pointer, .pointer = input->pointer};
    memcpy(lasting.held, input->held, sizeof lasting.held);
    *input = lasting;
    for (rst_event event; rst_window_poll(self->window, &event);)
        take_event(self, &event);
}

static bool draw_help(const session *self)
{
    sample_host *host = &self->player->host;
    char text[512];
    snprintf(text, sizeof text, "%.1f ms     Space: %s     H: hide this     Esc: quit\n%s",
             (double)self->milliseconds, self->paused ? "play" : "pause",
             self->player->playing->keys);
    const rst_vec2 margin = {8 * host->unit, 4 * host->unit};
    const rst_point size = rst_point_floor(
        rst_vec2_add(rst_font_measure(host->font, text), rst_vec2_add(margin, margin)));
    const rst_rect box = {0, 0, size.x, size.y};

    rst_begin(host->context,
              &(rst_pass_desc){.color = rst_image_crop(host->target, box), .keep_color = true});
    sample_fill(host, box, rst_color_multiply(SAMPLE_NIGHT, 0.75f));
    sample_draw_text(host, text, margin, RST_VEC2_ZERO, SAMPLE_CHALK);
    return rst_end(host->context, &host->error);
}

static bool show_frame(session *self)
{
    sample_host *host = &self->player->host;
    const double start = rst_window_time(self->window);
    const rst_image image = rst_window_image(self->window, &host->error);
    if (!image.pixels || !sample_draw(self->player, image)) return false;
    const float milliseconds = (float)(rst_window_time(self->window) - start) * 1000;
    self->milliseconds = rst_lerp(self->milliseconds, milliseconds, 0.1f);
    if (!(self->hide_help || draw_help(self)) || !rst_window_present(self->window, &host->error))
        return false;

    rst_window_wait_frame(self->window);
    host->elapsed = rst_min((float)(rst_window_time(self->window) - start), 0.1f);
    if (!self->paused) host->time += host->elapsed;
    return true;
}

bool sample_run_in_window(sample_player *player, rst_point size, bool paused)
{
    char title[64];
    snprintf(title, sizeof title, "%s - rastrum", player->playing->name);
    rst_error *error = &player->host.error;
    session self = {.player = player, .paused = paused};
    self.window = rst_window_create(&(rst_window_desc){title, size.x, size.y}, error);

    player->host.live = true;
    bool ok = self.window != NULL;
    while (ok && !self.closed) {
        ok = show_frame(&self);
        read_input(&self);
    }
    rst_window_destroy(self.window);
    return ok;
}
