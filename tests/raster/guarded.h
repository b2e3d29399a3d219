// Memory that lies right against an inaccessible page, so that a stray access crashes the test.
#ifndef TESTS_RASTER_GUARDED_H
#define TESTS_RASTER_GUARDED_H

#include <rastrum/memory.h>

typedef enum guard_side { GUARD_BEFORE, GUARD_AFTER } guard_side;

void *guarded_allocate(size_t size, guard_side side);
void *guarded_copy(const void *data, size_t size, guard_side side);
void guarded_free(void *memory);

/// Gives blocks full of 0xFF, each ending as near its guard as alignment allows.
extern const rst_allocator guarded_allocator;

#endif
