// rastrum-view, which `rastrum view` runs. It is a program of its own so that `rastrum` needs no
// SDL.
#include "cli/common/environment.h"
#include "cli/common/interrupts.h"
#include "viewer.h"

#include <inttypes.h>
#include <pthread.h>

/// Seconds without input before a draft is refined.
#define PAUSE 0.15

static const char usage[] =
    "usage: rastrum view MODEL [options]\n"
    "\n"
    "Shows a model in a window. On closing, prints the `rastrum render` command for the last "
    "view.\n"
    "\n"
    "  left drag   orbit            1, 3, 7  front, right, top    Space  play or pause\n"
    "  right drag  pan              5        orthographic         E      wireframe\n"
    "  wheel       zoom             Enter    reset                F12    screenshot\n"
    "  drop a file to open it                                     Esc    quit\n";

static void show_title(rst_window *window, const viewer *view, const char *trouble)
{
    char title[1024];
    snprintf(title, sizeof title, "%s (%" PRIu64 " triangles) - %s", viewer_file_name(view),
             rst_scene_count(view->model.scene).triangles, trouble ? trouble : "rastrum");
    rst_window_set_title(window, title);
}

static void open_dropped(rst_window *window, viewer *view, const char *path)
{
    // The appearance carries over; what named or measured the last model does not.
    shot settings = view->initial;
    settings.size = view->settings.size;
    if (settings.photo.viewpoint != RST_VIEWPOINT_FITTED) shot_select_view(&settings, "default");
    settings.animation = settings.variant = settings.root = NULL;
    settings.photo.time = 0;

    rst_error error;
    const bool opened = viewer_open(view, path, &settings, &error);
    if (!opened) rst_fail(&error, error.code, "the dropped file failed: %s", error.message);
    show_title(window, view, opened ? NULL : error.message);
}

/// The window's events, with room for one that came while the viewer was busy.
typedef struct input {
    rst_window *window;
    pthread_t thread; ///< The only one that may poll.
    bool held;
    rst_event event;
} input;

static bool can_change_picture(const rst_event *event)
{
    return event->type == RST_EVENT_MOTION
               ? event->buttons != 0
               : event->type != RST_EVENT_KEY_UP && event->type != RST_EVENT_BUTTON_DOWN &&
                     event->type != RST_EVENT_BUTTON_UP;
}

static bool has_event(input *in)
{
    while (!in->held && rst_window_poll(in->window, &in->event))
        in->held = can_change_picture(&in->event);
    return in->held;
}

static bool go_on_until_input(void *user, const char *activity, float done)
{
    (void)activity, (void)done;
    input *in = user;
    return !pthread_equal(pthread_self(), in->thread) || !has_event(in);
}

// Polling may take the window's pixels away, so this draws aside.
static bool refine(input *in, viewer *view, rst_error *error)
{
    for (const double end = rst_window_time(in->window) + PAUSE; rst_window_time(in->window) < end;
         rst_window_wait_event_until(in->window, end))
        if (has_event(in)) return true;

    const image_size size = view->settings.size;
    const rst_image fine = rst_image_create(size.width, size.height, RST_RGBA8, error);
    if (!fine.pixels) return false;
    rst_context_set_progress(view->context, (rst_progress){go_on_until_input, in});
    const bool drawn = viewer_refine(view, fine, error);
    rst_context_set_progress(view->context, (rst_progress){0});

    bool ok = !drawn && error->code == RST_ERROR_CANCELLED;
    const rst_image shown = drawn ? rst_window_image(in->window, error) : (rst_image){0};
    if (shown.pixels) {
        view->stale = shown.width != fine.width || shown.height != fine.height;
        ok = view->stale ||
             (rst_image_copy(shown, fine, error) && rst_window_present(in->window, error));
    }
    rst_image_destroy(fine);
    return ok;
}

static bool draw_frame(rst_window *window, viewer *view, rst_error *error)
{
    const double start = rst_window_time(window);
    const rst_image image = rst_window_image(window, error);
    if (!image.pixels || !viewer_draw(view, image, error) || !rst_window_present(window, error))
        return false;
    if (view->playing) rst_window_wait_frame(window);
    return viewer_advance(view, rst_window_time(window) - start, error);
}

static bool run(rst_window *window, viewer *view, rst_error *error)
{
    input in = {window, pthread_self()};
    show_title(window, view, NULL);
    for (;;) {
        if (view->stale && !draw_frame(window, view, error)) return false;
        if (!view->stale && view->rough && !refine(&in, view, error)) return false;
        if (!view->stale && !has_event(&in)) rst_window_wait_event(window);

        for (; has_event(&in); in.held = false) {
            const rst_event *event = &in.event;
            if (event->type == RST_EVENT_CLOSE ||
                (event->type == RST_EVENT_KEY_DOWN && event->key == RST_KEY_ESCAPE))
                return true;
            if (event->type == RST_EVENT_DROP) open_dropped(window, view, event->path);
            if (!viewer_steer(view, event, error)) return false;
        }
    }
}

static int show(viewer *view)
{
    rst_error error;
    const image_size size = view->settings.size;
    rst_window *window =
        rst_window_create(&(rst_window_desc){.width = size.width, .height = size.height}, &error);
    if (!window && error.code == RST_ERROR_UNSUPPORTED)
        rst_fail(&error, error.code, "%s; `rastrum render` needs none", error.message);
    const bool ok = window && run(window, view, &error);
    rst_window_destroy(window);

    if (!ok) print_diagnostic("rastrum", NULL, "error", error.message);
    if (ok && !view->quiet) viewer_print_command(view);
    return ok ? 0 : EXIT_TROUBLE;
}

int main(int argc, char **argv)
{
    finish_writes_on_interrupt();
    shot settings;
    command_line line = {.program = "rastrum", .usage = usage, .takes_operands = true};
    shot_add_options(&settings, &line);
    command_line_parse(&line, argc - 1, argv + 1);
    rst_error conflict;
    if (!shot_finish_options(&settings, &line, &conflict))
        command_line_fail(&line, "%s", conflict.message);
    if (line.operand_count != 1) command_line_fail(&line, "view takes one model; see --help");
    if (settings.views.count > 1) command_line_fail(&line, "a window shows only one --view");
    if (shot_wants_all_variants(&settings))
        command_line_fail(&line, "a window shows only one --variant");
    rst_environment *environment = load_environment(&settings, &line, 0);

    rst_error error;
    viewer view = {.context = command_line_context(&line), .quiet = line.quiet};
    const bool opened = viewer_open(&view, line.operands[0], &settings, &error);
    const int status = opened ? show(&view) : EXIT_FAILED;
    viewer_close(&view);
    rst_context_destroy(view.context);
    rst_environment_destroy(environment);
    return status;
}
