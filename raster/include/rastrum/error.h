/// How functions report failure: they return false or NULL and fill an optional rst_error.
#ifndef RASTRUM_ERROR_H
#define RASTRUM_ERROR_H

#include <rastrum/base.h>

RST_BEGIN_DECLS

typedef enum rst_error_code {
    RST_OK,
    RST_ERROR_ARGUMENT,    ///< The caller's description is wrong.
    RST_ERROR_MEMORY,      ///< An allocation failed.
    RST_ERROR_LIMIT,       ///< The input is past a stated limit.
    RST_ERROR_IO,          ///< A file or device could not be opened, read or written.
    RST_ERROR_FORMAT,      ///< A file is damaged, or is not what it claims to be.
    RST_ERROR_UNSUPPORTED, ///< A valid request that this build or machine cannot serve.
    RST_ERROR_CANCELLED,   ///< The context's progress hook asked to stop.
    RST_ERROR_MISMATCH,    ///< A picture is not its baseline, or has none.
    RST_ERROR_BLANK,       ///< A picture shows nothing of its scene.
} rst_error_code;

/// Filled on failure only.
typedef struct rst_error {
    rst_error_code code;
    char message[508]; ///< One line that names the cause.
} rst_error;

/// Fills `error` unless it is NULL, and returns false. An argument may be `error->message`.
RST_API bool rst_fail(rst_error *error, rst_error_code code, const char *format, ...) RST_PRINTF(3);

RST_END_DECLS

#endif
