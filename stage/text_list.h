// A growing list of strings.
#ifndef STAGE_TEXT_LIST_H
#define STAGE_TEXT_LIST_H

#include <stdbool.h>
#include <stddef.h>

/// Copies of strings. All zeros is empty.
typedef struct text_list {
    char **items;
    size_t count, capacity;
    bool incomplete; ///< Memory ran out.
} text_list;

void text_list_add(text_list *list, const char *text);
void text_list_free(text_list *list);

#endif
