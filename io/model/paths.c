// Finds the files that a model names, without leaving the places that it may read.
#include "paths.h"
#include "io/file/file_system.h"
#include "io/file/path.h"
#include "listing.h"

#include <stdio.h>
#include <stdlib.h>

// Of a path from another machine, only so many last components are tried here.
enum { MAX_TAIL = 16 };

static const char *const usual_folders[] = {"/textures", "/maps", "/materials/textures"};

// Paths here are absolute and end without a slash, so the top of the file system is "", and that
// of a drive "C:".
typedef char path_buffer[RST_MAX_PATH];

struct rst_model_finder {
    rst_model_options options; // Its strings are not kept.
    bool has_root;             // One was given, and nothing else may be read.
    path_buffer root;
    // The model's folder and, if it is a link, its real one; and the folders above those.
    path_buffer homes[2], parents[2];
    size_t home_count;
    rsti_listings listings;
    bool unbounded; // For the length of one rsti_locate.
};

// One name's search. Each `try_` function returns whether it is over.
typedef struct search {
    rst_model_finder *finder;
    rst_model_file_kind kind;
    const char *starts[3]; // Where a relative name may start.
    size_t start_count;
    char *path;
    bool found, met_outside;
    rst_error *error;
} search;

const char *rsti_written_base_name(const char *name)
{
    const char *base = name + strlen(name);
    while (base > name && base[-1] != '/' && base[-1] != '\\')
        base--;
    return base;
}

static void copy_path(path_buffer to, const char *from)
{
    memcpy(to, from, strlen(from) + 1);
}

static void go_up(path_buffer path)
{
    char *slash = strrchr(path, '/');
    if (slash) *slash = '\0';
}

static bool follow_links(const char *path, path_buffer real)
{
    if (!rsti_real_path(path, real, RST_MAX_PATH)) return false;
    char *last = real + strlen(real) - 1;
    if (*last == '/') *last = '\0';
    return true;
}

// Reading a pipe or a device might never end.
static bool is_regular_file(const char *path)
{
    return rsti_file_kind_of(path) == RSTI_FILE_REGULAR;
}

static bool append(path_buffer path, rsti_text component)
{
    const size_t used = strlen(path), length = rsti_length(component);
    if (used + length + 2 > RST_MAX_PATH) return false;
    path[used] = '/';
    memcpy(path + used + 1, component.at, length);
    path[used + 1 + length] = '\0';
    return true;
}

// Empty at the end of the name.
static rsti_text next_component(const char **name)
{
    const char *start = *name + strspn(*name, "/\\");
    *name = start + strcspn(start, "/\\");
    return (rsti_text){start, *name};
}

// Follows `name` by its text alone.
static bool extend(path_buffer path, const char *name)
{
    for (rsti_text part; rsti_length(part = next_component(&name));) {
        if (rsti_is(part, ".."))
            go_up(path);
        else if (!rsti_is(part, ".") && !append(path, part))
            return false;
    }
    return true;
}

static bool starts_in_usual_folder(const char *rest)
{
    for (size_t i = 0; i < RSTI_COUNT_OF(usual_folders); i++) {
        const size_t length = strlen(usual_folders[i]);
        if (rsti_starts_with(rsti_text_from(rest), usual_folders[i]) &&
            (rest[length] == '/' || !rest[length]))
            return true;
    }
    return false;
}

// The real folder from which `path` may be reached, or NULL if it may not be read.
static const char *gate_to(const search *s, const char *path)
{
    const rst_model_finder *finder = s->finder;
    if (finder->unbounded) return "";
    if (finder->has_root) return rsti_is_under(finder->root, path) ? finder->root : NULL;
    for (size_t i = 0; i < finder->home_count; i++) {
        const char *parent = finder->parents[i];
        if (rsti_is_under(finder->homes[i], path)) return finder->homes[i];
        if (s->kind == RST_FILE_IMAGE && rsti_is_under(parent, path) &&
            starts_in_usual_folder(path + strlen(parent)))
            return parent;
    }
    return NULL;
}

// Goes down from a gate a component at a time, so that no link leads the search outside.
static bool try_descent(search *s, const char *gate, const char *name)
{
    char *path = s->path;
    copy_path(path, gate);
    for (rsti_text part; rsti_length(part = next_component(&name));) {
        bool is_link;
        if (!append(path, part)) return false;
        if (!rsti_file_is_named(path, &is_link)) {
            go_up(path);
            const char *spelling;
            if (!rsti_find_spelling(&s->finder->options.allocator, &s->finder->listings,
                                    *path ? path : "/", part, &spelling, s->error))
                return true;
            if (!spelling || !append(path, rsti_text_from(spelling)) ||
                !rsti_file_is_named(path, &is_link))
                return false;
        }
        if (!is_link) continue;
        path_buffer target;
        if (!follow_links(path, target)) return false;
        if (!gate_to(s, target)) {
            s->met_outside = true;
            return false;
        }
        copy_path(path, target);
    }
    return s->found = is_regular_file(path);
}

