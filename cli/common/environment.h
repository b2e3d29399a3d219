// The file of --environment.
#ifndef CLI_ENVIRONMENT_H
#define CLI_ENVIRONMENT_H

#include "stage/shot.h"

/// Reads and filters the shot's panorama, if it has one, and lights the shot with it. The result is
/// for rst_environment_destroy. It exits if the file is bad, or would take more than `memory` bytes
/// (0: no limit).
rst_environment *load_environment(shot *settings, const command_line *line, uint64_t memory);

#endif
