// The options that `render`, `view` and Python share: everything that decides a model's picture.
#ifndef STAGE_SHOT_H
#define STAGE_SHOT_H

#include "options/options.h"

#include <rastrum/photo.h>

typedef struct named_view {
    const char *name;
    double azimuth, elevation; ///< Degrees.
} named_view;

enum { VIEW_COUNT = 8 };

typedef struct view_list {
    named_view views[VIEW_COUNT];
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

typedef enum file_lights { FILE_LIGHTS_FULL, FILE_LIGHTS_LIMITED, FILE_LIGHTS_OFF } file_lights;

/// As the options spell them. The axes start at UP_POSITIVE_X.
extern const char *const axis_names[6], *const file_lights_names[3];
extern const char *const tone_curve_names[3], *const quality_names[3];

/// The library's shot, and the options that it cannot hold as they were given.
typedef struct shot {
    rst_shot photo; ///< Of the first view. Its camera and clip are for stage_open to find.
    image_size size;
    view_list views; ///< With --azimuth and --elevation applied.
    up_axis up;
    const char *camera, *animation, *variant; ///< Each an index or a name, or NULL.

    rst_color background, color; ///< Straight alpha.
    int32_t samples;
    double exposure;
    file_lights file_lights;
    const char *environment;     ///< A path, or NULL.
    double environment_rotation; ///< Degrees.
    const char *root;            ///< Or NULL.
} shot;

shot shot_default(void);

/// Sets the defaults and adds the options to `line`.
void shot_add_options(shot *settings, command_line *line);

/// Call once the options are given. It fails for those that conflict.
bool shot_finish_options(shot *settings, const command_line *line, rst_error *error);

/// Whether --variant asks for each one.
bool shot_wants_all_variants(const shot *settings);

/// One such as "front", or else the default one.
const named_view *find_view(const char *name);

/// Switches to that view's fitted camera, without zoom.
void shot_select_view(shot *settings, const char *name);

/// Of a colour with straight alpha, rounded to nearest.
rst_color premultiplied(rst_color color);

/// `color`, with the shot's background and samples.
rst_render_target shot_target(const shot *settings, rst_image color);

#endif