// A guess that leads outside says nothing about the name.
static bool try_guess(search *s, const char *folder, const char *below, const char *name)
{
    path_buffer wanted;
    copy_path(wanted, folder);
    const char *gate = extend(wanted, below) && extend(wanted, name) ? gate_to(s, wanted) : NULL;
    return gate && try_descent(s, gate, wanted + strlen(gate));
}

static void tell_named(const rst_model_finder *finder, const char *path)
{
    path_buffer real;
    if (finder->options.named_file && follow_links(path, real) && is_regular_file(real))
        finder->options.named_file(finder->options.user, real);
}

static bool try_as_written(search *s, const char *folder, const char *name)
{
    path_buffer wanted;
    copy_path(wanted, folder);
    if (!extend(wanted, name)) return false;
    const char *gate = gate_to(s, wanted);
    if (gate && try_descent(s, gate, wanted + strlen(gate))) return true;
    s->met_outside |= !gate;
    tell_named(s->finder, wanted);
    return false;
}

static bool try_tail(search *s, const char *tail)
{
    const rst_model_finder *finder = s->finder;
    for (size_t i = 0; i < s->start_count; i++)
        if (try_guess(s, s->starts[i], "", tail)) return true;
    for (size_t i = 0; s->kind == RST_FILE_IMAGE && i < 2 * finder->home_count; i++) {
        const char *folder = i % 2 ? finder->parents[i / 2] : finder->homes[i / 2];
        for (size_t usual = 0; usual < RSTI_COUNT_OF(usual_folders); usual++)
            if (try_guess(s, folder, usual_folders[usual], tail)) return true;
    }
    return finder->has_root && try_guess(s, finder->root, "", tail);
}

// The path is from the exporter's machine, or stale: try ever shorter ends of it here.
static bool try_tails(search *s, const char *name)
{
    size_t left = 0;
    for (const char *rest = name; rsti_length(next_component(&rest));)
        left++;
    for (; left; left--, next_component(&name))
        if (left <= MAX_TAIL && !strstr(name, "../") && !strstr(name, "..\\") && try_tail(s, name))
            return true;
    return false;
}

// The length of a leading "http" or "C" that a colon follows, or 0.
static size_t scheme_length(const char *name)
{
    const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+3");
    return name[length] == ':' ? length : 0;
}

static bool is_remote(const char *name)
{
    const size_t scheme = scheme_length(name);
    return scheme > 1 && name[scheme + 1] == '/' &&
           !rsti_starts_with(rsti_text_from(name), "file:");
}

// `folder` is where an absolute name starts on this system.
static bool try_absolute(search *s, const char *folder, const char *name)
{
    return (s->kind == RST_FILE_IMAGE || s->finder->unbounded) && try_as_written(s, folder, name);
}

static bool try_name(search *s, const char *name)
{
    const bool is_image = s->kind == RST_FILE_IMAGE;
    if (is_remote(name)) return is_image && try_tail(s, rsti_written_base_name(name));
    const bool is_uri = rsti_starts_with(rsti_text_from(name), "file:");
    if (is_uri) name += sizeof "file:" - 1;
#ifdef _WIN32
    // Only a drive's letter makes a name absolute: merely to look at //server/share logs in there.
    const char *drive = name + strspn(name, "/");
    if (scheme_length(drive) == 1 && try_absolute(s, (char[]){drive[0], ':', 0}, drive + 2))
        return true;
#else
    if (*name == '/' && try_absolute(s, "", name)) return true;
    if (*name == '/') tell_named(s->finder, name);
#endif
    if (scheme_length(name) == 1) return try_tails(s, name + sizeof "C:" - 1);
    if (is_uri || *name == '/' || *name == '\\') return try_tails(s, name);
    for (size_t i = 0; i < s->start_count; i++)
        if (try_as_written(s, s->starts[i], name)) return true;
    return is_image && try_tails(s, name);
}

// Some exporters write a path as a URI, escapes and all.
static bool try_unescaped(search *s, const char *name)
{
    path_buffer plain;
    size_t length = 0;
    for (const char *rest = name; *rest;)
        plain[length++] = rsti_take_uri_character(&rest);
    plain[length] = '\0';
    return length < strlen(name) && length == strlen(plain) && try_name(s, plain);
}

// Programs for Windows write a name in its code page, while the file arrives here named in UTF-8.
static bool try_as_latin_1(search *s, const char *name)
{
    char wide[2 * RST_MAX_PATH];
    size_t length = 0;
    for (const uint8_t *at = (const uint8_t *)name; *at; at++) {
        if (*at >= 0x80) wide[length++] = (char)(0xC0 | *at >> 6);
        wide[length++] = (char)(*at & (*at >= 0x80 ? 0xBF : 0xFF));
    }
    wide[length] = '\0';
    return length > strlen(name) && try_name(s, wide);
}

