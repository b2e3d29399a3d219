#include "cli/common/interrupts.h"
#include "commands.h"
#include "options/options.h"
#include "stage/open_model.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: rastrum render MODEL... -o OUT.png       draw models\n"
    "       rastrum compare EXPECTED ACTUAL [DIFF]   compare PNG files or folders\n"
    "       rastrum view MODEL                       show a model in a window\n"
    "       rastrum info MODEL...                    describe models\n"
    "\n"
    "Draws glTF, GLB, OBJ, STL, PLY and other models without a display or a GPU, to\n"
    "the same pixels on every machine. `rastrum COMMAND --help` lists the options.\n"
    "\n"
    "Examples:\n"
    "  rastrum render fox.glb -o fox.png\n"
    "  rastrum render models/*.glb -o 'shots/{name}.png'\n"
    "  rastrum compare baselines shots --report report.html\n"
    "\n"
    "Exit status: 0 for success, 1 if a model failed or images differ, 2 for trouble.\n";

static const command_line top_level = {.program = PROGRAM};

// The viewer is a program of its own, so that this one needs no window system.
static int view_command(int count, char **arguments)
{
    (void)count;
    char viewer[RST_MAX_PATH];
    find_program("rastrum-view", viewer);
    arguments[-1] = viewer;
    execvp(viewer, arguments - 1);
    command_line_fail(&top_level, "cannot run rastrum-view, which is built when SDL2 is found: %s",
                      strerror(errno));
}

static const char *const names[] = {"render", "compare", "view", "info"};
static int (*const commands[])(int, char **) = {render_command, compare_command, view_command,
                                                info_command};
enum { COMMAND_COUNT = sizeof names / sizeof *names };

static bool is_help(const char *argument)
{
    return !strcmp(argument, "--help") || !strcmp(argument, "-h") || !strcmp(argument, "help");
}

// The first argument that names a subcommand, if only options and their values come before it.
static int find_command(int count, char **arguments, size_t *command)
{
    for (int i = 0; i < count; i++) {
        for (*command = 0; *command < COMMAND_COUNT; ++*command)
            if (!strcmp(arguments[i], names[*command])) return i;
        if (arguments[i][0] != '-' && (i == 0 || arguments[i - 1][0] != '-')) break;
    }
    return -1;
}

static _Noreturn void fail_without_command(const char *first)
{
    const char *nearest = nearest_name(first, names, COMMAND_COUNT);
    if (strchr(first, '.') && first[0] != '-')
        command_line_fail(&top_level, "no command; to draw it: rastrum render %s -o OUT.png",
                          first);
    if (nearest)
        command_line_fail(&top_level, "unknown command \"%s\"; did you mean %s?", first, nearest);
    command_line_fail(&top_level, "unknown command \"%s\"; choose render, compare, view or info",
                      first);
}

static int run(int count, char **arguments)
{
    if (count == 0) {
        fputs(usage, stderr);
        return EXIT_TROUBLE;
    }
    static char help[] = "--help";
    if (is_help(arguments[0])) arguments[0] = help;
    size_t command;
    const int place = find_command(count, arguments, &command);
    if (place >= 0) {
        memmove(arguments + 1, arguments, (size_t)place * sizeof *arguments);
        return commands[command](count - 1, arguments + 1);
    }
    if (arguments[0] == help)
        fputs(usage, stdout);
    else if (!strcmp(arguments[0], "--version"))
        print_version(PROGRAM);
    else
        fail_without_command(arguments[0]);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    // A closed pipe or a size limit then fails the write, which is reported and cleaned up.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    finish_writes_on_interrupt();
    const int status = run(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout))
        command_line_fail(&top_level, "cannot write to standard output");
    return status;
}
