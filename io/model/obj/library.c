#include "library.h"
#include "io/file/path.h"
#include "io/model/paths.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_UNUSED_LIBRARY_SIZE = 64 << 20 };

static rsti_text without_quotes(rsti_text name)
{
    const bool quoted = rsti_length(name) >= 2 && *name.at == '"' && name.end[-1] == '"';
    return quoted ? (rsti_text){name.at + 1, name.end - 1} : name;
}

// A name may hold a "#", but one that stands alone starts a comment.
static rsti_text without_comment(rsti_text text)
{
    rsti_text rest = text;
    for (rsti_text word; rsti_length(word = rsti_next_word(&rest));)
        if (rsti_is(word, "#")) return rsti_trim((rsti_text){text.at, word.at});
    return rsti_trim(text);
}

int rsti_obj_take_floats(rsti_text *text, float *values, int most)
{
    int count = 0;
    double number;
    for (rsti_text rest = *text;
         count < most && rsti_next_number(&rest, &number) && isfinite((float)number); *text = rest)
        values[count++] = (float)number;
    return count;
}

// "m" is for matte.
static rsti_channel channel_named(rsti_text letter)
{
    static const char *const letters[] = {"l", "r", "g", "b", "m"};
    for (size_t channel = 0; channel < RSTI_COUNT_OF(letters); channel++)
        if (rsti_is(letter, letters[channel])) return (rsti_channel)channel;
    return RSTI_CHANNEL_USUAL;
}

// False, with `text` as it was, unless it starts with an option.
static bool take_option(rsti_text *text, obj_map *map)
{
    static const char *const ignored[] = {"-blendu", "-blendv", "-boost",     "-cc",
                                          "-texres", "-type",   "-colorspace"};
    rsti_text rest = *text;
    const rsti_text option = rsti_next_word(&rest);
    float unused[3];
    bool has_one_argument = false;
    for (size_t i = 0; i < RSTI_COUNT_OF(ignored); i++)
        has_one_argument |= rsti_is(option, ignored[i]);
    if (has_one_argument) {
        rsti_next_word(&rest);
    } else if (rsti_is(option, "-imfchan")) {
        map->channel = channel_named(rsti_next_word(&rest));
    } else if (rsti_is(option, "-clamp")) {
        map->clamped = rsti_is(rsti_next_word(&rest), "on");
    } else if (rsti_is(option, "-o") || rsti_is(option, "-s")) {
        rsti_obj_take_floats(&rest, rsti_is(option, "-o") ? map->offset : map->scale, 3);
    } else if (rsti_is(option, "-bm")) {
        rsti_obj_take_floats(&rest, &map->bump_scale, 1);
    } else if (rsti_is(option, "-t") || rsti_is(option, "-mm")) {
        rsti_obj_take_floats(&rest, unused, rsti_is(option, "-t") ? 3 : 2);
    } else {
        return false;
    }
    *text = rest;
    return true;
}

// Maya writes options after the name. They count as such only if nothing else follows them, since a
// name may have blanks.
obj_map rsti_obj_read_map(rsti_text line)
{
    obj_map leading = {.scale = {1, 1, 1}, .bump_scale = 1};
    while (take_option(&line, &leading)) {
    }
    obj_map map = leading;
    rsti_text rest = without_comment(line), name = {rest.at, rest.at};
    for (rsti_text word; rsti_length(word = rsti_next_word(&rest));) {
        name.end = word.end;
        map = leading;
        while (take_option(&rest, &map)) {
        }
    }
    map.name = without_quotes(name);
    return map;
}

static bool names_a_map(rsti_text keyword)
{
    static const char *const others[] = {"bump", "norm", "disp", "decal", "refl"};
    for (size_t i = 0; i < RSTI_COUNT_OF(others); i++)
        if (rsti_is(keyword, others[i])) return true;
    return rsti_starts_with(keyword, "map_");
}

// Behind an option that is not known here, the last word is the likeliest name.
static bool mention_map(rsti_loader *loader, const obj_library *library, rsti_text name)
{
    if (!rsti_mention(loader, RST_FILE_IMAGE, library->folder, name)) return false;
    if (!rsti_starts_with(name, "-")) return true;
    rsti_text last = name;
    for (rsti_text word; rsti_length(word = rsti_next_word(&name));)
        last = word;
    return rsti_mention(loader, RST_FILE_IMAGE, library->folder, last);
}

