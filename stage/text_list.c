#include "text_list.h"

#include <rastrum/memory.h>
#include <stdlib.h>
#include <string.h>

void text_list_add(text_list *list, const char *text)
{
    char **items =
        rst_reserve(NULL, list->items, &list->capacity, list->count + 1, sizeof *items, NULL);
    if (items) list->items = items;
    char *copy = items ? strdup(text) : NULL;
    if (copy) items[list->count++] = copy;
    list->incomplete = list->incomplete || !copy;
}

void text_list_free(text_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    rst_free(NULL, list->items);
    *list = (text_list){0};
}
