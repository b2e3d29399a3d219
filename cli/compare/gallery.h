// The pictures of a report: those of its first failures, as many as its limit has room for.
#ifndef CLI_GALLERY_H
#define CLI_GALLERY_H

#include <pthread.h>
#include <rastrum/compare.h>

/// Threads may fill it at once. What it ends up with does not depend on their order.
typedef struct gallery {
    pthread_mutex_t lock;
    char **figures; ///< HTML for each pair, or NULL.
    size_t count;
    size_t end; ///< From this pair on there is no room.
    size_t kept;
    uint64_t size, limit;
} gallery;

void gallery_open(gallery *self, size_t pairs, uint64_t limit);
void gallery_close(gallery *self);

/// Once false for a pair, it stays so.
bool gallery_has_room(gallery *self, size_t pair);

/// Takes the files that `keep_files` left. The first pair to have any is kept, whatever its size.
void gallery_add(gallery *self, size_t pair, const rst_baseline_result *result);

#endif