static bool mention_maps(rsti_loader *loader, const obj_library *library)
{
    for (rsti_text text = library->text; loader->options.named_file && rsti_length(text);) {
        rsti_text line = rsti_obj_next_statement(&text);
        if (names_a_map(rsti_next_word(&line)) &&
            !mention_map(loader, library, rsti_obj_read_map(line).name))
            return false;
    }
    return true;
}

// A library that is not drawn with, such as one outside the root, is read for its names alone. That
// it is unreadable is nobody's concern.
static bool mention_library(rsti_loader *loader, rsti_text name)
{
    char path[RST_MAX_PATH], folder[RST_MAX_PATH];
    if (!rsti_locate(loader, RST_FILE_DATA, NULL, name, path)) return false;
    rsti_source source;
    if (!path[0] || !rsti_source_open(&source, path, NULL)) return true;
    rsti_parent_folder(path, folder, sizeof folder);
    obj_library library = {.folder = folder};
    const bool ok =
        source.size > MAX_UNUSED_LIBRARY_SIZE ||
        (rsti_load_text(loader, &source, &library.text) && mention_maps(loader, &library));
    rsti_source_close(loader->allocator, &source);
    return ok ||
           (loader->error->code != RST_ERROR_MEMORY && loader->error->code != RST_ERROR_CANCELLED);
}

bool rsti_obj_names_files(rsti_text keyword)
{
    static const char *const keywords[] = {"mtllib", "maplib",     "usemap",
                                           "call",   "shadow_obj", "trace_obj"};
    for (size_t i = 0; i < RSTI_COUNT_OF(keywords); i++)
        if (rsti_is(keyword, keywords[i])) return true;
    return false;
}

static bool mention_name(rsti_loader *loader, rsti_text keyword, rsti_text name)
{
    name = without_quotes(name);
    return rsti_mention(loader, RST_FILE_IMAGE, NULL, name) &&
           (!rsti_is(keyword, "maplib") || mention_library(loader, name));
}

// Blanks may be part of a name, or part it from other names or from arguments.
static bool mention_names(rsti_loader *loader, rsti_text keyword, rsti_text names)
{
    if (!mention_name(loader, keyword, names)) return false;
    for (rsti_text word; rsti_length(word = rsti_next_word(&names));)
        if (!mention_name(loader, keyword, word)) return false;
    return true;
}

static bool add_library(obj_file *file, obj_library library, const rst_error *failure)
{
    rsti_loader *loader = file->loader;
    if (failure && failure->code != RST_ERROR_MEMORY && failure->code != RST_ERROR_CANCELLED) {
        rst_error *copy = rsti_scratch(loader, 1, sizeof *copy);
        if (!copy) return false;
        *copy = *failure;
        library.failure = copy;
    } else if (failure) {
        *loader->error = *failure;
        return false;
    }
    obj_library *added =
        rsti_array_extend(loader->allocator, &file->libraries, 1, sizeof *added, loader->error);
    if (added) *added = library;
    return added && mention_maps(loader, added);
}

static bool read_library(obj_file *file, const char *name, const char *path)
{
    rsti_loader *loader = file->loader;
    char folder[RST_MAX_PATH];
    rsti_parent_folder(path, folder, sizeof folder);
    obj_library library = {
        .name = name, .folder = rsti_copy_text(loader, rsti_text_from(folder)), .found = true};
    if (!library.folder || !rsti_note_file(loader, path)) return false;

    rsti_source source;
    rsti_text text;
    const char *copy = NULL;
    if (rsti_source_open(&source, path, loader->error) && rsti_load_text(loader, &source, &text) &&
        rsti_check_not_placeholder((rst_bytes){text.at, rsti_length(text)}, loader->error))
        copy = rsti_copy_text(loader, text);
    rsti_source_close(loader->allocator, &source);
    if (copy) library.text = (rsti_text){copy, copy + rsti_length(text)};
    return add_library(file, library, copy ? NULL : loader->error);
}

// A path that has gone stale often leaves the file beside the model.
static bool find_library(rsti_loader *loader, const char *name, char path[RST_MAX_PATH],
                         rst_error *error)
{
    if (rsti_find(loader, RST_FILE_DATA, NULL, name, path, error)) return true;
    if (error->code != RST_ERROR_MEMORY && !mention_library(loader, rsti_text_from(name))) {
        *error = *loader->error;
        return false;
    }
    rst_error second = {0};
    if (error->code != RST_ERROR_MEMORY &&
        rsti_find(loader, RST_FILE_DATA, NULL, rsti_written_base_name(name), path, &second))
        return true;
    if (second.code == RST_ERROR_MEMORY) *error = second;
    return false;
}

