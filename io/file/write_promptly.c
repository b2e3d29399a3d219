#include "system.h"

#include <rastrum/image_file.h>

enum { READER_WAIT_MILLISECONDS = 1000, RETRY_MILLISECONDS = 10 };

bool rsti_file_write_promptly(const char *path, rst_bytes contents, rst_error *error)
{
    if (rsti_file_kind_of(path) != RSTI_FILE_PIPE) return rst_file_write(path, contents, error);
    for (int waited = 0; waited < READER_WAIT_MILLISECONDS; waited += RETRY_MILLISECONDS) {
        rst_error cause;
        const rsti_pipe_outcome outcome = rsti_system_write_pipe(path, contents, &cause);
        if (outcome == RSTI_PIPE_WRITTEN) return true;
        if (outcome == RSTI_PIPE_FAILED)
            return rst_fail(error, RST_ERROR_IO, "cannot write %.400s: %.90s", path, cause.message);
        rsti_system_sleep(RETRY_MILLISECONDS);
    }
    return rst_fail(error, RST_ERROR_IO, "cannot write %.400s: a pipe that nothing reads", path);
}
