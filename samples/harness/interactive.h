// A sample in a window.
#ifndef SAMPLES_INTERACTIVE_H
#define SAMPLES_INTERACTIVE_H

#include "player.h"

/// Plays a started sample until its window closes. A failure is described in the player's host.
bool sample_run_in_window(sample_player *player, rst_point size, bool paused);

#endif
