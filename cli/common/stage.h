// A loaded model before its photographer: what `render` and `view` draw.
#ifndef CLI_STAGE_H
#define CLI_STAGE_H

#include "shot.h"
#include "source.h"

typedef struct stage {
    model_source source;
    rst_context *context;
    rst_scene *scene;
    rst_photographer *photographer;
    int32_t variant; ///< The selected one, or RST_NONE.
    bool told_outliers, told_scatter;
} stage;

/// Loads a model of any format, stands it on the shot's up axis, and finds what the shot names in
/// it. Close the stage even after a failure.
bool stage_open(stage *self, const model_request *request, shot *settings, rst_error *error);

/// An all-zero stage is fine.
void stage_close(stage *self);

bool stage_select_variant(stage *self, int32_t variant, rst_error *error);

/// rst_photographer_frame at the shot's size. The first time that it leaves outliers out of a
/// fitted camera's picture, or finds only specks, it warns.
bool stage_frame(stage *self, const shot *settings, rst_series series, rst_error *error);

/// Seconds: of the shot's clip or, without one, of clip 0. Zero for a model without clips.
double stage_duration(const stage *self, const shot *settings);

#endif
