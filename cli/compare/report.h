// The HTML report of `compare`: one page that needs no other file.
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "pair.h"

/// A new string, for free(): the page's part about one pair.
char *report_section(const image_pair *pair);

/// Whether `path` holds HTML, or nothing to lose.
bool report_may_replace(const char *path, rst_error *error);

/// Writes the page. NULL sections are passed over.
bool report_write(const char *path, const char *summary, char *const *sections, size_t count,
                  rst_error *error);

#endif
