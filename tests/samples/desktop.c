#define _POSIX_C_SOURCE 200809L
#include "desktop.h"

#include "check.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <rastrum/compare.h>
#include <rastrum/image_file.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static program server;
static Display *display;

// ---- Waiting ----------------------------------------------------------------------------------

static double seconds_on(clockid_t clock)
{
    struct timespec time;
    assert_int_equal(clock_gettime(clock, &time), 0);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void nap(long milliseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

static void await(bool (*done)(void *subject), void *subject, const char *what)
{
    for (const double deadline = seconds_on(CLOCK_MONOTONIC) + 60; !done(subject); nap(5))
        if (seconds_on(CLOCK_MONOTONIC) > deadline)
            fail_msg("gave up waiting for %s; see the .err files in this test's folder", what);
}

// ---- Programs ---------------------------------------------------------------------------------

static const char *log_path(program running, const char *stream)
{
    static char path[32];
    snprintf(path, sizeof path, "%d.%s", running.number, stream);
    return path;
}

program start_program(const char *const *arguments)
{
    static int started;
    program running = {.number = started++};
    remove(log_path(running, "out"));
    remove(log_path(running, "err"));
    fflush(NULL);
    running.process = fork();
    assert_true(running.process >= 0);
    if (running.process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM); // A failed test must not leave it behind.
        if (freopen(log_path(running, "out"), "w", stdout) &&
            freopen(log_path(running, "err"), "w", stderr))
            execvp(arguments[0], (char *const *)arguments);
        _exit(127);
    }
    return running;
}

typedef struct ending {
    pid_t process;
    int status;
} ending;

static bool has_ended(void *subject)
{
    ending *end = subject;
    return waitpid(end->process, &end->status, WNOHANG) == end->process;
}

int finish_program(program running)
{
    ending end = {.process = running.process};
    await(has_ended, &end, "the program to end");
    return WIFEXITED(end.status) ? WEXITSTATUS(end.status) : -WTERMSIG(end.status);
}

static const char *read_text(const char *path)
{
    static char text[16384];
    FILE *file = fopen(path, "r");
    text[file ? fread(text, 1, sizeof text - 1, file) : 0] = '\0';
    if (file) fclose(file);
    return text;
}

const char *read_output(program running)
{
    return read_text(log_path(running, "out"));
}

const char *read_errors(program running)
{
    return read_text(log_path(running, "err"));
}

static bool is_resting(void *subject)
{
    const clockid_t *clock = subject;
    const double before = seconds_on(*clock);
    nap(200);
    return seconds_on(*clock) - before < 0.0005;
}

void await_rest(program running)
{
    clockid_t clock;
    assert_int_equal(clock_getcpuclockid(running.process, &clock), 0);
    await(is_resting, &clock, "the program to rest");
}

// ---- The server -------------------------------------------------------------------------------

static bool has_printed_a_line(void *running)
{
    return strchr(read_output(*(program *)running), '\n') != NULL;
}

// Windows change size and vanish between one request and the next; callers just look again.
static int ignore_error(Display *connection, XErrorEvent *event)
{
    (void)connection, (void)event;
    return 0;
}

int desktop_start(void **state)
{
    (void)state;
    server = START("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "640x480x24");
    await(has_printed_a_line, &server, "Xvfb to name its display");

    char name[32];
    snprintf(name, sizeof name, ":%ld", strtol(read_output(server), NULL, 10));
    setenv("DISPLAY", name, 1);
    setenv("SDL_VIDEODRIVER", "x11", 1);
    // SDL would otherwise talk to the tester's own desktop session.
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", 1);
    setenv("LSAN_OPTIONS", "suppressions='" SOURCE_DIR "/tests/samples/leaks.supp'", 1);
    XSetErrorHandler(ignore_error);
    display = XOpenDisplay(name);
    return display ? 0 : -1;
}

int desktop_stop(void **state)
{
    (void)state;
    if (display) XCloseDisplay(display);
    kill(server.process, SIGTERM);
    finish_program(server);
    return 0;
}

// ---- Windows ----------------------------------------------------------------------------------

typedef struct window_search {
    const char *title;
    Window found;
} window_search;

static bool find_window(void *subject)
{
    window_search *search = subject;
    Window root, parent, *windows = NULL;
    unsigned count = 0;
    XQueryTree(display, DefaultRootWindow(display), &root, &parent, &windows, &count);
    for (unsigned i = 0; i < count; i++) {
        XWindowAttributes attributes;
        XTextProperty name;
        if (!XGetWindowAttributes(display, windows[i], &attributes) ||
            attributes.map_state != IsViewable || !XGetWMName(display, windows[i], &name))
            continue;
        if (strstr((const char *)name.value, search->title)) search->found = windows[i];
        XFree(name.value);
    }
    XFree(windows);
    return search->found != None;
}

void await_window(program *running, const char *text)
{
    window_search search = {.title = text};
    await(find_window, &search, text);
    running->window = search.found;
    XMoveWindow(display, search.found, 0, 0);
    XSetInputFocus(display, search.found, RevertToPointerRoot, CurrentTime);
    XSync(display, False);
}

void xdotool(program running, const char *script)
{
    char words[512], window[32], *rest = NULL;
    snprintf(words, sizeof words, "xdotool %s", script);
    snprintf(window, sizeof window, "%lu", running.window);
    const char *arguments[sizeof words / 2 + 1] = {"xdotool"};
    size_t count = 0;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        arguments[count++] = strcmp(word, "WINDOW") == 0 ? window : word;
    assert_int_equal(finish_program(start_program(arguments)), 0);
}

typedef struct sighting {
    Window window;
    rst_image picture;
    bool wanted;
} sighting;

static bool is_seen(void *subject)
{
    const sighting *sight = subject;
    XWindowAttributes size;
    if (!XGetWindowAttributes(display, sight->window, &size)) return false;
    XImage *grab = XGetImage(display, sight->window, 0, 0, (unsigned)size.width,
                             (unsigned)size.height, AllPlanes, ZPixmap);
    if (!grab) return false;
    // The screen has no alpha.
    for (int i = 3; i < grab->bytes_per_line * grab->height; i += 4)
        grab->data[i] = (char)255;
    const rst_image shown = {grab->data, size.width, size.height, grab->bytes_per_line, RST_BGRA8};
    const bool same = rst_image_compare(sight->picture, shown, NULL, NULL, NULL);
    XDestroyImage(grab);
    return same == sight->wanted;
}

void await_picture(program running, rst_image expected)
{
    await(is_seen, &(sighting){running.window, expected, true}, "the expected picture");
}

static bool exists(void *path)
{
    return access(path, F_OK) == 0;
}

static void await_file_sighting(program running, const char *path, bool wanted)
{
    await(exists, (void *)path, path);
    const rst_image picture = rst_image_read(path, NULL);
    assert_non_null(picture.pixels);
    await(is_seen, &(sighting){running.window, picture, wanted}, path);
    rst_image_destroy(picture);
}

void await_picture_file(program running, const char *path)
{
    await_file_sighting(running, path, true);
}

void await_change(program running, const char *path)
{
    await_file_sighting(running, path, false);
}

// ---- Messages from other programs -------------------------------------------------------------

static Atom atom(const char *name)
{
    return XInternAtom(display, name, False);
}

static void send_message(Window window, const char *type, XID first, XID second, XID third)
{
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = window,
                                .message_type = atom(type),
                                .format = 32,
                                .data.l = {(long)first, (long)second, (long)third}}};
    XSendEvent(display, window, False, NoEventMask, &event);
    XFlush(display);
}