static bool ends_in_mtl(rsti_text word)
{
    word = without_quotes(word);
    return rsti_length(word) > 4 && rsti_is((rsti_text){word.end - 4, word.end}, ".mtl");
}

// Blanks may be part of a name or separate several, so a name runs to the next ".mtl".
static bool read_statement(obj_file *file, rsti_text statement)
{
    rsti_loader *loader = file->loader;
    const rsti_text keyword = rsti_next_word(&statement), names = rsti_trim(statement);
    if (!rsti_is(keyword, "mtllib")) return mention_names(loader, keyword, without_comment(names));
    char path[RST_MAX_PATH];
    rst_error error;
    const char *whole = rsti_copy_text(loader, without_quotes(names));
    if (!whole) return false;
    if (rsti_find(loader, RST_FILE_DATA, NULL, whole, path, &error))
        return read_library(file, whole, path);
    if (error.code == RST_ERROR_MEMORY) return add_library(file, (obj_library){0}, &error);
    for (rsti_text rest = without_comment(names); rsti_skip_blanks(&rest);) {
        rsti_text written = {rest.at, rest.at};
        while (rsti_length(rest) && !ends_in_mtl(written))
            written.end = rsti_next_word(&rest).end;
        const char *name = rsti_copy_text(loader, without_quotes(written));
        if (!name || !(find_library(loader, name, path, &error)
                           ? read_library(file, name, path)
                           : add_library(file, (obj_library){.name = name}, &error)))
            return false;
    }
    return true;
}

// People rename a model and its library together. The stand-in goes before the others, so that it
// overrules none of them.
static bool replace_lost_library(obj_file *file)
{
    rsti_loader *loader = file->loader;
    const size_t count = file->libraries.count;
    bool lost = false;
    for (size_t i = 0; i < count; i++)
        lost |= !((const obj_library *)file->libraries.items)[i].found;
    if (!lost || !loader->options.path) return true;

    const char *model = rsti_written_base_name(loader->options.path);
    rsti_text stem = rsti_text_from(model);
    if (rsti_length(stem) > 3 && rsti_is((rsti_text){stem.end - 3, stem.end}, ".gz")) stem.end -= 3;
    const char *dot = stem.end;
    while (dot > stem.at && dot[-1] != '.')
        dot--;
    if (dot > stem.at) stem.end = dot - 1;
    const size_t size = rsti_length(stem) + sizeof ".mtl";
    char *name = rsti_scratch(loader, size, 1), path[RST_MAX_PATH];
    if (!name) return false;
    snprintf(name, size, "%.*s.mtl", (int)rsti_length(stem), stem.at);
    rst_error error;
    if (!rsti_find(loader, RST_FILE_DATA, NULL, name, path, &error))
        return error.code != RST_ERROR_MEMORY || add_library(file, (obj_library){0}, &error);
    if (!read_library(file, name, path)) return false;
    obj_library *libraries = file->libraries.items;
    const obj_library stand_in = libraries[count];
    memmove(libraries + 1, libraries, count * sizeof *libraries);
    libraries[0] = stand_in;
    return true;
}

static int by_place(const void *first, const void *second)
{
    const rsti_text *a = first, *b = second;
    return (a->at > b->at) - (a->at < b->at);
}

static int by_text(const void *a, const void *b)
{
    const int order = rsti_compare(*(const rsti_text *)a, *(const rsti_text *)b);
    return order ? order : by_place(a, b);
}

// Some exporters repeat the library before every object, so only its last mention counts.
bool rsti_obj_read_libraries(obj_file *file)
{
    size_t count = 0;
    for (size_t i = 0; i < file->piece_count; i++)
        count += file->pieces[i].references.count;
    rsti_text *names = rsti_scratch(file->loader, count, sizeof *names);
    if (!names) return false;
    for (size_t i = 0, added = 0; i < file->piece_count; i++)
        for (size_t j = 0; j < file->pieces[i].references.count; j++)
            names[added++] = ((const rsti_text *)file->pieces[i].references.items)[j];
    qsort(names, count, sizeof *names, by_text);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || rsti_compare(names[i], names[i + 1]) != 0)
            names[distinct++] = names[i];
    qsort(names, distinct, sizeof *names, by_place);
    for (size_t i = 0; i < distinct; i++)
        if (!read_statement(file, names[i])) return false;
    return replace_lost_library(file);
}
