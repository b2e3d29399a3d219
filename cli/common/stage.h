// A loaded model with its camera and lights: what `render` and `view` draw.
// CMake target: rastrum_stage, which brings rastrum_options.
#ifndef CLI_STAGE_H
#define CLI_STAGE_H

#include "shot.h"
#include "source.h"

#include <rastrum/renderer.h>

typedef struct stage stage;

/// Loads a model of any format, finds the shot's clip and camera, and fits the camera. The shot's
/// root, up axis and clip are settled here; all else may change from one picture to the next.
/// `context` must outlive the stage.
stage *stage_open(rst_context *context, const char *path, const shot *settings,
                  warning_sink warnings, rst_error *error);

/// `self` may be NULL.
void stage_close(stage *self);

/// Fits the camera to the shot's size, view and projection, so that one fit serves `frames` even
/// steps through the clip (0: only the shot's time) and `turns` steps around the model (0: none).
/// Call it again after changing any of those three.
bool stage_fit(stage *self, const shot *settings, int32_t frames, int32_t turns, rst_error *error);

/// The shot of one of those frames or turns.
shot stage_step(const stage *self, const shot *settings, int32_t frames, int32_t turns,
                int32_t index);

/// Poses the model, begins a pass into `target` (RST_RGBA8 or RST_BGRA8) and records the draws.
/// After success the caller may draw more, and then calls rst_end.
bool stage_begin(stage *self, rst_context *context, const shot *settings, rst_image target,
                 rst_error *error);

/// Poses the model and fills `depth` and `ids`, as rst_render_target describes them. Either may be
/// all zeros.
bool stage_measure(stage *self, const shot *settings, rst_image depth, rst_image ids,
                   rst_error *error);

/// Turns the shot's camera about its focal point, by degrees. The camera becomes a placed one.
void stage_orbit(const stage *self, shot *settings, double azimuth, double elevation);

/// Slides the model right and up the picture, by fractions of its height. Likewise.
void stage_pan(const stage *self, shot *settings, double right, double up);

/// Seconds: of the shot's clip or, without one, of clip 0. Zero for a model without clips.
/// To play such a model, set the shot's `animation` to "0".
double stage_duration(const stage *self);

uint64_t stage_triangles(const stage *self);

/// Whether `path` is the model, or a file that it was loaded from, such as a texture.
bool stage_uses_file(const stage *self, const char *path);

#endif
