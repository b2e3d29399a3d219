// What `rastrum-import --report=MAX_MEMORY` writes to standard output before the GLB: records, each
// a byte for its kind, a byte of detail, and a text that ends with a zero. With `--names=` in
// place of `--report=`, it stops once it has named the files. For C and C++.
#ifndef STAGE_IMPORT_REPORT_H
#define STAGE_IMPORT_REPORT_H

typedef enum report_kind {
    REPORT_FORMAT = 'f',     ///< The format's usual extension.
    REPORT_NAMED_FILE = 'n', ///< The absolute path of a file that the model names.
    REPORT_NOTICE = 'w',     ///< The detail is an rst_model_notice.
    REPORT_ERROR = 'e',      ///< The detail is an rst_error_code. Nothing follows.
    REPORT_MODEL = 'm',      ///< The GLB follows.
} report_kind;

#endif
