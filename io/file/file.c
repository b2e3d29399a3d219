// The public functions.
#include "system.h"

#include <rastrum/image_file.h>

#include <stdatomic.h>

enum { MAX_STOP_MILLISECONDS = 5000 };

void rst_bytes_free(rst_bytes bytes)
{
    rst_free(NULL, (void *)bytes.data);
}

rst_bytes rst_file_read(const char *path, rst_error *error)
{
    return rsti_file_read_stream(path ? path : "", NULL, NULL, error);
}

bool rst_file_write(const char *path, rst_bytes contents, rst_error *error)
{
    if (!path || !path[0]) return rst_fail(error, RST_ERROR_ARGUMENT, "the file's name is empty");
    if (!contents.data && contents.size > 0)
        return rst_fail(error, RST_ERROR_ARGUMENT, "cannot write %s: the data is NULL", path);
    rst_error cause;
    return rsti_system_replace(path, contents, &cause) ||
           rst_fail(error, RST_ERROR_IO, "cannot write %.400s: %.90s", path, cause.message);
}

// A signal handler gets no argument of ours, so these belong to the process. Each side sets its own
// variable before it reads the other's, so one of them always sees the other.
static atomic_int delicate_steps;
static atomic_bool stopped;

void rst_file_stop_writing(void)
{
    stopped = true;
    for (int waited = 0; delicate_steps > 0 && waited < MAX_STOP_MILLISECONDS; waited++)
        rsti_system_sleep(1);
}

bool rsti_writing_is_stopped(void)
{
    return stopped;
}

bool rsti_begin_delicate_step(void)
{
    delicate_steps++;
    return !stopped;
}

void rsti_end_delicate_step(void)
{
    delicate_steps--;
}
