// The translator runs once and exits, so its memory is never given back.
#ifndef SHADER_COMPILER_MEMORY_H
#define SHADER_COMPILER_MEMORY_H

#include <stddef.h>

/// Zeroed. Ends the program if the shader needs an unreasonable amount.
void *allocate(size_t count, size_t size);

/// For APPEND: `items`, or a larger copy if they fill their capacity.
void *with_room(void *items, size_t count, size_t *capacity, size_t size);

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression)
#define NEW(type, count) ((type *)allocate(count, sizeof(type)))

#define LIST(type)              \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/// Evaluating the item must not change the list.
#define APPEND(list, ...)                                                                          \
    ((list).items = with_room((list).items, (list).count, &(list).capacity, sizeof *(list).items), \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)
// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#endif
