#include "outline.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void read_pragma(outline *to, const char *words, place where)
{
    words += strspn(words, " (");
    const char *name = formatted("%.*s", (int)strcspn(words, " )\n"), words);
    if (same_string(name, "upside_down"))
        to->conventions.upside_down = true;
    else if (same_string(name, "depth_zero_to_one"))
        to->conventions.depth_zero_to_one = true;
    else if (same_string(name, "front_clockwise"))
        to->conventions.front_clockwise = true;
    else
        fail_at(where,
                "unknown pragma '%s': there are upside_down, depth_zero_to_one and front_clockwise",
                name);
}

static size_t word_length(const char *start)
{
    size_t length = 0;
    while (isalnum((unsigned char)start[length]) || start[length] == '_')
        length++;
    return length;
}

outline outline_read(const char *path, const char *preprocessed)
{
    outline result = {.path = path};
    place where = {path, 1};
    int depth = 0;
    bool has_binding = false;
    for (const char *c = preprocessed; *c;) {
        const size_t length = word_length(c);
        if (length) {
            const char *name = formatted("%.*s", (int)length, c);
            has_binding |= depth && same_string(name, "binding");
            APPEND(result.mentions,
                   (mention){name, where, result.mentions.count, depth == 0, has_binding});
            c += length;
        } else if (*c == '#') {
            if (starts_with(c, "#pragma rastrum"))
                read_pragma(&result, c + strlen("#pragma rastrum"), where);
            if (starts_with(c, "#line "))
                where.line = (uint32_t)strtoul(c + strlen("#line "), NULL, 10) - 1;
            c += strcspn(c, "\n");
        } else if (starts_with(c, "<bad token>")) {
            // The preprocessor's stand-in, which would be reported as an unexpected `<`.
            fail_at(where, "a character that GLSL allows only in comments");
        } else {
            depth += (strchr("({[", *c) != NULL) - (strchr(")}]", *c) != NULL);
            if (*c == ';' || *c == '}') has_binding = false;
            where.line += *c++ == '\n';
        }
    }
    return result;
}

mention outline_find(const outline *from, const char *name)
{
    const mention *first = NULL;
    for (size_t i = 0; i < from->mentions.count; i++) {
        const mention *each = &from->mentions.items[i];
        if (!same_string(each->name, name)) continue;
        if (each->global) return *each;
        if (!first) first = each;
    }
    return first ? *first : (mention){.name = name, .place = {from->path, 1}};
}