void ask_to_close(program running)
{
    send_message(running.window, "WM_PROTOCOLS", atom("WM_DELETE_WINDOW"), CurrentTime, 0);
}

static bool selection_is_requested(void *event)
{
    return XCheckTypedEvent(display, SelectionRequest, event);
}

// The source's side of XDND, version 5: https://freedesktop.org/wiki/Specifications/XDND
void drop_file(program running, const char *absolute_path)
{
    const Window source =
        XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
    send_message(running.window, "XdndEnter", source, 5 << 24, atom("text/uri-list"));
    send_message(running.window, "XdndDrop", source, 0, CurrentTime);

    XEvent event;
    await(selection_is_requested, &event, "the window to ask what was dropped");
    const XSelectionRequestEvent request = event.xselectionrequest;
    char uri[4096];
    const int length = snprintf(uri, sizeof uri, "file://%s\r\n", absolute_path);
    XChangeProperty(display, request.requestor, request.property, request.target, 8,
                    PropModeReplace, (const unsigned char *)uri, length);
    event = (XEvent){.xselection = {.type = SelectionNotify,
                                    .requestor = request.requestor,
                                    .selection = request.selection,
                                    .target = request.target,
                                    .property = request.property}};
    XSendEvent(display, request.requestor, False, NoEventMask, &event);
    XFlush(display);
}
