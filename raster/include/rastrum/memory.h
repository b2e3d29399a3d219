/// The allocator hook, and views of the caller's memory.
#ifndef RASTRUM_MEMORY_H
#define RASTRUM_MEMORY_H

#include <rastrum/error.h>

RST_BEGIN_DECLS

/// All zeros means malloc and free. A hook must be thread-safe and outlive what it allocated.
typedef struct rst_allocator {
    void *(*allocate)(void *user, size_t size); ///< Aligned as by malloc; NULL on failure.
    void (*free)(void *user, void *memory);     ///< Never given NULL.
    void *user;
} rst_allocator;

/// Uninitialised room for `count` items, aligned to 64 bytes. NULL on failure or overflow.
/// `allocator` may be NULL, for malloc.
RST_API void *rst_allocate(const rst_allocator *allocator, size_t count, size_t item_size,
                           rst_error *error);

/// Frees what rst_allocate gave for the same allocator. `memory` may be NULL.
RST_API void rst_free(const rst_allocator *allocator, void *memory);

/// Makes room for `count` items in an array that comes from rst_allocate or is NULL, keeping its
/// contents and growing geometrically. Returns the array, which may have moved, and updates
/// `capacity`. On failure it returns NULL and the old array stays valid.
RST_API void *rst_reserve(const rst_allocator *allocator, void *items, size_t *capacity,
                          size_t count, size_t item_size, rst_error *error);

/// An address with its size, so that the callee can check what it reads.
typedef struct rst_bytes {
    const void *data;
    size_t size;
} rst_bytes;

/// Initialises an rst_bytes from an array or a struct (not from a pointer to one).
// clang-format off
#define RST_BYTES(object) {&(object), sizeof(object)}
// clang-format on

RST_END_DECLS

#endif
