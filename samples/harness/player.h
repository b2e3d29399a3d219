// Runs a sample into an image, with no window or file. CMake targets: sample_harness, and
// sample_all for the list of every sample.
#ifndef SAMPLES_PLAYER_H
#define SAMPLES_PLAYER_H

#include "sample.h"

typedef struct sample_player {
    const sample *playing;
    void *state;
    sample_host host; ///< Set its time and input between frames. Its `error` explains a failure.
} sample_player;

/// Starts at the time of the still. Call sample_stop whether or not this succeeds.
bool sample_start(sample_player *player, const sample *playing, rst_context *context);
bool sample_draw(sample_player *player, rst_image target);
void sample_stop(sample_player *player);

rst_point sample_still_size(const sample *still);

/// All three steps. At the still's size and `still->time`, the picture is screenshots/NAME.png.
bool sample_draw_still(const sample *still, rst_context *context, float time, rst_image target,
                       rst_error *error);

/// Ends with NULL.
extern const sample *const all_samples[];

#endif
