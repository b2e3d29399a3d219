#include "xml.h"

static const char *after(rsti_text text, const char *mark)
{
    const size_t length = strlen(mark);
    for (const char *at; (at = memchr(text.at, *mark, rsti_length(text))); text.at = at + 1)
        if ((size_t)(text.end - at) >= length && memcmp(at, mark, length) == 0) return at + length;
    return text.end;
}

void rsti_xml_skip_markup(rsti_text *text)
{
    text->at = after(*text, rsti_starts_with(*text, "<!--")        ? "-->"
                            : rsti_starts_with(*text, "<![CDATA[") ? "]]>"
                            : rsti_starts_with(*text, "<?")        ? "?>"
                                                                   : ">");
}

static bool give_up(rsti_xml *xml, const char *place)
{
    xml->broken = place;
    return false;
}

static bool take_start_tag(rsti_xml *xml, rsti_xml_element *element)
{
    rsti_text *rest = &xml->rest, name, value;
    rest->at++;
    element->name = rsti_xml_take_name(rest);
    element->attributes.at = rest->at;
    while (rsti_xml_next_attribute(rest, &name, &value)) {
    }
    element->attributes.end = rest->at;
    element->depth = xml->depth + 1;
    const bool is_empty = rsti_starts_with(*rest, "/>");
    if (!is_empty && !rsti_starts_with(*rest, ">")) return give_up(xml, rest->at);
    rest->at += is_empty ? 2 : 1;
    xml->depth += !is_empty;
    return true;
}

bool rsti_xml_next_child(rsti_xml *xml, const rsti_xml_element *parent, rsti_xml_element *child)
{
    rsti_text *rest = &xml->rest;
    while (!xml->broken && xml->depth >= parent->depth) {
        const char *tag = memchr(rest->at, '<', rsti_length(*rest));
        if (!tag || tag + 1 == rest->end) return xml->depth && give_up(xml, rest->end);
        rest->at = tag;
        if (tag[1] == '/' && xml->depth-- == 0) return give_up(xml, tag);
        if (tag[1] == '/' || tag[1] == '!' || tag[1] == '?')
            rsti_xml_skip_markup(rest);
        else if (!take_start_tag(xml, child))
            return false;
        else if (child->depth == parent->depth + 1)
            return true;
    }
    return false;
}

typedef uint8_t byte_vector __attribute__((vector_size(16)));

// The first "<" before `limit` that starts no start tag, or `limit`. One more byte is readable.
static const char *next_markup(const char *at, const char *limit)
{
    for (; limit - at >= 16; at += 16) {
        byte_vector first, second;
        memcpy(&first, at, sizeof first);
        memcpy(&second, at + 1, sizeof second);
        const byte_vector found =
            (byte_vector)((first == '<') & ((second == '/') | (second == '!') | (second == '?')));
        uint64_t halves[2];
        memcpy(halves, &found, sizeof halves);
        if (halves[0] | halves[1]) break;
    }
    while (at < limit && (*at != '<' || (at[1] != '/' && at[1] != '!' && at[1] != '?')))
        at++;
    return at;
}

bool rsti_xml_next_stretch(rsti_xml *xml, const rsti_xml_element *parent, size_t size,
                           rsti_text *stretch)
{
    if (xml->broken || xml->depth < parent->depth || !rsti_length(xml->rest)) return false;
    rsti_text rest = xml->rest;
    const char *limit = rest.at + rsti_min(size, rsti_length(rest) - 1);
    while ((rest.at = next_markup(rest.at, limit)) < limit) {
        rsti_text tag = {rest.at + 2, rest.end};
        if (rest.at[1] == '/' && rsti_compare(rsti_xml_take_name(&tag), parent->name) == 0) break;
        rsti_xml_skip_markup(&rest);
    }
    const char *end = memchr(rest.at, '<', rsti_length(rest));
    if (!end) return give_up(xml, rest.end);
    *stretch = (rsti_text){xml->rest.at, end};
    xml->rest.at = end;
    return rsti_length(*stretch) > 0;
}

rsti_text rsti_xml_attribute(const rsti_xml_element *element, const char *name)
{
    rsti_text rest = element->attributes, found, value;
    while (rsti_xml_next_attribute(&rest, &found, &value))
        if (*name == ':' ? !rsti_starts_with(found, "xmlns") &&
                               rsti_xml_is(rsti_xml_take_name(&found), name + 1)
                         : rsti_xml_is(found, name))
            return value;
    return (rsti_text){0};
}

// Takes "&amp;", "&#233;" or the like and gives its code point, or takes nothing and gives 0.
static uint32_t take_reference(rsti_text *text)
{
    static const char *const names[] = {"&&amp;", "<&lt;", ">&gt;", "\"&quot;", "'&apos;"};
    for (size_t i = 0; i < RSTI_COUNT_OF(names); i++)
        if (rsti_starts_with(*text, names[i] + 1)) {
            text->at += strlen(names[i] + 1);
            return (uint8_t)names[i][0];
        }
    if (!rsti_starts_with(*text, "&#")) return 0;
    const int base = rsti_starts_with(*text, "&#x") ? 16 : 10;
    const char *at = text->at + (base == 16 ? 3 : 2);
    int code = 0;
    for (; at < text->end && rsti_hex_digit(*at) >= 0 && code <= 0x10FFFF; at++)
        code = code * base + rsti_hex_digit(*at);
    if (at == text->end || *at != ';' || code == 0 || code > 0x10FFFF) return 0;
    text->at = at + 1;
    return (uint32_t)code;
}

static char *put_utf8(char *out, uint32_t code)
{
    const int following = (code > 0x7F) + (code > 0x7FF) + (code > 0xFFFF);
    *out++ = (char)(following ? 0xFF80u >> following | code >> 6 * following : code);
    for (int i = following; i--;)
        *out++ = (char)(0x80 | (code >> 6 * i & 0x3F));
    return out;
}

char *rsti_xml_copy_value(rsti_loader *loader, rsti_text value)
{
    enum { MAX_LENGTH = 1024 };
    if (rsti_length(value) > MAX_LENGTH) value.end = value.at + MAX_LENGTH;
    char *copy = rsti_scratch(loader, rsti_length(value) + 1, 1);
    for (char *out = copy; copy && value.at != value.end;) {
        const uint32_t code = *value.at == '&' ? take_reference(&value) : 0;
        if (code)
            out = put_utf8(out, code);
        else
            *out++ = *value.at++;
    }
    return copy;
}
