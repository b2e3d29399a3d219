// Takes a model out of its gzip or ZIP wrapping.
#ifndef MODEL_UNPACK_H
#define MODEL_UNPACK_H

#include "io/model/detect.h"

/// Replaces a packed source with its contents, and tells their format unless the options give it.
/// `path` may be "". A format that nothing reads is a failure, which also sets `identity`.
bool rsti_unpack(rsti_loader *loader, rsti_source *source, const char *path,
                 rsti_identity *identity);

#endif
