// The names in folders, read once each, to find those that a model spells in another case.
#ifndef MODEL_LISTING_H
#define MODEL_LISTING_H

#include "text.h"

/// It starts as all zeros.
typedef struct rsti_listings {
    rsti_array folders; ///< In the order of their paths.
} rsti_listings;

/// Sets `spelling` to the folder's own for `name`, or to NULL. Of several the least wins, since a
/// folder's order is arbitrary. It fails only for lack of memory.
bool rsti_find_spelling(const rst_allocator *allocator, rsti_listings *listings, const char *folder,
                        rsti_text name, const char **spelling, rst_error *error);

void rsti_listings_free(const rst_allocator *allocator, rsti_listings *listings);

#endif
