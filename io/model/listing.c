#include "listing.h"
#include "io/file/file_system.h"

#include <stdlib.h>

typedef struct listing {
    char *text;         // The folder's path and then its names, each ending in a zero.
    const char **names; // One for each name, whatever its case, in the order of by_letters.
    size_t count;
} listing;

static int compare_letters(rsti_text a, const char *b)
{
    for (; a.at < a.end && rsti_lower(*a.at) == rsti_lower(*b); a.at++)
        b++;
    return (a.at < a.end ? (uint8_t)rsti_lower(*a.at) : 0) - (uint8_t)rsti_lower(*b);
}

static int by_letters(const void *first, const void *second)
{
    const char *a = *(const char *const *)first, *b = *(const char *const *)second;
    const int order = compare_letters(rsti_text_from(a), b);
    return order ? order : strcmp(a, b);
}

static int matches_letters(const void *name, const void *entry)
{
    return compare_letters(*(const rsti_text *)name, *(const char *const *)entry);
}

typedef struct name_collector {
    const rst_allocator *allocator;
    rsti_array text;
    size_t count;
    bool failed;
    rst_error *error;
} name_collector;

static bool collect_name(void *user, const char *name)
{
    name_collector *c = user;
    char *end = rsti_array_extend(c->allocator, &c->text, strlen(name) + 1, 1, c->error);
    if (end) memcpy(end, name, strlen(name) + 1);
    c->count++;
    c->failed = !end;
    return !c->failed;
}

// A folder that cannot be read is empty.
static bool read_listing(const rst_allocator *allocator, const char *path, listing *made,
                         rst_error *error)
{
    name_collector collector = {.allocator = allocator, .error = error};
    if (collect_name(&collector, path)) rsti_list_folder(path, collect_name, &collector, NULL);
    const rsti_array text = collector.text;
    const size_t count = collector.count - 1;
    const char **names =
        collector.failed ? NULL : rst_allocate(allocator, count + 1, sizeof *names, error);
    if (!names) {
        rst_free(allocator, text.items);
        return false;
    }
    const char *name = text.items;
    for (size_t i = 0; i < count; i++)
        names[i] = name += strlen(name) + 1;
    qsort(names, count, sizeof *names, by_letters);
    *made = (listing){text.items, names, 0};
    for (size_t i = 0; i < count; i++)
        if (!i || compare_letters(rsti_text_from(names[made->count - 1]), names[i]) != 0)
            names[made->count++] = names[i];
    return true;
}

static const listing *listing_of(const rst_allocator *allocator, rsti_array *folders,
                                 const char *path, rst_error *error)
{
    size_t low = 0;
    for (size_t high = folders->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const listing *known = (const listing *)folders->items + middle;
        const int order = strcmp(known->text, path);
        if (order == 0) return known;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    listing made;
    if (!rsti_array_extend(allocator, folders, 1, sizeof made, error)) return NULL;
    if (!read_listing(allocator, path, &made, error)) {
        folders->count--;
        return NULL;
    }
    listing *place = (listing *)folders->items + low;
    memmove(place + 1, place, (folders->count - 1 - low) * sizeof made);
    *place = made;
    return place;
}

bool rsti_find_spelling(const rst_allocator *allocator, rsti_listings *listings, const char *folder,
                        rsti_text name, const char **spelling, rst_error *error)
{
    const listing *known = listing_of(allocator, &listings->folders, folder, error);
    if (!known) return false;
    const char *const *found =
        bsearch(&name, known->names, known->count, sizeof *known->names, matches_letters);
    *spelling = found ? *found : NULL;
    return true;
}

void rsti_listings_free(const rst_allocator *allocator, rsti_listings *listings)
{
    const listing *folders = listings->folders.items;
    for (size_t i = 0; i < listings->folders.count; i++) {
        rst_free(allocator, folders[i].text);
        rst_free(allocator, folders[i].names);
    }
    rst_free(allocator, listings->folders.items);
}