bool rst_model_finder_find(rst_model_finder *finder, rst_model_file_kind kind, const char *from,
                           const char *name, char path[RST_MAX_PATH], rst_error *error)
{
    search s = {.finder = finder, .kind = kind, .path = path, .error = error};
    path_buffer real_from;
    if (from && follow_links(from, real_from) && strcmp(real_from, finder->homes[0]) != 0)
        s.starts[s.start_count++] = real_from;
    for (size_t i = 0; i < finder->home_count; i++)
        s.starts[s.start_count++] = finder->homes[i];

    if (finder->home_count && strlen(name) < RST_MAX_PATH &&
        (try_name(&s, name) || try_unescaped(&s, name) || try_as_latin_1(&s, name))) {
        if (s.found) tell_named(finder, path);
        return s.found;
    }
    if (is_remote(name))
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "\"%.200s\" has a network scheme; only local files are read", name);
    if (s.met_outside)
        return rst_fail(error, RST_ERROR_ARGUMENT, "\"%.200s\" leads outside the root folder",
                        name);
    return rst_fail(error, RST_ERROR_IO,
                    finder->home_count ? "no such file" : "no root folder was given to look in");
}

static void add_home(rst_model_finder *finder, const char *folder)
{
    const size_t index = finder->home_count;
    if (!follow_links(folder, finder->homes[index]) ||
        (index && strcmp(finder->homes[0], finder->homes[index]) == 0))
        return;
    copy_path(finder->parents[index], finder->homes[index]);
    go_up(finder->parents[index]);
    finder->home_count++;
}

rst_model_finder *rst_model_finder_create(const rst_model_options *options, rst_error *error)
{
    const rst_model_options given = options ? *options : (rst_model_options){0};
    rst_model_finder *finder = rst_allocate(&given.allocator, 1, sizeof *finder, error);
    if (!finder) return NULL;
    *finder = (rst_model_finder){.options = given, .has_root = given.root != NULL};
    if (given.root && !follow_links(given.root, finder->root)) {
        rst_fail(error, RST_ERROR_ARGUMENT, "cannot open the root folder \"%s\"", given.root);
        rst_model_finder_destroy(finder);
        return NULL;
    }
    path_buffer folder, real;
    if (given.path) rsti_parent_folder(given.path, folder, sizeof folder);
    const char *home = given.folder ? given.folder : given.path ? folder : given.root;
    if (home) add_home(finder, home);
    // The real path of a pipe, such as /dev/stdin, is no place to look.
    if (given.path && is_regular_file(given.path) && follow_links(given.path, real)) {
        rsti_parent_folder(real, folder, sizeof folder);
        add_home(finder, folder);
    }
    return finder;
}

void rst_model_finder_destroy(rst_model_finder *finder)
{
    if (!finder) return;
    const rst_allocator allocator = finder->options.allocator;
    rsti_listings_free(&allocator, &finder->listings);
    rst_free(&allocator, finder);
}

bool rst_model_find_file(const char *root, const char *folder, const char *name,
                         char path[RST_MAX_PATH], rst_error *error)
{
    const rst_model_options options = {.root = root, .folder = root ? folder : NULL};
    rst_model_finder *finder = rst_model_finder_create(&options, error);
    const bool found =
        finder && rst_model_finder_find(finder, RST_FILE_DATA, NULL, name, path, error);
    rst_model_finder_destroy(finder);
    return found;
}

bool rsti_find(rsti_loader *loader, rst_model_file_kind kind, const char *from, const char *name,
               char path[RST_MAX_PATH], rst_error *error)
{
    if (!loader->finder) loader->finder = rst_model_finder_create(&loader->options, error);
    return loader->finder && rst_model_finder_find(loader->finder, kind, from, name, path, error);
}

bool rsti_locate(rsti_loader *loader, rst_model_file_kind kind, const char *from, rsti_text name,
                 char path[RST_MAX_PATH])
{
    path[0] = '\0';
    if (!loader->options.named_file || rsti_length(name) >= RST_MAX_PATH) return true;
    path_buffer text;
    snprintf(text, sizeof text, "%.*s", (int)rsti_length(name), name.at);
    rst_error error;
    bool found = rsti_find(loader, kind, from, text, path, &error);
    if (!found && loader->finder && error.code != RST_ERROR_MEMORY) {
        loader->finder->unbounded = true;
        found = rsti_find(loader, kind, from, text, path, &error);
        loader->finder->unbounded = false;
    }
    if (!found) path[0] = '\0';
    if (found || error.code != RST_ERROR_MEMORY) return true;
    *loader->error = error;
    return false;
}

bool rsti_mention(rsti_loader *loader, rst_model_file_kind kind, const char *from, rsti_text name)
{
    path_buffer path;
    return rsti_locate(loader, kind, from, name, path);
}

bool rsti_do_without(rsti_loader *loader, bool needed, const char *what, const char *name,
                     const rst_error *cause)
{
    if (!loader->finder || cause->code == RST_ERROR_MEMORY) {
        *loader->error = *cause;
        return false;
    }
    const char *outcome = needed ? "drawn without it" : "it is not needed";
    if (cause->code == RST_ERROR_IO)
        rsti_notify(loader, needed ? RST_NOTICE_LOSS : RST_NOTICE_REMARK,
                    "cannot open %s \"%.200s\"; %s", what, name, outcome);
    else
        rsti_notify(loader, needed ? RST_NOTICE_OUTSIDE : RST_NOTICE_REMARK, "%s %s; %s", what,
                    cause->message, outcome);
    return true;
}
