// The options that `render` and `view` share: everything that decides a model's picture.
#ifndef CLI_SHOT_H
#define CLI_SHOT_H

#include "options/options.h"

#include <rastrum/types.h>
#include <stdio.h>

typedef struct named_view {
    const char *name;
    double azimuth, elevation; ///< Degrees.
} named_view;

enum { VIEW_COUNT = 8 };

typedef struct view_list {
    const named_view *views[VIEW_COUNT];
    int32_t count;
} view_list;

typedef enum up_axis {
    UP_OF_FORMAT,
    UP_POSITIVE_X,
    UP_NEGATIVE_X,
    UP_POSITIVE_Y,
    UP_NEGATIVE_Y,
    UP_POSITIVE_Z,
    UP_NEGATIVE_Z,
} up_axis;

typedef struct shot {
    image_size size;

    // The camera is the file's, or a placed one, or else one fitted to the model.
    const char *camera; ///< An index or name, or NULL.
    bool placed;
    double position[3], focal_point[3]; ///< If `placed`, in model coordinates.
    view_list views;                    ///< The first is the one drawn.
    double azimuth, elevation;          ///< Degrees; NAN keeps the view's.
    up_axis up;
    bool ortho;
    double zoom;

    const char *animation; ///< An index or name; NULL is the rest pose.
    double time;           ///< Seconds.

    rst_color background, color; ///< Straight alpha.
    int32_t samples;
    bool wireframe, shadows;
    double exposure;
    const char *root; ///< NULL: the model's folder.
} shot;

#define MIN_ZOOM 0.001
#define MAX_ZOOM 10000.0

/// --root, which `info` takes too.
option root_option(const char **root);

/// Sets the defaults and adds the options to `line`.
void shot_add_options(shot *settings, command_line *line);

/// Call after command_line_parse. Exits on options that conflict.
void shot_finish_options(shot *settings, const command_line *line);

/// Switches to the fitted camera of a view such as "front", without zoom.
void shot_select_view(shot *settings, const char *name);

/// Degrees: the option's, or else the view's.
double shot_azimuth(const shot *settings);
double shot_elevation(const shot *settings);

/// Prints the `rastrum render` command that draws this picture, quoted for a POSIX shell.
void shot_print_command(const shot *settings, const char *model, const char *output, FILE *stream);

#endif
