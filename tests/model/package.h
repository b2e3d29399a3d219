// Writes ZIP archives, for the tests and the fuzzer.
#ifndef TESTS_PACKAGE_H
#define TESTS_PACKAGE_H

#include <rastrum/memory.h>

typedef struct package_entry {
    const char *name;
    rst_bytes contents;
} package_entry;

typedef enum package_style {
    PACKAGE_STORED,
    PACKAGE_DEFLATED,
    PACKAGE_ZIP64, ///< Deflated, with every size and offset in the wide records.
} package_style;

/// The bytes last until the next call of either function.
rst_bytes package_of(const package_entry *entries, size_t count, package_style style);

/// From text in which a form feed starts each entry, and its first line names it. What comes before
/// the first is "3D/3dmodel.model". A picture "3D/t.png" is added: two rows of an opaque red
/// texel and a clear blue one.
rst_bytes package_from_text(rst_bytes text);

#endif
