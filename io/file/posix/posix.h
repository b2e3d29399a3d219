// What the POSIX sources share. Each function that gives an int gives 0 or an errno value.
#ifndef IO_FILE_POSIX_H
#define IO_FILE_POSIX_H

#include "io/file/system.h"

#include <sys/stat.h>

rsti_file_kind rsti_posix_kind(mode_t mode);

int rsti_posix_write_all(int descriptor, rst_bytes contents);

/// `failure`, or else that of closing.
int rsti_posix_close_after(int descriptor, int failure);

/// True for 0. Otherwise it fills `error`.
bool rsti_posix_conclude(int failure, rst_error *error);

#endif
