// A loaded model before its photographer: what `render`, `view` and Python draw.
#ifndef STAGE_STAGE_H
#define STAGE_STAGE_H

#include "shot.h"
#include "source.h"

typedef struct stage {
    model_source source;
    rst_context *context;
    rst_scene *scene;
    rst_photographer *photographer;
    rst_vec3 own_up; ///< That of its format.
    int32_t variant; ///< The selected one, or RST_NONE.
    bool told_outliers, told_scatter;
} stage;

/// stage_load and stage_arrange.
bool stage_open(stage *self, const model_request *request, shot *settings, rst_error *error);

/// Loads a model of any format. Close the stage even after a failure.
bool stage_load(stage *self, const model_request *request, rst_error *error);

/// Stands the model on the shot's up axis, and finds what the shot names in it. If the stage has no
/// photographer, it makes one with the stage's context.
bool stage_arrange(stage *self, shot *settings, rst_error *error);

/// An all-zero stage is fine.
void stage_close(stage *self);

bool stage_select_variant(stage *self, int32_t variant, rst_error *error);

/// rst_photographer_frame at the shot's size. The first time that it leaves outliers out of a
/// fitted camera's picture, or finds only specks, it warns.
bool stage_frame(stage *self, const shot *settings, rst_series series, rst_error *error);

/// Whether all pixels of a packed image are alike.
bool is_plain(rst_image image);

/// Seconds: of the shot's clip or, without one, of clip 0. Zero for a model without clips.
double stage_duration(const stage *self, const shot *settings);

#endif
