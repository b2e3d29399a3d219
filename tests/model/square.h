// Short glTF documents about one square.
#ifndef TESTS_SQUARE_H
#define TESTS_SQUARE_H

#include "loading.h"

/// Accessors 0 to 3: a square's corners; the same as normalised shorts; its corners' numbers from
/// the last down; and a short list of indices. `accessors` adds more, and ' stands for ".
rst_bytes document(const char *accessors, const char *members);

/// As load_bytes and refuse_bytes, for such a document.
rst_scene *load(const char *accessors, const char *members);
rst_error_code refuse(const char *accessors, const char *members, const char *cause);

#define MESH(primitive) "'meshes':[{'primitives':[{" primitive "}]}],"
#define SQUARE MESH("'attributes':{'POSITION':0},'mode':6")
#define FOURTH MESH("'attributes':{'POSITION':4}")
#define NODE "'nodes':[{'mesh':0}]"

#endif
