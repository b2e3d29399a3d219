// The timings of `./dev bench window`. Each prints the median frame's milliseconds: llvmpipe stalls
// for seconds at some angles, which a mean would hold against f3d.
//
//     rastrum-bench-window present   shows finished 1080p frames in a window
//     rastrum-bench-window drag      moves the pointer over whatever viewer fills the screen, each
//                                    time waiting until the screen has changed
#define _POSIX_C_SOURCE 200809L
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <rastrum/window.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WIDTH = 1920, HEIGHT = 1080, FRAMES = 21 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static bool time_presenting(double seconds[FRAMES], rst_error *error)
{
    enum { WARM_UP = 5 };
    rst_window *window =
        rst_window_create(&(rst_window_desc){.width = WIDTH, .height = HEIGHT}, error);
    bool ok = window != NULL;
    for (int frame = -WARM_UP; ok && frame < FRAMES; frame++) {
        for (rst_event event; rst_window_poll(window, &event);)
            continue;
        const rst_image image = rst_window_image(window, error);
        for (int32_t y = 0; y < image.height; y++)
            memset(rst_image_row(image, y), frame, (size_t)image.width * 4);
        const double start = now();
        ok = image.pixels && rst_window_present(window, error);
        if (frame >= 0) seconds[frame] = now() - start;
    }
    rst_window_destroy(window);
    return ok;
}

static void read_middle_row(Display *display, uint32_t row[WIDTH])
{
    XImage *grab =
        XGetImage(display, DefaultRootWindow(display), 0, HEIGHT / 2, WIDTH, 1, AllPlanes, ZPixmap);
    memcpy(row, grab->data, WIDTH * sizeof *row);
    XDestroyImage(grab);
}

static bool move_and_await_frame(Display *display, int x)
{
    uint32_t before[WIDTH], after[WIDTH];
    read_middle_row(display, before);
    XWarpPointer(display, None, DefaultRootWindow(display), 0, 0, 0, 0, x, HEIGHT / 2);
    XFlush(display);
    for (const double deadline = now() + 120; now() < deadline;) {
        nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
        read_middle_row(display, after);
        if (memcmp(before, after, sizeof before) != 0) return true;
    }
    return false;
}

static bool time_dragging(double seconds[FRAMES], rst_error *error)
{
    // In both viewers this goes over halfway round the model.
    enum { WARM_UP = 1, STEP = 80 };
    Display *display = XOpenDisplay(NULL);
    if (!display) return rst_fail(error, RST_ERROR_IO, "no X display");
    bool ok = true;
    for (int frame = -WARM_UP; ok && frame < FRAMES; frame++) {
        const double start = now();
        ok = move_and_await_frame(display, (frame + WARM_UP + 2) * STEP);
        if (frame >= 0) seconds[frame] = now() - start;
    }
    XCloseDisplay(display);
    return ok || rst_fail(error, RST_ERROR_IO, "the picture did not follow the pointer");
}

static int ascending(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

int main(int argc, char **argv)
{
    const char *mode = argc == 2 ? argv[1] : "";
    rst_error error = {RST_ERROR_ARGUMENT, "usage: rastrum-bench-window present|drag"};
    double seconds[FRAMES];
    if ((strcmp(mode, "present") == 0 && time_presenting(seconds, &error)) ||
        (strcmp(mode, "drag") == 0 && time_dragging(seconds, &error))) {
        qsort(seconds, FRAMES, sizeof seconds[0], ascending);
        printf("%.2f\n", seconds[FRAMES / 2] * 1000);
        return 0;
    }
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
