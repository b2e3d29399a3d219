// Gzipped files (RFC 1952), and what they share with ZIP archives.
#ifndef MODEL_GZIP_H
#define MODEL_GZIP_H

#include "io/model/source.h"

/// A match of 258 bytes takes two bits at the least.
enum { RSTI_BEST_DEFLATE_RATIO = 1032 };

/// Reports that the limit on unpacked bytes is passed. Returns false.
bool rsti_refuse_unpacked_size(const rsti_loader *loader);

bool rsti_is_gzip(rst_bytes start);

/// Gives `contents` bytes of its own, to be closed whatever the result.
bool rsti_gzip_extract(rsti_loader *loader, rsti_source *source, rsti_source *contents);

#endif
