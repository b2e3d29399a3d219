// The subcommands. Each takes the arguments after its name, and returns the exit status.
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#define PROGRAM "rastrum"

int render_command(int count, char **arguments);
int compare_command(int count, char **arguments);
int info_command(int count, char **arguments);

#endif
