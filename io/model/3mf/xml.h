// Steps through XML in memory. It keeps no state but its place, so that threads can share out a
// mesh's millions of elements, and it knows no document types, which 3MF forbids.
//
// Elements are known by their local names: writers choose prefixes freely, and not always rightly.
#ifndef MODEL_XML_H
#define MODEL_XML_H

#include "io/model/text.h"

/// A copy resumes from the same place.
typedef struct rsti_xml {
    rsti_text rest;
    size_t depth;       ///< How many elements are open.
    const char *broken; ///< Where the text proved malformed or cut short, or NULL.
} rsti_xml;

/// All zeros is the document, whose child is the root element.
typedef struct rsti_xml_element {
    rsti_text name, attributes;
    size_t depth;
} rsti_xml_element;

/// Finds the next child, passing over whatever is left of the previous one.
bool rsti_xml_next_child(rsti_xml *xml, const rsti_xml_element *parent, rsti_xml_element *child);

/// Takes about `size` bytes of an element's contents, up to a tag's start, without parsing them.
/// False when none are left. The element must hold none of its own name.
bool rsti_xml_next_stretch(rsti_xml *xml, const rsti_xml_element *parent, size_t size,
                           rsti_text *stretch);

/// The value of an attribute, as written. `at` is NULL if there is none. A name that starts with
/// a colon stands for any prefix, or none.
rsti_text rsti_xml_attribute(const rsti_xml_element *element, const char *name);

/// A value's first kilobyte with its references replaced, in the loader's scratch memory.
char *rsti_xml_copy_value(rsti_loader *loader, rsti_text value);

/// Moves from the "<" of a comment, an instruction, character data or an end tag to after its end.
void rsti_xml_skip_markup(rsti_text *text);

static inline bool rsti_xml_is(rsti_text name, const char *word)
{
    return rsti_length(name) == strlen(word) && memcmp(name.at, word, strlen(word)) == 0;
}

static inline const char *rsti_xml_skip_spaces(const char *at, const char *end)
{
    while (at < end && (uint8_t)*at <= ' ')
        at++;
    return at;
}

/// Takes a name, and returns it without its prefix.
static inline rsti_text rsti_xml_take_name(rsti_text *text)
{
    rsti_text name = {text->at, text->at};
    for (; name.end < text->end; name.end++) {
        const uint8_t c = (uint8_t)*name.end;
        if (c > '>') continue;
        if (c <= ' ' || c == '/' || c == '>') break;
        if (c == ':') name.at = name.end + 1;
    }
    text->at = name.end;
    return name;
}

/// Moves past the name in the next start tag, at whatever depth.
static inline bool rsti_xml_next_start(rsti_text *text, rsti_text *name)
{
    for (;;) {
        const char *at = text->at;
        while (at < text->end && *at != '<')
            at++;
        if (text->end - at < 2) return false;
        text->at = at;
        if (at[1] != '/' && at[1] != '!' && at[1] != '?') break;
        rsti_xml_skip_markup(text);
    }
    text->at++;
    *name = rsti_xml_take_name(text);
    return true;
}

/// Takes an attribute inside a tag. Otherwise it takes only spaces.
static inline bool rsti_xml_next_attribute(rsti_text *text, rsti_text *name, rsti_text *value)
{
    const char *const end = text->end;
    const char *at = name->at = text->at = rsti_xml_skip_spaces(text->at, end);
    while (at < end && (uint8_t)*at > ' ' && (*at < '<' || *at > '>') && *at != '/')
        at++;
    name->end = at;
    at = rsti_xml_skip_spaces(at, end);
    if (at == end || *at != '=') return false;
    at = rsti_xml_skip_spaces(at + 1, end);
    if (at == end || (*at != '"' && *at != '\'')) return false;
    const char quote = *at++;
    for (value->at = at; at < end && *at != quote;)
        at++;
    if (at == end) return false;
    value->end = at;
    text->at = at + 1;
    return true;
}

#endif
