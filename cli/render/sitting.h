// One model of `render` before the camera: draws any of its images.
#ifndef CLI_SITTING_H
#define CLI_SITTING_H

#include "cli/common/batch.h"
#include "outputs.h"
#include "stage/stage.h"

#define MIN_FRAME_RATE 0.01
#define MAX_FRAME_RATE 1000.0

/// What the command line asks of each model.
typedef struct render_job {
    shot settings;
    output_plan plan;
    rst_series series;
    double frame_rate; ///< Of an animation. Zero: the default.
    import_limits limits;
    bool strict, json;
} render_job;

typedef struct sitting {
    const render_job *job;
    batch_task *task;
    stage stage;
    shot settings;    ///< The job's, for this model and its present view.
    output_plan plan; ///< Likewise.
    text_list variant_labels;
    int32_t first_variant; ///< Or RST_NONE.
    int32_t framed;        ///< The first image of the frames that the camera is fitted to.
} sitting;

/// Loads and frames the model. Close the sitting even after a failure.
bool sitting_open(sitting *self, const render_job *job, batch_task *task, rst_error *error);
void sitting_close(sitting *self);

/// `images` are by output_kind, and all zeros where not wanted. Image 0 fails, with the cause, if
/// none of the model's images would show anything.
bool sitting_draw(sitting *self, int32_t image, const rst_image images[OUTPUT_KINDS],
                  rst_error *error);

/// The name of the image's variant, or NULL if it has none.
const char *sitting_variant(const sitting *self, int32_t image);

/// For an animation of the frames.
double sitting_frame_rate(const sitting *self);

#endif
