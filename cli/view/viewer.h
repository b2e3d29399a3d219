// One model and the picture of it that input changes. The picture is always one that
// `rastrum render` can draw from `settings`.
#ifndef CLI_VIEWER_H
#define CLI_VIEWER_H

#include "stage/stage.h"

#include <rastrum/window.h>

typedef struct viewer {
    rst_context *context;
    bool quiet;
    shot initial; ///< What Enter returns to.
    shot settings;

    char *path;
    stage model;
    bool playing;
    bool stale; ///< The window needs a new picture.
    bool rough; ///< Its picture is a draft, and the shot asks for better.
} viewer;

/// Replaces the model, and starts from `settings`. A failure is printed, and changes nothing.
bool viewer_open(viewer *self, const char *path, const shot *settings, rst_error *error);
void viewer_close(viewer *self);

/// Applies a key, a drag or a turn of the wheel.
bool viewer_steer(viewer *self, const rst_event *event, rst_error *error);

/// Moves the clip on, if it is playing.
bool viewer_advance(viewer *self, double seconds, rst_error *error);

/// Draws a draft for a window, whose size becomes the shot's.
bool viewer_draw(viewer *self, rst_image target, rst_error *error);

/// Draws the same at the shot's own quality.
bool viewer_refine(viewer *self, rst_image target, rst_error *error);

/// The model's file name, without its folder.
const char *viewer_file_name(const viewer *self);

/// Prints the command that renders the picture.
void viewer_print_command(const viewer *self);

#endif
