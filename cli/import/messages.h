// How the importer fails and warns: in records for rastrum, or else in lines on standard error.
#ifndef CLI_IMPORT_MESSAGES_H
#define CLI_IMPORT_MESSAGES_H

#include "stage/import_report.h"

#include <rastrum/model.h>

#include <cstdio>
#include <stdexcept>
#include <string>

struct import_failure : std::runtime_error {
    rst_error_code code;

    import_failure(rst_error_code failure_code, const std::string &message)
        : std::runtime_error(message), code(failure_code)
    {
    }
};

/// From now on, messages go to `stream` as records.
void report_to(FILE *stream);

/// It does not allocate, so it can tell of a lack of memory.
void tell(report_kind kind, const char *text, int detail = 0);

#endif
