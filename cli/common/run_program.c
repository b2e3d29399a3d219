#define _POSIX_C_SOURCE 200809L
#include "run_program.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

enum { READ_SIZE = 1 << 16 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

// One thread at a time, or another's child could inherit these pipes and hold them open.
static int start(char *const arguments[], pid_t *child, struct pollfd streams[2])
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure) return failure;
    pthread_mutex_lock(&lock);
    int pipes[2][2] = {{-1, -1}, {-1, -1}};
    for (int i = 0; i < 2 && !failure; i++) {
        failure = pipe(pipes[i]) != 0 || fcntl(pipes[i][0], F_SETFD, FD_CLOEXEC) != 0
                      ? errno
                      : posix_spawn_file_actions_adddup2(&actions, pipes[i][1], STDOUT_FILENO + i);
    }
    if (!failure) failure = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
    for (int i = 0; i < 2; i++) {
        streams[i] = (struct pollfd){.fd = pipes[i][0], .events = POLLIN};
        if (pipes[i][1] >= 0) close(pipes[i][1]);
    }
    pthread_mutex_unlock(&lock);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static int drain(struct pollfd *stream, program_output *output)
{
    char *text =
        rst_reserve(NULL, output->text, &output->capacity, output->size + READ_SIZE + 1, 1, NULL);
    if (!text) return ENOMEM;
    output->text = text;
    const ssize_t count = read(stream->fd, text + output->size, READ_SIZE);
    if (count > 0) output->size += (size_t)count;
    text[output->size] = '\0';
    if (count == 0) {
        close(stream->fd);
        stream->fd = -1;
    }
    return count < 0 && errno != EINTR ? errno : 0;
}

static int collect(struct pollfd streams[2], double deadline, program_result *result)
{
    program_output *outputs[] = {&result->output, &result->messages};
    int failure = 0;
    while (!failure && (streams[0].fd >= 0 || streams[1].fd >= 0)) {
        const double left = deadline - now();
        result->timed_out = left <= 0;
        if (result->timed_out) break;
        const int ready = poll(streams, 2, left < 60 ? (int)(left * 1000) + 1 : 60000);
        if (ready < 0 && errno != EINTR) return errno;
        for (int i = 0; i < 2 && ready > 0 && !failure; i++)
            if (streams[i].revents) failure = drain(&streams[i], outputs[i]);
    }
    return failure;
}

int run_program(char *const arguments[], double seconds, program_result *result)
{
    *result = (program_result){0};
    struct pollfd streams[2] = {{.fd = -1}, {.fd = -1}};
    pid_t child = 0;
    int failure = start(arguments, &child, streams);
    if (!failure) {
        failure = collect(streams, now() + seconds, result);
        if (failure || result->timed_out) kill(child, SIGKILL);
        while (waitpid(child, &result->status, 0) < 0 && errno == EINTR) {
        }
    }
    for (int i = 0; i < 2; i++)
        if (streams[i].fd >= 0) close(streams[i].fd);
    return failure;
}
