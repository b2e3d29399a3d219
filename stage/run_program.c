#include "run_program.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { READ_SIZE = 1 << 16, POLL_MILLISECONDS = 20 };

// The last pipe carries errno if the program cannot start, and closes empty if it does.
enum { OUTPUT, MESSAGES, START_FAILURE, PIPE_COUNT };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

// Only the kernel can stop the child of a process that was killed outright. It does so when the
// thread that forked ends, and that thread waits for the child.
static _Noreturn void become(char *const arguments[], pid_t parent, int pipes[PIPE_COUNT][2])
{
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    if (getppid() == parent && dup2(pipes[OUTPUT][1], STDOUT_FILENO) >= 0 &&
        dup2(pipes[MESSAGES][1], STDERR_FILENO) >= 0)
        execvp(arguments[0], arguments);
    const int failure = errno;
    _exit(write(pipes[START_FAILURE][1], &failure, sizeof failure) < 0 ? 126 : 127);
}

// Returns an errno value. One thread at a time, or another's child could inherit these pipes.
static int start(char *const arguments[], pid_t *child, struct pollfd streams[PIPE_COUNT])
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    int pipes[PIPE_COUNT][2] = {{-1, -1}, {-1, -1}, {-1, -1}}, failure = 0;
    const pid_t parent = getpid();
    pthread_mutex_lock(&lock);
    for (int i = 0; i < PIPE_COUNT && !failure; i++)
        if (pipe(pipes[i]) != 0 || fcntl(pipes[i][0], F_SETFD, FD_CLOEXEC) != 0 ||
            fcntl(pipes[i][1], F_SETFD, FD_CLOEXEC) != 0)
            failure = errno;
    if (!failure) {
        *child = fork();
        if (*child == 0) become(arguments, parent, pipes);
        if (*child < 0) failure = errno;
    }
    for (int i = 0; i < PIPE_COUNT; i++) {
        streams[i] = (struct pollfd){.fd = pipes[i][0], .events = POLLIN};
        if (pipes[i][1] >= 0) close(pipes[i][1]);
    }
    pthread_mutex_unlock(&lock);
    while (!failure && read(streams[START_FAILURE].fd, &failure, sizeof failure) < 0 &&
           errno == EINTR) {
    }
    return failure;
}

static bool drain(struct pollfd *stream, program_output *output, rst_error *error)
{
    char *text =
        rst_reserve(NULL, output->text, &output->capacity, output->size + READ_SIZE + 1, 1, error);
    if (!text) return false;
    output->text = text;
    const ssize_t count = read(stream->fd, text + output->size, READ_SIZE);
    if (count > 0) output->size += (size_t)count;
    text[output->size] = '\0';
    if (count == 0) {
        close(stream->fd);
        stream->fd = -1;
    }
    return count >= 0 || errno == EINTR ||
           rst_fail(error, RST_ERROR_IO, "cannot read from a program: %s", strerror(errno));
}

static bool collect(const program_desc *desc, struct pollfd streams[PIPE_COUNT],
                    program_result *result, rst_error *error)
{
    program_output *outputs[] = {[OUTPUT] = &result->output, [MESSAGES] = &result->messages};
    const double deadline = now() + desc->seconds;
    while (streams[OUTPUT].fd >= 0 || streams[MESSAGES].fd >= 0) {
        if (!rst_report_progress(desc->context, desc->activity, 0, error)) return false;
        result->timed_out = now() >= deadline;
        if (result->timed_out) break;
        const int ready = poll(streams, MESSAGES + 1, POLL_MILLISECONDS);
        if (ready < 0 && errno != EINTR)
            return rst_fail(error, RST_ERROR_IO, "cannot wait for a program: %s", strerror(errno));
        for (int i = OUTPUT; i <= MESSAGES && ready > 0; i++)
            if (streams[i].revents && !drain(&streams[i], outputs[i], error)) return false;
    }
    return true;
}

bool run_program(const program_desc *desc, program_result *result, rst_error *error)
{
    struct pollfd streams[PIPE_COUNT];
    pid_t child = -1;
    const int failure = start(desc->arguments, &child, streams);
    *result = (program_result){.absent = failure == ENOENT};
    const bool ok = failure ? rst_fail(error, RST_ERROR_IO, "cannot run %s: %s", desc->arguments[0],
                                       strerror(failure))
                            : collect(desc, streams, result, error);
    if (child > 0) {
        if (!ok || result->timed_out) kill(child, SIGKILL);
        while (waitpid(child, &result->status, 0) < 0 && errno == EINTR) {
        }
    }
    for (int i = 0; i < PIPE_COUNT; i++)
        if (streams[i].fd >= 0) close(streams[i].fd);
    return ok;
}
