// The entries of a ZIP archive (PKWARE's APPNOTE.TXT), with ZIP64.
#ifndef MODEL_ZIP_H
#define MODEL_ZIP_H

#include "io/model/text.h"

typedef struct rsti_zip_entry {
    const char *name; ///< As rsti_zip_normalize leaves it.
    uint64_t offset, packed_size, size;
    uint32_t checksum, method, flags;
} rsti_zip_entry;

/// It lies in the loader's scratch memory.
typedef struct rsti_zip {
    rsti_loader *loader;
    const rsti_source *source;
    rsti_zip_entry *entries; ///< Sorted by name, and without folders.
    size_t count;
    uint64_t claimed;
} rsti_zip;

bool rsti_zip_open(rsti_loader *loader, const rsti_source *source, rsti_zip *zip);

/// Writers disagree on a name's case, its slashes and its percent-encoding. This brings each
/// spelling to one: decoded, in lower case, and with forward slashes but no leading one.
void rsti_zip_normalize(char *name);

/// The entry with a normalized name, or NULL.
const rsti_zip_entry *rsti_zip_find(const rsti_zip *zip, const char *name);

/// The first entry whose name ends in a dot and `extension`, or NULL.
const rsti_zip_entry *rsti_zip_find_extension(const rsti_zip *zip, const char *extension);

/// Counts an entry against the limit on unpacked bytes. It must precede rsti_zip_extract.
bool rsti_zip_claim(rsti_zip *zip, const rsti_zip_entry *entry);

/// Gives `contents` bytes of its own, to be closed whatever the result. Jobs may call it.
bool rsti_zip_extract(const rsti_zip *zip, const rsti_zip_entry *entry, rsti_source *contents,
                      rst_error *error);

#endif
