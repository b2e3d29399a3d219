// A private X server, and programs to drive on it. Nothing here sleeps for a fixed time and hopes:
// each step waits for its effect, so a slow machine only takes longer.
#ifndef TESTS_DESKTOP_H
#define TESTS_DESKTOP_H

#include <rastrum/image.h>
#include <sys/types.h>

/// cmocka's group fixtures: they start and stop Xvfb.
int desktop_start(void **state);
int desktop_stop(void **state);

typedef struct program {
    pid_t process;
    int number; ///< Its output is in N.out and N.err.
    unsigned long window;
} program;

/// Starts a command. Arguments end with NULL.
program start_program(const char *const *arguments);
#define START(...) start_program((const char *const[]){__VA_ARGS__, NULL})

/// Waits for the program to end, and returns its exit status.
int finish_program(program running);

/// What the program has printed so far. The text is valid until either is next called.
const char *read_output(program running);
const char *read_errors(program running);

/// Waits until the program has a window whose title holds `text`, and gives it the keyboard.
void await_window(program *running, const char *text);

/// Runs xdotool with the words of `script`, in which WINDOW stands for the program's window.
void xdotool(program running, const char *script);

/// Waits until the window shows exactly this opaque picture, or a PNG file that may not exist yet.
void await_picture(program running, rst_image expected);
void await_picture_file(program running, const char *path);

/// Waits until the window shows anything but this file's picture.
void await_change(program running, const char *path);

/// Waits for a fifth of a second in which the program uses next to no processor time.
void await_rest(program running);

/// What a file manager and a window's close button send.
void drop_file(program running, const char *absolute_path);
void ask_to_close(program running);

#endif
