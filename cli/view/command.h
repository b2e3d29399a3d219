// From a shot back to the command that draws it.
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "stage/shot.h"

/// Prints `rastrum render ...` on one line, quoted for a POSIX shell.
void print_render_command(const shot *settings, const char *model, const char *output,
                          FILE *stream);

#endif
