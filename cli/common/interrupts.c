#include "interrupts.h"

#include <rastrum/image_file.h>
#include <signal.h>

// The default action returns only after the wait, so that a second signal cannot cut it short on
// another thread.
static void end_process(int number)
{
    rst_file_stop_writing();
    signal(number, SIG_DFL);
    raise(number);
}

void finish_writes_on_interrupt(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGXCPU};
    struct sigaction action = {.sa_handler = end_process}, inherited;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (sigaction(endings[i], NULL, &inherited) == 0 && inherited.sa_handler == SIG_DFL)
            sigaction(endings[i], &action, NULL);
}
