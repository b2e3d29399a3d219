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

RST_END_DECLS

// clang-format off
/// Initialises an rst_bytes from an array or a struct. A pointer, or a container that keeps its
/// items elsewhere, does not compile: write `{v.data(), v.size() * sizeof v[0]}` for those.
#define RST_BYTES(object) {&(object), sizeof(object) + RST_HOLDS_ITS_BYTES(object)}

// Zero, or an error. C without GNU's extensions cannot tell a pointer from an array.
#if defined(__cplusplus)
extern "C++" {
#include <type_traits>
#include <utility>

template <class T, class = void> struct rst_is_view : std::false_type {};
// Such as std::span, but not std::array.
template <class T> struct rst_is_view<T, decltype(void(std::declval<T &>().begin()))>
    : std::integral_constant<bool, !__is_aggregate(T) && sizeof(T) <= 2 * sizeof(void *)> {};

template <class T> struct rst_bytes_check {
    static_assert(!std::is_pointer<T>::value && std::is_trivially_destructible<T>::value &&
                      !rst_is_view<T>::value,
                  "RST_BYTES takes an array or a struct, not a pointer or a container");
};

template <class T> rst_bytes_check<T> rst_check_bytes(const volatile T *);
char rst_check_bytes(...); // An array of variable length, which no template can take.
}
#define RST_HOLDS_ITS_BYTES(object) (0 * sizeof(rst_check_bytes(&(object))))
#elif defined(__GNUC__) || defined(__clang__)
// The comma turns an array into a pointer, so only a pointer is one both before and after it.
#define RST_HOLDS_ITS_BYTES(object)                                                              \
    (0 * sizeof(struct {                                                                         \
        _Static_assert(                                                                          \
            __builtin_classify_type(object) != __builtin_classify_type((void *)0) ||             \
                !__builtin_types_compatible_p(__typeof__(object), __typeof__((void)0, object)),  \
            "RST_BYTES takes an array or a struct, not a pointer");                              \
        char unused;                                                                             \
    }))
#else
#define RST_HOLDS_ITS_BYTES(object) 0
#endif
// clang-format on

#endif
