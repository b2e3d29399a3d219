// The HTML report of `compare`: one page that needs no other file.
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "gallery.h"
#include "operands.h"
#include "pair.h"

typedef struct report_page {
    const compare_operands *operands;
    const rst_baseline_desc *rules;
    struct report_entry *entries; ///< One for each pair.
    gallery pictures;
} report_page;

/// Whether `path` holds HTML, or nothing to lose.
bool report_may_replace(const char *path, rst_error *error);

/// `operands` and `rules` must outlive it. Its pictures take about `limit` bytes at most.
void report_open(report_page *self, const compare_operands *operands,
                 const rst_baseline_desc *rules, size_t pairs, uint64_t limit);
void report_close(report_page *self);

/// Lists a pair that failed or was skipped. Threads may call this at once.
void report_add(report_page *self, size_t index, const image_pair *pair);

bool report_write(const report_page *self, const char *summary, rst_error *error);

#endif
