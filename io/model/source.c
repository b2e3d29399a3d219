#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64
#include "source.h"
#include "text.h"

#include <rastrum/image_file.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 4 << 20 };

static bool fail_with_errno(rst_error *error, int number)
{
    char cause[128] = "unknown error";
    strerror_r(number, cause, sizeof cause);
    return rst_fail(error, RST_ERROR_IO, "%s", cause);
}

bool rsti_source_open(rsti_source *source, const char *path, rst_error *error)
{
    *source = (rsti_source){.descriptor = -1};
    struct stat status;
    if (stat(path, &status) != 0) return fail_with_errno(error, errno);
    if (S_ISDIR(status.st_mode)) return fail_with_errno(error, EISDIR);
    if (!S_ISREG(status.st_mode)) {
        source->piped = rst_file_read(path, error);
        source->bytes = source->piped.data;
        source->size = source->piped.size;
        return source->bytes != NULL;
    }
    if ((uintmax_t)status.st_size > PTRDIFF_MAX) return fail_with_errno(error, EFBIG);
    source->size = (size_t)status.st_size;
    source->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return source->descriptor >= 0 || fail_with_errno(error, errno);
}

bool rsti_source_read(const rsti_source *source, size_t offset, size_t size, void *destination,
                      rst_error *error)
{
    if (source->bytes) {
        memcpy(destination, source->bytes + offset, size);
        return true;
    }
    for (size_t done = 0; done < size;) {
        const ssize_t count = pread(source->descriptor, (uint8_t *)destination + done,
                                    rsti_min(size - done, READ_SIZE), (off_t)(offset + done));
        if (count == 0) return rst_fail(error, RST_ERROR_IO, "truncated while it was being read");
        if (count < 0 && errno != EINTR) return fail_with_errno(error, errno);
        if (count > 0) done += (size_t)count;
    }
    return true;
}

static bool load_piece(void *data, size_t index, rst_error *error)
{
    const rsti_source *source = data;
    const size_t offset = index * READ_SIZE;
    return rsti_source_read(source, offset, rsti_min(source->size - offset, READ_SIZE),
                            (uint8_t *)source->loaded + offset, error);
}

bool rsti_source_load(rsti_loader *loader, rsti_source *source)
{
    if (source->bytes) return true;
    source->loaded = rst_allocate(loader->allocator, source->size, 1, loader->error);
    if (!source->loaded ||
        !rsti_run_jobs(loader, (source->size + READ_SIZE - 1) / READ_SIZE, load_piece, source))
        return false;
    source->bytes = source->loaded;
    close(source->descriptor);
    source->descriptor = -1;
    return true;
}

void rsti_source_close(const rst_allocator *allocator, rsti_source *source)
{
    if (source->descriptor >= 0) close(source->descriptor);
    rst_free(allocator, source->loaded);
    rst_bytes_free(source->piped);
    *source = (rsti_source){.descriptor = -1};
}

bool rsti_check_not_placeholder(rst_bytes start, rst_error *error)
{
    rsti_text text = rsti_text_of(start);
    rsti_skip_blanks(&text);
    if (rsti_starts_with(text, "version https://git-lfs"))
        return rsti_refuse(error, "a Git LFS pointer stands in for the file; run \"git lfs pull\"");
    if (rsti_starts_with(text, "<!doctype html") || rsti_starts_with(text, "<html"))
        return rsti_refuse(error, "an HTML page stands in for the file; download the raw file");
    return true;
}
